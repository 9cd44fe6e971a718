/* The program `mark NVCC ARGUMENT...`, which does what that command does, with the pass between
 * cicc and ptxas. nvcc has no hook there, so we ask it for its steps and run them as it would. */
#include "harness/base/file.h"
#include "harness/base/process.h"
#include "harness/marks/pass.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>
#include <xxhash.h>

enum { MAX_PTX_SIZE = 1 << 30 };

/* It comes before each source. The host's code is assembled last, by when the table is there. */
static const char HEADER[] =
    "#ifdef __CUDACC__\n"
    "#include <cuda_runtime.h>\n"
    "extern \"C\" {\n"
    "__constant__ __attribute__((used)) unsigned *" MARKS_POINTER "%s;\n"
    "__constant__ __attribute__((used)) void *" DELAYS_POINTER "%s;\n"
    "__attribute__((visibility(\"default\"))) int " MARKS_ATTACH
    "%s(unsigned *words, void *row) {\n"
    "    cudaError_t code = cudaMemcpyToSymbol(" MARKS_POINTER "%s, &words, sizeof words);\n"
    "    code = code ? code : cudaMemcpyToSymbol(" DELAYS_POINTER "%s, &row, sizeof row);\n"
    "    return code ? code : cudaDeviceSynchronize();\n"
    "}\n"
    "}\n"
    "#ifndef __CUDA_ARCH__\n"
    "asm(\".pushsection .rodata; .incbin \\\"%s/table\\\"; .popsection\");\n"
    "#endif\n"
    "#endif\n";

typedef struct Build {
    char **command;
    Path folder; /* for nvcc's files and ours */
    Unit unit;   /* the .cu file in hand */
    uint64_t hash;
    int passes;
    Error error; /* empty where a step has said why it failed */
} Build;

static bool make_folder(Build *build) {
    /* Its name goes into the header, and into nvcc's steps. */
    const char *parent = getenv("TMPDIR");
    bool plain = parent && *parent == '/' && !strpbrk(parent, "\"\\$`,\n ");
    build->folder = path_of("%s/sortfuzz-mark-XXXXXX", plain ? parent : "/tmp");
    if (!mkdtemp(build->folder.text))
        return fail(&build->error, "%s: %s", build->folder.text, strerror(errno));
    setenv("TMPDIR", build->folder.text, 1);
    return true;
}

/* The units of one library differ in their commands, or in their place in one command. */
static bool begin_unit(Build *build) {
    for (char **word = build->command; *word; word++)
        build->hash = XXH3_64bits_withSeed(*word, strlen(*word), build->hash);
    char id[sizeof build->unit.id];
    SET_TEXT(id, "%016" PRIx64, build->hash);
    unit_free(&build->unit);
    build->unit = unit_create(id);
    FileDraft header;
    fprintf(file_draft(&header), HEADER, id, id, id, id, id, build->folder.text);
    return file_save(path_of("%s/marks.h", build->folder.text).text, &header, &build->error);
}

/* The command, with room for a few more words. */
static const char **copy_command(const Build *build, size_t *count) {
    for (*count = 0; build->command[*count];)
        ++*count;
    const char **argv = allocate(*count + 8, sizeof *argv);
    return memcpy(argv, build->command, *count * sizeof *argv);
}

/* How many words from here on are nvcc's --threads. With that, its steps would hide their errors in
 * files, and those of several sources would be mixed. */
static size_t threads_option(char *const *words) {
    if (!strcmp(*words, "-t") || !strcmp(*words, "--threads"))
        return words[1] ? 2 : 1;
    return !strncmp(*words, "--threads=", 10) ||
           (!strncmp(*words, "-t", 2) && strchr("=0123456789", (*words)[2]));
}

static bool list_steps(Build *build, Bytes *steps) {
    Path header = path_of("%s/marks.h", build->folder.text);
    const char *const added[] = {"--dryrun", "-lineinfo", "-include", header.text, NULL};
    size_t count, kept = 0;
    const char **argv = copy_command(build, &count);
    for (char **word = build->command; *word;) {
        size_t dropped = threads_option(word);
        if (!dropped)
            argv[kept++] = *word++;
        word += dropped;
    }
    memcpy(argv + kept, added, sizeof added);
    bool started = process_capture(argv, steps, &build->error);
    free(argv);
    return started;
}

/* For a build system's `-MD -MF FILE`: the same command with -M, and without `-c` and `-o FILE`. */
static bool list_dependencies(Build *build) {
    size_t count, kept = 0;
    const char **argv = copy_command(build, &count);
    for (size_t i = 0; i < count; i++) {
        if (!strcmp(argv[i], "-o"))
            i++;
        else if (strcmp(argv[i], "-c") != 0)
            argv[kept++] =
                strcmp(argv[i], "-MD") != 0 && strcmp(argv[i], "-MMD") != 0 ? argv[i] : "-M";
    }
    argv[kept] = NULL;
    Bytes output = {0};
    bool started = process_capture(argv, &output, &build->error);
    bytes_free(&output);
    free(argv);
    return started;
}

static bool mark_file(Build *build, const char *path) {
    Bytes text, marked;
    if (!file_read(path, MAX_PTX_SIZE, &text, &build->error))
        return false;
    FILE *out = open_text((char **)&marked.data, &marked.size);
    bool sound = pass_run((char *)text.data, &build->unit, out, &build->error);
    fclose(out);
    Bytes table = unit_encode(&build->unit);
    sound = sound && file_write(path, marked.data, marked.size, &build->error) &&
            file_write(path_of("%s/table", build->folder.text).text, table.data, table.size,
                       &build->error);
    build->passes++;
    bytes_free(&table);
    bytes_free(&marked);
    bytes_free(&text);
    return sound;
}

/* The PTX that a step writes, as in `cicc ... -o "sort.ptx"`, or NULL. It cuts the step short. */
static const char *ptx_of_step(char *step) {
    char *option = NULL;
    for (char *at = step; (at = strstr(at, " -o \"")); at++)
        option = at;
    if (!option || !memmem(step, strcspn(step, " "), "cicc", 4))
        return NULL;
    char *path = option + strlen(" -o \"");
    path[strcspn(path, "\"")] = '\0';
    return path_ends_with(path, ".ptx") ? path : NULL;
}

static bool run_step(Build *build, char *step) {
    size_t name = 0;
    while (isalnum((unsigned char)step[name]) || step[name] == '_')
        name++;
    if (name > 0 && step[name] == '=') {
        step[name] = '\0';
        return setenv(step, step + name + 1, 1) == 0;
    }
    /* nvcc does these two with no shell. */
    if (!strncmp(step, "rm ", 3))
        return true;
    if (!strncmp(step, "-- Filter Dependencies", 22))
        return list_dependencies(build);
    /* NOLINTNEXTLINE(cert-env33-c): nvcc writes its steps for a shell, and gives them to one */
    if (system(step) != 0)
        return false;
    /* The last step for each .cu file compiles its host code. */
    if (strstr(step, " -c -x c++ ") && strstr(step, ".cudafe1.cpp\""))
        return begin_unit(build);
    const char *ptx = ptx_of_step(step);
    return !ptx || mark_file(build, ptx);
}

static bool run_steps(Build *build) {
    Bytes steps;
    if (!list_steps(build, &steps))
        return false;
    bool sound = true;
    char *rest = (char *)steps.data;
    for (char *line; sound && (line = strsep(&rest, "\n"));) {
        if (!strncmp(line, "#$ ", 3))
            sound = run_step(build, line + 3);
        else if (*line)
            fprintf(stderr, "%s\n", line);
    }
    bytes_free(&steps);
    return sound && (build->passes > 0 || fail(&build->error, "%s made no PTX", *build->command));
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: mark NVCC ARGUMENT...\n"
              "Does what that command would, and instruments the kernels of its .cu files for "
              "coverage and delays.\n",
              stderr);
        return EXIT_USAGE;
    }
    Build build = {.command = argv + 1};
    bool built = make_folder(&build) && begin_unit(&build) && run_steps(&build);
    folder_remove(build.folder.text);
    unit_free(&build.unit);
    if (!built && build.error.text[0])
        fprintf(stderr, "sortfuzz: cannot instrument the kernels: %s\n", build.error.text);
    return built ? EXIT_CLEAN : EXIT_FAILURE;
}
