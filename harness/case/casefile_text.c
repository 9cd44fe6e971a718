#include "harness/case/casefile_text.h"

#include "harness/base/json.h"

#include <ctype.h>

typedef struct Reader {
    const char *at;
    int line;
    FILE *out;
    int depth;
    uint64_t wrappers; /* a bit for each depth: its bracket is that of float( or torch.Size( */
    BytesList *parts;  /* of the member in hand, if it may be a long list */
    Bytes part;        /* while `out` is not the whole text's */
    int items;
    FILE *whole;
} Reader;

static bool is(const char *token, size_t length, const char *word) {
    return length == strlen(word) && !strncasecmp(token, word, length);
}

/* A number or a name, with any sign and dots. */
static size_t word_length(const char *text) {
    const char *end = text;
    while (isalnum((unsigned char)*end) || (*end && strchr("_.+-", *end)))
        end++;
    return (size_t)(end - text);
}

/* Whatever JSON lacks goes in quotes, and whoever reads the value knows it or names it. */
static void write_word(FILE *out, const char *word, size_t length) {
    int sign = *word == '-';
    bool number = isdigit((unsigned char)word[sign]) && strspn(word, "0123456789.eE+-") >= length;
    if (number || is(word, length, "true") || is(word, length, "false")) {
        fwrite(word, 1, length, out);
    } else if (is(word, length, "None") || is(word, length, "null")) {
        fputs("null", out);
    } else {
        const char *dot = isalpha((unsigned char)word[sign]) ? memrchr(word, '.', length) : NULL;
        const char *name = dot && isalpha((unsigned char)dot[1]) ? dot + 1 : word + sign;
        fprintf(out, "\"%s%.*s\"", sign ? "-" : "", (int)(word + length - name), name);
    }
}

static void begin_part(Reader *reader) {
    reader->out = open_text((char **)&reader->part.data, &reader->part.size);
    reader->items = 0;
}

static void set_part_aside(Reader *reader) {
    Bytes part;
    fclose(reader->out);
    FILE *out = open_text((char **)&part.data, &part.size);
    fprintf(out, "{\"\": [%s]}", (char *)reader->part.data);
    fclose(out);
    bytes_list_add(reader->parts, part);
    for (const char *at = (char *)reader->part.data; (at = strchr(at, '\n')); at++)
        fputc('\n', reader->whole);
    bytes_free(&reader->part);
    begin_part(reader);
}

static void keep_part(Reader *reader) {
    if (reader->out == reader->whole)
        return;
    fclose(reader->out);
    fputs((char *)reader->part.data, reader->out = reader->whole);
    bytes_free(&reader->part);
}

static void open_bracket(Reader *reader, char bracket, bool wrapper) {
    reader->wrappers = reader->wrappers << 1 | wrapper;
    if (wrapper)
        return;
    fputc(bracket, reader->out);
    if (++reader->depth == 2 && bracket == '[' && reader->parts)
        begin_part(reader);
}

static void close_bracket(Reader *reader, char bracket) {
    bool wrapper = reader->wrappers & 1;
    reader->wrappers >>= 1;
    if (wrapper)
        return;
    if (--reader->depth < 2)
        keep_part(reader);
    fputc(bracket, reader->out);
}

static bool read_word(Reader *reader, size_t *length, Error *error) {
    const char *word = reader->at;
    if (is(word, *length, "..."))
        return fail(error,
                    "line %d: \"...\" stands for keys that Python did not print; paste what "
                    ".tolist() gives",
                    reader->line);
    if (word[*length] != '(') {
        write_word(reader->out, word, *length);
        return true;
    }
    if (!is(word, *length, "float") && !is(word, *length, "torch.Size"))
        return fail(error,
                    "line %d: %.*s(...) is a Python call, which is not run; write its plain "
                    "value, such as .tolist() or str() gives",
                    reader->line, (int)min_of((int64_t)*length, 40), word);
    open_bracket(reader, '(', true);
    ++*length;
    return true;
}

static void read_other(Reader *reader, size_t length, CaseText *result) {
    const char *token = reader->at;
    if (*token == ',' && reader->depth == 2 && reader->out != reader->whole &&
        ++reader->items == PART_ITEMS) {
        set_part_aside(reader);
        return;
    }
    if (*token == '/' && length > 1) {
        for (size_t i = 0; i < length; i++)
            fputc(token[i] == '\n' ? '\n' : ' ', reader->out);
        return;
    }
    if (reader->depth == 1 && length > 1 && strchr("\"'", *token))
        reader->parts = is(token + 1, length - 2, "storage")    ? &result->storage
                        : is(token + 1, length - 2, "segments") ? &result->segments
                                                                : NULL;
    fwrite(token, 1, length, reader->out);
}

static bool read_token(Reader *reader, CaseText *result, Error *error) {
    const char *token = reader->at;
    size_t length = word_length(token);
    if (length) {
        if (!read_word(reader, &length, error))
            return false;
        reader->parts = reader->depth == 1 ? NULL : reader->parts;
    } else if (*token == '#') {
        length = strcspn(token, "\n");
    } else if (*token == '<' || *token == '*') {
        return fail(error, "line %d: \"%.*s\" is Python, which is not run; write the plain value",
                    reader->line, (int)min_of((int64_t)strcspn(token, ",}\r\n"), 40), token);
    } else {
        length = json_token_length(token);
        if (strchr("([{", *token))
            open_bracket(reader, *token == '(' ? '[' : *token, false);
        else if (strchr(")]}", *token))
            close_bracket(reader, *token == ')' ? ']' : *token);
        else
            read_other(reader, length, result);
    }
    for (; length > 0; length--)
        reader->line += *reader->at++ == '\n';
    return true;
}

bool case_text_read(const char *text, CaseText *result, Error *error) {
    *result = (CaseText){0};
    Reader reader = {.at = text, .line = 1};
    reader.out = reader.whole = open_text((char **)&result->json.data, &result->json.size);
    bool sound = true;
    while (sound && *reader.at)
        sound = read_token(&reader, result, error);
    keep_part(&reader);
    fclose(reader.whole);
    return sound;
}

void case_text_free(CaseText *text) {
    bytes_free(&text->json);
    bytes_list_free(&text->storage);
    bytes_list_free(&text->segments);
}
