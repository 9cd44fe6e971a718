#include "harness/report/markdown.h"

#include "harness/case/input.h"
#include "harness/report/describe.h"
#include "harness/report/reproducer.h"

#include <ctype.h>
#include <inttypes.h>

/* Words from a target go in a code span, where nothing is markup, or in an indented block. */
static void write_span(FILE *out, const char *text) {
    fputc('`', out);
    for (const char *at = *text ? text : " "; *at; at++)
        fputc(*at == '`' ? '\'' : iscntrl((unsigned char)*at) ? '?' : *at, out);
    fputc('`', out);
}

static void write_group(FILE *out, const Finding *finding) {
    fputs("\n## The calls\n\nThese ran at the same time. None is known to fail alone.\n\n", out);
    for (size_t i = 0; i < finding->inputs.count; i++) {
        Case member = input_case(finding->inputs.items[i]);
        fputs("    ", out);
        describe_case(out, &member);
        fputc('\n', out);
    }
}

static void write_evidence(FILE *out, const Case *c, const Evidence *evidence) {
    const char *source = op_moves_values(c->op) ? "value of element" : "indices";
    fprintf(out, "\n| index | input | expected | actual |");
    if (evidence->has_sources)
        fprintf(out, " expected %s | actual %s |", source, source);
    fprintf(out, " |\n|--:|--:|--:|--:|%s---|\n", evidence->has_sources ? "--:|--:|" : "");
    for (int i = 0; i < evidence->count; i++) {
        int64_t from = evidence->actual_sources[i];
        bool lost = !evidence->has_keys && (from < 0 || from >= evidence->line.length);
        fprintf(out, "| %" PRId64 " | %s | %s | %s |", evidence->first + i,
                evidence->first + i < evidence->padding_from
                    ? key_words(case_type(c), evidence->keys[i]).text
                    : "none",
                evidence_words(c, evidence, i, false, false).text,
                lost ? "none" : evidence_words(c, evidence, i, true, false).text);
        if (evidence->has_sources)
            fprintf(out, " %s | %s |", evidence_words(c, evidence, i, false, true).text,
                    evidence_words(c, evidence, i, true, true).text);
        fputs(evidence->first + i == evidence->wrong ? " **first difference** |\n" : " |\n", out);
    }
}

static void write_rule(FILE *out, const Case *c, const FindingContext *context) {
    Rule rule = context->trial->verdict.rule;
    fprintf(out,
            rule_is_divergence(rule)
                ? "\n## Why it is reported\n\nUsers expect %s, though the library leaves it open:"
                : "\n## Why it is wrong\n\nA caller can expect %s, according to:",
            rule_promise(rule));
    fprintf(out, "\n\n    %s\n", rule_source(rule, &context->profile->contract));
    if (context->trial->evidence.count)
        write_evidence(out, c, &context->trial->evidence);
}

static void write_details(FILE *out, const Case *c, const FindingContext *context,
                          const Places *places) {
    FileDraft draft;
    FILE *details = file_draft(&draft);
    if (context->trial->verdict.rule)
        write_rule(details, c, context);
    if (context->trial->fault.frame_count) {
        fputs("\n## Stack\n\n", details);
        stack_print(details, &context->trial->fault, context->file, "    ");
    }
    fclose(details);
    portable_text(places, draft.text);
    fputs(draft.text, out);
    free(draft.text);
}

static void write_trigger(FILE *out, const Finding *finding) {
    fprintf(out, "\n## Trigger\n\nIt %s.\n", finding->words);
    if (!finding->explained)
        fputs("Time ran out during triage, so the case may shrink further, and the trigger may be "
              "wider.\n",
              out);
    if (!finding->group)
        fprintf(out, "It failed in %d of %d tries, the first in a new process%s.\n",
                finding->repeats, finding->tries,
                STRESSES[input_case(finding->inputs.items[0]).stress].calls >= REPEATS
                    ? ". Each try made the call many times"
                : finding_is_flaky(finding) ? ", so it is flaky"
                                            : "");
}

static void write_python(FILE *out, const FindingContext *context) {
    const char *python = context->file->fork_server->python.text;
    shell_word_write(out, strchr(python, '/') ? path_from_root(python).text : python);
}

static void write_replay(FILE *out, const FindingContext *context, const char *target) {
    fputs("sortfuzz replay . --target ", out);
    shell_word_write(out, target);
    const char *options = context->file->origin.options;
    if (options && options[0])
        fprintf(out, " %s", options);
    if (context->file->fork_server) {
        fputs(" --python ", out);
        write_python(out, context);
    }
    fputs(context->profile->dry ? " --dry-run" : "", out);
}

static void write_reproduce(FILE *out, const FindingContext *context) {
    if (context->file->fork_server) {
        write_python(out, context);
        fprintf(out, " %s", reproducer_name(context));
    } else {
        repro_command(out, context, context->file->path.text);
    }
}

/* Closes the draft. Returns whether the command needs the project. */
static bool write_command(FILE *out, const Places *places, FileDraft *command) {
    fclose(command->out);
    fputs("\n\n    ", out);
    bool needed = portable_command(out, places, command->text);
    fputc('\n', out);
    free(command->text);
    return needed;
}

static void write_commands(FILE *out, const Finding *finding, const FindingContext *context,
                           const char *target, const Places *places) {
    FileDraft command;
    fputs("\n## To reproduce\n\nIn this report's folder:", out);
    write_replay(file_draft(&command), context, target);
    bool needed = write_command(out, places, &command);
    fprintf(out, "\nOr without sortfuzz%s:",
            finding->group
                ? ", by making the first call from several threads, which may not be enough"
                : "");
    write_reproduce(file_draft(&command), context);
    if (write_command(out, places, &command) || needed) {
        fputs("\nIf this report lies outside the project, first set `project` to the folder that "
              "has ",
              out);
        write_span(out, places->landmark.text);
        fputs(".\n", out);
    }
}

void markdown_write(FILE *out, const Finding *finding, const FindingContext *context,
                    const char *target, const Places *places) {
    Case c = input_case(finding->inputs.items[0]);
    const Signature *signature = finding_signature(finding);
    fprintf(out, "# `%s`: %s", finding->target, kind_name(signature->kind));
    if (signature->where[0]) {
        bool named = signature->rule || signature->kind == KIND_EXCEPTION;
        fputs(named ? " (" : " in ", out);
        write_span(out, signature->where);
        fputs(named ? ")" : "", out);
    }
    fputs("\n\n", out);
    describe_finding(out, finding, "", 4);
    if (context->profile->dry)
        fputs("\nThis comes from a dry run: no kernel ran, and no values were compared. The "
              "reproducer needs a GPU, where a stray copy or a host read of the arrays may go "
              "unnoticed.\n",
              out);
    write_trigger(out, finding);
    if (finding->race[0])
        fprintf(out, "\n## Race\n\n    %s\n", finding->race);
    if (finding->inputs.count > 1)
        write_group(out, finding);
    write_details(out, &c, context, places);
    write_commands(out, finding, context, target, places);
    fputs("\n## Versions\n\n- Library: ", out);
    write_span(out, context->profile->library);
    fputs("\n- Device: ", out);
    write_span(out, context->device);
    fprintf(out, "\n- sortfuzz %s, finding %s\n", SORTFUZZ_VERSION, finding->id);
}
