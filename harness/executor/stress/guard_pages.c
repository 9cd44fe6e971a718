#include "harness/executor/stress/guard_pages.h"

enum { MARGIN = 4096, MOST_KEPT = 64 };

static void release(const GuardPages *guard_pages, Pages *pages) {
    if (pages->size)
        guard_pages->ops->unmap(pages);
    *pages = (Pages){0};
}

static uint8_t *take(GuardPages *guard_pages, size_t size, size_t alignment) {
    Pages *pages = &guard_pages->pages[guard_pages->used++];
    guard_pages->most_used = (int)max_of(guard_pages->most_used, guard_pages->used);
    size_t least = size + 2 * MARGIN;
    if (pages->size < least) {
        release(guard_pages, pages);
        if (!guard_pages->ops->map(pages,
                                   least < LARGE_IMAGE ? (size_t)1 << bit_length(least) : least)) {
            *pages = (Pages){0};
            return NULL;
        }
    }
    if (guard_pages->side == GUARD_AT_END)
        return pages->memory + (pages->size - size) / alignment * alignment;
    return pages->memory + (guard_pages->side == GUARD_IN_MIDDLE ? MARGIN : 0);
}

/* In place, two arrays are one. */
static uint8_t *pages_of(GuardPages *guard_pages, uint8_t *home, const Span *span,
                         int64_t alignment) {
    for (const Move *move = guard_pages->moves; move < guard_pages->moves + guard_pages->move_count;
         move++)
        if (move->home == home)
            return move->guarded;
    uint8_t *guarded =
        take(guard_pages, (size_t)span->size, (size_t)max_of(span->element_size, alignment));
    if (guarded)
        guard_pages->moves[guard_pages->move_count++] = (Move){home, guarded, (size_t)span->size};
    return guarded;
}

bool guard_pages_assign(GuardPages *guard_pages, GuardSide side, const Plan *plan, uint8_t **arrays,
                        void *stream) {
    guard_pages->side = side;
    guard_pages->stream = stream;
    guard_pages->used = guard_pages->move_count = 0;
    for (int array = 0; array < ARRAY_COUNT; array++)
        if (plan->spans[array].element_size &&
            !(arrays[array] =
                  pages_of(guard_pages, arrays[array], &plan->spans[array], plan->alignment)))
            return false;
    return true;
}

void guard_pages_clear(const GuardPages *guard_pages) {
    for (const Move *move = guard_pages->moves; move < guard_pages->moves + guard_pages->move_count;
         move++)
        if (move->size)
            guard_pages->ops->fill(guard_pages->stream, move->guarded, 0, move->size);
}

void guard_pages_load(const GuardPages *guard_pages) {
    for (const Move *move = guard_pages->moves; move < guard_pages->moves + guard_pages->move_count;
         move++)
        if (move->size)
            guard_pages->ops->copy(guard_pages->stream, move->guarded, move->home, move->size);
}

void guard_pages_unload(const GuardPages *guard_pages) {
    for (const Move *move = guard_pages->moves; move < guard_pages->moves + guard_pages->move_count;
         move++)
        if (move->size)
            guard_pages->ops->copy(guard_pages->stream, move->home, move->guarded, move->size);
}

void *guard_pages_scratch(GuardPages *guard_pages, uint64_t bytes, size_t alignment) {
    uint8_t *block = take(guard_pages, bytes, alignment);
    if (block && bytes)
        guard_pages->ops->fill(guard_pages->stream, block, SCRATCH_POISON, bytes);
    return block;
}

void guard_pages_trim(GuardPages *guard_pages) {
    for (int i = 0; i < guard_pages->most_used; i++)
        if (i >= MOST_KEPT || guard_pages->pages[i].size > WINDOW_SIZE)
            release(guard_pages, &guard_pages->pages[i]);
    guard_pages->most_used = 0;
}
