/* Reads TOML. Debian and Ubuntu have no library for that in C, so this calls one in C++. */
#ifndef SORTFUZZ_TOML_H
#define SORTFUZZ_TOML_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The same data as JSON, which the caller frees; or NULL, with the line and the cause in `error`.
 */
char *toml_to_json(const char *text, size_t size, char *error, size_t error_size);

#ifdef __cplusplus
}
#endif

#endif
