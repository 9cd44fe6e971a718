/* The check in a reproducer: the contract, written out for one dtype and one call. */
#include "harness/report/repro.h"

#include <inttypes.h>

/* After a fault or an error, it is enough that the call comes back. */
static bool checks_lines(const Repro *repro) {
    const Verdict *verdict = &repro->dossier->probe->verdict;
    bool any_rule = verdict->kind != KIND_MISMATCH ? !verdict_failed(verdict) || repro->rounds > 1
                                                   : repro->rule <= RULE_PAIRING;
    return any_rule && case_count(repro->c) > 0 && case_axis(repro->c) >= 0;
}

/* Only a sort of the input tells whether equal keys with no indices have changed places. */
static bool in_one_pass(const Repro *repro) {
    return case_count(repro->c) > HUGE_SIZE &&
           !(repro->rule == RULE_STABILITY && repro->c->op == SORTFUZZ_SORT);
}

static bool rewrites_nan(const Repro *repro) {
    return repro->dossier->profile->contract.terms & SORTFUZZ_MAY_REWRITE_NAN &&
           case_type(repro->c)->family == FAMILY_FLOAT;
}

/* Each line then has a second try, with both zeros in the place of -0. */
static bool has_other_zero(const Repro *repro) {
    return repro->dossier->profile->contract.terms & SORTFUZZ_EITHER_ZERO_BITS &&
           case_type(repro->c)->family == FAMILY_FLOAT && case_has_bit_range(repro->c);
}

static const char OTHER_ZERO[] =
    "\n// In a bit range, both zeros may take the rank of -0. So a line may need a second try.\n"
    "static __thread int other_zero;\n"
    "#define EXPECT(holds, what) if (!(holds) && !other_zero++) goto again; REQUIRE(holds, what)\n";

/* The macro for a check that depends on ranks. */
static const char *by_ranks(const Repro *repro) {
    return has_other_zero(repro) ? "EXPECT" : "REQUIRE";
}

static void write_rank(const Repro *repro) {
    FILE *out = repro->out;
    const Order order = order_of(repro->c, &repro->dossier->profile->contract);
    const Dtype *type = &order.type;
    fputs("\n// A key's place in the order that is promised.\nstatic uint64_t rank(Bits key) {\n",
          out);
    if (type->family == FAMILY_FLOAT) {
        fprintf(out,
                "    const Bits sign = 0x%" PRIx64 ", magnitude = key & ~sign;\n"
                "    Bits place = key & sign ? ~key : key | sign;\n",
                type->sign);
        if (order.negative_zero == order.positive_zero)
            fputs("    if (magnitude == 0) place = sign; // -0 equals +0\n", out);
        if (has_other_zero(repro))
            fputs("    if (magnitude == 0 && other_zero) place = sign - 1;\n", out);
        if (order.nan_order != SORTFUZZ_NAN_BY_BITS)
            fprintf(out, "    if (magnitude > 0x%" PRIx64 ") place = %s; // NaN\n", type->infinity,
                    order.nan_order == SORTFUZZ_NAN_LAST && order.flip ? "0" : "(Bits)-1");
        else
            fputs("    (void)magnitude;\n", out);
    } else if (type->family == FAMILY_SIGNED) {
        fprintf(out, "    uint64_t place = (uint64_t)key + 0x%" PRIx64 ";\n", type->sign);
    } else {
        fprintf(out, "    uint64_t place = key%s;\n", type->family == FAMILY_BOOL ? " != 0" : "");
    }
    if (order.flip || order.bits != type->mask)
        fprintf(out, "    return %splace & 0x%" PRIx64 ";\n}\n", order.flip ? "~" : "", order.bits);
    else
        fputs("    return place;\n}\n", out);
}

void repro_declare_check(const Repro *repro) {
    FILE *out = repro->out;
    if (!checks_lines(repro))
        return;
    fputs(has_other_zero(repro) ? OTHER_ZERO : "", out);
    write_rank(repro);
    if (rewrites_nan(repro))
        fprintf(out,
                "#define SAME(key) (((key) & 0x%" PRIx64 ") > 0x%" PRIx64
                " ? (Bits)-1 : (key)) // any NaN will do\n",
                case_type(repro->c)->sign - 1, case_type(repro->c)->infinity);
    if (in_one_pass(repro))
        return;
    fputs("\ntypedef struct { Bits key; int64_t from; } Item;\n"
          "static int by_rank(const void *first, const void *second) {\n"
          "    const Item *a = (const Item *)first, *b = (const Item *)second;\n"
          "    return rank(a->key) != rank(b->key) ? (rank(a->key) < rank(b->key) ? -1 : 1) : "
          "a->from < b->from ? -1 : 1;\n}\n",
          out);
}

/* Sets `length`, `in` and `out` for each line in turn. */
static void write_line_loop(const Repro *repro) {
    FILE *out = repro->out;
    const Case *c = repro->c;
    const int64_t *out_strides = case_result_strides(c);
    int axis = case_axis(c);
    if (c->segments.present) {
        fprintf(out,
                "    for (int64_t line = 0; line < %" PRId64
                "; line++) {\n        int64_t length = ends[line] - begins[line], "
                "in = %" PRId64 " + begins[line] * %" PRId64 ", out = begins[line] * %" PRId64
                ";\n",
                c->segments.count, c->offset, c->strides[0], out_strides[0]);
        return;
    }
    fprintf(out,
            "    for (int64_t line = 0; line < %" PRId64
            "; line++) {\n        int64_t length = %" PRId64 ", in = %" PRId64 ", out = 0;\n",
            case_rows(c), case_length(c), c->offset);
    int64_t inner = 1;
    for (int d = c->rank - 1; d >= 0; d--) {
        if (d == axis || c->shape[d] == 1)
            continue;
        char position[64];
        SET_TEXT(position, "line / %" PRId64 " %% %" PRId64, inner, c->shape[d]);
        fprintf(out, "        in += %s * %" PRId64 ", out += %s * %" PRId64 ";\n", position,
                c->strides[d], position, out_strides[d]);
        inner *= c->shape[d];
    }
}

/* A value is the complement of its own place. Between a line's places lie those of other lines. */
static void write_from_value(const Repro *repro, int64_t out_step) {
    const Case *c = repro->c;
    fprintf(repro->out, "            int64_t from = (%sint%d_t)~sorted_values[at] - out;\n",
            c->value_size == 4 && measure_of(c, MEASURE_SPAN) > INT32_MAX ? "u" : "",
            (int)c->value_size * 8);
    if (out_step != 0 && out_step != 1)
        fprintf(repro->out, "            from = from %% %" PRId64 " ? -1 : from / %" PRId64 ";\n",
                out_step, out_step);
}

/* Sets `key`, and `from` where the op has it, for result `i`, and checks that they go together. */
static void write_result(const Repro *repro, int64_t step, const char *same) {
    FILE *out = repro->out;
    const Case *c = repro->c;
    int64_t out_step = c->rank ? case_result_strides(c)[case_axis(c)] : 1;
    bool sources = c->op != SORTFUZZ_SORT;
    fprintf(out,
            "        for (int64_t i = 0; i < length; i++) {\n"
            "            int64_t at = out + i * %" PRId64 ";\n",
            out_step);
    if (c->op == SORTFUZZ_PAIRS)
        write_from_value(repro, out_step);
    else if (sources)
        fputs("            int64_t from = indices[at];\n", out);
    if (sources)
        fputs("            REQUIRE(from >= 0 && from < length, \"an index or value is from outside "
              "the line\")\n",
              out);
    if (c->op == SORTFUZZ_ARGSORT)
        fprintf(out, "            Bits key = input[in + from * %" PRId64 "];\n", step);
    else
        fputs("            Bits key = ((Bits *)sorted)[at];\n", out);
    if (sources && c->op != SORTFUZZ_ARGSORT)
        fprintf(out,
                "            REQUIRE(%s(key) == %s(input[in + from * %" PRId64
                "]), \"an index or value has left its key\")\n",
                same, same, step);
}

/* Ends the loop over the results with a sum of hashes of two numbers that should match as sets. */
static void write_balance(FILE *out, const char *same, const char *result, const char *given) {
    fprintf(out,
            "            uint64_t a = %s(%s), b = %s(%s);\n"
            "            balance += (a ^ a >> 29) * (a + 0x9e3779b9) - (b ^ b >> 29) * (b + "
            "0x9e3779b9);\n        }\n"
            "        REQUIRE(balance == 0, \"something was lost or repeated\")\n",
            same, result, same, given);
}

static void write_sorting_check(const Repro *repro, int64_t step, const char *same) {
    FILE *out = repro->out;
    bool sources = repro->c->op != SORTFUZZ_SORT,
         stable = promises_stability(&repro->dossier->profile->contract, repro->c);
    fprintf(out,
            "        Item *expected = (Item *)calloc(length + 1, sizeof(Item));\n"
            "        for (int64_t i = 0; i < length; i++) expected[i].key = input[in + i * %" PRId64
            "], expected[i].from = i;\n"
            "        // Shellsort, since qsort may be the sort under test\n"
            "        for (int64_t gap = length; gap > 1 && (gap = gap < 5 ? 1 : gap * 5 / 11);)\n"
            "            for (int64_t i = gap; i < length; i++)\n"
            "                for (Item *b = expected + i; b - expected >= gap && by_rank(b - gap, "
            "b) > 0; b -= gap) {\n"
            "                    Item a = b[-gap];\n"
            "                    b[-gap] = *b, *b = a;\n"
            "                }\n%s",
            step, stable ? "" : "        uint64_t balance = 0;\n");
    write_result(repro, step, same);
    fprintf(
        out,
        "            %s(rank(key) == rank(expected[i].key), \"a key is wrong or out of order\")\n",
        by_ranks(repro));
    if (stable && sources)
        fprintf(out,
                "            %s(from == expected[i].from, \"equal keys changed places\")\n"
                "        }\n",
                by_ranks(repro));
    else if (stable)
        fprintf(out,
                "            %s(%s(key) == %s(expected[i].key), \"equal keys changed places "
                "or bits\")\n        }\n",
                by_ranks(repro), same, same);
    else if (sources)
        write_balance(out, "", "from", "expected[i].from");
    else
        write_balance(out, same, "key", "expected[i].key");
    fputs("        free(expected);\n", out);
}

static void write_one_pass_check(const Repro *repro, int64_t step, const char *same) {
    FILE *out = repro->out;
    bool sources = repro->c->op != SORTFUZZ_SORT,
         stable = sources && promises_stability(&repro->dossier->profile->contract, repro->c);
    fprintf(out, "        uint64_t balance = 0, least = 0;\n%s",
            stable ? "        int64_t before = -1;\n" : "");
    write_result(repro, step, same);
    fprintf(out, "            %s(rank(key) >= least, \"a key is out of order\")\n",
            by_ranks(repro));
    if (stable)
        fprintf(
            out,
            "            %s(rank(key) > least || from > before, \"equal keys changed places\")\n"
            "            before = from;\n",
            by_ranks(repro));
    fputs("            least = rank(key);\n", out);
    char given[64];
    SET_TEXT(given, "input[in + i * %" PRId64 "]", step);
    write_balance(out, sources ? "" : same, sources ? "from" : "key", sources ? "i" : given);
}

static void write_line_check(const Repro *repro) {
    const Case *c = repro->c;
    if (has_other_zero(repro))
        fputs("        other_zero = 0;\n    again:;\n", repro->out);
    (in_one_pass(repro) ? write_one_pass_check : write_sorting_check)(
        repro, c->rank ? c->strides[case_axis(c)] : 1, rewrites_nan(repro) ? "SAME" : "");
    fputs("    }\n", repro->out);
}

void repro_check(const Repro *repro) {
    FILE *out = repro->out;
    Rule rule = repro->rule;
    if (checks_lines(repro)) {
        fputc('\n', out);
        write_line_loop(repro);
        write_line_check(repro);
    } else if (rule == RULE_INPUT || rule == RULE_BOUNDS) {
        fputs("    REQUIRE(!memcmp(before, watched, sizeof before), \"memory outside the result "
              "was written\")\n",
              out);
    } else if (rule == RULE_SCRATCH) {
        fputs("    while (edge && edge-- > edges)\n"
              "        for (int i = 0; i < 256; i++) REQUIRE((*edge)[i] == 0xc7, \"memory beside "
              "the scratch was written\")\n"
              "    edge = NULL;\n",
              out);
    } else if (rule == RULE_SHAPE || rule == RULE_DTYPE) {
        fputs("    REQUIRE(result.dtype == call.dtype, \"the result has another dtype\")\n"
              "    REQUIRE(result.rank == call.rank && !memcmp(result.shape, call.shape, call.rank "
              "* 8), \"the result has another shape\")\n",
              out);
    }
}
