/* The plain fields of a case, in one table that serves both the input and the case file. */
#ifndef SORTFUZZ_FIELDS_H
#define SORTFUZZ_FIELDS_H

#include "harness/case/case.h"

typedef enum FieldType { FIELD_FLAG, FIELD_CHOICE, FIELD_NUMBER, FIELD_SEED } FieldType;

/* The object of a case file that holds the field. */
typedef enum Section { SECTION_CASE, SECTION_RECIPE, SECTION_SEGMENTS } Section;

typedef struct Field {
    uint8_t tag; /* in an input; never reused */
    Section section;
    const char *name; /* in a case file; NULL where that has another form */
    FieldType type;
    size_t at; /* in a Case */
    int64_t least, most;
    const char *(*choice_name)(int choice);
} Field;

extern const Field FIELDS[];
extern const size_t FIELD_COUNT;

const char *dtype_name(int dtype);

int64_t field_get(const Field *field, const Case *c);

/* False if the value is out of the field's range. */
bool field_set(const Field *field, Case *c, int64_t value);

/* A recipe's fields mean nothing beside the literal that stands in its place. */
bool field_applies(const Field *field, const Case *c);

#endif
