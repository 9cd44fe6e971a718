#include "harness/report/duplicates.h"

#include "harness/case/input.h"

static const char HEADING[] = "\n## Other ways in\n";

static void write_duplicates(FILE *out, const Finding *finding) {
    fprintf(out,
            "%s\nThese cases fail outside the trigger above, and look like the same bug. Replay "
            "them after a fix.\n\n",
            HEADING);
    for (int i = 0; i < finding->duplicate_count; i++)
        fprintf(out, "    %s %s\n", duplicate_file_name(i).text, finding->duplicates[i].words);
}

bool duplicates_update(const Finding *finding, Error *error) {
    Path path = path_of("%s/report.md", finding->folder.text);
    if (!finding_save_record(finding, finding->folder.text, error))
        return false;
    if (!finding->duplicate_count || !path_exists(path.text))
        return true;
    Bytes report;
    if (!file_read(path.text, MAX_FILE_SIZE, &report, error))
        return false;
    const char *text = (const char *)report.data, *old = strstr(text, HEADING);
    FileDraft draft;
    FILE *out = file_draft(&draft);
    fwrite(text, 1, old ? (size_t)(old - text) : report.size, out);
    write_duplicates(out, finding);
    bytes_free(&report);
    return file_save(path.text, &draft, error);
}
