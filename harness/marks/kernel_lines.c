#include "harness/marks/kernel_lines.h"

#include <limits.h>

static int by_place(const void *first, const void *second) {
    const KernelLine *a = first, *b = second;
    int files = a->file == b->file ? 0 : strcmp(a->file, b->file);
    return files ? files : (a->number > b->number) - (a->number < b->number);
}

static void add_unit(KernelLines *lines, const Unit *unit, const uint8_t *counts) {
    json_object_iter file;
    json_object_object_foreachC(unit->lines, file) {
        size_t pairs = json_length(file.val) / 2;
        lines->items = reallocate(lines->items, lines->count + pairs, sizeof *lines->items);
        for (size_t i = 0; i < pairs && !strchr(file.key, '\n'); i++) {
            int number = json_object_get_int(json_object_array_get_idx(file.val, i * 2));
            uint64_t mark = json_object_get_uint64(json_object_array_get_idx(file.val, i * 2 + 1));
            if (mark < unit->words * 32)
                lines->items[lines->count++] =
                    (KernelLine){file.key, number, counts[unit->first_word * 32 + mark],
                                 unit->first_word * 32 + mark};
        }
    }
}

KernelLines kernel_lines_of(const MarkTable *table, const uint8_t *counts) {
    KernelLines all = {.items = allocate(0, sizeof(KernelLine))};
    for (size_t i = 0; i < table->count; i++)
        add_unit(&all, &table->units[i], counts);
    qsort(all.items, all.count, sizeof *all.items, by_place);
    KernelLines lines = {.items = all.items};
    for (size_t i = 0, end; i < all.count; i = end) {
        KernelLine line = all.items[i];
        int fewest = INT_MAX;
        for (end = i; end < all.count && !by_place(&line, &all.items[end]); end++) {
            KernelLine block = all.items[end];
            line.cases = (int)max_of(line.cases, block.cases);
            if (block.cases && block.cases <= fewest)
                fewest = block.cases, line.mark = block.mark;
        }
        lines.items[lines.count++] = line;
        lines.reached += line.cases > 0;
    }
    return lines;
}

static size_t end_of_file(const KernelLines *lines, size_t first) {
    size_t end = first;
    while (end < lines->count && !strcmp(lines->items[end].file, lines->items[first].file))
        end++;
    return end;
}

void kernel_lines_write_lcov(FILE *out, const KernelLines *lines) {
    for (size_t first = 0, end; first < lines->count; first = end) {
        end = end_of_file(lines, first);
        size_t reached = 0;
        fprintf(out, "TN:\nSF:%s\n", lines->items[first].file);
        for (const KernelLine *line = lines->items + first; line < lines->items + end; line++) {
            fprintf(out, "DA:%d,%d\n", line->number, line->cases);
            reached += line->cases > 0;
        }
        fprintf(out, "LF:%zu\nLH:%zu\nend_of_record\n", end - first, reached);
    }
}

/* Of several files that end alike, the nearest to the root is the one that a repository has there.
 */
static const char *source_of(const KernelLines *lines, const ChangedFile *changed) {
    const char *best = NULL;
    size_t best_fit = 0;
    for (size_t first = 0; first < lines->count; first = end_of_file(lines, first)) {
        const char *file = lines->items[first].file;
        size_t fit = diff_fit(changed, file);
        if (fit > best_fit || (best && fit == best_fit && strlen(file) < strlen(best))) {
            best = file;
            best_fit = fit;
        }
    }
    return best;
}

KernelLines kernel_lines_changed(const KernelLines *lines, const Diff *diff) {
    KernelLines changed = {0};
    for (size_t number = 0; number < diff->count; number++) {
        const ChangedFile *file = &diff->files[number];
        const char *source = source_of(lines, file);
        changed.items =
            reallocate(changed.items, changed.count + file->count, sizeof *changed.items);
        for (size_t i = 0; source && i < file->count; i++) {
            const KernelLine *line =
                bsearch(&(KernelLine){.file = source, .number = file->lines[i]}, lines->items,
                        lines->count, sizeof *line, by_place);
            if (line) {
                changed.items[changed.count++] = *line;
                changed.reached += line->cases > 0;
            }
        }
    }
    return changed;
}

void kernel_lines_compare(const KernelLines *lines, const Diff *diff, json_object *entry) {
    KernelLines changed = kernel_lines_changed(lines, diff);
    json_put_int(entry, "changed_lines", (int64_t)changed.count);
    json_put_int(entry, "changed_reached", (int64_t)changed.reached);
    json_object *unreached = json_put_array(entry, "unreached");
    for (size_t i = 0; i < changed.count; i++) {
        if (changed.items[i].cases)
            continue;
        json_object *place = json_append_object(unreached);
        json_put_text(place, "file", changed.items[i].file);
        json_put_int(place, "line", changed.items[i].number);
    }
    free(changed.items);
}
