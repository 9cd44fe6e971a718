#include "harness/report/tried_map.h"

#include "harness/case/fields.h"

enum { CELL_COUNT = DTYPE_COUNT * LAYOUT_COUNT * SIZE_COUNT };

static Cell cell_at(int index) {
    return (Cell){index / SIZE_COUNT / LAYOUT_COUNT, index / SIZE_COUNT % LAYOUT_COUNT,
                  index % SIZE_COUNT};
}

#define AT(map, cell) (&(map)->at[(cell).dtype][(cell).layout][(cell).size])

TriedMap tried_map_of(const CaseCounts *tried, const Profile *profile) {
    TriedMap tried_map;
    for (int i = 0; i < CELL_COUNT; i++) {
        Cell cell = cell_at(i);
        *AT(&tried_map, cell) =
            (CellCount){cell_is_open(tried, profile, cell), (int64_t)AT(tried, cell)->ran};
    }
    return tried_map;
}

int tried_map_open(const TriedMap *tried_map, int dtype, int layout) {
    int count = 0;
    for (int i = 0; i < CELL_COUNT; i++) {
        Cell cell = cell_at(i);
        count += (dtype == ANY || cell.dtype == dtype) &&
                 (layout == ANY || cell.layout == layout) && AT(tried_map, cell)->open;
    }
    return count;
}

int tried_map_holes(const TriedMap *tried_map) {
    int count = 0;
    for (int i = 0; i < CELL_COUNT; i++) {
        Cell cell = cell_at(i);
        count += AT(tried_map, cell)->open && !AT(tried_map, cell)->cases;
    }
    return count;
}

static void put_sizes(json_object *sizes, const CellCount *plots) {
    for (const CellCount *count = plots; count < plots + SIZE_COUNT; count++)
        json_object_array_add(sizes, count->open ? json_object_new_int64(count->cases) : NULL);
}

void tried_map_put(json_object *target, const TriedMap *tried_map) {
    json_object *tried = json_put_object(target, "tried");
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        if (!tried_map_open(tried_map, dtype, ANY))
            continue;
        json_object *layouts = json_put_object(tried, dtype_name(dtype));
        for (int layout = 0; layout < LAYOUT_COUNT; layout++)
            if (tried_map_open(tried_map, dtype, layout))
                put_sizes(json_put_array(layouts, layout_name(layout)),
                          tried_map->at[dtype][layout]);
    }
}

void tried_map_add(TriedMap *tried_map, json_object *target) {
    json_object *tried = json_object_object_get(target, "tried");
    for (int i = 0; i < CELL_COUNT; i++) {
        Cell cell = cell_at(i);
        json_object *sizes = json_object_object_get(
            json_object_object_get(tried, dtype_name(cell.dtype)), layout_name(cell.layout));
        json_object *cases = (size_t)cell.size < json_length(sizes)
                                 ? json_object_array_get_idx(sizes, (size_t)cell.size)
                                 : NULL;
        if (!json_object_is_type(cases, json_type_int))
            continue;
        CellCount *count = AT(tried_map, cell);
        count->open = true;
        count->cases += min_of(max_of(json_object_get_int64(cases), 0), INT64_MAX - count->cases);
    }
}
