/* Keeps the words of a target, a compiler or a file's name from acting on a terminal or on the CI
 * runner that reads our output. */
#ifndef SORTFUZZ_TEXT_H
#define SORTFUZZ_TEXT_H

#include <stddef.h>
#include <stdio.h>

/* Makes a target's words safe to print and to save: one line of printable ASCII with no colours
 * and no command to a runner, terminated within `size`. */
void text_tame(char *text, size_t size);

/* Removes the codes that set a terminal's colours, cursor and character set. */
void text_uncolour(char *text);

/* A stream that writes lines to `out`, with a space put into each command to a runner. */
FILE *text_guard(FILE *out);

/* The byte that an escape of C stands for. *at is just past its backslash, and moves past the rest.
 */
char text_unescape(const char **at);

#endif
