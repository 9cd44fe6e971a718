#include "harness/engine/fuzz_shared.h"

#include "harness/base/process.h"

FuzzShared *fuzz_shared_create(int *fd, Error *error) {
    *fd = shared_create(sizeof(FuzzShared), error);
    return *fd < 0 ? NULL : shared_map(*fd, 0, sizeof(FuzzShared), error);
}

FuzzShared *fuzz_shared_attach(int *lane, Error *error) {
    const char *number = getenv(LANE_VARIABLE);
    if (!number) {
        error_set(error, "this program is started by sortfuzz");
        return NULL;
    }
    *lane = (int)strtol(number, NULL, 10);
    return shared_map(FUZZ_SHARED_FD, 0, sizeof(FuzzShared), error);
}

void fuzz_shared_close(FuzzShared *fuzz) {
    double open = 0;
    atomic_compare_exchange_strong(&fuzz->closed_at, &open, now());
    fuzz->closed = 1;
}

void fuzz_shared_count(FuzzShared *fuzz, int lane, const Case *c, uint32_t features,
                       Disposition disposition) {
    Scope *scope = &fuzz->lanes[lane].scope;
    if (!scope_count(scope, c, features, disposition) ||
        (disposition == DISPOSITION_DECLINED &&
         scope->calls[c->op][c->dtype].of[disposition] < LEAST_DECLINED))
        return;
    if (fuzz->unmet_dtypes & BIT(c->dtype))
        fuzz->unmet_dtypes &= ~BIT(c->dtype);
    if (fuzz->unmet_ops & BIT(c->op))
        fuzz->unmet_ops &= ~BIT(c->op);
}

ReproducedTrigger *fuzz_shared_reproduced_trigger(FuzzShared *fuzz, const Case *c,
                                                  uint32_t symptoms) {
    for (uint32_t i = 0; i < fuzz->reproduced_count; i++)
        if (fuzz->reproduced_triggers[i].symptoms & symptoms &&
            trigger_matches(&fuzz->reproduced_triggers[i].trigger, c))
            return &fuzz->reproduced_triggers[i];
    return NULL;
}

bool fuzz_shared_is_fatal(const FuzzShared *fuzz, const Case *c) {
    for (uint32_t i = 0; i < fuzz->reproduced_count; i++)
        if (fuzz->reproduced_triggers[i].fatal &&
            trigger_matches(&fuzz->reproduced_triggers[i].trigger, c))
            return true;
    return false;
}
