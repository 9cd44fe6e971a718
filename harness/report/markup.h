/* XML and HTML, through Mini-XML. Whatever text goes in stays text. */
#ifndef SORTFUZZ_MARKUP_H
#define SORTFUZZ_MARKUP_H

#include "harness/base/base.h"

#include <mxml.h>

typedef mxml_node_t Node;

/* `tag` is an element's name, with its classes after a dot: "td.number". NULL is no parent. */
Node *markup_add(Node *parent, const char *tag);

/* Adds an element that holds the text, or with `tag` NULL the text alone. */
Node *markup_text(Node *parent, const char *tag, const char *format, ...) PRINTF_LIKE(3);
void markup_set(Node *node, const char *attribute, const char *format, ...) PRINTF_LIKE(3);

/* Also frees the tree. */
void markup_write(FILE *out, Node *root);

/* Puts ? for each byte that is neither UTF-8 for a printable character, nor a tab or a newline. */
void text_clean(char *text);

#endif
