#include "harness/case/lines.h"

LineWalk lines_of(const Case *c) {
    LineWalk walk = {.c = c, .axis = case_axis(c), .cursor = c->segments.first};
    walk.line = (Line){.number = -1, .length = case_length(c), .key_step = 1, .out_step = 1};
    if (walk.axis < 0)
        return walk;
    walk.count = c->segments.present             ? c->segments.count
                 : walk.line.length || c->padded ? case_rows(c)
                                                 : 0;
    walk.out_strides = case_result_strides(c);
    if (c->rank > 0) {
        walk.line.key_step = c->strides[walk.axis];
        walk.line.out_step = walk.out_strides.of[walk.axis];
    }
    return walk;
}

/* Frozen, like the recipes for keys. The last segment takes what is left. */
static int64_t segment_share(const Segments *segments, uint64_t noise, int64_t keys, int64_t left) {
    uint64_t mean = (uint64_t)(keys / left), draw = noise >> 16;
    if (segments->spread == SPREAD_EVEN || left == 1)
        return (int64_t)mean;
    if (segments->spread == SPREAD_RANDOM)
        return min_of((int64_t)(draw % (2 * mean + 2)), keys);
    uint64_t most = noise & 31 ? (noise & 1 ? mean : 2) : 16 * (mean + 1);
    return min_of((int64_t)(draw % (most + 1)), keys);
}

static void next_segment(LineWalk *walk) {
    const Segments *segments = &walk->c->segments;
    Line *line = &walk->line;
    if (segments->bounds) {
        line->begin = (int64_t)key_load(segments->bounds, 8, line->number * 2);
        line->length = (int64_t)key_load(segments->bounds, 8, line->number * 2 + 1) - line->begin;
    } else {
        uint64_t noise = mix(mix(segments->seed) + (uint64_t)line->number);
        int64_t share = segment_share(segments, noise, walk->c->shape[0] - walk->cursor,
                                      walk->count - line->number);
        line->begin = walk->cursor;
        line->length = max_of(share - (segments->gaps ? (int64_t)(noise >> 8 & 3) : 0), 0);
        walk->cursor += share;
    }
    line->key_at = line->begin * line->key_step;
    line->out_at = line->begin * line->out_step;
}

static void next_row(LineWalk *walk) {
    const Case *c = walk->c;
    const int64_t *out_strides = walk->out_strides.of;
    for (int d = c->rank - 1; d >= 0; d--) {
        if (d == walk->axis)
            continue;
        int64_t move = walk->position[d] + 1 < c->shape[d] ? 1 : -walk->position[d];
        walk->position[d] += move;
        walk->line.key_at += move * c->strides[d];
        walk->line.out_at += move * out_strides[d];
        if (move == 1)
            return;
    }
}

static void narrow_row(LineWalk *walk) {
    Line *line = &walk->line;
    RowRange range = case_row_range(walk->c, line->number);
    line->key_at += (range.start - line->begin) * line->key_step;
    line->begin = range.start;
    line->length = range.length;
}

bool lines_next(LineWalk *walk) {
    if (++walk->line.number >= walk->count)
        return false;
    if (walk->c->segments.present)
        next_segment(walk);
    else if (walk->line.number > 0)
        next_row(walk);
    if (walk->c->range_count)
        narrow_row(walk);
    return true;
}

LineWalk lines_from(const Case *c, int64_t number) {
    LineWalk walk = lines_of(c);
    while (c->segments.present && walk.line.number < number - 1)
        lines_next(&walk);
    if (c->segments.present || number == 0)
        return walk;
    int64_t rest = walk.line.number = number - 1;
    for (int d = c->rank - 1; d >= 0; d--) {
        if (d == walk.axis)
            continue;
        walk.position[d] = rest % c->shape[d];
        rest /= c->shape[d];
        walk.line.key_at += walk.position[d] * c->strides[d];
        walk.line.out_at += walk.position[d] * walk.out_strides.of[d];
    }
    return walk;
}

Line lines_longest(const Case *c) {
    Line longest = {0};
    for (LineWalk walk = lines_of(c); lines_next(&walk);)
        longest = walk.line.length > longest.length ? walk.line : longest;
    return longest;
}
