#include "harness/executor/pens.h"

enum { MARGIN = 4096 };

static void release(const Pens *pens, Pages *pages) {
    if (pages->size)
        pens->rig->unmap(pages);
    *pages = (Pages){0};
}

static uint8_t *take(Pens *pens, size_t size, size_t alignment) {
    Pages *pages = &pens->pages[pens->used++];
    size_t least = size + 2 * MARGIN;
    if (pages->size < least) {
        release(pens, pages);
        if (!pens->rig->map(pages, least < LARGE_IMAGE ? (size_t)1 << bit_length(least) : least)) {
            *pages = (Pages){0};
            return NULL;
        }
    }
    if (pens->side == PEN_END)
        return pages->memory + (pages->size - size) / alignment * alignment;
    return pages->memory + (pens->side == PEN_MIDDLE ? MARGIN : 0);
}

/* In place, two arrays are one. */
static uint8_t *pen_of(Pens *pens, uint8_t *home, const Span *span) {
    for (const Move *move = pens->moves; move < pens->moves + pens->move_count; move++)
        if (move->home == home)
            return move->penned;
    uint8_t *penned = take(pens, (size_t)span->size, (size_t)span->element_size);
    if (penned)
        pens->moves[pens->move_count++] = (Move){home, penned, (size_t)span->size};
    return penned;
}

bool pens_assign(Pens *pens, PenSide side, const Plan *plan, uint8_t **arrays, void *stream) {
    pens->side = side;
    pens->stream = stream;
    pens->used = pens->move_count = 0;
    for (int array = 0; array < ARRAY_COUNT; array++)
        if (plan->spans[array].element_size &&
            !(arrays[array] = pen_of(pens, arrays[array], &plan->spans[array])))
            return false;
    return true;
}

void pens_clear(const Pens *pens) {
    for (const Move *move = pens->moves; move < pens->moves + pens->move_count; move++)
        if (move->size)
            pens->rig->fill(pens->stream, move->penned, 0, move->size);
}

void pens_load(const Pens *pens) {
    for (const Move *move = pens->moves; move < pens->moves + pens->move_count; move++)
        if (move->size)
            pens->rig->copy(pens->stream, move->penned, move->home, move->size);
}

void pens_unload(const Pens *pens) {
    for (const Move *move = pens->moves; move < pens->moves + pens->move_count; move++)
        if (move->size)
            pens->rig->copy(pens->stream, move->home, move->penned, move->size);
}

void *pens_scratch(Pens *pens, uint64_t bytes, size_t alignment) {
    uint8_t *block = take(pens, bytes, alignment);
    if (block && bytes)
        pens->rig->fill(pens->stream, block, SCRATCH_POISON, bytes);
    return block;
}

void pens_trim(Pens *pens) {
    for (Pages *pages = pens->pages; pages < pens->pages + COUNT_OF(pens->pages); pages++)
        if (pages->size > WINDOW_SIZE)
            release(pens, pages);
}
