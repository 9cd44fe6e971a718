#include "harness/cli/seeds.h"

#include "harness/cli/saved.h"

static const char SHIPPED[] = "share/sortfuzz/corpus";

bool seeds_add(BytesList *seeds, const char *path, Error *error) {
    SavedList saved = {0};
    FindingSet ignored = {0};
    bool sound = saved_gather(&saved, path, &ignored, error);
    for (const Saved *item = saved.items; sound && item < saved.items + saved.count; item++)
        bytes_list_add(seeds, bytes_copy(item->input.data, item->input.size));
    saved_free(&saved);
    finding_set_free(&ignored);
    return sound;
}

bool seeds_add_common(BytesList *seeds, const Options *options, Error *error) {
    if (options->corpus)
        return seeds_add(seeds, options->corpus, error);
    Listing listing;
    bool sound = folder_list(path_in_tree(SHIPPED).text, &listing, error);
    for (size_t i = 0; sound && i < listing.count; i++)
        sound =
            path_ends_with(listing.paths[i], ".jsonl") || seeds_add(seeds, listing.paths[i], error);
    listing_free(&listing);
    return sound;
}

bool seeds_add_own(BytesList *seeds, const Options *options, const char *target, const char *corpus,
                   Error *error) {
    Path path = path_in_tree(path_of("%s/%s.jsonl", SHIPPED, target).text);
    return (options->corpus || !path_exists(path.text) || seeds_add(seeds, path.text, error)) &&
           seeds_add(seeds, corpus, error);
}
