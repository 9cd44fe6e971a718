#include "harness/base/json.h"

#include "harness/base/file.h"

#include <ctype.h>

/* json-c reads -0 as 0, and clamps an integer past 64 bits. In quotes, both keep their digits. */
static Bytes quote_lossy_integers(const char *text) {
    Bytes quoted;
    FILE *out = open_text((char **)&quoted.data, &quoted.size);
    for (char quote = 0; *text;) {
        size_t length = 1;
        bool lossy = false;
        if (quote) {
            length += text[0] == '\\' && text[1];
            quote = *text == quote ? 0 : quote;
        } else if (*text == '"' || *text == '\'') {
            quote = *text;
        } else if (text[0] == '/' && text[1] == '/') {
            length = strcspn(text, "\n");
        } else if (text[0] == '/' && text[1] == '*' && strstr(text, "*/")) {
            length = (size_t)(strstr(text, "*/") - text) + 2;
        } else if (*text == '-' || isdigit((unsigned char)*text)) {
            length = strspn(text, "0123456789+-.eE");
            lossy = strspn(text, "0123456789-") == length &&
                    (length > 18 || (length == 2 && !strncmp(text, "-0", 2)));
        }
        fprintf(out, lossy ? "\"%.*s\"" : "%.*s", (int)length, text);
        text += length;
    }
    fclose(out);
    return quoted;
}

static int line_at(const uint8_t *text, size_t at) {
    int line = 1;
    for (size_t i = 0; i < at; i++)
        line += text[i] == '\n';
    return line;
}

static bool parse_object(Bytes text, json_object **object, Error *error) {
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

static void print_value(FILE *out, json_object *value, int depth) {
    const char *flat = json_object_to_json_string_ext(value, JSON_C_TO_STRING_SPACED |
                                                                 JSON_C_TO_STRING_NOSLASHESCAPE);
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
            fprintf(out, "%s\n%*s\"%s\": ", comma, depth * 2 + 2, "", member.key);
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
    char *text;
    size_t size;
    FILE *out = open_text(&text, &size);
    json_print(out, object);
    fclose(out);
    bool saved = file_write(path, text, size, error);
    free(text);
    return saved;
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

size_t json_length(json_object *array) {
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}
