/* Writes a file of templates/ with its parameters filled in. Each is valid source as it stands:
 *
 * - A parameter's name stands for its text. Alone on a line, with at most a comment's mark before
 *   it or a semicolon after, it stands for any number of lines. That text is never read again.
 * - `#if` in C and `if` in Python are decided here where they test parameters, which are false if
 *   "0". They may use not, and, or, `elif` and `else`, and no brackets.
 * - `#include "part.h"` stands for that template.
 * - The lines that serve only us are left out: those that start with /// or ##, clang-format's
 *   switches, and the import of the parameters. So are Python's type annotations. */
#ifndef SORTFUZZ_TEMPLATE_H
#define SORTFUZZ_TEMPLATE_H

#include "harness/base/base.h"

enum { MAX_PARAMETERS = 112 };

typedef struct Parameter {
    const char *name;
    char *text;
    size_t size;
} Parameter;

typedef struct Parameters {
    Parameter items[MAX_PARAMETERS];
    int count;
} Parameters;

/* Its text is what has been written to the stream when the caller closes it. */
FILE *parameter_open(Parameters *parameters, const char *name);
void parameter_text(Parameters *parameters, const char *name, const char *format, ...)
    PRINTF_LIKE(3);
void parameter_number(Parameters *parameters, const char *name, int64_t number);
void parameter_bits(Parameters *parameters, const char *name, uint64_t bits);
void parameter_flag(Parameters *parameters, const char *name, bool flag);

/* Frees the parameters. */
void template_write(FILE *out, const char *file, Parameters *parameters);

#endif
