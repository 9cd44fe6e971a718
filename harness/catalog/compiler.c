#include "harness/catalog/compiler.h"

#include "harness/catalog/ending.h"

#include <errno.h>
#include <popt.h>
#include <unistd.h>

/* With no GPU in sight: the H100, and later cards through its PTX. */
static const char USUAL_ARCHITECTURE[] = "900";

static bool is_cuda(const char *path) {
    return ending_of(path) == ENDING_CUDA;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[strspn(value, " \t")] ? value : NULL;
}

static bool ask_version(const Argv *program, Bytes *version, Error *error) {
    Argv command = {0};
    argv_add_all(&command, program);
    argv_add(&command, "--version");
    bool answered = argv_run(&command, version, error) == 0;
    argv_free(&command);
    if (!answered)
        bytes_free(version);
    return answered;
}

/* The toolkit's installer leaves nvcc off PATH. */
static bool find_nvcc(Argv *program, Bytes *version, Error *error) {
    const char *toolkit = variable("CUDA_PATH");
    Error ignored;
    argv_add(program, "%s%snvcc", toolkit ? toolkit : "", toolkit ? "/bin/" : "");
    if (ask_version(program, version, error))
        return true;
    argv_free(program);
    argv_add(program, "/usr/local/cuda/bin/nvcc");
    return !toolkit && ask_version(program, version, &ignored);
}

bool compiler_find(const char *source, Argv *program, Bytes *version, Error *error) {
    bool cxx = ending_of(source) == ENDING_CXX;
    const char *name = is_cuda(source) ? "NVCC" : cxx ? "CXX" : "CC";
    const char *chosen = variable(name);
    if (chosen && path_exists(chosen))
        argv_add(program, "%s", chosen);
    else if (chosen && !argv_add_split(program, chosen, error))
        return fail_in(error, name);
    if (!program->count && !is_cuda(source))
        argv_add(program, cxx ? "g++" : "gcc");
    if (program->count ? ask_version(program, version, error) : find_nvcc(program, version, error))
        return true;
    Error cause = *error;
    return fail(error, "%s; set %s to a compiler for %s files", cause.text, name,
                strrchr(source, '.'));
}

static bool names_architecture(const Argv *flags) {
    static const char *const options[] = {"-arch", "-gencode", "--gpu-architecture",
                                          "--generate-code"};
    for (size_t i = 0; i < flags->count; i++)
        for (size_t j = 0; j < COUNT_OF(options); j++)
            if (!strncmp(flags->words[i], options[j], strlen(options[j])))
                return true;
    return false;
}

/* `plan` is what nvcc would do for -arch=native. The cards are spelled out, for the stamp. */
static void add_architectures(Argv *command, const char *plan) {
    const char *list = strstr(plan, "__CUDA_ARCH_LIST__=");
    list =
        list && !strstr(plan, "Cannot find valid GPU") ? strchr(list, '=') + 1 : USUAL_ARCHITECTURE;
    for (bool more = true; more;) {
        char *end;
        long number = strtol(list, &end, 10) / 10;
        argv_add(command, "-gencode=arch=compute_%ld,code=[sm_%ld,compute_%ld]", number, number,
                 number);
        more = *end == ',';
        list = end + 1;
    }
}

/* So that a library which was found at the link is also found at the load. */
static void add_run_path(Argv *command, Path folder, bool cuda) {
    argv_add(command, "-Xlinker");
    /* nvcc hands this word to a shell with no quotes of its own. */
    argv_add(command, cuda ? "\"-rpath=%s\"" : "-rpath=%s", folder.text);
}

/* A toolkit of another major version than ours has to bring its own runtime. */
static void add_runtime_path(Argv *command, const char *plan) {
    const char *line = strstr(plan, " LIBRARIES="), *folder = NULL;
    for (const char *at = line; at && (at = strstr(at + 1, "\"-L")) && at < strchrnul(line, '\n');)
        folder = at + strlen("\"-L");
    if (folder)
        add_run_path(command, path_of("%.*s", (int)strcspn(folder, "\""), folder), true);
}

static void add_nvcc_flags(Argv *command, const Argv *own) {
    Argv question = {0};
    Bytes answer;
    Error ignored;
    argv_add_all(&question, command);
    argv_add_split(&question, "--dryrun -arch=native -E -x cu /dev/null", &ignored);
    argv_run(&question, &answer, &ignored);
    const char *plan = answer.data ? (const char *)answer.data : "";
    if (!names_architecture(own))
        add_architectures(command, plan);
    add_runtime_path(command, plan);
    /* One runtime for target and executor, so that the executor sees a launch error left unread. */
    argv_add(command, "--cudart=shared");
    argv_add(command, "-lineinfo");
    argv_add(command, "-Xcompiler=-O2,-g1,-fPIC,-fvisibility=hidden,-fsanitize-coverage=trace-pc");
    bytes_free(&answer);
    argv_free(&question);
}

/* gcc links libasan ahead of all else, so its qsort would keep that of the user's static library
 * out. With this flag a shared library gets none, and takes the executor's. */
static void leave_out_libasan(Argv *command, const char *source, const Argv *own) {
    Argv question = {0};
    Bytes plan;
    Error ignored;
    argv_add_all(&question, command);
    argv_add(&question, "%s", source);
    argv_add_all(&question, own);
    argv_add(&question, is_cuda(source) ? "--dryrun" : "-###");
    argv_run(&question, &plan, &ignored);
    if (plan.data &&
        strstr((char *)plan.data, is_cuda(source) ? "-fsanitize=address" : " -lasan") &&
        !(is_cuda(source) && strstr((char *)plan.data, "--clang")))
        argv_add(command, "%s-static-libasan", is_cuda(source) ? "-Xcompiler=" : "");
    bytes_free(&plan);
    argv_free(&question);
}

void compiler_add_flags(Argv *command, const char *source, const Argv *own) {
    Error ignored;
    if (is_cuda(source))
        add_nvcc_flags(command, own);
    else
        argv_add_split(command, "-O2 -g -fPIC -fvisibility=hidden -fsanitize-coverage=trace-pc",
                       &ignored);
    argv_add(command, "-shared");
    argv_add(command, "-I%s", path_in_tree("include").text);
    compiler_add_run_paths(command, source, own);
    leave_out_libasan(command, source, own);
}

void compiler_add_run_paths(Argv *command, const char *source, const Argv *own) {
    for (size_t i = 0; i < own->count; i++)
        if (!strncmp(own->words[i], "-L", 2))
            add_run_path(command, path_of("%s", own->words[i] + 2), is_cuda(source));
}

/* A response file's words take its place, so that they are treated as the rest are. */
static bool add_expanded(Argv *words, const char *word, int depth, Error *error) {
    enum { MAX_DEPTH = 16 };
    if (word[0] != '@' || !path_exists(word + 1)) {
        argv_add(words, "%s", word);
        return true;
    }
    Bytes text;
    if (!(depth < MAX_DEPTH || fail(error, "%s includes itself", word)) ||
        !file_read(word + 1, 1 << 26, &text, error))
        return false;
    int count = 0;
    const char **inner = NULL;
    int cause = poptParseArgvString((char *)text.data, &count, &inner);
    bool sound =
        !cause || cause == POPT_ERROR_NOARG || fail(error, "%s: %s", word, poptStrerror(cause));
    for (int i = 0; sound && i < count; i++)
        sound = add_expanded(words, inner[i], depth + 1, error);
    free(inner);
    bytes_free(&text);
    return sound;
}

/* Where a path starts within an option, as in -isystemDIR or --include-path=DIR; or NULL. */
static const char *path_in_option(const char *word) {
    static const char *const joined[] = {"-isystem", "-iquote",       "-idirafter",
                                         "-include", "-Xcompiler=-I", "-Wp,-I"};
    const char *path = !strncmp(word, "--", 2) && (strstr(word, "include") || strstr(word, "-path"))
                           ? strchr(word, '=')
                           : NULL;
    path = path ? path + 1 : NULL;
    for (size_t i = 0; i < COUNT_OF(joined); i++)
        if (!strncmp(word, joined[i], strlen(joined[i])))
            path = word + strlen(joined[i]) + (word[strlen(joined[i])] == '=');
    return path && path_exists(path) ? path : NULL;
}

bool cflags_add(Argv *flags, const char *text, Error *error) {
    Argv split = {0}, given = {0};
    bool sound = argv_add_split(&split, text, error);
    for (size_t i = 0; sound && i < split.count; i++)
        sound = add_expanded(&given, split.words[i], 0, error);
    argv_free(&split);
    for (size_t i = 0; i < given.count; i++) {
        const char *word = given.words[i], *before = i ? given.words[i - 1] : "";
        if (!strncmp(word, "-I", 2) || !strncmp(word, "-L", 2)) {
            const char *folder = word[2] || i + 1 == given.count ? word + 2 : given.words[++i];
            argv_add(flags, "%.2s%s", word, folder[0] ? path_from_root(folder).text : "");
        } else if (path_exists(word) && (strpbrk(word, "./") || !strncmp(before, "-i", 2) ||
                                         !strncmp(before, "--include", 9))) {
            argv_add(flags, "%s", path_from_root(word).text);
        } else if (path_in_option(word)) {
            const char *path = path_in_option(word);
            argv_add(flags, "%.*s%s", (int)(path - word), word, path_from_root(path).text);
        } else {
            argv_add(flags, "%s", word);
        }
    }
    argv_free(&given);
    return sound;
}

bool cflags_add_from(const char *folder, Argv *flags, const char *text, Error *error) {
    Path here = path_from_root(".");
    if (chdir(folder) != 0)
        return fail(error, "%s: %s", folder, strerror(errno));
    bool sound = cflags_add(flags, text, error);
    return (chdir(here.text) == 0 || fail(error, "%s: %s", here.text, strerror(errno))) && sound;
}
