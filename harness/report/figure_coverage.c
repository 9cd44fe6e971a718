#include "harness/report/figures.h"
#include "harness/report/phrases.h"

#include <inttypes.h>
#include <math.h>

enum { WIDTH = 320, HEIGHT = 230, LEFT = 42, RIGHT = 300, TOP = 10, BOTTOM = 205 };

/* Time is on a log scale, since most coverage comes in the first moments. */
static const double FIRST_SECOND = 0.01;

typedef struct Chart {
    Node *svg;
    double last_second;
    int64_t most;
} Chart;

static double x_of(const Chart *chart, double seconds) {
    double part = log(fmax(seconds / FIRST_SECOND, 1)) / log(chart->last_second / FIRST_SECOND);
    return LEFT + (RIGHT - LEFT) * fmin(part, 1);
}

static double y_of(const Chart *chart, int64_t coverage) {
    return BOTTOM - (BOTTOM - TOP) * fmin(fmax((double)coverage / (double)chart->most, 0), 1);
}

static void add_label(const Chart *chart, const char *tag, double x, double y, const char *text) {
    Node *label = markup_text(chart->svg, tag, "%s", text);
    markup_set(label, "x", "%.1f", x);
    markup_set(label, "y", "%.1f", y);
}

static void add_axes(Chart *chart, int64_t coverage) {
    static const double times[] = {0.01, 0.1, 1, 10, 60, 600, 3600, 36000, 360000};
    int64_t step = 1;
    for (int i = 0; step * 5 < coverage; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    chart->most = max_of((coverage + step - 1) / step, 1) * step;
    for (int64_t level = 0; level <= chart->most; level += step) {
        double y = y_of(chart, level);
        markup_set(markup_add(chart->svg, "path.grid"), "d", "M%d %.1fH%d", LEFT, y, RIGHT);
        add_label(chart, "text.level", LEFT - 6, y + 4, phrase_count(level).text);
    }
    for (size_t i = 0; i < COUNT_OF(times) && times[i] <= chart->last_second; i++) {
        double x = x_of(chart, times[i]);
        markup_set(markup_add(chart->svg, "path.grid"), "d", "M%.1f %dV%d", x, TOP, BOTTOM + 4);
        add_label(chart, "text.time", x, BOTTOM + 17, phrase_time(times[i]).text);
    }
}

static void add_line(const Chart *chart, const PastRun *run, json_object *target, int number) {
    json_object *history = json_object_object_get(target, "history");
    char *path;
    size_t size;
    FILE *out = open_text(&path, &size);
    fprintf(out, "M%d %d", LEFT, BOTTOM);
    for (size_t i = 0; i < json_length(history); i++) {
        json_object *moment = json_object_array_get_idx(history, i);
        if (json_length(moment) == 2)
            fprintf(out, "H%.1fV%.1f",
                    x_of(chart, json_seconds(json_object_array_get_idx(moment, 0))),
                    y_of(chart, json_object_get_int64(json_object_array_get_idx(moment, 1))));
    }
    fprintf(out, "H%.1f", x_of(chart, json_seconds(json_object_object_get(target, "seconds"))));
    fclose(out);
    Node *line = markup_add(chart->svg, path_of("path.line run%d", number % RUN_COLOURS).text);
    markup_set(line, "d", "%s", path);
    markup_text(line, "title", "%s: coverage %" PRId64, run->path.text,
                json_count(target, "coverage"));
    free(path);
}

/* Returns how many lines there are, and draws them if the chart has been begun. */
static int visit_lines(Chart *chart, const Merged *merged, const TargetTotals *totals) {
    int count = 0;
    for (size_t i = 0; i < merged->runs->count; i++) {
        const PastRun *run = &merged->runs->items[i];
        json_object *target;
        for (size_t at = 0; (target = list_next(run->summary, "targets", &at));) {
            if (!totals_include(totals, target) ||
                !json_length(json_object_object_get(target, "history")))
                continue;
            count++;
            chart->last_second =
                fmax(chart->last_second, json_seconds(json_object_object_get(target, "seconds")));
            if (chart->svg)
                add_line(chart, run, target, (int)i);
        }
    }
    return count;
}

void figure_coverage(Node *parent, const Merged *merged, const TargetTotals *totals) {
    Chart chart = {.last_second = 1};
    int lines = visit_lines(&chart, merged, totals);
    Node *figure = markup_add(parent, "figure.coverage");
    markup_text(figure, "figcaption", "Coverage over time%s",
                !lines      ? " was not recorded."
                : lines > 1 ? ", a line for each run"
                            : "");
    if (!lines)
        return;
    chart.svg = markup_add(figure, "svg");
    markup_set(chart.svg, "viewBox", "0 0 %d %d", WIDTH, HEIGHT);
    markup_set(chart.svg, "role", "img");
    markup_set(chart.svg, "aria-label", "coverage reached %" PRId64, totals->coverage);
    add_axes(&chart, totals->coverage);
    visit_lines(&chart, merged, totals);
}
