#include "harness/engine/board.h"

#include "harness/base/process.h"

Board *board_create(int *fd, Error *error) {
    *fd = shared_create(sizeof(Board), error);
    return *fd < 0 ? NULL : shared_map(*fd, 0, sizeof(Board), error);
}

Board *board_attach(int *lane, Error *error) {
    const char *number = getenv(LANE_VARIABLE);
    if (!number) {
        error_set(error, "this program is started by sortfuzz");
        return NULL;
    }
    *lane = (int)strtol(number, NULL, 10);
    return shared_map(BOARD_FD, 0, sizeof(Board), error);
}

void board_close(Board *board) {
    double open = 0;
    atomic_compare_exchange_strong(&board->closed_at, &open, now());
    board->closed = 1;
}

Hazard *board_hazard(Board *board, const Case *c, uint32_t symptoms) {
    for (uint32_t i = 0; i < board->hazard_count; i++)
        if (board->hazards[i].symptoms & symptoms && trigger_matches(&board->hazards[i].trigger, c))
            return &board->hazards[i];
    return NULL;
}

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
