/* The properties by which cases differ. Triggers are written in them, and so is case feedback. */
#ifndef SORTFUZZ_FACET_H
#define SORTFUZZ_FACET_H

#include "harness/case/case.h"

/* A case shows one value of each facet, or several of the last four. */
typedef enum Facet {
    FACET_DTYPE,
    FACET_OP,
    FACET_DESCENDING,
    FACET_STABLE,
    FACET_PLACEMENT,
    FACET_COMPARATOR,
    FACET_ALTERNATE,
    FACET_BIT_RANGE,
    FACET_WIDE_VALUES,
    FACET_THREADS,
    FACET_STRESS,
    FACET_AXIS,
    FACET_NEGATIVE_AXIS,
    FACET_BAD_K,
    FACET_OFFSET,
    FACET_EMPTINESS,
    FACET_LAYOUT, /* enum Style */
    FACET_SEGMENTS,
    FACET_KEYS,       /* these two read every key. */
    FACET_OTHER_KEYS, /* There are two so that a trigger can need two classes at once. */
    FACET_COUNT
} Facet;

enum { PLACED_APART, PLACED_STRIDED, PLACED_IN_PLACE, PLACED_DOUBLE };
enum { AXIS_LAST, AXIS_INNER, AXIS_BAD };
enum { NOT_EMPTY, EMPTY_AXIS, EMPTY_BATCH };
enum { SEGMENTS_NONE, SEGMENTS_PACKED, SEGMENTS_EMPTY, SEGMENTS_GAP, SEGMENTS_LATE };

typedef enum KeyClass {
    KEY_ORDINARY, /* a whole number from 1 to 100 */
    KEY_ZERO,
    KEY_POSITIVE,
    KEY_NEGATIVE,
    KEY_GREATEST,
    KEY_LEAST,
    KEY_INFINITY,
    KEY_NEGATIVE_INFINITY,
    KEY_NAN,
    KEY_NEGATIVE_NAN,
    KEY_NEGATIVE_ZERO,
    KEY_SUBNORMAL,
    KEY_ODD_BOOL,
    KEY_CLASS_COUNT
} KeyClass;

KeyClass key_class(const Dtype *type, uint64_t key);

/* A BIT of each value that the case shows. */
uint32_t facet_of(const Case *c, Facet facet);
int facet_value_count(Facet facet);

/* For files, where they never change, and for sentences. */
const char *facet_name(Facet facet);
const char *facet_value_name(Facet facet, int value);
const char *facet_value_words(Facet facet, int value);

typedef enum Measure {
    MEASURE_RANK,
    MEASURE_LENGTH, /* of the longest line */
    MEASURE_LINES,
    MEASURE_ELEMENTS,
    MEASURE_SPAN, /* the storage under the keys or the results, whichever is more */
    MEASURE_COUNT
} Measure;

int64_t measure_of(const Case *c, Measure measure);
const char *measure_name(Measure measure);

#endif
