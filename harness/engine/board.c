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

void board_count(Board *board, int lane, const Case *c, uint32_t features, Fate fate) {
    Scope *scope = &board->lanes[lane].scope;
    if (!scope_count(scope, c, features, fate) ||
        (fate == FATE_DECLINED && scope->calls[c->op][c->dtype].of[fate] < LEAST_DECLINED))
        return;
    if (board->unmet_dtypes & BIT(c->dtype))
        board->unmet_dtypes &= ~BIT(c->dtype);
    if (board->unmet_ops & BIT(c->op))
        board->unmet_ops &= ~BIT(c->op);
}

Hazard *board_hazard(Board *board, const Case *c, uint32_t symptoms) {
    for (uint32_t i = 0; i < board->hazard_count; i++)
        if (board->hazards[i].symptoms & symptoms && trigger_matches(&board->hazards[i].trigger, c))
            return &board->hazards[i];
    return NULL;
}

bool board_is_fatal(const Board *board, const Case *c) {
    for (uint32_t i = 0; i < board->hazard_count; i++)
        if (board->hazards[i].fatal && trigger_matches(&board->hazards[i].trigger, c))
            return true;
    return false;
}
