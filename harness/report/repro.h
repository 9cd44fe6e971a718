/* A reproducer: one source file that makes a case's call, needs only the library under test, and
 * exits with 0 only if the result is one that the contract allows. */
#ifndef SORTFUZZ_REPRO_H
#define SORTFUZZ_REPRO_H

#include "harness/finding/triage.h"

typedef struct Repro {
    FILE *out;
    const Case *c;
    const Dossier *dossier;
    const sortfuzz_spelling *spelling; /* NULL if the call goes through target.h */
    int threads; /* more than 1 makes the call from that many threads at once */
    int rounds;
    Plan plan;
    Rule rule; /* that was broken, if any */
} Repro;

bool repro_on_gpu(const Dossier *dossier);

/* "repro.c", "repro.cpp" or "repro.cu". */
const char *repro_name(const Dossier *dossier);

/* The command that builds and runs it. `library` is the target's .so, where that is needed. */
void repro_command(FILE *out, const Dossier *dossier, const char *library);

/* `finding` may be NULL. */
void repro_write(FILE *out, const Case *c, const Dossier *dossier, const Finding *finding);

/* Its parts. The first two write what goes before the function that makes the call, and in it. */
void repro_declare_data(const Repro *repro);
void repro_fill_data(const Repro *repro);
void repro_declare_check(const Repro *repro);
void repro_check(const Repro *repro);

/* A huge case's keys are made from its recipe. The palette is a new block with each level's key. */
bool repro_follows_recipe(const Repro *repro);
uint8_t *repro_palette(const Repro *repro, int64_t *count);
void repro_declare_recipe(const Repro *repro);
void repro_fill_by_recipe(const Repro *repro);

/* A stress may need a function `invoke` around the call, which may move the arrays for it. */
bool repro_has_own_invoke(const Repro *repro);
bool repro_moves_arrays(const Repro *repro);
void repro_declare_invoke(const Repro *repro);

/* Where only a tool sees the failure, the program says so. Under compute-sanitizer, its arrays move
 * to device memory of the exact size, and it leaves the result unchecked. */
Tool repro_tool(const Dossier *dossier);
void repro_explain_tool(FILE *out, Tool tool);
void repro_run_with_tool(FILE *out, Tool tool);
void repro_declare_exact(FILE *out);
void repro_move_to_exact(const Repro *repro);

#endif
