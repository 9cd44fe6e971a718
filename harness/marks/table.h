/* What the marks of a marked build stand for. Each translation unit carries two JSON texts: a head,
 * which an executor needs, and its source lines, which only a report does.
 *
 * On the device a unit has a row of 32-bit words. The first holds the number of a division by zero,
 * counted from 1, and each bit of the others is a mark. */
#ifndef SORTFUZZ_TABLE_H
#define SORTFUZZ_TABLE_H

#include "harness/base/json.h"

/* The names of a unit's pointers to its words and its DelayRow, and of the function that sets them,
 * end in its ID. */
#define MARKS_POINTER "sortfuzz_marks_"
#define DELAYS_POINTER "sortfuzz_delays_"
#define MARKS_ATTACH "sortfuzz_attach_"

/* The marked build of NAME.so lies beside it, as NAME.marks.so. */
#define MARKED_ENDING ".marks.so"

/* From the root of the tree. */
#define MARK_PROGRAM "lib/sortfuzz/mark"

enum { MAX_MARKS = 1 << 22, MAX_LIBRARY_SIZE = 2000 << 20 };

/* What a mark is among the edges of a call. */
static inline uint16_t edge_of_mark(size_t mark) {
    return (uint16_t)mix(~(uint64_t)mark);
}

typedef struct Unit {
    char id[32];
    size_t first_word; /* among those of all units */
    size_t words;
    json_object *divisions; /* for each, its "kernel" and its "place" */
    json_object *sites;     /* of delays: for each, words such as "write at sort.cu:12" */
    json_object *lines;     /* for each source file, a line and a mark in turn; may be NULL */
} Unit;

Unit unit_create(const char *id);
void unit_free(Unit *unit);
Bytes unit_encode(const Unit *unit);

typedef struct MarkTable {
    Unit *units;
    size_t count;
    size_t words;
} MarkTable;

/* Finds the units in the contents of a library, which a 0 follows. Free the table in any case. */
bool mark_table_read(Bytes library, bool with_lines, MarkTable *table, Error *error);
/* The same, for a file, which errors name. */
bool mark_table_load(const char *path, bool with_lines, MarkTable *table, Error *error);
void mark_table_free(MarkTable *table);

/* The sites of all units are numbered in one run. The second is NULL past their end. */
size_t mark_table_site_count(const MarkTable *table);
const char *mark_table_site(const MarkTable *table, size_t site);

#endif
