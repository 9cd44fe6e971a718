/* The arrays of a reproducer: written out where they are few, and by a loop where they can be. */
#include "harness/repro/repro.h"

#include "harness/case/keys.h"

#include <inttypes.h>

enum { FEW = 64, MAX_RUNS = MOST_LIST_LINES };

/* Numbers to be written into the array `name`. */
typedef struct Table {
    const char *name;
    const char *c_type;
    const Dtype *type;
    uint8_t *data;
    int64_t count;
    bool is_passed; /* to the call, and so must lie in memory that it can reach */
    int64_t period; /* if not 0, the data is only this much, which repeats */
} Table;

static uint64_t entry(const Table *table, int64_t i) {
    return key_load(table->data, table->type->size, i);
}

static void write_number(FILE *out, const Dtype *type, uint64_t key) {
    if (has_floats(type))
        fprintf(out, "0x%" PRIx64 " /* %s */", key,
                key_is_nan(type, key) ? "NaN" : key_text(type, key).text);
    else if (type->size == 8 && key == type->sign && type->family == FAMILY_SIGNED)
        fputs("INT64_MIN", out);
    else
        fprintf(out, "%s%s", key_text(type, key).text,
                type->family == FAMILY_UNSIGNED && key > INT32_MAX ? "u" : "");
}

/* The end of the stretch from `begin` that rises by a fixed step. */
static int64_t run_end(const Table *table, int64_t begin) {
    int64_t end = min_of(begin + 2, table->count);
    uint64_t step = entry(table, end - 1) - entry(table, begin);
    while (end < table->count &&
           ((entry(table, end) - entry(table, end - 1) - step) & table->type->mask) == 0)
        end++;
    return end - begin > 2 ? end : begin + 1;
}

static bool has_few_runs(const Table *table) {
    if (table->period)
        return false;
    int runs = 0;
    for (int64_t at = 0; at < table->count && runs <= MAX_RUNS; runs++)
        at = run_end(table, at);
    return table->count > FEW && runs <= MAX_RUNS;
}

/* The length of a short stretch that repeats all the way, or else of the whole. */
static int64_t period_of(const Table *table) {
    if (table->period)
        return table->period;
    return keys_period(table->data, table->type->size, table->count, table->count > FEW ? FEW : 0);
}

static bool is_listed_whole(const Table *table) {
    return table->count > 0 && !has_few_runs(table) && period_of(table) == table->count;
}

static bool is_used_as_listed(const Table *table) {
    return !table->is_passed && is_listed_whole(table);
}

static void write_list(FILE *out, const Table *table, int64_t count) {
    int64_t each_line = max_of(has_floats(table->type) ? 4 : 12, count / MOST_LIST_LINES + 1);
    fprintf(out, "static const %s %s%s[] = {", table->c_type,
            is_used_as_listed(table) ? "" : "given_", table->name);
    for (int64_t i = 0; i < count; i++) {
        fputs(i == 0 ? "" : i % each_line ? ", " : ",\n    ", out);
        if (count > FEW && has_floats(table->type))
            fprintf(out, "0x%" PRIx64, entry(table, i));
        else
            write_number(out, table->type, entry(table, i));
    }
    fputs("};\n", out);
}

static void write_runs(FILE *out, const Table *table) {
    for (int64_t at = 0, end; at < table->count; at = end) {
        end = run_end(table, at);
        if (end - at == 1)
            fprintf(out, "%s[%" PRId64 "] = ", table->name, at);
        else
            fprintf(out, "for (int64_t i = %" PRId64 "; i < %" PRId64 "; i++) %s[i] = ", at, end,
                    table->name);
        write_number(out, table->type, entry(table, at));
        uint64_t step =
            end - at > 1 ? (entry(table, at + 1) - entry(table, at)) & table->type->mask : 0;
        bool down = step > table->type->mask / 2;
        if (step)
            fprintf(out, " %c (uint64_t)(i - %" PRId64 ") * %" PRIu64 "u", down ? '-' : '+', at,
                    down ? -step & table->type->mask : step);
        fputs(";\n", out);
    }
}

/* The input keys, or their palette, and the bounds of the segments or rows. */
typedef struct Tables {
    Table items[4];
    int count;
} Tables;

static Table bounds_table(const Case *c, const Plan *plan, Array array) {
    Plan held = *plan;
    Span *span = &held.spans[array];
    Table table = {ARRAY_NAMES[array], c_index_type(plan),
                   &DTYPES[span->element_size == 4 ? SORTFUZZ_INT32 : SORTFUZZ_INT64],
                   .count = span->size / span->element_size, .is_passed = true};
    /* A dry run has billions of rows. */
    if (!c->segments.present && table.count > LARGE_SIZE) {
        table.period = max_of(c->range_count, 1);
        span->size = table.period * span->element_size;
    }
    table.data = allocate((size_t)span->size, 1);
    bounds_fill(c, &held, array, table.data);
    return table;
}

static Tables tables_of(const Case *c, const Plan *plan) {
    Tables tables = {{{"input", "Bits", case_type(c), NULL, case_storage_count(c), false, 0}}, 1};
    Table *keys = &tables.items[0];
    keys->name = formula_serves(c, LANGUAGE_C) ? "palette" : keys->name;
    keys->data =
        formula_serves(c, LANGUAGE_C) ? formula_palette(c, LANGUAGE_C, &keys->count) : keys_make(c);
    for (Array array = ARRAY_BEGINS; array <= ARRAY_LENGTHS; array++)
        if (plan->spans[array].element_size)
            tables.items[tables.count++] = bounds_table(c, plan, array);
    return tables;
}

void c_write_tables(FILE *out, const Case *c, const Plan *plan) {
    Tables tables = tables_of(c, plan);
    for (Table *table = tables.items; table < tables.items + tables.count; table++) {
        if (table->count > 0 && !has_few_runs(table))
            write_list(out, table, period_of(table));
        free(table->data);
    }
}

static void fill_table(FILE *out, const Table *table) {
    const char *type = table->c_type, *name = table->name;
    if (is_used_as_listed(table))
        return;
    if (is_listed_whole(table)) {
        fprintf(out,
                "%s *%s = (%s *)memcpy(allocate(sizeof given_%s, 0), given_%s, sizeof given_%s);\n",
                type, name, type, name, name, name);
        return;
    }
    fprintf(out, "%s *%s = (%s *)allocate(%" PRId64 " * sizeof(%s), 0);\n", type, name, type,
            table->count, type);
    if (has_few_runs(table))
        write_runs(out, table);
    else if (table->count > 0)
        fprintf(out,
                "for (int64_t i = 0; i < %" PRId64 "; i++) %s[i] = given_%s[i %% %" PRId64 "];\n",
                table->count, name, name, period_of(table));
}

/* Its poison and its values are those of the checker's image, since a bug may depend on them. */
static void declare_array(FILE *out, const Case *c, const Plan *plan, Array array,
                          const char *c_type) {
    Span span = plan->spans[array];
    const char *name = ARRAY_NAMES[array];
    if (!span.element_size)
        return;
    int64_t count = span.size / span.element_size, lead = span_lead(&span);
    char shift[32] = "";
    if (lead)
        SET_TEXT(shift, " + %" PRId64, lead);
    if (c->in_place && (array == ARRAY_SORTED || array == ARRAY_SORTED_VALUES))
        fprintf(out, "%s *%s = %s;\n", c_type, name, array == ARRAY_SORTED ? "keys" : "values");
    else if (array == ARRAY_KEYS)
        fprintf(out,
                "%s *keys = (%s *)memcpy(allocate(%" PRId64 ", 0xa1), input, %" PRId64 ")%s;\n",
                c_type, c_type, span.size, span.size, shift);
    else
        fprintf(out, "%s *%s = (%s *)allocate(%" PRId64 " * sizeof(%s), 0x%x)%s;\n", c_type, name,
                c_type, count, c_type, (unsigned)image_poison(array, 1), shift);
    if (array == ARRAY_VALUES)
        fprintf(out,
                "for (int64_t i = %" PRId64 "; i < %" PRId64
                "; i++) values[i] = (Value)((i + %" PRId64 ") * 0x%" PRIx64
                "u); // each tells its place\n",
                -lead, count - lead, lead + 1, value_at(0));
}

void c_write_arrays(FILE *out, const Case *c, const Plan *plan, const char *key_type) {
    Tables tables = tables_of(c, plan);
    for (Table *table = tables.items; table < tables.items + tables.count; table++) {
        if (table->count > 0 || table > tables.items || !formula_serves(c, LANGUAGE_C))
            fill_table(out, table);
        free(table->data);
    }
    if (formula_serves(c, LANGUAGE_C))
        formula_write(out, c, LANGUAGE_C);
    declare_array(out, c, plan, ARRAY_KEYS, key_type);
    declare_array(out, c, plan, ARRAY_SORTED, key_type);
    declare_array(out, c, plan, ARRAY_INDICES, c_index_type(plan));
    declare_array(out, c, plan, ARRAY_VALUES, "Value");
    declare_array(out, c, plan, ARRAY_SORTED_VALUES, "Value");
}
