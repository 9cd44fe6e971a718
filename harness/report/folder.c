#include "harness/report/folder.h"

#include "harness/case/input.h"
#include "harness/report/markdown.h"
#include "harness/report/reproducer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

json_object *summary_load(const char *folder, Error *error) {
    return json_load(path_of("%s/summary.json", folder).text, MAX_FILE_SIZE, error);
}

static bool was_cut_short(const OutFolder *out) {
    Error ignored;
    json_object *summary = summary_load(out->path.text, &ignored);
    bool stopped = json_flag(summary, "stopped");
    json_object_put(summary);
    return stopped || path_exists(out->work.text);
}

/* A file that its folder will not let go of is emptied. */
static bool discard(const char *folder, const char *name) {
    Path path = path_of("%s/%s", folder, name);
    return unlink(path.text) == 0 || !path_exists(path.text) || truncate(path.text, 0) == 0;
}

/* What an earlier run left must not pass for the result of one that is killed or cannot start. */
static bool discard_results(const char *folder) {
    static const char *const reports[] = {"report.html", "report.md", "junit.xml", "report.sarif"};
    /* `report` writes them all, so fewer are the user's own. */
    bool ours = true, gone = discard(folder, "summary.json");
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        ours &= path_exists(path_of("%s/%s", folder, reports[i]).text);
    for (size_t i = 0; ours && i < COUNT_OF(reports); i++)
        gone &= discard(folder, reports[i]);
    return gone;
}

static int lock_folder(const char *path, Error *error) {
    int lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    error_set(error, "%s: %s", path,
              errno == EWOULDBLOCK ? "another sortfuzz is using it; give this one its own --out"
                                   : strerror(errno));
    close(lock);
    return 0;
}

static bool make_writable(const char *folder, Error *error) {
    return folder_make(folder, error) &&
           (access(folder, W_OK | X_OK) == 0 ||
            fail(error, "%s: cannot be written: %s; name another folder with --out", folder,
                 strerror(errno)));
}

bool out_open(OutFolder *out, const char *path, Error *error) {
    *out = (OutFolder){.path = path_trimmed(path)};
    path = out->path.text;
    if (!folder_make(path, error) || !(out->lock = lock_folder(path, error)))
        return false;
    out->work = path_of("%s/.work", path);
    out->resumed = was_cut_short(out);
    folder_remove(out->work.text);
    bool clear = discard_results(path);
    bool ready = make_writable(path, error) && make_writable(out->work.text, error) &&
                 make_writable(path_of("%s/crashes", path).text, error) &&
                 make_writable(path_of("%s/corpus", path).text, error);
    if (clear)
        return ready;
    Error cause = ready ? (Error){"give this run its own --out"} : *error;
    return fail(error, "%s. The results in %s are an earlier run's, and cannot be removed",
                cause.text, path);
}

void out_withdraw_pass(const char *path) {
    Error ignored;
    int lock = lock_folder(path, &ignored);
    if (!lock)
        return;
    json_object *summary = summary_load(path, &ignored);
    if (json_object_object_get(summary, "targets") && json_int(summary, "status") == EXIT_CLEAN)
        discard_results(path);
    json_object_put(summary);
    close(lock);
}

void out_close(OutFolder *out) {
    if (!out->lock)
        return;
    folder_remove(out->work.text);
    close(out->lock);
}

static bool write_texts(const Finding *finding, const FindingContext *context, const char *target,
                        const Places *places, const char *folder, Error *error) {
    Case c = input_case(finding->inputs.items[0]);
    FileDraft draft;
    markdown_write(file_draft(&draft), finding, context, target, places);
    if (!file_save(path_of("%s/report.md", folder).text, &draft, error))
        return false;
    reproducer_write(file_draft(&draft), &c, context, finding);
    return file_save(path_of("%s/%s", folder, reproducer_name(context)).text, &draft, error);
}

bool out_save_finding(const OutFolder *out, Finding *finding, const FindingContext *context,
                      const char *target, Error *error) {
    Path draft = path_of("%s/finding", out->work.text);
    Path parent = path_of("%s/crashes/%s", out->path.text, finding->target);
    Path folder = path_of("%s/%s", parent.text, finding->id);
    Places places = places_of(context->file, out->path.text);
    portable_text(&places, finding->detail);
    folder_remove(draft.text);
    if (!folder_make(draft.text, error) || !finding_save_inputs(finding, draft.text, error) ||
        !write_texts(finding, context, target, &places, draft.text, error) ||
        !finding_save_record(finding, draft.text, error) || !folder_make(parent.text, error))
        return false;
    /* A folder that is there already has this very input, since the ID is made from it. */
    if (rename(draft.text, folder.text) != 0 && errno != ENOTEMPTY && errno != EEXIST)
        return fail(error, "%s: %s", folder.text, strerror(errno));
    finding->folder = folder;
    return true;
}
