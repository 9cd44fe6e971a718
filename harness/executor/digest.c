#include "harness/executor/digest.h"

#include "harness/case/keys.h"
#include "harness/case/lines.h"

#include <xxhash.h>

static const Span *keys_span(const SlotClient *client, const Case *c) {
    bool in_keys = c->double_buffer && client->view.slot->reply.result.in_keys;
    return &client->request.plan.spans[in_keys ? ARRAY_KEYS : ARRAY_SORTED];
}

static const Span *sources_span(const SlotClient *client, const Case *c) {
    bool in_values = c->double_buffer && client->view.slot->reply.result.in_values;
    return &client->request.plan.spans[!op_moves_values(c->op) ? ARRAY_INDICES
                                       : in_values             ? ARRAY_VALUES
                                                               : ARRAY_SORTED_VALUES];
}

static uint32_t hash_of(const SlotClient *client, const Span *span) {
    const uint8_t *image = slot_view_image(&client->view, &client->request.plan);
    return span->element_size ? (uint32_t)XXH3_64bits(image + span->at, (size_t)span->size) : 0;
}

Digest digest_of(const SlotClient *client, const Case *c, const Verdict *verdict) {
    Digest digest = {.ran = verdict->kind != KIND_BROKEN &&
                            !(verdict->kind == KIND_UNSUPPORTED && verdict->undelivered),
                     .declined = verdict->kind == KIND_UNSUPPORTED && verdict->declined,
                     .kind = (uint8_t)verdict->kind,
                     .rule = (uint8_t)(verdict_failed(verdict) ? verdict->rule : RULE_NONE)};
    if (verdict->kind != KIND_PASS || case_bad_argument(c) || case_count(c) == 0)
        return digest;
    const Span *spans = client->request.plan.spans;
    const Span *keys = keys_span(client, c), *sources = sources_span(client, c);
    digest.halves =
        (uint8_t)((keys == &spans[ARRAY_KEYS]) | (sources == &spans[ARRAY_VALUES]) << 1);
    digest.keys = hash_of(client, keys);
    digest.sources = hash_of(client, sources);
    return digest;
}

static uint64_t element_at(const SlotClient *client, const Span *span, int64_t at) {
    const uint8_t *image = slot_view_image(&client->view, &client->request.plan);
    return span->element_size ? key_load(image + span->origin, (int)span->element_size, at) : 0;
}

Sample sample_of(const SlotClient *client, const Case *c) {
    const Span *keys = keys_span(client, c), *sources = sources_span(client, c);
    Sample sample = {.has_keys = keys->element_size && !client->view.slot->reply.lacks_keys,
                     .has_sources = sources->element_size};
    for (LineWalk walk = lines_of(c); sample.count < SAMPLE_SIZE && lines_next(&walk);) {
        const Line *line = &walk.line;
        for (int64_t i = 0; i < op_kept(c->op, c->k, line->length) && sample.count < SAMPLE_SIZE;
             i++) {
            int64_t at = line->out_at + i * line->out_step;
            uint64_t source = element_at(client, sources, at);
            sample.keys[sample.count] = element_at(client, keys, at);
            sample.sources[sample.count++] =
                (int64_t)(op_moves_values(c->op) ? value_index(source, (int)sources->element_size)
                          : sources->element_size == 4 ? (uint64_t)(int32_t)source
                                                       : source);
        }
    }
    return sample;
}
