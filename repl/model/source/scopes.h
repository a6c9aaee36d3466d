/* The model as its author knows it: scopes within scopes, and last their lines. Without metadata it is
 * computations, and then opcodes. */
#ifndef HLOSH_REPL_MODEL_SOURCE_SCOPES_H
#define HLOSH_REPL_MODEL_SOURCE_SCOPES_H

#include "repl/model/source/figures.h"

/* The columns that follow the figures. */
enum { SCOPES_LABEL = N_FIGURES, SCOPES_NAME, SCOPES_DEPTH, SCOPES_REPEATS, N_SCOPES_COLUMNS };

/* The whole module comes first. Each row is followed by its parts, the largest in `ranking` first. */
Table *ask_scopes(RevisionView *view, Figure ranking, GError **error);

#endif
