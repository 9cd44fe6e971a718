#include "harness/report/markup.h"

#include <limits.h>
#include <locale.h>
#include <stdarg.h>
#include <wchar.h>
#include <wctype.h>

void text_clean(char *text) {
    static locale_t utf8;
    utf8 = utf8 ? utf8 : newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t usual = uselocale(utf8);
    for (const char *end = text + strlen(text); text < end;) {
        wchar_t wide;
        size_t length = mbrtowc(&wide, text, (size_t)(end - text), &(mbstate_t){0});
        if (length <= MB_LEN_MAX && (iswprint((wint_t)wide) || wide == '\n' || wide == '\t'))
            text += length;
        else
            *text++ = '?';
    }
    uselocale(usual);
}

static char *format_clean(const char *format, va_list arguments) {
    char *text;
    size_t size;
    FILE *out = open_text(&text, &size);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the callers start it */
    vfprintf(out, format, arguments);
    fclose(out);
    text_clean(text);
    return text;
}

Node *markup_add(Node *parent, const char *tag) {
    char name[32];
    size_t length = strcspn(tag, ".");
    SET_TEXT(name, "%.*s", (int)length, tag);
    Node *node = mxmlNewElement(parent, name);
    if (tag[length])
        mxmlElementSetAttr(node, "class", tag + length + 1);
    /* HTML does not take <td/> for an empty cell. */
    mxmlNewOpaque(node, "");
    return node;
}

Node *markup_text(Node *parent, const char *tag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_clean(format, arguments);
    va_end(arguments);
    Node *node = tag ? markup_add(parent, tag) : parent;
    mxmlNewOpaque(node, text);
    free(text);
    return node;
}

void markup_set(Node *node, const char *attribute, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_clean(format, arguments);
    va_end(arguments);
    mxmlElementSetAttr(node, attribute, text);
    free(text);
}

static const char *break_after(Node *node, int place) {
    static const char *const blocks[] = {"testsuites", "testsuite", "testcase", "body", "article",
                                         "section",    "details",   "tr",       "li",   "p"};
    for (size_t i = 0; place == MXML_WS_AFTER_CLOSE && i < COUNT_OF(blocks); i++)
        if (!strcmp(mxmlGetElement(node), blocks[i]))
            return "\n";
    return NULL;
}

#if MXML_MAJOR_VERSION >= 4
static const char *line_break(void *unused, Node *node, mxml_ws_t place) {
    return (void)unused, break_after(node, (int)place);
}
#endif

void markup_write(FILE *out, Node *root) {
#if MXML_MAJOR_VERSION >= 4
    mxml_options_t *options = or_exit(mxmlOptionsNew());
    mxmlOptionsSetWrapMargin(options, 0);
    mxmlOptionsSetWhitespaceCallback(options, line_break, NULL);
    mxmlSaveFile(root, options, out);
    mxmlOptionsDelete(options);
#else
    mxmlSetWrapMargin(0);
    mxmlSaveFile(root, out, break_after);
#endif
    mxmlDelete(root);
}
