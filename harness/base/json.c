#include "harness/base/json.h"

#include "harness/base/file.h"

#include <ctype.h>
#include <errno.h>

static bool is_quote(char letter) {
    return letter == '"' || letter == '\'';
}

static bool starts_number(char letter) {
    return letter == '-' || isdigit((unsigned char)letter);
}

size_t json_token_length(const char *text) {
    const char *end = text + 1;
    if (is_quote(*text)) {
        while (*end && *end != *text)
            end += 1 + (end[0] == '\\' && end[1]);
        return (size_t)(end - text) + (*end != '\0');
    }
    if (text[0] == '/' && text[1] == '/')
        return strcspn(text, "\n");
    if (text[0] == '/' && text[1] == '*')
        return (end = strstr(text + 2, "*/")) ? (size_t)(end - text) + 2 : strlen(text);
    while (starts_number(*text) && (starts_number(*end) || (*end && strchr("+.eE", *end))))
        end++;
    return (size_t)(end - text);
}

/* json-c reads -0 as 0, and clamps an integer past 64 bits. */
static bool is_lossy(const char *token, size_t length) {
    if (!starts_number(*token) || length <= 18)
        return length == 2 && !strncmp(token, "-0", 2);
    char *end;
    errno = 0;
    if (*token == '-')
        (void)strtoll(token, &end, 10);
    else
        (void)strtoull(token, &end, 10);
    return errno == ERANGE && end == token + length;
}

/* In quotes, they keep their digits. */
static Bytes quote_lossy_integers(const char *text) {
    Bytes quoted;
    FILE *out = open_text((char **)&quoted.data, &quoted.size);
    const char *copied = text;
    for (size_t length; *text; text += length) {
        if (!is_lossy(text, length = json_token_length(text)))
            continue;
        fprintf(out, "%.*s\"%.*s\"", (int)(text - copied), copied, (int)length, text);
        copied = text + length;
    }
    fputs(copied, out);
    fclose(out);
    return quoted;
}

/* json-c crashes when memory runs out. These are upper bounds on the bytes that it takes. */
static void require_room_for(const char *text) {
    enum { OBJECT = 1024, LIST = 512, VALUE = 192, LETTER = 4 };
    size_t size = 1 << 10;
    for (size_t length; *text; text += length) {
        length = json_token_length(text);
        size += length * LETTER + (*text == '{'          ? OBJECT
                                   : *text == '['        ? LIST
                                   : strchr(",:", *text) ? VALUE
                                                         : 0);
    }
    memory_require(size);
}

static int line_at(const uint8_t *text, size_t at) {
    int line = 1;
    for (size_t i = 0; i < at; i++)
        line += text[i] == '\n';
    return line;
}

static bool parse_object(Bytes text, json_object **object, Error *error) {
    require_room_for((char *)text.data);
    json_tokener *tokener = json_tokener_new();
    *object = json_tokener_parse_ex(tokener, (char *)text.data, (int)text.size + 1);
    enum json_tokener_error cause = json_tokener_get_error(tokener);
    size_t end = (size_t)min_of((int64_t)json_tokener_get_parse_end(tokener), (int64_t)text.size);
    json_tokener_free(tokener);
    if (cause != json_tokener_success)
        return fail(error, "line %d: not valid JSON: %s", line_at(text.data, end),
                    end == text.size ? "the text ends too soon" : json_tokener_error_desc(cause));
    if (!json_object_is_type(*object, json_type_object))
        return fail(error, "expected one JSON object, in { }");
    if (end < text.size)
        return fail(error, "line %d: text follows the closing }", line_at(text.data, end));
    return true;
}

json_object *json_parse(Bytes text, Error *error) {
    if (memchr(text.data, 0, text.size)) {
        bool wide = text.size > 1 && (text.data[0] >= 0xfe || !text.data[0] != !text.data[1]);
        error_set(error, wide ? "looks like UTF-16; save it as UTF-8" : "not a text file");
        return NULL;
    }
    const char *start = (const char *)text.data;
    Bytes quoted = quote_lossy_integers(start + (strncmp(start, "\xef\xbb\xbf", 3) ? 0 : 3));
    json_object *object;
    if (!parse_object(quoted, &object, error)) {
        json_object_put(object);
        object = NULL;
    }
    bytes_free(&quoted);
    return object;
}

bool json_has_distinct_keys(const char *text, Error *error) {
    json_object *keys[JSON_TOKENER_DEFAULT_DEPTH + 1] = {0}; /* of each object that is open */
    char key[64] = "";
    size_t depth = 0;
    const char *at = text;
    for (; *at; at += json_token_length(at)) {
        if (is_quote(*at))
            SET_TEXT(key, "%.*s", (int)json_token_length(at) - 2, at + 1);
        else if (*at == '{' && depth < JSON_TOKENER_DEFAULT_DEPTH)
            keys[++depth] = json_object_new_object();
        else if (*at == '}' && depth > 0)
            json_object_put(keys[depth--]);
        else if (*at == ':' && json_object_object_get_ex(keys[depth], key, NULL))
            break;
        else if (*at == ':' && depth > 0)
            json_object_object_add(keys[depth], key, NULL);
    }
    while (depth > 0)
        json_object_put(keys[depth--]);
    text_tame(key, sizeof key);
    return !*at || fail(error, "the key \"%s\" is repeated; keep one", key);
}

json_object *json_load(const char *path, size_t limit, Error *error) {
    Bytes text;
    if (!file_read(path, limit, &text, error))
        return NULL;
    json_object *object = json_parse(text, error);
    bytes_free(&text);
    if (!object)
        error_prefix(error, path);
    return object;
}

static const char *flat_text(json_object *value) {
    return or_exit((void *)json_object_to_json_string_ext(
        value, JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE));
}

static void print_value(FILE *out, json_object *value, int depth) {
    const char *flat = flat_text(value);
    bool object = json_object_is_type(value, json_type_object);
    bool objects = json_length(value) &&
                   json_object_is_type(json_object_array_get_idx(value, 0), json_type_object);
    if (!(object || objects) || (depth > 0 && strlen(flat) < 80)) {
        fputs(flat, out);
        return;
    }
    const char *comma = "";
    fputc(object ? '{' : '[', out);
    for (size_t i = 0; i < json_length(value); i++, comma = ",") {
        fprintf(out, "%s\n%*s", comma, depth * 2 + 2, "");
        print_value(out, json_object_array_get_idx(value, i), depth + 1);
    }
    if (object) {
        json_object_iter member;
        json_object_object_foreachC(value, member) {
            json_object *key = json_object_new_string(member.key);
            fprintf(out, "%s\n%*s%s: ", comma, depth * 2 + 2, "", flat_text(key));
            json_object_put(key);
            print_value(out, member.val, depth + 1);
            comma = ",";
        }
    }
    fprintf(out, "\n%*s%c", depth * 2, "", object ? '}' : ']');
}

void json_print(FILE *out, json_object *object) {
    print_value(out, object, 0);
    fputc('\n', out);
}

bool json_save(const char *path, json_object *object, Error *error) {
    FileDraft draft;
    json_print(file_draft(&draft), object);
    return file_save(path, &draft, error);
}

static json_object *put(json_object *object, const char *key, json_object *value) {
    json_object_object_add(object, key, value);
    return value;
}

void json_put_text(json_object *object, const char *key, const char *text) {
    put(object, key, json_object_new_string(text));
}

void json_put_int(json_object *object, const char *key, int64_t number) {
    put(object, key, json_object_new_int64(number));
}

void json_put_flag(json_object *object, const char *key, bool flag) {
    put(object, key, json_object_new_boolean(flag));
}

void json_put_seconds(json_object *object, const char *key, double seconds) {
    char text[32];
    SET_TEXT(text, "%.3f", seconds);
    put(object, key, json_object_new_double_s(seconds, text));
}

json_object *json_put_array(json_object *object, const char *key) {
    return put(object, key, json_object_new_array());
}

json_object *json_put_object(json_object *object, const char *key) {
    return put(object, key, json_object_new_object());
}

json_object *json_append_object(json_object *array) {
    json_object *object = json_object_new_object();
    json_object_array_add(array, object);
    return object;
}

const char *json_text(json_object *object, const char *key) {
    json_object *value = json_object_object_get(object, key);
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : "";
}

int64_t json_int(json_object *object, const char *key) {
    json_object *value = json_object_object_get(object, key);
    return json_object_is_type(value, json_type_int) ? json_object_get_int64(value) : 0;
}

bool json_flag(json_object *object, const char *key) {
    return json_object_get_boolean(json_object_object_get(object, key));
}

size_t json_length(json_object *array) {
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}
