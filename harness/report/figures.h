/* The page's two figures for a target. */
#ifndef SORTFUZZ_FIGURES_H
#define SORTFUZZ_FIGURES_H

#include "harness/report/markup.h"
#include "harness/report/merge.h"

/* The style sheet has the classes run0 and up. */
enum { RUN_COLOURS = 6 };

/* Coverage over time, with a line for each run. */
void figure_coverage(Node *parent, const Merged *merged, const TargetTotals *totals);

/* What was tried, by dtype, layout and size, and the key to all such maps. */
void figure_map(Node *parent, const TriedMap *tried_map);
void figure_map_key(Node *parent);

#endif
