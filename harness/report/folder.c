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

bool out_open(OutFolder *out, const char *path, Error *error) {
    *out = (OutFolder){.path = path_trimmed(path)};
    if (!folder_make(path, error))
        return false;
    int lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) != 0) {
        error_set(error, "%s: %s", path,
                  errno == EWOULDBLOCK ? "another sortfuzz is using it; give this one its own --out"
                                       : strerror(errno));
        close(lock);
        return false;
    }
    out->lock = lock;
    out->work = path_of("%s/.work", out->path.text);
    out->resumed = was_cut_short(out);
    folder_remove(out->work.text);
    /* An old summary must not pass for that of a run which was killed. */
    unlink(path_of("%s/summary.json", path).text);
    return folder_make(out->work.text, error) &&
           folder_make(path_of("%s/crashes", out->path.text).text, error) &&
           folder_make(path_of("%s/corpus", out->path.text).text, error);
}

void out_close(OutFolder *out) {
    if (!out->lock)
        return;
    folder_remove(out->work.text);
    close(out->lock);
}

static bool write_texts(const Finding *finding, const Dossier *dossier, const char *target,
                        const char *folder, Error *error) {
    Case c = input_case(finding->inputs.items[0]);
    FileDraft draft;
    markdown_write(file_draft(&draft), finding, dossier, target);
    if (!file_save(path_of("%s/report.md", folder).text, &draft, error))
        return false;
    reproducer_write(file_draft(&draft), &c, dossier, finding);
    return file_save(path_of("%s/%s", folder, reproducer_name(dossier)).text, &draft, error);
}

bool out_save_finding(const OutFolder *out, Finding *finding, const Dossier *dossier,
                      const char *target, Error *error) {
    Path draft = path_of("%s/finding", out->work.text);
    Path parent = path_of("%s/crashes/%s", out->path.text, finding->target);
    Path folder = path_of("%s/%s", parent.text, finding->id);
    folder_remove(draft.text);
    if (!folder_make(draft.text, error) || !finding_save_inputs(finding, draft.text, error) ||
        !write_texts(finding, dossier, target, draft.text, error) ||
        !finding_save_record(finding, draft.text, error) || !folder_make(parent.text, error))
        return false;
    /* A folder that is there already has this very input, since the ID is made from it. */
    if (rename(draft.text, folder.text) != 0 && errno != ENOTEMPTY && errno != EEXIST)
        return fail(error, "%s: %s", folder.text, strerror(errno));
    finding->folder = folder;
    return true;
}
