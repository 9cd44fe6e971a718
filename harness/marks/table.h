/* What the marks of a marked build stand for. Each translation unit carries two JSON texts: a head,
 * which an executor needs, and its source lines, which only a report does.
 *
 * On the device a unit has a row of 32-bit words. The first holds the number of a division by zero,
 * counted from 1, and each bit of the others is a mark. */
#ifndef SORTFUZZ_TABLE_H
#define SORTFUZZ_TABLE_H

#include "harness/base/json.h"

/* The names of a unit's pointer to its words, and of the function that sets it, end in its ID. */
#define MARKS_POINTER "sortfuzz_marks_"
#define MARKS_ATTACH "sortfuzz_attach_"

/* The marked build of NAME.so lies beside it, as NAME.marks.so. */
#define MARKED_ENDING ".marks.so"

/* From the root of the tree. */
#define MARK_PROGRAM "lib/sortfuzz/mark"

enum { MAX_MARKS = 1 << 22 };

typedef struct Unit {
    char id[32];
    size_t first_word; /* among those of all units */
    size_t words;
    json_object *divisions; /* for each, its "kernel" and its "place" */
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
void mark_table_free(MarkTable *table);

#endif
