#include "harness/case/fields.h"
#include "harness/report/figures.h"
#include "harness/report/phrases.h"

static const struct {
    int64_t least;
    const char *style;
    const char *words;
} SHADES[] = {{0, "hole", "supported, but never tried"},
              {1, "few", "1 to 9 cases"},
              {10, "some", "10 to 999"},
              {1000, "many", "1,000 or more"}};

void figure_map_key(Node *parent) {
    Node *key = markup_add(parent, "p.key");
    for (size_t i = 0; i <= COUNT_OF(SHADES); i++) {
        Node *item = markup_add(key, "span");
        markup_add(item, path_of("i.%s", i < COUNT_OF(SHADES) ? SHADES[i].style : "closed").text);
        markup_text(item, NULL, "%s", i < COUNT_OF(SHADES) ? SHADES[i].words : "unsupported");
    }
}

static const char *layout_title(int layout) {
    return layout == STYLE_ZERO       ? "stride 0"
           : layout == STYLE_ODD_UNIT ? "size-1 dim stride"
                                      : layout_name(layout);
}

static void add_size(Node *row, int size) {
    int64_t least = size_least(size);
    int shift = least >> 20 ? 20 : least >> 10 ? 10 : 0;
    markup_text(markup_add(row, "th.size"), "span", "%d%s%s", (int)(least >> shift),
                shift == 20 ? "M"
                : shift     ? "K"
                            : "",
                size > 1 ? "+" : "");
}

static void add_headings(Node *table, const TriedMap *tried_map) {
    Node *layouts = markup_add(table, "tr"), *sizes = markup_add(table, "tr");
    markup_add(layouts, "td");
    markup_text(sizes, "th.dtype unit", "elements");
    for (int layout = 0; layout < LAYOUT_COUNT; layout++) {
        if (!tried_map_open(tried_map, ANY, layout))
            continue;
        markup_set(markup_add(layouts, "td.gap"), "rowspan", "2");
        markup_set(markup_text(layouts, "th", "%s", layout_title(layout)), "colspan", "%d",
                   SIZE_COUNT);
        for (int size = 0; size < SIZE_COUNT; size++)
            add_size(sizes, size);
    }
}

static void add_cell(Node *row, const TriedMap *tried_map, Cell cell) {
    const CellCount *count = &tried_map->at[cell.dtype][cell.layout][cell.size];
    size_t shade = COUNT_OF(SHADES) - 1;
    while (count->cases < SHADES[shade].least)
        shade--;
    Node *td = markup_add(row, path_of("td.%s", count->open ? SHADES[shade].style : "closed").text);
    if (count->open)
        markup_set(td, "title", "%s, %s, size %s%s: %s tried", dtype_name(cell.dtype),
                   layout_title(cell.layout), phrase_count(size_least(cell.size)).text,
                   cell.size > 1 ? "+" : "", phrase_count(count->cases).text);
}

static void add_row(Node *table, const TriedMap *tried_map, int dtype) {
    Node *row = markup_add(table, "tr");
    markup_text(row, "th.dtype", "%s", dtype_name(dtype));
    for (int layout = 0; layout < LAYOUT_COUNT; layout++) {
        if (!tried_map_open(tried_map, ANY, layout))
            continue;
        markup_add(row, "td.gap");
        for (int size = 0; size < SIZE_COUNT; size++)
            add_cell(row, tried_map, (Cell){dtype, layout, size});
    }
}

void figure_map(Node *parent, const TriedMap *tried_map) {
    Node *figure = markup_add(parent, "figure.map");
    int open = tried_map_open(tried_map, ANY, ANY);
    if (!open) {
        markup_text(figure, "figcaption", "What was tried was not recorded.");
        return;
    }
    markup_text(figure, "figcaption",
                "Cases by dtype, layout and size: %d of %d supported combinations were never tried",
                tried_map_holes(tried_map), open);
    Node *table = markup_add(figure, "table");
    add_headings(table, tried_map);
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
        if (tried_map_open(tried_map, dtype, ANY))
            add_row(table, tried_map, dtype);
}
