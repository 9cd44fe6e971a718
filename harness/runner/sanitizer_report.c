#include "harness/runner/sanitizer_report.h"

static const char PREFIX[] = "=========";
enum { MOST_PLACES = 4 };

typedef struct Reading {
    SanitizerReport *report;
    int places;
} Reading;

static void say(SanitizerReport *report, const char *joint, const char *words, size_t length) {
    size_t used = strlen(report->detail);
    snprintf(report->detail + used, sizeof report->detail - used, "%s%.*s", used ? joint : "",
             (int)length, words);
}

static const char *after(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) ? NULL : text + strlen(start);
}

/* "ns::f+0x70 in sort.cu:12 [8 hazards]" gives the function "f", and says "f at sort.cu:12".
 */
static void read_frame(Reading *reading, const char *joint, const char *frame, bool names) {
    const char *offset = strstr(frame, "+0x"), *in = strstr(offset ? offset : frame, " in ");
    const char *end = offset ? offset : in ? in : frame + strlen(frame), *name = end;
    while (name > frame && !strchr(": ", name[-1]))
        name--;
    if (names)
        SET_TEXT(reading->report->function, "%.*s", (int)(end - name), name);
    const char *file = in ? in + strlen(" in ") : "", *count = strstr(file, " [");
    char place[200];
    SET_TEXT(place, "%.*s%s%.*s", (int)(end - name), name, in ? " at " : "",
             (int)(count ? (size_t)(count - file) : strlen(file)), file);
    if (reading->places++ < MOST_PLACES)
        say(reading->report, joint, place, strlen(place));
}

/* "Race reported between Write access at FRAME", or "and Read access at FRAME". */
static void read_access(Reading *reading, const char *line, const char *at) {
    if (reading->places >= 2)
        return;
    say(reading->report, " ", line, (size_t)(at - line) + strlen(" access"));
    read_frame(reading, " in ", at + strlen(" access at "), reading->places == 0);
}

static void read_line(Reading *reading, const char *line, bool first) {
    const char *access = strstr(line, " access at "), *rest;
    if (access && (strstr(line, "Race reported") || after(line, "and ")))
        read_access(reading, line, access);
    else if (first)
        say(reading->report, "", line, strlen(line) - (line[strlen(line) - 1] == '.'));
    else if ((rest = after(line, "at ")))
        read_frame(reading, " in ", rest, true);
    else if ((rest = after(line, "Device Frame:")))
        read_frame(reading, ", from ", rest, true);
}

/* A report is a line, then indented ones, then an empty one. All begin with the prefix. */
size_t sanitizer_report_read(const char *log, SanitizerReport *report) {
    *report = (SanitizerReport){0};
    Reading reading = {.report = report};
    bool begun = false;
    for (const char *at = log, *end; (end = strchr(at, '\n')); at = end + 1) {
        char line[4096];
        SET_TEXT(line, "%.*s", (int)min_of(end - at, sizeof line), at);
        text_tame(line, sizeof line);
        const char *text = after(line, PREFIX);
        size_t indent = text ? strspn(text, " ") : 0;
        if (!text || !strcmp(text, " COMPUTE-SANITIZER"))
            continue;
        if (begun && (!text[indent] || indent <= 1))
            return (size_t)((text[indent] ? at : end + 1) - log);
        if (text[indent] && (begun || indent <= 1)) {
            read_line(&reading, text + indent, !begun);
            begun = true;
        }
    }
    return 0;
}
