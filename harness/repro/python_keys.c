#include "harness/repro/repro.h"

#include "harness/case/keys.h"

#include <inttypes.h>
#include <math.h>

enum { LEAST_RUN = 8, LINE_WIDTH = 90 };

typedef struct List {
    const Dtype *type;
    const uint8_t *storage;
    int64_t count;
    bool bits;
} List;

static uint64_t key_at(const List *list, int64_t i) {
    return key_load(list->storage, list->type->size, i);
}

KeyText python_key(const Dtype *type, uint64_t key, bool bits) {
    const Dtype *widest = &DTYPES[SORTFUZZ_FLOAT64];
    double value = key_to_double(type, key);
    KeyText shown = key_text(type, key);
    if (bits)
        SET_TEXT(shown.text, "0x%" PRIx64, key);
    else if (type->family == FAMILY_BOOL)
        SET_TEXT(shown.text, "%s", key ? "True" : "False");
    else if (!isfinite(value))
        SET_TEXT(shown.text, "float(\"%s\")", isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
    else if (type->family == FAMILY_FLOAT && value == floor(value) && fabs(value) < 1e15)
        SET_TEXT(shown.text, "%.1f", value);
    else if (type->family == FAMILY_FLOAT)
        return key_text(widest, float_from_double(widest, value));
    return shown;
}

static KeyText text_at(const List *list, int64_t i) {
    return python_key(list->type, key_at(list, i), list->bits);
}

/* Whether range() can give the key: a small whole number, and not -0. */
static bool whole_at(const List *list, int64_t i, int64_t *number) {
    double value = key_to_double(list->type, key_at(list, i));
    bool whole = !list->bits && list->type->family != FAMILY_BOOL && fabs(value) < 1e15 &&
                 value == floor(value) && !(value == 0 && signbit(value));
    *number = whole ? (int64_t)value : 0;
    return whole;
}

/* Writes the key at `at`, or a run that starts there. Returns where the next one starts. */
static int64_t write_item(FILE *out, const List *list, int64_t at, int *column) {
    int64_t end = at, first, second, next;
    while (end < list->count && key_at(list, end) == key_at(list, at))
        end++;
    if (end - at >= LEAST_RUN) {
        *column += fprintf(out, "*[%s] * %" PRId64, text_at(list, at).text, end - at);
        return end;
    }
    if (at + 1 < list->count && whole_at(list, at, &first) && whole_at(list, at + 1, &second)) {
        int64_t step = second - first;
        for (end = at;
             end < list->count && whole_at(list, end, &next) && next == first + (end - at) * step;)
            end++;
        if (end - at >= LEAST_RUN) {
            *column += fprintf(out, "*range(%" PRId64 ", %" PRId64 ", %" PRId64 ")", first,
                               first + (end - at) * step, step);
            return end;
        }
    }
    *column += fprintf(out, "%s", text_at(list, at).text);
    return at + 1;
}

static void write_list(FILE *out, const char *name, List list) {
    int64_t count = list.count;
    list.count = keys_period(list.storage, list.type->size, count, min_of(count / 4, 16));
    int column = fprintf(out, "%s = %s[", name, count % max_of(list.count, 1) ? "(" : "");
    for (int64_t at = 0, line_start = 0; at < list.count;) {
        if (column > LINE_WIDTH && (at - line_start) * MOST_LIST_LINES >= list.count) {
            column = fprintf(out, ",\n    ");
            line_start = at;
        } else if (at > 0) {
            column += fprintf(out, ", ");
        }
        at = write_item(out, &list, at, &column);
    }
    fputs("]", out);
    if (list.count < count)
        fprintf(out, " * %" PRId64, (count - 1) / list.count + 1);
    if (count % max_of(list.count, 1))
        fprintf(out, ")[:%" PRId64 "]", count);
    for (int64_t i = 0; list.bits && list.count <= LEAST_RUN && i < list.count; i++)
        fprintf(out, "%s%s", i ? ", " : "  # ",
                list.type->family == FAMILY_FLOAT && key_is_nan(list.type, key_at(&list, i))
                    ? "NaN"
                    : key_text(list.type, key_at(&list, i)).text);
    fputc('\n', out);
}

void python_write_keys(FILE *out, const Case *c) {
    bool computed = formula_serves(c, LANGUAGE_PYTHON), bits = keys_need_bits(c);
    int64_t count = case_storage_count(c);
    uint8_t *listed = computed ? formula_palette(c, LANGUAGE_PYTHON, &count) : keys_make(c);
    if (count || !computed)
        write_list(out,
                   computed ? "palette"
                   : bits   ? "bits"
                            : "keys",
                   (List){case_type(c), listed, count, bits});
    free(listed);
    if (computed)
        formula_write(out, c, LANGUAGE_PYTHON);
}
