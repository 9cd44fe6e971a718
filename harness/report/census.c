#include "harness/report/census.h"

#include "harness/case/fields.h"

enum { SPOT_COUNT = DTYPE_COUNT * LAYOUT_COUNT * SIZE_COUNT };

static Spot spot_at(int index) {
    return (Spot){index / SIZE_COUNT / LAYOUT_COUNT, index / SIZE_COUNT % LAYOUT_COUNT,
                  index % SIZE_COUNT};
}

#define AT(map, spot) (&(map)->at[(spot).dtype][(spot).layout][(spot).size])

Census census_of(const Tried *tried, const Profile *profile) {
    Census census;
    for (int i = 0; i < SPOT_COUNT; i++) {
        Spot spot = spot_at(i);
        *AT(&census, spot) =
            (Plot){tried_is_open(tried, profile, spot), (int64_t)AT(tried, spot)->ran};
    }
    return census;
}

int census_open(const Census *census, int dtype, int layout) {
    int count = 0;
    for (int i = 0; i < SPOT_COUNT; i++) {
        Spot spot = spot_at(i);
        count += (dtype == ANY || spot.dtype == dtype) &&
                 (layout == ANY || spot.layout == layout) && AT(census, spot)->open;
    }
    return count;
}

int census_holes(const Census *census) {
    int count = 0;
    for (int i = 0; i < SPOT_COUNT; i++) {
        Spot spot = spot_at(i);
        count += AT(census, spot)->open && !AT(census, spot)->cases;
    }
    return count;
}

static void put_sizes(json_object *sizes, const Plot *plots) {
    for (const Plot *plot = plots; plot < plots + SIZE_COUNT; plot++)
        json_object_array_add(sizes, plot->open ? json_object_new_int64(plot->cases) : NULL);
}

void census_put(json_object *target, const Census *census) {
    json_object *tried = json_put_object(target, "tried");
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        if (!census_open(census, dtype, ANY))
            continue;
        json_object *layouts = json_put_object(tried, dtype_name(dtype));
        for (int layout = 0; layout < LAYOUT_COUNT; layout++)
            if (census_open(census, dtype, layout))
                put_sizes(json_put_array(layouts, layout_name(layout)), census->at[dtype][layout]);
    }
}

void census_add(Census *census, json_object *target) {
    json_object *tried = json_object_object_get(target, "tried");
    for (int i = 0; i < SPOT_COUNT; i++) {
        Spot spot = spot_at(i);
        json_object *sizes = json_object_object_get(
            json_object_object_get(tried, dtype_name(spot.dtype)), layout_name(spot.layout));
        json_object *count = (size_t)spot.size < json_length(sizes)
                                 ? json_object_array_get_idx(sizes, (size_t)spot.size)
                                 : NULL;
        if (!json_object_is_type(count, json_type_int))
            continue;
        Plot *plot = AT(census, spot);
        plot->open = true;
        plot->cases += min_of(max_of(json_object_get_int64(count), 0), INT64_MAX - plot->cases);
    }
}
