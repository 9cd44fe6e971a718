#include "harness/report/repro.h"

#include "harness/case/keys.h"
#include "harness/executor/marked.h"
#include "harness/report/describe.h"

#include <inttypes.h>

bool repro_on_gpu(const Dossier *dossier) {
    return dossier->profile->device == SORTFUZZ_CUDA;
}

/* The library's own words show neither its scratch, nor what it says of its result or the axis. The
 * marks are in the target's build, so that must be the one to run. */
static const sortfuzz_spelling *spelling_of(const Dossier *dossier) {
    bool tells = dossier->probe->verdict.rule < RULE_SCRATCH && repro_tool(dossier) != TOOL_MARKS;
    return tells ? dossier->spelling : NULL;
}

const char *repro_name(const Dossier *dossier) {
    return repro_on_gpu(dossier) ? "repro.cu" : spelling_of(dossier) ? "repro.cpp" : "repro.c";
}

static void write_word(FILE *out, const char *word) {
    fputc(' ', out);
    describe_shell_word(out, word);
}

/* For a target that sortfuzz compiled: what it was made from, in the place of the cache's file. */
static void write_origin(FILE *out, const Origin *origin, bool spelled) {
    if (origin->source && !spelled) {
        fputs(" -O2", out);
        write_word(out, origin->source);
        write_word(out, path_of("-I%s", path_in_tree("include").text).text);
    }
    fprintf(out, "%s%s -lm", origin->flags[0] ? " " : "", origin->flags);
    if (origin->source && !path_ends_with(origin->source, ".c"))
        fputs(" -lstdc++", out);
    /* The user's standard of warnings is for the user's code. */
    if (strstr(origin->flags, "error"))
        fputs(" -w", out);
}

static void write_compiler(FILE *out, const Dossier *dossier) {
    const char *source = dossier->file->origin.source;
    bool nvcc = repro_on_gpu(dossier) || (source && path_ends_with(source, ".cu"));
    if (source && repro_tool(dossier) == TOOL_MARKS) {
        describe_shell_word(out, path_in_tree(MARK_PROGRAM).text);
        fputc(' ', out);
    }
    fputs(nvcc ? "nvcc -std=c++17 -arch=native -cudart shared --default-stream per-thread"
          : spelling_of(dossier) ? "g++ -pthread"
                                 : "gcc -pthread",
          out);
    if (dossier->file->sanitized)
        fputs(nvcc ? " -Xcompiler=-fsanitize=address,-fsanitize=undefined"
                   : " -fsanitize=address,undefined",
              out);
}

static bool is_users_own(const TargetFile *file) {
    Path tree = path_in_tree("");
    return !file->origin.flags && strncmp(file->path.text, tree.text, strlen(tree.text)) != 0;
}

void repro_command(FILE *out, const Dossier *dossier, const char *library) {
    const Origin *origin = &dossier->file->origin;
    if (!spelling_of(dossier) && is_users_own(dossier->file)) {
        /* A library with a soname is looked for by that, and not by its path. */
        fputs("LD_RUN_PATH=", out);
        describe_shell_word(
            out, path_of("%.*s", (int)(path_last_part(library) - library), library).text);
        fputc(' ', out);
    }
    write_compiler(out, dossier);
    write_word(out, repro_name(dossier));
    if (!spelling_of(dossier) && !origin->source)
        write_word(out, repro_tool(dossier) == TOOL_MARKS ? marked_path(library).text : library);
    if (origin->flags)
        write_origin(out, origin, spelling_of(dossier));
    const char *overrider = dossier->file->overrider.text;
    bool nvcc = repro_on_gpu(dossier) || (origin->source && path_ends_with(origin->source, ".cu"));
    if (overrider[0] && !nvcc && strcmp(overrider, dossier->file->path.text) != 0) {
        fputs(" -Wl,--no-as-needed", out);
        write_word(out, overrider);
    }
    /* gcc would put libasan first, where its qsort would hide the user's. */
    bool late_asan = dossier->file->sanitized && !nvcc && overrider[0];
    if (late_asan)
        fputs(" -nodefaultlibs -lasan -lubsan -lstdc++ -lm -lgcc_s -lgcc -lc", out);
    fputs(" -o repro && ", out);
    if (late_asan)
        fputs("ASAN_OPTIONS=verify_asan_link_order=0 ", out);
    if (dossier->file->sanitized && repro_on_gpu(dossier))
        fputs("ASAN_OPTIONS=protect_shadow_gap=0 ", out);
    repro_run_with_tool(out, repro_tool(dossier));
    fputs("./repro", out);
}

static void write_opening(const Repro *repro, const Finding *finding) {
    FILE *out = repro->out;
    const Dossier *dossier = repro->dossier;
    fprintf(out, "// %s: ", dossier->file->name);
    describe_case(out, repro->c);
    if (repro_tool(dossier))
        repro_explain_tool(out, repro_tool(dossier));
    else if (finding && finding->group)
        fputs("\n// One of several calls that failed together. Many of it at once may fail too.",
              out);
    else if (finding)
        fprintf(out, "\n// Fails (%s) while the bug is there, and prints \"ok\" once it is fixed.",
                kind_name(finding_signature(finding)->kind));
    fputs("\n// ", out);
    repro_command(out, dossier, path_of("/path/to/%s.so", dossier->file->name).text);
    fputc('\n', out);
}

static void write_prelude(const Repro *repro) {
    FILE *out = repro->out;
    const Dossier *dossier = repro->dossier;
    if (!repro->spelling && !repro_on_gpu(dossier))
        fputs("#define _DEFAULT_SOURCE 1\n", out);
    fputs("#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n",
          out);
    if (dossier->probe->verdict.kind == KIND_HANG)
        fputs("#include <unistd.h>\n", out);
    if (repro->threads > 1)
        fputs("#include <pthread.h>\n", out);
    if (repro->spelling)
        fprintf(out, "%s%s",
                repro_on_gpu(dossier) ? "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n" : "",
                repro->spelling->prelude);
    fputs("\n#define REQUIRE(holds, what) if (!(holds)) { printf(\"FAIL: %s\\n\", what); "
          "fflush(stdout); _Exit(1); }\n",
          out);
    if (repro_on_gpu(dossier))
        fputs("#define CHECK(call) do { cudaError_t e = (call); REQUIRE(!e, cudaGetErrorString(e)) "
              "} while (0)\n",
              out);
    const Dtype *type = case_type(repro->c);
    fprintf(out, "typedef %sint%d_t Bits; // the bits of one %s key\n",
            type->family == FAMILY_SIGNED ? "" : "u", type->size * 8, type->name);
    if (repro->spelling)
        fprintf(out, "typedef %s Key;\n", type->cuda_type);
    if (repro->spelling || repro->c->op == SORTFUZZ_PAIRS)
        fprintf(out, "typedef uint%d_t Value;\n", (int)repro->c->value_size * 8);
}

static void write_allocator(const Repro *repro) {
    const Dossier *dossier = repro->dossier;
    int margin = dossier->file->sanitized && !repro_on_gpu(dossier) ? 0 : 512;
    fprintf(repro->out,
            "\n// Memory full of one byte%s.\nstatic void *allocate(size_t bytes, int poison) {\n",
            margin ? ", with more of it on both sides" : "");
    if (repro_on_gpu(dossier))
        fputs("    char *block; // pinned, so that both the host and kernels reach it\n"
              "    CHECK(cudaMallocHost((void **)&block, bytes + 1024));\n",
              repro->out);
    else
        fprintf(
            repro->out,
            "    void *block;\n    REQUIRE(!posix_memalign(&block, 256, bytes%s), \"no memory\")\n",
            margin ? " + 1024" : "");
    fputs(margin ? "    return (char *)memset(block, poison, bytes + 1024) + 512;\n}\n"
                 : "    return memset(block, poison, bytes);\n}\n",
          repro->out);
}

/* A copy of version 1 of the structs in target.h, which later versions only add to. */
static void write_interface(const Repro *repro) {
    const char *linkage = repro_on_gpu(repro->dossier) ? "extern \"C\" " : "";
    fprintf(repro->out,
            "\n// How the library is called, from sortfuzz/target.h.\n"
            "typedef struct { uint32_t dtype; int32_t rank; int64_t shape[8]; uint32_t in_keys, "
            "in_values; char message[256]; } Result;\n"
            "typedef struct Call {\n"
            "    uint32_t op, dtype, features, key_size; int32_t rank, axis; int64_t count, "
            "shape[8], strides[8], out_strides[8];\n"
            "    void *keys, *sorted, *indices, *values, *sorted_values; uint32_t value_size, "
            "threads; int32_t begin_bit, end_bit;\n"
            "    int64_t segments; void *begins, *ends, *stream, *(*scratch)(struct Call *, "
            "uint64_t); Result *result;\n"
            "} Call;\n"
            "%svoid sortfuzz_declare(void *target);\n"
            "%sint32_t sortfuzz_invoke(void *target, Call *call);\n"
            "%svoid __sanitizer_cov_trace_pc(void) {}\n",
            linkage, linkage, linkage);
    char block[96] = "allocate(bytes, 0xc7)";
    uint32_t shift = repro->dossier->profile->scratch_alignment;
    if (repro->c->stress == STRESS_MISALIGNED_SCRATCH)
        SET_TEXT(block, "allocate(bytes + %u, 0xc7) + %u", shift, shift);
    if (tool_is_sanitizer(repro_tool(repro->dossier)))
        SET_TEXT(block, "exact(NULL, bytes)");
    if (repro->rule != RULE_SCRATCH)
        fprintf(repro->out,
                "static void *scratch(Call *call, uint64_t bytes) { (void)call; return "
                "(char *)%s; }\n",
                block);
    else
        fprintf(
            repro->out,
            "static __thread unsigned char *edges[16], **edge; // the bytes beside each block\n"
            "static void *scratch(Call *call, uint64_t bytes) {\n"
            "    unsigned char *block = (unsigned char *)%s;\n"
            "    (void)call, edge = edge ? edge : edges, *edge++ = block - 256, *edge++ = block "
            "+ bytes;\n"
            "    return block;\n}\n",
            block);
}

static void write_list(FILE *out, const int64_t *numbers, int count, const char *after) {
    describe_numbers(out, numbers, (int)max_of(count, 1), "{}");
    fputs(after, out);
}

static void write_generic_call(const Repro *repro) {
    FILE *out = repro->out;
    const Case *c = repro->c;
    uint32_t odd = case_type(c)->family == FAMILY_BOOL ? SORTFUZZ_ODD_BOOLS : SORTFUZZ_NAN;
    bool has_odd =
        keys_may_be_odd(c) &&
        facet_of(c, FACET_KEYS) & (BIT(KEY_NAN) | BIT(KEY_NEGATIVE_NAN) | BIT(KEY_ODD_BOOL));
    sortfuzz_call call = call_of(c, case_features(c) | (has_odd ? odd : 0));
    const char *pointers[ARRAY_COUNT];
    for (Array array = 0; array < ARRAY_COUNT; array++)
        pointers[array] = repro->plan.spans[array].element_size ? ARRAY_NAMES[array] : "NULL";
    fprintf(out,
            "    uint64_t target[128] = {0};\n    sortfuzz_declare(target);\n    Result result = "
            "{%u, %d, ",
            call.dtype, call.rank);
    write_list(out, call.shape, call.rank, ", 0, 0, \"\"};\n");
    fprintf(out,
            "    Call call = {%u, %u, 0x%x, %u, /* rank, axis, count */ %d, %d, %" PRId64
            ",\n                 /* shape, strides */ ",
            call.op, call.dtype, call.features, call.key_size, call.rank, call.axis, call.count);
    write_list(out, call.shape, call.rank, ", ");
    write_list(out, call.strides, call.rank, ", ");
    write_list(out, call.out_strides, call.rank, ",\n");
    fprintf(out,
            "                 keys, %s, %s, %s, %s, %u, %u, /* bits */ %d, %d,\n"
            "                 /* segments */ %" PRId64 ", %s, %s, NULL, scratch, &result};\n",
            pointers[ARRAY_SORTED], pointers[ARRAY_INDICES], pointers[ARRAY_VALUES],
            pointers[ARRAY_SORTED_VALUES], call.value_size, call.threads, call.begin_bit,
            call.end_bit, call.segments, pointers[ARRAY_BEGINS], pointers[ARRAY_ENDS]);
    fprintf(out, "    REQUIRE(%s(target, &call) == %s)\n",
            repro_has_own_invoke(repro) ? "invoke" : "sortfuzz_invoke",
            case_axis(c) < 0 ? "2, \"the axis was not refused\"" : "0, result.message");
    if (c->double_buffer)
        fprintf(out, "    if (result.in_keys) sorted = keys;\n%s",
                c->op == SORTFUZZ_PAIRS ? "    if (result.in_values) sorted_values = values;\n"
                                        : "");
}

static void write_spelled_call(const Repro *repro) {
    FILE *out = repro->out;
    const char *body = repro->spelling->body;
    if (strstr(body, "count"))
        fprintf(out, "    int64_t count = %" PRId64 ";\n", case_count(repro->c));
    if (strstr(body, "segments"))
        fprintf(out, "    int64_t segments = %" PRId64 ";\n", repro->c->segments.count);
    while (*body) {
        int length = (int)strcspn(body, "\n");
        fprintf(out, "%s%.*s\n", length ? "    " : "", length, body);
        body += length + (body[length] == '\n');
    }
}

static void write_main(const Repro *repro) {
    FILE *out = repro->out;
    fputs("\nint main(void) {\n", out);
    if (repro->dossier->probe->verdict.kind == KIND_CRASH)
        fputs("    atexit(abort); // a library must not exit\n", out);
    const char *indent = repro->rounds > 1 ? "        " : "    ";
    if (repro->rounds > 1)
        fprintf(out,
                "    for (int round = 0; round < %d; round++) { // it does not fail every time\n",
                repro->rounds);
    if (repro->dossier->probe->verdict.kind == KIND_HANG)
        fprintf(out, "%salarm(%d); // ends a call that hangs\n", indent,
                (int)time_allowed(repro->c, 5));
    if (repro->threads > 1)
        fprintf(
            out,
            "        pthread_t threads[%d];\n"
            "        for (int i = 0; i < %d; i++) pthread_create(&threads[i], NULL, run, NULL);\n"
            "        for (int i = 0; i < %d; i++) pthread_join(threads[i], NULL);\n",
            repro->threads, repro->threads, repro->threads);
    else
        fprintf(out, "%srun(NULL);\n", indent);
    fprintf(out,
            "%s    puts(\"ok\"), fflush(stdout);\n    _Exit(0); // nothing was freed, and that is "
            "no failure\n}\n",
            repro->rounds > 1 ? "    }\n" : "");
}

/* Nothing is freed, so the rounds stop short of a gigabyte. */
static void plan_rounds(Repro *repro, int group) {
    enum { PEN = 2 << 20 };
    bool moved = repro_moves_arrays(repro), concurrent = repro->c->stress == STRESS_CONCURRENT;
    repro->threads = concurrent ? CONCURRENT_CALLS : moved ? 1 : group;
    bool flooded = repro->c->stress == STRESS_TRAFFIC;
    int64_t each = (repro->plan.size + (moved && !flooded ? PEN : 0)) * 4 * repro->threads;
    int most = concurrent ? 200 : flooded ? 1000 : 2000;
    repro->rounds = (int)max_of(min_of((1 << 30) / each, most), 2);
}

void repro_write(FILE *out, const Case *c, const Dossier *dossier, const Finding *finding) {
    Repro repro = {out,          c,           dossier,           spelling_of(dossier),
                   .threads = 1, .rounds = 1, .plan = plan_of(c)};
    /* In a group, the evidence may be about another call. */
    repro.rule = finding && finding->group ? RULE_NONE : dossier->probe->verdict.rule;
    if (c->stress == STRESS_REPEATS || c->stress == STRESS_CONCURRENT ||
        c->stress == STRESS_TRAFFIC || (finding && finding_is_flaky(finding)))
        plan_rounds(&repro, finding && finding->group ? (int)finding->inputs.count : 1);
    write_opening(&repro, finding);
    write_prelude(&repro);
    write_allocator(&repro);
    bool exact = tool_is_sanitizer(repro_tool(dossier));
    if (exact)
        repro_declare_exact(out);
    if (!repro.spelling)
        write_interface(&repro);
    repro_declare_invoke(&repro);
    repro_declare_data(&repro);
    if (!exact)
        repro_declare_check(&repro);
    fputs("\nstatic void *run(void *unused) {\n", out);
    repro_fill_data(&repro);
    if (exact)
        repro_move_to_exact(&repro);
    fputc('\n', out);
    (repro.spelling ? write_spelled_call : write_generic_call)(&repro);
    if (repro_on_gpu(dossier))
        fputs("    CHECK(cudaGetLastError());\n    CHECK(cudaDeviceSynchronize());\n", out);
    if (!exact)
        repro_check(&repro);
    fputs("    return unused;\n}\n", out);
    write_main(&repro);
}
