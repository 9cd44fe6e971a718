/* The map of what was tried, as summaries hold it and reports show it. */
#ifndef SORTFUZZ_SURVEY_H
#define SORTFUZZ_SURVEY_H

#include "harness/base/json.h"
#include "harness/engine/tried.h"

/* A spot that the target accepts is open. An open one with no cases is a hole. */
typedef struct Plot {
    bool open;
    int64_t cases;
} Plot;

typedef struct Survey {
    Plot at[DTYPE_COUNT][LAYOUT_COUNT][SIZE_COUNT];
} Survey;

Survey survey_of(const Tried *tried, const Profile *profile);

/* These two write a target's "tried", and add one to a survey. */
void survey_put(json_object *target, const Survey *survey);
void survey_add(Survey *survey, json_object *target);

/* ANY, for the dtype or the layout, counts over all of them. */
enum { ANY = -1 };
int survey_open(const Survey *survey, int dtype, int layout);
int survey_holes(const Survey *survey);

#endif
