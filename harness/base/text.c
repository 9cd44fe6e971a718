#include "harness/base/base.h"

#include <ctype.h>

/* ECMA-48's escape and control sequences, and the shifts SO and SI. */
static const char *past_terminal_code(const char *at) {
    if (*at != '\033')
        return at + (*at == '\016' || *at == '\017');
    bool control = *++at == '[';
    at += control;
    while (*at >= ' ' && *at < (control ? '@' : '0'))
        at++;
    return at + (*at >= '0' && *at <= '~');
}

void text_uncolour(char *text) {
    for (const char *at = text; *at;) {
        const char *past = past_terminal_code(at);
        if (past == at)
            *text++ = *past++;
        at = past;
    }
    *text = '\0';
}

char text_unescape(const char **at) {
    static const char letters[] = "abtnvfr";
    int value = 0, digits = 0;
    for (; digits < 3 && **at >= '0' && **at <= '7'; digits++)
        value = value * 8 + *(*at)++ - '0';
    if (digits || !**at)
        return (char)value;
    char letter = *(*at)++;
    const char *known = strchr(letters, letter);
    return known ? (char)('\a' + (known - letters)) : letter;
}

/* GitHub obeys "::name::" at the start of a line. It, Azure and TeamCity obey "##name[" anywhere.
 */
typedef struct Guard {
    FILE *out;
    char last, before_last;
    bool after_hashes; /* nothing but letters has followed "##" */
} Guard;

/* Whether a space must come before this next letter. A name such as std::sort is left whole. */
static bool needs_space(Guard *guard, char letter) {
    char before = guard->before_last;
    bool in_name = isalnum((unsigned char)before) || (before && strchr("_>)}", before));
    bool needed =
        letter == '[' ? guard->after_hashes : letter == ':' && guard->last == ':' && !in_name;
    guard->after_hashes =
        letter == '#' ? guard->last == '#' : guard->after_hashes && isalpha((unsigned char)letter);
    guard->before_last = needed ? ' ' : guard->last;
    guard->last = letter;
    return needed;
}

void text_tame(char *text, size_t size) {
    text[size - 1] = '\0';
    text_uncolour(text);
    Guard guard = {0};
    for (char *at = text; *at; at++) {
        if (*at == '\n' || *at == '\t')
            *at = ' ';
        else if (*at < ' ' || *at > '~')
            *at = '?';
        if (!needs_space(&guard, *at))
            continue;
        memmove(at + 1, at, (size_t)(text + size - 1 - at));
        text[size - 1] = '\0';
        *at = ' ';
        at += at[1] != '\0';
    }
}

static ssize_t write_guarded(void *cookie, const char *text, size_t size) {
    Guard *guard = cookie;
    size_t written = 0;
    for (size_t i = 0; i < size; i++)
        if (needs_space(guard, text[i])) {
            fwrite(text + written, 1, i - written, guard->out);
            fputc(' ', guard->out);
            written = i;
        }
    fwrite(text + written, 1, size - written, guard->out);
    return fflush(guard->out) == 0 && !ferror(guard->out) ? (ssize_t)size : 0;
}

static int close_guarded(void *cookie) {
    free(cookie);
    return 0;
}

FILE *text_guard(FILE *out) {
    Guard *guard = allocate(1, sizeof *guard);
    guard->out = out;
    FILE *guarded = or_exit(fopencookie(
        guard, "w", (cookie_io_functions_t){.write = write_guarded, .close = close_guarded}));
    setvbuf(guarded, NULL, _IOLBF, 0);
    return guarded;
}
