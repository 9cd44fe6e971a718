#include "harness/report/markdown.h"

#include "harness/case/input.h"
#include "harness/case/keys.h"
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

static void write_call(FILE *out, const Finding *finding, const Case *c) {
    fputs(finding->group ? "## The calls\n\nThese were in flight together. No one of them is known "
                           "to be at fault.\n\n"
                         : "## The call\n\n",
          out);
    for (size_t i = 0; i < finding->inputs.count; i++) {
        Case member = input_case(finding->inputs.items[i]);
        fputs("    ", out);
        describe_case(out, &member);
        fputc('\n', out);
    }
    int64_t count = case_storage_count(c);
    if (!finding->group && count > 0 && count <= 32) {
        uint8_t *storage = keys_make(c);
        for (int64_t i = 0; i < count; i++)
            fprintf(out, "%s%s", i ? ", " : "    storage: ",
                    key_text(case_type(c), key_load(storage, case_type(c)->size, i)).text);
        fputc('\n', out);
        free(storage);
    }
}

static void write_evidence(FILE *out, const Case *c, const Evidence *evidence) {
    const Dtype *type = case_type(c);
    const char *source = op_moves_values(c->op) ? "value from" : "index";
    fprintf(out, "\n| position | input | expected | actual |");
    if (evidence->has_sources)
        fprintf(out, " expected %s | actual %s |", source, source);
    fprintf(out, " |\n|--:|--:|--:|--:|%s---|\n", evidence->has_sources ? "--:|--:|" : "");
    for (int i = 0; i < evidence->count; i++) {
        int64_t from = evidence->actual_sources[i];
        bool lost = !op_writes_keys(c->op) && (from < 0 || from >= evidence->line.length);
        fprintf(out, "| %" PRId64 " | %s | %s | %s |", evidence->first + i,
                key_text(type, evidence->keys[i]).text, key_text(type, evidence->expected[i]).text,
                lost ? "none" : key_text(type, evidence->actual[i]).text);
        if (evidence->has_sources)
            fprintf(out, " %" PRId64 " | %" PRId64 " |", evidence->expected_sources[i], from);
        fputs(evidence->first + i == evidence->wrong ? " **first difference** |\n" : " |\n", out);
    }
}

static void write_failure(FILE *out, const Case *c, const FindingContext *context) {
    const Trial *trial = context->trial;
    Rule rule = trial->verdict.rule;
    fputs("\n## What went wrong\n\n", out);
    if (rule) {
        bool promised = !rule_is_divergence(rule);
        fprintf(out,
                promised ? "The promise that %s is broken: "
                         : "No promise is broken, but users expect that %s. That is not so here: ",
                rule_promise(rule));
        if (rule == RULE_REFUSAL)
            write_span(out, trial->verdict.detail);
        else
            fputs(trial->verdict.detail, out);
        fputs(".\n", out);
        if (trial->evidence.count)
            write_evidence(out, c, &trial->evidence);
        fprintf(out, "\n%s:\n\n    %s\n",
                promised ? "The promise comes from" : "What the library leaves open",
                rule_source(rule, &context->profile->contract));
    } else {
        fprintf(
            out, "%s Instead:\n\n    %s\n",
            case_axis(c) < 0 ? "An axis out of range should be refused with an error."
            : c->k_past_end
                ? "A k past the end of the line should be refused with an error."
                : "The call is one that the target accepts, so it should return a sorted result.",
            trial->verdict.detail);
    }
    if (trial->fault.frame_count) {
        fputs("\nThe stack:\n\n", out);
        stack_print(out, &trial->fault, context->file, "    ");
    }
}

static void write_trigger(FILE *out, const Finding *finding) {
    fprintf(out, "\n## Trigger\n\nIt %s.\n", finding->words);
    if (!finding->explained)
        fputs("Time ran out during triage, so the case may shrink further, and the trigger may be "
              "wider.\n",
              out);
    if (!finding->group)
        fprintf(out, "It failed in %d of %d tries, the first on a fresh executor%s.\n",
                finding->repeats, finding->tries,
                finding_is_race(finding)    ? ". It is a race, so each try made the call many times"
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
        fputs(signature->rule || signature->kind == KIND_EXCEPTION ? " of " : " in ", out);
        write_span(out, signature->where);
    }
    fputs("\n\n", out);
    if (context->profile->dry)
        fputs(
            "This comes from a dry run: no kernel ran, and no values were compared. The reproducer "
            "needs a GPU, where a stray copy or a host read of the arrays may go unnoticed.\n\n",
            out);
    write_call(out, finding, &c);
    FileDraft failure;
    write_failure(file_draft(&failure), &c, context);
    fclose(failure.out);
    portable_text(places, failure.text);
    fputs(failure.text, out);
    free(failure.text);
    write_trigger(out, finding);
    write_commands(out, finding, context, target, places);
    fputs("\n## Versions\n\n- Library: ", out);
    write_span(out, context->profile->library);
    fputs("\n- Device: ", out);
    write_span(out, context->device);
    fprintf(out, "\n- sortfuzz %s, finding %s\n", SORTFUZZ_VERSION, finding->id);
}
