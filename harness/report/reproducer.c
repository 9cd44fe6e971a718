#include "harness/report/reproducer.h"

#include "harness/executor/marked.h"
#include "harness/report/describe.h"
#include "harness/repro/repro.h"

#include <unistd.h>

const char *reproducer_name(const FindingContext *context) {
    return context->profile->python  ? "repro.py"
           : repro_on_gpu(context)   ? "repro.cu"
           : repro_spelling(context) ? "repro.cpp"
                                     : "repro.c";
}

static void write_word(FILE *out, const char *word) {
    fputc(' ', out);
    shell_word_write(out, word);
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

/* The divisor check and the delays are in the marked build. */
static bool needs_marks(const FindingContext *context) {
    return repro_tool(context) == TOOL_MARKS || context->delayed;
}

static void write_compiler(FILE *out, const FindingContext *context) {
    const char *source = context->file->origin.source;
    bool nvcc = repro_on_gpu(context) || (source && path_ends_with(source, ".cu"));
    if ((source || repro_spelling(context)) && needs_marks(context)) {
        shell_word_write(out, path_in_tree(MARK_PROGRAM).text);
        fputc(' ', out);
    }
    fputs(nvcc ? "nvcc -std=c++17 -arch=native -cudart shared --default-stream per-thread"
          : repro_spelling(context) ? "g++ -pthread"
                                    : "gcc -pthread",
          out);
    if (context->file->sanitized)
        fputs(nvcc ? " -Xcompiler=-fsanitize=address,-fsanitize=undefined"
                   : " -fsanitize=address,undefined",
              out);
}

static bool is_users_own(const TargetFile *file) {
    Path tree = path_in_tree("");
    return !file->origin.flags && strncmp(file->path.text, tree.text, strlen(tree.text)) != 0;
}

void repro_command(FILE *out, const FindingContext *context, const char *library) {
    const Origin *origin = &context->file->origin;
    if (!repro_spelling(context) && is_users_own(context->file)) {
        /* A library with a soname is looked for by that, and not by its path. */
        fputs("LD_RUN_PATH=", out);
        shell_word_write(out,
                         path_of("%.*s", (int)(path_last_part(library) - library), library).text);
        fputc(' ', out);
    }
    write_compiler(out, context);
    write_word(out, reproducer_name(context));
    if (!repro_spelling(context) && !origin->source)
        write_word(out, needs_marks(context) ? marked_path(library).text : library);
    if (origin->flags)
        write_origin(out, origin, repro_spelling(context));
    const char *overrider = context->file->overrider.text;
    bool nvcc = repro_on_gpu(context) || (origin->source && path_ends_with(origin->source, ".cu"));
    if (overrider[0] && !nvcc && strcmp(overrider, context->file->path.text) != 0) {
        fputs(" -Wl,--no-as-needed", out);
        write_word(out, overrider);
    }
    /* gcc would put libasan first, where its qsort would hide the user's. */
    bool late_asan = context->file->sanitized && !nvcc && overrider[0];
    if (late_asan)
        fputs(" -nodefaultlibs -lasan -lubsan -lstdc++ -lm -lgcc_s -lgcc -lc", out);
    fputs(" -o repro && ", out);
    if (late_asan)
        fputs("ASAN_OPTIONS=verify_asan_link_order=0 ", out);
    if (context->file->sanitized && repro_on_gpu(context))
        fputs("ASAN_OPTIONS=protect_shadow_gap=0 ", out);
    Tool tool = repro_tool(context);
    if (tool_is_sanitizer(tool))
        fprintf(out, "compute-sanitizer --tool %s%s --error-exitcode 1 ", tool_name(tool),
                tool == TOOL_MEMCHECK ? " --padding 1024" : "");
    fputs("./repro", out);
}

/* The length of `folder`, if `text` starts with it as a whole path or with a path in it. */
static size_t length_within(const char *text, const char *folder) {
    size_t length = strlen(folder);
    return length && !strncmp(text, folder, length) && strchr("/ '\":,", text[length]) ? length : 0;
}

/* Writes the way to the nearest folder that holds both the working folder and the path that `text`
 * starts with, and returns the length that it stands for. A folder such as /home or /usr says
 * nothing of where a checkout lies, so there this writes nothing. */
static size_t write_way_to(FILE *out, const char *text) {
    Path folder;
    if (!getcwd(folder.text, sizeof folder.text))
        return 0;
    for (int ups = 0;; ups++) {
        char *slash = strrchr(folder.text, '/');
        if (!slash || (ups && slash == folder.text))
            return 0;
        size_t length = length_within(text, folder.text);
        for (int i = 0; length && i < max_of(ups, 1); i++)
            fputs(!ups ? "." : i ? "/.." : "..", out);
        if (length)
            return length;
        *slash = '\0';
    }
}

static bool starts_path(const char *command, const char *at) {
    return *at == '/' && (at == command || strchr(" '=,:@", at[-1]) ||
                          (at - command >= 2 && at[-2] == '-' && strchr("IL", at[-1])));
}

/* Writes a command with its paths as from the working folder, where they lie in it or near it, and
 * with sortfuzz's own files found through PATH. */
static void write_portably(FILE *out, const char *command) {
    static const char ROOT[] = "\"$(dirname \"$(realpath \"$(command -v sortfuzz)\")\")\"/..";
    Path tree = path_trimmed(path_in_tree("").text);
    bool quoted = false;
    for (const char *at = command; *at;) {
        size_t length = starts_path(command, at) ? write_way_to(out, at) : 0;
        if (!length && starts_path(command, at) && (length = length_within(at, tree.text)))
            fprintf(out, quoted ? "'%s'" : "%s", ROOT);
        if (!length) {
            length = !quoted && at[0] == '\\' && at[1] ? 2 : 1;
            quoted ^= *at == '\'';
            fwrite(at, 1, length, out);
        }
        at += length;
    }
}

static void write_purpose(FILE *out, const FindingContext *context, const Finding *finding) {
    Tool tool = repro_tool(context);
    if (tool == TOOL_MARKS)
        fputs("A GPU lets an integer division by zero pass, so this fails only on a build with\n"
              "sortfuzz's divisor check, where it traps. On any other, \"ok\" says nothing of the "
              "bug.\n",
              out);
    else if (tool)
        fprintf(out,
                "Only compute-sanitizer's %s sees this failure, and gives the exit status.\n"
                "Without it, the program proves nothing.\n",
                tool_name(tool));
    else if (context->delayed)
        fputs("A race. The command below builds it with sortfuzz's random delays, which bring it "
              "out.\n",
              out);
    else if (finding && finding->group)
        fputs(
            "One of several calls that failed together. It may fail if made many times at once.\n",
            out);
    else if (finding)
        fprintf(out, "Fails (%s) while the bug is there, and prints \"ok\" once it is fixed.\n",
                kind_name(finding_signature(finding)->kind));
    /* Python would take "coding:" in one of its first two lines for an order. */
    if (finding && context->profile->python)
        fprintf(out, "Found in %s.\n", context->profile->library);
}

static void write_portable_command(FILE *out, const FindingContext *context) {
    char *command;
    size_t size;
    FILE *draft = open_text(&command, &size);
    repro_command(draft, context, path_of("/path/to/%s.so", context->file->name).text);
    fclose(draft);
    write_portably(out, command);
    free(command);
}

void reproducer_write(FILE *out, const Case *c, const FindingContext *context,
                      const Finding *finding) {
    char *heading, *target;
    size_t size;
    FILE *draft = open_text(&heading, &size);
    fprintf(draft, "%s: ", context->file->name);
    describe_case(draft, c);
    fputc('\n', draft);
    write_purpose(draft, context, finding);
    if (finding && finding->race[0])
        fprintf(draft, "Race: %s\n", finding->race);
    if (!context->profile->python)
        write_portable_command(draft, context);
    fclose(draft);
    draft = open_text(&target, &size);
    const char *path = context->file->path.text;
    fputs(path + write_way_to(draft, path), draft);
    fclose(draft);
    Repro repro = {c, context, finding, heading, target};
    (context->profile->python ? repro_write_python : repro_write_c)(out, &repro);
    free(heading);
    free(target);
}
