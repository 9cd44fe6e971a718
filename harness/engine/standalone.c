#include "harness/engine/standalone.h"

FuzzShared *fuzz_shared_standalone(const Profile *profile, Error *error) {
    int fd;
    FuzzShared *fuzz = fuzz_shared_create(&fd, error);
    if (!fuzz)
        return NULL;
    fuzz->profile = *profile;
    fuzz->setup = (Setup){.lanes = 1, .arena_size = FUZZ_ARENA_SIZE, .launches = true};
    fuzz->feedback = true;
    const char *sizes = getenv("SORTFUZZ_SIZES");
    return !sizes || mix_parse(sizes, &fuzz->mix, error) || fail_in(error, "SORTFUZZ_SIZES") ? fuzz
                                                                                             : NULL;
}
