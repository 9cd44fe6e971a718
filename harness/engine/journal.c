#include "harness/engine/journal.h"

typedef struct Entry {
    _Atomic uint32_t size; /* written last */
    int32_t lane;
    uint8_t data[];
} Entry;

static uint32_t entry_size(size_t input_size) {
    return (uint32_t)(sizeof(Entry) + (input_size + 3) / 4 * 4);
}

void journal_add(Journal *journal, Bytes input, int lane) {
    uint32_t at = journal->end;
    do {
        if (at + entry_size(input.size) > JOURNAL_SIZE)
            return;
    } while (!atomic_compare_exchange_weak(&journal->end, &at, at + entry_size(input.size)));
    Entry *entry = (Entry *)&journal->bytes[at];
    entry->lane = lane;
    memcpy(entry->data, input.data, input.size);
    entry->size = (uint32_t)input.size;
}

bool journal_read(Journal *journal, uint32_t *cursor, Bytes *input, int *lane) {
    Entry *entry = (Entry *)&journal->bytes[*cursor];
    if (*cursor == journal->end || entry->size == 0)
        return false;
    *input = (Bytes){entry->data, entry->size};
    *lane = entry->lane;
    *cursor += entry_size(input->size);
    return true;
}

bool journal_take_seed(Journal *journal, Bytes *input) {
    for (uint32_t at = journal->next_seed; at < journal->seeds_end;) {
        uint32_t after = at;
        int lane;
        journal_read(journal, &after, input, &lane);
        if (atomic_compare_exchange_weak(&journal->next_seed, &at, after))
            return true;
    }
    return false;
}

uint64_t journal_seeds_left(Journal *journal) {
    uint64_t count = 0;
    Bytes input;
    int lane;
    for (uint32_t at = journal->next_seed; at < journal->seeds_end; count++)
        journal_read(journal, &at, &input, &lane);
    return count;
}
