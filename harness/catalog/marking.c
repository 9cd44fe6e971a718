#include "harness/catalog/marking.h"

#include "harness/executor/marked.h"

#include <pthread.h>
#include <unistd.h>

struct Marking {
    const Build *build;
    Argv command;
    Path draft;
    pthread_t thread;
    bool threaded;
    int status;
    Bytes output;
    Error error;
};

static bool is_marked(const Build *build) {
    return build->marked_units.count;
}

static Argv program(void) {
    Argv command = {0};
    argv_add(&command, "%s", path_in_tree(MARK_PROGRAM).text);
    return command;
}

void marking_add_to_stamp(const Build *build, Stamp *stamp) {
    Bytes marker;
    if (!is_marked(build) || !file_map(path_in_tree(MARK_PROGRAM).text, &marker))
        return;
    stamp_add(stamp, marker.data, marker.size);
    file_unmap(&marker);
}

static void *compile(void *argument) {
    Marking *marking = argument;
    marking->status = argv_run(&marking->command, &marking->output, &marking->error);
    return NULL;
}

Marking *marking_begin(const Build *build, const Argv *compiler, const char *draft) {
    if (!is_marked(build))
        return NULL;
    Marking *marking = allocate(1, sizeof *marking);
    *marking = (Marking){.build = build, .command = program(), .draft = marked_path(draft)};
    argv_add_all(&marking->command, compiler);
    argv_add_all(&marking->command, &build->marked_units);
    argv_add_all(&marking->command, &build->flags);
    const char *const last[] = {"-lm", "-o", marking->draft.text};
    for (size_t i = 0; i < COUNT_OF(last); i++)
        argv_add(&marking->command, "%s", last[i]);
    marking->threaded = pthread_create(&marking->thread, NULL, compile, marking) == 0;
    return marking;
}

void marking_end(Marking *marking, const char *library) {
    if (!marking)
        return;
    if (marking->threaded)
        pthread_join(marking->thread, NULL);
    else
        compile(marking);
    if (library && (marking->status || rename(marking->draft.text, marked_path(library).text))) {
        unlink(marked_path(library).text);
        fprintf(stderr,
                "%.*s%s cannot be instrumented, so it has no kernel coverage or check for division "
                "by zero\n",
                (int)marking->output.size, marking->output.size ? (char *)marking->output.data : "",
                marking->build->title);
    }
    argv_free(&marking->command);
    bytes_free(&marking->output);
    free(marking);
}
