/* The reproducer for any target: repro.h writes those in C, C++ and CUDA, and python.h the rest. */
#ifndef SORTFUZZ_REPRODUCER_H
#define SORTFUZZ_REPRODUCER_H

#include "harness/report/python.h"
#include "harness/report/repro.h"

static inline const char *reproducer_name(const Dossier *dossier) {
    return dossier->profile->python ? "repro.py" : repro_name(dossier);
}

/* `finding` may be NULL. */
static inline void reproducer_write(FILE *out, const Case *c, const Dossier *dossier,
                                    const Finding *finding) {
    (dossier->profile->python ? python_write : repro_write)(out, c, dossier, finding);
}

#endif
