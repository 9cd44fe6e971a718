/* JSON files, through json-c. */
#ifndef SORTFUZZ_JSON_H
#define SORTFUZZ_JSON_H

#include "harness/base/base.h"

#include <json-c/json.h>

/* Takes one object, with the comments, trailing commas, NaN and Infinity that people write. */
json_object *json_parse(Bytes text, Error *error);
json_object *json_load(const char *path, size_t limit, Error *error);

/* Of a string, a comment, a number or one other character. One left open takes the rest. */
size_t json_token_length(const char *text);

/* For a text that json_parse takes. False if it has a key twice in one object. */
bool json_has_distinct_keys(const char *text, Error *error);

/* One member on each line, with short values kept on theirs. */
void json_print(FILE *out, json_object *object);
bool json_save(const char *path, json_object *object, Error *error);

void json_put_text(json_object *object, const char *key, const char *text);
void json_put_int(json_object *object, const char *key, int64_t number);
void json_put_flag(json_object *object, const char *key, bool flag);
void json_put_seconds(json_object *object, const char *key, double seconds);
json_object *json_put_array(json_object *object, const char *key);
json_object *json_put_object(json_object *object, const char *key);
json_object *json_append_object(json_object *array);

/* These give "", 0 and false for a member that is missing. Most do for one of another type. */
const char *json_text(json_object *object, const char *key);
int64_t json_int(json_object *object, const char *key);
bool json_flag(json_object *object, const char *key);
size_t json_length(json_object *array);

#endif
