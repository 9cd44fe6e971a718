#include "harness/generate/mix.h"

bool mix_parse(const char *text, Mix *mix, Error *error) {
    *mix = (Mix){0};
    for (const char *at = text; mix->count < (int)COUNT_OF(mix->sizes);) {
        char *end;
        int64_t size = strtoll(at, &end, 10), weight = 1;
        if (end > at && *end == ':')
            weight = strtoll(end + 1, &end, 10);
        if (end == at || size < 0 || size > 1 << 23 || weight < 1 || weight > 1000000 ||
            (*end && *end != ','))
            break;
        mix->sizes[mix->count] = size;
        mix->weights[mix->count++] = weight;
        if (!*end)
            return true;
        at = end + 1;
    }
    return fail(error, "\"%s\" is not a list of up to 16 SIZE:WEIGHT, with sizes up to 2^23", text);
}

int64_t mix_size(const Mix *mix, uint64_t random) {
    int64_t total = 0;
    for (int i = 0; i < mix->count; i++)
        total += mix->weights[i];
    int64_t left = (int64_t)(random % (uint64_t)max_of(total, 1));
    int i = 0;
    while (left >= mix->weights[i] && i + 1 < mix->count)
        left -= mix->weights[i++];
    return mix->sizes[i];
}
