/* The properties by which cases differ. Triggers are written in them, and so is case feedback. */
#ifndef SORTFUZZ_PROPERTY_H
#define SORTFUZZ_PROPERTY_H

#include "harness/case/variant.h"

/* A case shows one value of each property, or several of the layouts, segments and keys. */
typedef enum Property {
    PROPERTY_DTYPE,
    PROPERTY_OP,
    PROPERTY_DESCENDING,
    PROPERTY_STABLE,
    PROPERTY_PLACEMENT,
    PROPERTY_COMPARATOR,
    PROPERTY_ALTERNATE,
    PROPERTY_TRANSFORM,
    PROPERTY_SORT_KEYS,
    PROPERTY_BIT_RANGE,
    PROPERTY_WIDE_VALUES,
    PROPERTY_THREADS,
    PROPERTY_STRESS,
    PROPERTY_AXIS,
    PROPERTY_NEGATIVE_AXIS,
    PROPERTY_BAD_K,
    PROPERTY_ROW_RANGES,
    PROPERTY_SHORT_ROWS,
    PROPERTY_OFFSET,
    PROPERTY_EMPTINESS,
    PROPERTY_LAYOUT, /* enum Style */
    PROPERTY_SEGMENTS,
    PROPERTY_KEYS,       /* these two read every key. */
    PROPERTY_OTHER_KEYS, /* There are two so that a trigger can need two classes at once. */
    PROPERTY_CLOSE_KEYS, /* So does this. */
    PROPERTY_WHOLE_K,    /* changes only with the length, so it is explained with that */
    PROPERTY_COUNT
} Property;

enum { PLACED_APART, PLACED_STRIDED, PLACED_IN_PLACE, PLACED_DOUBLE };
enum { AXIS_LAST, AXIS_INNER, AXIS_BAD };
enum { ROWS_WHOLE, ROWS_END_EARLY, ROWS_START_LATE };
enum { NOT_EMPTY, EMPTY_AXIS, EMPTY_BATCH };
enum { SEGMENTS_NONE, SEGMENTS_PACKED, SEGMENTS_EMPTY, SEGMENTS_GAP, SEGMENTS_LATE };

/* A BIT of each value that the case shows. */
uint32_t property_of(const Case *c, Property property);
int property_value_count(Property property);

/* Gives a case one value of a property other than the keys, and changes little else. */
bool vary(Variant *variant, Property property, int value);

/* A BIT of each value that shrinking tries, from the simplest up. */
uint32_t property_simplest(const Case *c, Property property);

/* For files, where they never change, and for sentences. */
const char *property_name(Property property);
const char *property_value_name(Property property, int value);
const char *property_value_words(Property property, int value);

/* Whether no key lies outside them, or the case has none. */
bool segments_are_packed(const Case *c);

typedef enum Measure {
    MEASURE_RANK,
    MEASURE_LENGTH, /* of the longest line */
    MEASURE_LINES,
    MEASURE_ELEMENTS,
    MEASURE_SPAN, /* the storage under the keys or the results, whichever is more */
    MEASURE_K,
    MEASURE_COUNT
} Measure;

int64_t measure_of(const Case *c, Measure measure);
const char *measure_name(Measure measure);

/* The number of elements, or their span where a few lie far apart. */
Measure deciding_measure(const Case *c);
bool case_is_huge(const Case *c);

#endif
