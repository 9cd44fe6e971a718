#include "tests/support.h"

#include "harness/case/casefile.h"
#include "harness/case/casefile_text.h"
#include "harness/case/input.h"
#include "harness/engine/mutator.h"
#include "harness/engine/standalone.h"
#include "harness/finding/finding.h"

static Bytes loaded(const char *path) {
    Bytes input;
    Error error;
    if (!casefile_load(path, &input, &error))
        fail_msg("%s", error.text);
    return input;
}

static void assert_same(Bytes first, Bytes second) {
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.data, second.data, first.size);
    bytes_free(&first);
    bytes_free(&second);
}

static Bytes parsed(const char *text) {
    Case c = case_from("%s", text);
    return input_of(&c);
}

/* Each NAME.input in golden/ is the case in NAME.json, in every version from now on. */
static void golden_inputs_are_their_case_files(void **state) {
    (void)state;
    Listing listing;
    Error error;
    int pairs = 0;
    assert_true(folder_list("tests/golden", &listing, &error));
    for (size_t i = 0; i < listing.count; i++) {
        const char *path = listing.paths[i];
        if (!path_ends_with(path, ".input"))
            continue;
        Bytes raw;
        assert_true(file_read(path, MAX_FILE_SIZE, &raw, &error));
        assert_same(raw, loaded(path_of("%.*s.json", (int)strlen(path) - 6, path).text));
        pairs++;
    }
    listing_free(&listing);
    assert_true(pairs >= 4);
}

static void a_golden_input_has_these_fields(void **state) {
    (void)state;
    Bytes input = loaded("tests/golden/view.input");
    Case c = input_case(input);
    assert_int_equal(c.op, SORTFUZZ_BOTH);
    assert_int_equal(c.dtype, SORTFUZZ_FLOAT16);
    assert_memory_equal(c.shape, ((int64_t[]){2, 1, 3}), 24);
    assert_memory_equal(c.strides, ((int64_t[]){-3, 0, 1}), 24);
    assert_memory_equal(c.out_strides, ((int64_t[]){1, 7, 2}), 24);
    assert_true(c.offset == 4 && c.axis == -3 && c.descending && c.stable && !c.in_place);
    assert_memory_equal(c.storage,
                        ((uint16_t[]){0x3c00, 0x7e00, 0x8000, 0xfc00, 0x7c01, 0x0001, 0xfe00}), 14);
    bytes_free(&input);
}

static void a_golden_finding_opens_whole(void **state) {
    (void)state;
    Error error;
    Finding *finding = finding_load("tests/golden/finding", &error);
    assert_non_null(finding);
    assert_string_equal(finding->target, "planted.full-chunk");
    assert_int_equal(finding_signature(finding)->rule, RULE_PERMUTATION);
    Case inside = case_from("{'dtype': 'uint8', 'shape': [3, 6912], 'descending': true}");
    Case outside = case_from("{'dtype': 'uint8', 'shape': [6913]}");
    assert_true(finding_covers(finding, &inside));
    assert_false(finding_covers(finding, &outside));
    finding_free(finding);
}

static void drawn_cases_survive_both_forms(void **state) {
    (void)state;
    Error error;
    Profile profile = any_profile();
    Mutator *mutator = mutator_create(fuzz_shared_standalone(&profile, &error), 0, 1);
    for (int i = 0; i < 20000; i++) {
        Bytes input = mutator_next(mutator, (Bytes){0}, (Bytes){0}, MAX_ENGINE_INPUT);
        Case c = input_case(input), shorter;
        json_object *object = casefile_of(&c);
        const char *text = json_object_to_json_string(object);
        Bytes again;
        if (!casefile_parse((Bytes){(uint8_t *)text, strlen(text)}, &again, &error))
            fail_msg("%s: %s", text, error.text);
        assert_same(bytes_copy(input.data, input.size), again);
        json_object_put(object);
        for (size_t size = 1; size < input.size && i < 500; size++) {
            assert_false(input_decode(input.data, size, &shorter, &error));
            assert_contains(error.text, "truncated");
        }
    }
    free(mutator);
}

static void files_as_people_type_them_are_the_same_case(void **state) {
    (void)state;
    static const char *const forms[] = {
        "\xef\xbb\xbf{'dtype': 'float32',\r\n\t'shape': [4],\r\n'storage': [-0.0, 'nan', '-inf', "
        "2]}\r\n",
        "{'dtype': 'float32', 'shape': [4], 'storage': [-0, NaN, -Infinity, 2.0]}",
        "// it's -0 that matters\n{'storage': ['-0', 'NaN', '-INF', '2',], /* don't */ 'shape': "
        "[4], 'dtype': 'Float32',}",
        "{'version': 1, 'op': 'sort', 'dtype': 'float32', 'shape': [4.0], 'strides': [1], "
        "'offset': 0, 'axis': -1,"
        " 'stable': False, 'bit_range': [0, 32], 'storage': ['0x80000000', '0x7fc00000', "
        "'0xFF800000', 2e0]}",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_same(
            parsed("{'dtype': 'float32', 'shape': [4], 'storage': [-0.0, 'nan', '-inf', 2]}"),
            parsed(forms[i]));
    assert_same(parsed("{'dtype': 'uint64', 'shape': [1], 'storage': [18446744073709551615]}"),
                parsed("{'dtype': 'uint64', 'shape': [1], 'storage': ['0xffffffffffffffff']}"));
    assert_same(parsed("{'dtype': 'int8', 'shape': [7], 'segments': [0, 3, 3, 7]}"),
                parsed("{'dtype': 'int8', 'shape': [7], 'segments': [[0, 3], [3, 3], [3, 7]]}"));
    assert_same(parsed("{'dtype': 'int8', 'shape': [3], 'strides': [-2]}"),
                parsed("{'dtype': 'int8', 'shape': [3], 'strides': [-2], 'offset': 4}"));
}

static Bytes parsed_as_it_is(const char *text) {
    Bytes input;
    Error error;
    if (!casefile_parse((Bytes){(uint8_t *)text, strlen(text)}, &input, &error))
        fail_msg("%.200s: %s", text, error.text);
    return input;
}

static void a_dict_pasted_from_python_is_the_same_case(void **state) {
    (void)state;
    static const char *const forms[] = {
        "{'dtype': torch.float32, 'shape': (4,), 'stable': True, 'storage': [inf, nan, -inf, .5]}",
        "{'dtype': 'torch.float32', 'shape': torch.Size([4]), 'strides': (1,), 'stable': True,\n"
        " # it's the NaN\n 'storage': (float('inf'), float(\"nan\"), float('-inf'), +0.5)}",
        "{'dtype': np.float32, 'shape': [4], 'stable': True, 'descending': False,"
        " 'storage': [np.inf, math.nan, -np.inf, 0x3f000000]}",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_same(parsed("{'dtype': 'float32', 'shape': [4], 'stable': true, "
                           "'storage': ['inf', 'nan', '-inf', 0.5]}"),
                    parsed_as_it_is(forms[i]));
}

static void a_view_may_leave_keys_unused(void **state) {
    (void)state;
    static const char *const views[] = {"'strides': [2]", "'offset': 0", "'offset': 1",
                                        "'version': 1, 'op': 'sort', 'axis': -1"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        Case c =
            case_from("{'dtype': 'int8', 'shape': [2], 'storage': [4, 3, 2, 1], %s}", views[i]);
        assert_int_equal(c.storage_count, 4);
    }
}

/* Long lists are read in parts, and written from their text. */
static void long_lists_keep_every_item(void **state) {
    (void)state;
    for (int count = PART_ITEMS * 2 - 1; count <= PART_ITEMS * 2 + 1; count++) {
        FileDraft text;
        FILE *out = file_draft(&text);
        fprintf(out, "{'dtype': 'int32', 'shape': [%d], 'storage': [", count);
        for (int i = 0; i < count; i++)
            fprintf(out, "%d, /* 1, 2 */\n", -i);
        fputs("], 'segments': [", out);
        for (int i = 0; i < count; i++)
            fprintf(out, "%s(%d, %d)", i ? "," : "", i, i + 1);
        fputs("]}", out);
        fclose(out);
        Bytes input = parsed_as_it_is(text.text), ignored;
        Case c = input_case(input);
        assert_true(c.storage_count == count && c.segments.count == count);
        for (int i = 0; i < count; i++) {
            assert_int_equal((int32_t)key_load(c.storage, 4, i), -i);
            assert_int_equal(key_load(c.segments.bounds, 8, i * 2 + 1), i + 1);
        }
        json_object *object = casefile_of(&c);
        assert_same(input, parsed_as_it_is(json_object_to_json_string(object)));
        json_object_put(object);
        Error error;
        text.text[text.size - 1] = ';';
        assert_false(casefile_parse((Bytes){(uint8_t *)text.text, text.size}, &ignored, &error));
        assert_contains(error.text, path_of("line %d:", count + 1).text);
        free(text.text);
    }
}

static void assert_refused(const void *data, size_t size, const char *cause) {
    Bytes contents = {allocate(size + 1, 1), size}, input;
    for (size_t i = 0; i < size; i++)
        contents.data[i] = ((const uint8_t *)data)[i] == '\'' ? '"' : ((const uint8_t *)data)[i];
    Error error;
    if (casefile_parse(contents, &input, &error))
        fail_msg("accepted: %s", contents.data);
    assert_contains(error.text, cause);
    bytes_free(&contents);
}

static void bad_files_are_refused_with_their_cause(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"", "empty"},
        {"hello", "neither a sortfuzz input nor"},
        {"{'dtype': 'int8',\n'shape': [1", "line 2: not valid JSON: the text ends too soon"},
        {"{'dtype': 'int8', 'shape': []} {}", "text follows"},
        {"{'shape': [1]}", "needs the key \"dtype\""},
        {"{'dtype': <class 'numpy.int8'>}", "line 1: \"<class \"numpy.int8\">\" is Python"},
        {"{'dtype': torch.long, 'shape': [1]}", "\"long\" is not one of"},
        {"{'version': 2, 'colour': 1}", "version 2 needs a newer sortfuzz"},
        {"{'dtype': 'float', 'shape': [1]}", "dtype: \"float\" is not one of bool, int8"},
    };
    static const char *const members[][2] = {
        {"'shape': [1], 'decending': true", "unknown key \"decending\""},
        {"'shape': [1], 'k_past_end': 1", "k_past_end: takes the place of k"},
        {"'shape': [2], 'op': 'topk', 'k': 1, 'k_past_end': 1", "takes the place of k"},
        {"'shape': [0, 2], 'op': 'topk', 'k_past_end': 1", "at least one row"},
        {"'shape': [1], 'recipe': {'sed': 1}", "recipe: unknown key \"sed\""},
        {"'shape': 3", "shape: expected a list"},
        {"'shape': [-1]", "negative"},
        {"'shape': [1.5]", "not an exact whole number"},
        {"'shape': [1,1,1,1,1,1,1,1,1]", "past the limit of 8"},
        {"'shape': [1048576, 1048576, 2]", "limit of 2^40"},
        {"'shape': [2], 'strides': [1, 1]", "expected 1 numbers, not 2"},
        {"'shape': [2], 'strides': [-1], 'offset': 0", "need at least 1"},
        {"'shape': [3], 'storage': [1, 2]", "has 2 elements, but the view needs 3"},
        {"'shape': [2], 'storage': [1, 2, 3]", "has 3 elements, but the shape uses only 2"},
        {"'shape': [2], 'strides': [1], 'storage': [1, 2, 3]", "the shape uses only 2"},
        {"'shape': [1], 'axis': None", "axis: null or None is no value"},
        {"'shape': [1], 'storage': None", "storage: null or None is no value"},
        {"'shape': [1], 'storage': [inf]", "inf is not an exact whole number"},
        {"'shape': [1], 'storage': [np.int8(1)]", "np.int8(...) is a Python call"},
        {"'shape': [9], 'storage': [1, ..., 9]", "keys that Python did not print"},
        {"'shape': [9], 'storage': [0] * 9", "\"* 9\" is Python"},
        {"'shape': [1], 'shape': [2]", "the key \"shape\" is repeated"},
        {"'shape': [1], 'storage': [128]", "128 is outside the range of int8"},
        {"'shape': [1], 'storage': [99999999999999999999999]", "outside the range"},
        {"'shape': [1], 'storage': ['nan']", "not an exact whole number"},
        {"'shape': [1], 'storage': [[1]]", "element 0: expected a number"},
        {"'shape': [1], 'storage': [1], 'recipe': {}", "not both"},
        {"'shape': [1], 'stable': 'yes'", "true or false"},
        {"'shape': [1], 'bit_range': [0, 9]", "within 0 to 8"},
        {"'shape': [2], 'strides': [0], 'in_place': true", "overlap"},
        {"'shape': [4], 'segments': [[0, 3], [2, 4]]", "segment 1"},
        {"'shape': [2, 2], 'segments': []", "rank 1"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_refused(files[i][0], strlen(files[i][0]), files[i][1]);
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        Path text = path_of("{'dtype': 'int8', %s}", members[i][0]);
        assert_refused(text.text, strlen(text.text), members[i][1]);
    }
    assert_refused("\xff\xfe{\0}\0", 6, "UTF-16");
    assert_refused("\x89SFZ\2\0", 6, "version 2 needs a newer sortfuzz");
    assert_refused("\x89SFZ\1\x3f\2\0\0", 9, "field 63, which needs a newer sortfuzz");
    assert_refused("\x89SFZ\1\0\0", 7, "bytes follow");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(golden_inputs_are_their_case_files),
        cmocka_unit_test(a_golden_input_has_these_fields),
        cmocka_unit_test(a_golden_finding_opens_whole),
        cmocka_unit_test(drawn_cases_survive_both_forms),
        cmocka_unit_test(files_as_people_type_them_are_the_same_case),
        cmocka_unit_test(a_dict_pasted_from_python_is_the_same_case),
        cmocka_unit_test(a_view_may_leave_keys_unused),
        cmocka_unit_test(long_lists_keep_every_item),
        cmocka_unit_test(bad_files_are_refused_with_their_cause),
    };
    return run_group(tests);
}
