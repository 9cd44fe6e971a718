/* What a target's cases covered, and what they never tried, as a summary and a verdict say it. */
#ifndef SORTFUZZ_SCOPE_JSON_H
#define SORTFUZZ_SCOPE_JSON_H

#include "harness/base/json.h"
#include "harness/engine/scope.h"

/* Gives a target's entry in a summary its "covered" and "never_tried". */
void scope_put(json_object *entry, const Scope *scope, const Profile *profile);
/* Adds those of an entry, which may hold anything, to a sum that starts as an empty object. */
void scope_merge(json_object *sum, json_object *entry);
/* "Covered sort of int32, up to 2000 elements. Never tried: more elements; argsort; float32." It is
 * empty if nothing was sorted. */
Error scope_words(json_object *entry);

#endif
