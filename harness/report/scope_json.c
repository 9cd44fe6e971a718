#include "harness/report/scope_json.h"

#include "harness/case/fields.h"

#include <inttypes.h>

static const char *const LISTS[] = {"ops", "dtypes", "flags"};

static void put_names(json_object *object, const char *key, uint32_t bits,
                      const char *(*name)(int)) {
    json_object *names = json_put_array(object, key);
    for (; bits; bits &= bits - 1)
        json_object_array_add(names, json_object_new_string(name(__builtin_ctz(bits))));
}

static json_object *put_parts(json_object *entry, const char *key, Parts parts) {
    json_object *object = json_put_object(entry, key);
    put_names(object, "ops", parts.ops, op_name);
    put_names(object, "dtypes", parts.dtypes, dtype_name);
    put_names(object, "flags", parts.flags, flag_name);
    return object;
}

void scope_put(json_object *entry, const Scope *scope, const Profile *profile) {
    Parts checked = scope_parts(scope, DISPOSITION_CHECKED);
    /* A sort is not said to lack what only a selection has, nor the other way round. */
    uint32_t selections = ops_where(op_selects);
    uint32_t flags =
        profile->python ? PYTHON_FLAGS | profile->accepts : ~(uint32_t)FEATURES_OF_PYTHON;
    uint32_t ops = (profile->ops & selections ? selections : 0) |
                   (profile->ops & ~selections ? SORTFUZZ_ALL_OPS : 0);
    Parts all = {SORTFUZZ_ALL_DTYPES | profile->dtypes, profile->python ? profile->ops : ops,
                 flags & ~ops_lack(profile->ops) & (BIT(FLAG_COUNT) - 1)};
    json_put_int(put_parts(entry, "covered", checked), "elements", scope->most_elements);
    json_object *never = put_parts(
        entry, "never_tried",
        (Parts){all.dtypes & ~checked.dtypes, all.ops & ~checked.ops, all.flags & ~checked.flags});
    if (profile->max_count < MAX_EXTENT)
        json_put_int(never, "max_count", profile->max_count);
}

static const char *name_at(json_object *names, size_t i) {
    const char *name = json_object_get_string(json_object_array_get_idx(names, i));
    return name ? name : "";
}

static bool has_name(json_object *names, const char *name) {
    for (size_t i = 0; i < json_length(names); i++)
        if (!strcmp(name_at(names, i), name))
            return true;
    return false;
}

static json_object *list_of(json_object *entry, const char *key, const char *list) {
    return json_object_object_get(json_object_object_get(entry, key), list);
}

static void merge_lists(json_object *sum, json_object *entry, const char *key) {
    json_object *object = json_object_object_get(sum, key);
    object = object ? object : json_put_object(sum, key);
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        json_object *names = json_object_object_get(object, LISTS[i]);
        json_object *more = list_of(entry, key, LISTS[i]);
        names = names ? names : json_put_array(object, LISTS[i]);
        for (size_t at = 0; at < (size_t)min_of((int64_t)json_length(more), 32); at++)
            if (!has_name(names, name_at(more, at)))
                json_object_array_add(names, json_object_new_string(name_at(more, at)));
    }
}

void scope_merge(json_object *sum, json_object *entry) {
    if (!json_object_object_get(entry, "covered"))
        return;
    merge_lists(sum, entry, "covered");
    merge_lists(sum, entry, "never_tried");
    json_object *covered = json_object_object_get(sum, "covered");
    json_put_int(covered, "elements",
                 max_of(json_int(covered, "elements"),
                        json_int(json_object_object_get(entry, "covered"), "elements")));
    int64_t limit = json_int(json_object_object_get(entry, "never_tried"), "max_count");
    if (limit)
        json_put_int(json_object_object_get(sum, "never_tried"), "max_count", limit);
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        json_object *never = list_of(sum, "never_tried", LISTS[i]);
        for (size_t at = json_length(never); at-- > 0;)
            if (has_name(list_of(sum, "covered", LISTS[i]), name_at(never, at)))
                json_object_array_del_idx(never, at, 1);
    }
}

static const char *in_words(const char *name) {
    for (int op = 0; op < OP_COUNT; op++)
        if (!strcmp(name, op_name(op)))
            return OPERATIONS[op].call;
    return name;
}

static void print_names(FILE *out, const char *opening, json_object *names) {
    for (size_t i = 0; i < json_length(names); i++)
        fprintf(out, "%s%s", i ? ", " : opening, in_words(name_at(names, i)));
}

Error scope_words(json_object *entry) {
    enum { MOST_NAMED = 6 };
    Error words = {""};
    json_object *covered = json_object_object_get(entry, "covered");
    json_object *dtypes = list_of(entry, "covered", "dtypes");
    if (!json_length(dtypes))
        return words;
    FILE *out = fmemopen(words.text, sizeof words.text - 1, "w");
    print_names(out, "Covered ", list_of(entry, "covered", "ops"));
    if (json_length(dtypes) > MOST_NAMED)
        fprintf(out, " of %zu dtypes", json_length(dtypes));
    else
        print_names(out, " of ", dtypes);
    int64_t limit = json_int(json_object_object_get(entry, "never_tried"), "max_count");
    fprintf(out, ", up to %" PRId64 " elements. Never tried: more elements",
            json_int(covered, "elements"));
    if (limit)
        fprintf(out, " (its max_count is %" PRId64 ")", limit);
    for (size_t i = 0; i < COUNT_OF(LISTS); i++)
        print_names(out, "; ", list_of(entry, "never_tried", LISTS[i]));
    fputc('.', out);
    fclose(out);
    text_tame(words.text, sizeof words.text);
    return words;
}
