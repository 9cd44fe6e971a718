// A random-access iterator over strided keys and, beside each, an optional strided payload.
// Sizes are run-time values, so each algorithm is compiled once for all dtypes.
#ifndef CPU_ITERATOR_HPP
#define CPU_ITERATOR_HPP

#include <cstdint>
#include <cstring>
#include <iterator>

// One line of one array. With a size of 0 it holds nothing.
struct Column {
    char *first;
    int64_t stride; // elements
    int64_t size;   // bytes

    char *at(int64_t position) const {
        return first + position * stride * size;
    }
    uint64_t get(int64_t position) const {
        uint64_t bytes = 0;
        std::memcpy(&bytes, at(position), size);
        return bytes;
    }
    void set(int64_t position, uint64_t bytes) const {
        std::memcpy(at(position), &bytes, size);
    }
};

struct Columns {
    Column keys;
    Column payloads;
};

struct Entry {
    uint64_t key;
    uint64_t payload;

    const void *key_address() const {
        return &key;
    }
};

// Stands for an Entry that lies in two places. Assigning to it writes there.
class EntryReference {
  public:
    EntryReference(const Columns *columns, int64_t position)
        : columns_(columns), position_(position) {}
    EntryReference(const EntryReference &) = default;

    const void *key_address() const {
        return columns_->keys.at(position_);
    }
    operator Entry() const {
        return {columns_->keys.get(position_), columns_->payloads.get(position_)};
    }
    EntryReference &operator=(Entry entry) {
        columns_->keys.set(position_, entry.key);
        columns_->payloads.set(position_, entry.payload);
        return *this;
    }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the entry is read before it is written
    EntryReference &operator=(const EntryReference &other) {
        return *this = Entry(other);
    }
    friend void swap(EntryReference a, EntryReference b) {
        Entry held = a;
        a = b;
        b = held;
    }

  private:
    const Columns *columns_;
    int64_t position_;
};

// It keeps a position, not an address, so a distance needs no division by a stride that may be 0.
struct Iterator {
    using iterator_category = std::random_access_iterator_tag;
    using value_type = Entry;
    using difference_type = int64_t;
    using pointer = void;
    using reference = EntryReference;

    const Columns *columns;
    int64_t position;

    // clang-format off
    reference operator*() const { return {columns, position}; }
    reference operator[](int64_t steps) const { return {columns, position + steps}; }
    Iterator &operator+=(int64_t steps) { position += steps; return *this; }
    Iterator &operator-=(int64_t steps) { position -= steps; return *this; }
    Iterator &operator++() { return *this += 1; }
    Iterator &operator--() { return *this -= 1; }
    Iterator operator++(int) { return {columns, position++}; }
    Iterator operator--(int) { return {columns, position--}; }
    friend Iterator operator+(Iterator a, int64_t steps) { return a += steps; }
    friend Iterator operator+(int64_t steps, Iterator a) { return a += steps; }
    friend Iterator operator-(Iterator a, int64_t steps) { return a -= steps; }
    friend int64_t operator-(Iterator a, Iterator b) { return a.position - b.position; }
    friend bool operator==(Iterator a, Iterator b) { return a.position == b.position; }
    friend bool operator!=(Iterator a, Iterator b) { return a.position != b.position; }
    friend bool operator<(Iterator a, Iterator b) { return a.position < b.position; }
    friend bool operator>(Iterator a, Iterator b) { return a.position > b.position; }
    friend bool operator<=(Iterator a, Iterator b) { return a.position <= b.position; }
    friend bool operator>=(Iterator a, Iterator b) { return a.position >= b.position; }
    // clang-format on
};

#endif
