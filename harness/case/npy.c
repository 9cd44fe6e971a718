/* The file is a magic string, a version, the length of a header, that header, and the keys. The
 * header is such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }. */
#include "harness/case/npy.h"

#include "harness/base/text.h"
#include "harness/case/casefile.h"
#include "harness/case/input.h"

#include <ctype.h>
#include <inttypes.h>

static const char MAGIC[] = "\x93NUMPY";

typedef struct Header {
    char dtype[24];
    int size;
    bool swapped, fortran;
    int rank;
    int64_t shape[MAX_RANK];
} Header;

bool npy_has_magic(Bytes contents) {
    return contents.size >= strlen(MAGIC) && !memcmp(contents.data, MAGIC, strlen(MAGIC));
}

static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool read_dtype(const char *descr, Header *header, Error *error) {
    static const char *const kinds[][2] = {{"b", "bool"},  {"i", "int"},     {"u", "uint"},
                                           {"f", "float"}, {"c", "complex"}, {"V", "void"}};
    for (size_t i = 0; *descr && strchr("<>|=", *descr) && i < COUNT_OF(kinds); i++) {
        if (descr[1] != *kinds[i][0])
            continue;
        header->swapped = *descr == '>';
        header->size = (int)min_of(max_of(strtol(descr + 2, NULL, 10), 0), 64);
        SET_TEXT(header->dtype, "%s%.0d", kinds[i][1], i ? header->size * 8 : 0);
        return true;
    }
    return fail(error, "its dtype, %.*s, is not one of numbers",
                (int)min_of((int64_t)strcspn(descr, "'\""), 40), descr);
}

static bool read_header(const char *text, Header *header, Error *error) {
    const char *at = value_of(text, "shape");
    if (*at != '(')
        return fail(error, "its header has no shape");
    for (at++; isdigit((unsigned char)*at); at += strspn(at, "L, ")) {
        if (header->rank == MAX_RANK)
            return fail(error, "its rank is past the limit of %d", MAX_RANK);
        header->shape[header->rank++] = strtoll(at, (char **)&at, 10);
    }
    header->fortran = *value_of(text, "fortran_order") == 'T';
    return (*at == ')' || fail(error, "its header has a bad shape")) &&
           read_dtype(value_of(text, "descr"), header, error);
}

/* The case with no keys, through a case file, which checks it. */
static bool read_call(const Header *header, const char *call, Bytes *input, Error *error) {
    call = call ? call : "{}";
    json_object *object = json_parse((Bytes){(uint8_t *)call, strlen(call)}, error);
    if (!object)
        return fail_in(error, "--call");
    bool sound = true;
    static const char *const own[] = {"shape", "strides", "offset", "storage", "recipe"};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        sound = sound && (!json_object_object_get(object, own[i]) ||
                          fail(error, "--call: the file gives the %s", own[i]));
    if (!json_object_object_get(object, "dtype")) {
        json_put_text(object, "dtype", header->dtype);
        sound = sound &&
                (*header->dtype != 'v' || fail(error, "it does not name its dtype; give that, as "
                                                      "with --call '{\"dtype\": \"bfloat16\"}'"));
    }
    json_object *shape = json_put_array(object, "shape"),
                *strides = header->fortran ? json_put_array(object, "strides") : NULL;
    int64_t stride = 1;
    for (int d = 0; d < header->rank; d++) {
        json_object_array_add(shape, json_object_new_int64(header->shape[d]));
        if (strides)
            json_object_array_add(strides, json_object_new_int64(stride));
        stride = min_of(stride, MAX_NPY_SIZE) * min_of(max_of(header->shape[d], 1), MAX_NPY_SIZE);
    }
    const char *text = json_object_to_json_string(object);
    sound = sound && casefile_parse((Bytes){(uint8_t *)text, strlen(text)}, input, error);
    json_object_put(object);
    return sound;
}

static bool give_keys(const Header *header, Bytes keys, Bytes *input, Error *error) {
    Case c = input_case(*input);
    int size = case_type(&c)->size,
        part = case_type(&c)->family == FAMILY_COMPLEX ? size / 2 : size;
    c.storage_count = case_storage_count(&c);
    if (size != header->size)
        return fail(error, "its keys have %d bytes each, and a %s has %d", header->size,
                    case_type(&c)->name, size);
    if ((int64_t)keys.size != c.storage_count * size)
        return fail(error, "its shape needs %" PRId64 " bytes of keys, and it has %zu",
                    c.storage_count * size, keys.size);
    Bytes storage = bytes_copy(keys.data, keys.size);
    for (size_t at = 0; header->swapped && at < keys.size; at++)
        storage.data[at] = keys.data[at ^ (size_t)(part - 1)];
    c.storage = storage.data;
    Bytes whole = input_of(&c);
    bytes_free(&storage);
    bytes_free(input);
    *input = whole;
    return true;
}

bool npy_parse(Bytes contents, const char *call, Bytes *input, Error *error) {
    enum { VERSION_AT = 6, LENGTH_AT = 8 };
    if (!npy_has_magic(contents) || contents.size < LENGTH_AT + sizeof(uint32_t))
        return fail(error, "not a whole .npy file");
    int length_size = contents.data[VERSION_AT] == 1 ? 2 : 4;
    size_t start = LENGTH_AT + (size_t)length_size,
           length = key_load(contents.data + LENGTH_AT, length_size, 0);
    if (length > contents.size - start)
        return fail(error, "it ends within its header");
    char *text = allocate(length + 1, 1);
    memcpy(text, contents.data + start, length);
    Header header = {0};
    *input = (Bytes){0};
    bool sound =
        read_header(text, &header, error) && read_call(&header, call, input, error) &&
        give_keys(&header, (Bytes){contents.data + start + length, contents.size - start - length},
                  input, error);
    free(text);
    if (!sound) {
        bytes_free(input);
        text_tame(error->text, sizeof error->text);
    }
    return sound;
}
