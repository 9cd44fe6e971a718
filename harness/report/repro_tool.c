/* What a reproducer needs where only a tool sees the failure. */
#include "harness/report/repro.h"

#include <inttypes.h>

Tool repro_tool(const Dossier *dossier) {
    return tool_of(dossier->probe->verdict.where);
}

void repro_explain_tool(FILE *out, Tool tool) {
    if (tool == TOOL_MARKS)
        fputs("\n// A GPU lets an integer division by zero pass, so this fails only on a build with"
              "\n// sortfuzz's divisor check, where it traps. On any other, \"ok\" says nothing of "
              "the bug.",
              out);
    else
        fprintf(out,
                "\n// Only compute-sanitizer's %s sees this failure, and gives the exit status."
                "\n// Without it, the program proves nothing.",
                tool_name(tool));
}

void repro_run_with_tool(FILE *out, Tool tool) {
    if (tool_is_sanitizer(tool))
        fprintf(out, "compute-sanitizer --tool %s%s --error-exitcode 1 ", tool_name(tool),
                tool == TOOL_MEMCHECK ? " --padding 1024" : "");
}

void repro_declare_exact(FILE *out) {
    fputs("// Device memory of the exact size. With no `from`, it is left uninitialised.\n"
          "static char *exact(const void *from, size_t bytes) {\n"
          "    char *block;\n"
          "    CHECK(cudaMalloc((void **)&block, bytes ? bytes : 256));\n"
          "    if (from) CHECK(cudaMemcpy(block, from, bytes, cudaMemcpyHostToDevice));\n"
          "    return block + (bytes ? 0 : 256);\n}\n",
          out);
}

void repro_move_to_exact(const Repro *repro) {
    for (Array array = 0; array < ARRAY_COUNT; array++) {
        const Span *span = &repro->plan.spans[array];
        const char *name = ARRAY_NAMES[array];
        int64_t lead = span->origin - span->at;
        char from[64] = "NULL";
        if (array < ARRAY_SORTED)
            SET_TEXT(from, "(char *)%s - %" PRId64, name, lead);
        if (!span->element_size)
            continue;
        if (repro->c->in_place && (array == ARRAY_SORTED || array == ARRAY_SORTED_VALUES))
            fprintf(repro->out, "    %s = %s;\n", name, array == ARRAY_SORTED ? "keys" : "values");
        else
            fprintf(repro->out, "    %s = (decltype(%s))(exact(%s, %" PRId64 ") + %" PRId64 ");\n",
                    name, name, from, span->size, lead);
    }
}
