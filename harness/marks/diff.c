#include "harness/marks/diff.h"

#include "harness/base/file.h"

#include <ctype.h>

enum { MAX_DIFF_SIZE = 64 << 20 };

/* What is left of a hunk. */
typedef struct Hunk {
    int64_t old_lines;
    int64_t new_lines;
    int64_t number; /* of the next line, in the new file */
} Hunk;

/* git puts a name with odd bytes in quotes, with the escapes of C. */
static void add_file(Diff *diff, const char *name) {
    bool quoted = *name == '"';
    char *path = allocate(strcspn(name, "\n") + 1, 1), *end = path;
    for (const char *at = name + quoted; !strchr(quoted ? "\"\n" : "\t\r\n", *at);) {
        char letter = *at++;
        *end++ = quoted && letter == '\\' && !strchr("\n", *at) ? text_unescape(&at) : letter;
    }
    diff->files = reallocate(diff->files, diff->count + 1, sizeof *diff->files);
    diff->files[diff->count++] = (ChangedFile){.path = path};
}

/* " -12,3" or " +12", after the sign's own space. */
static bool read_range(const char **at, const char *sign, int64_t *start, int64_t *count) {
    if (strncmp(*at, sign, 2) != 0 || !isdigit((unsigned char)(*at)[2]))
        return false;
    char *end;
    *start = strtoll(*at + 2, &end, 10);
    *count = *end == ',' && isdigit((unsigned char)end[1]) ? strtoll(end + 1, &end, 10) : 1;
    *at = end;
    return *start < INT32_MAX / 2 && *count < INT32_MAX / 2;
}

static bool begin_hunk(const char *line, Hunk *hunk) {
    const char *at = line + strlen("@@");
    int64_t old_start;
    return read_range(&at, " -", &old_start, &hunk->old_lines) &&
           read_range(&at, " +", &hunk->number, &hunk->new_lines) && !strncmp(at, " @@", 3);
}

/* An editor may have taken the space off an empty line. */
static bool read_hunk_line(char mark, Hunk *hunk, ChangedFile *file) {
    if (mark == '\\')
        return true;
    if (mark == '+') {
        if ((file->count & (file->count - 1)) == 0)
            file->lines = reallocate(file->lines, file->count * 2 + 1, sizeof *file->lines);
        file->lines[file->count++] = (int)hunk->number;
    }
    hunk->old_lines -= mark != '+';
    hunk->new_lines -= mark != '-';
    hunk->number += mark != '-';
    return strchr("+- \r\n", mark) && hunk->old_lines >= 0 && hunk->new_lines >= 0;
}

bool diff_parse(const char *text, Diff *diff, Error *error) {
    *diff = (Diff){0};
    text += strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3;
    bool recognised = !text[strspn(text, " \r\n")];
    Hunk hunk = {0};
    int number = 1;
    for (const char *line = text; *line;
         line += strcspn(line, "\n"), line += *line != 0, number++) {
        if (hunk.old_lines > 0 || hunk.new_lines > 0) {
            if (!read_hunk_line(*line, &hunk, &diff->files[diff->count - 1]))
                return fail(error, "line %d: the hunk is not as long as its @@ line says", number);
        } else if (!strncmp(line, "+++ ", 4)) {
            add_file(diff, line + 4);
        } else if (!strncmp(line, "@@", 2) && (!diff->count || !begin_hunk(line, &hunk))) {
            return fail(error, "line %d: not a hunk of a unified diff of two versions", number);
        }
        recognised |= diff->count || !strncmp(line, "diff --git ", 11);
    }
    if (hunk.old_lines > 0 || hunk.new_lines > 0)
        return fail(error, "it ends in the middle of a hunk");
    return recognised || fail(error, "not a unified diff, such as `git diff --no-color` writes");
}

bool diff_load(const char *path, Diff *diff, Error *error) {
    bool piped = !strcmp(path, "-");
    Bytes text;
    if (!file_read(piped ? "/dev/stdin" : path, MAX_DIFF_SIZE, &text, error))
        return false;
    bool sound = (!memchr(text.data, 0, text.size) ||
                  fail(error, "not a text file, or UTF-16; save the diff as UTF-8")) &&
                 diff_parse((char *)text.data, diff, error);
    bytes_free(&text);
    return sound || fail_in(error, piped ? "standard input" : path);
}

Diff diff_copy(const Diff *diff) {
    Diff copy = {allocate(diff->count, sizeof *copy.files), diff->count};
    for (size_t i = 0; i < diff->count; i++) {
        const ChangedFile *file = &diff->files[i];
        copy.files[i] =
            (ChangedFile){text_copy(file->path), allocate(file->count, sizeof(int)), file->count};
        for (size_t line = 0; line < file->count; line++)
            copy.files[i].lines[line] = file->lines[line];
    }
    return copy;
}

void diff_free(Diff *diff) {
    for (size_t i = 0; i < diff->count; i++) {
        free(diff->files[i].path);
        free(diff->files[i].lines);
    }
    free(diff->files);
    *diff = (Diff){0};
}

static size_t fit_of(const char *name, const char *source) {
    Path whole;
    if (realpath(name, whole.text) && !strcmp(whole.text, source))
        return SIZE_MAX;
    return path_ends_with(source, path_of("/%s", name).text) ? strlen(name) : 0;
}

/* The name counts from the root of a repository, which need not be the working folder. */
size_t diff_fit(const ChangedFile *file, const char *source) {
    const char *slash = strchr(file->path, '/');
    size_t whole = fit_of(file->path, source);
    return whole || slash != file->path + 1 ? whole : fit_of(slash + 1, source);
}
