/* Donation in the user's words: which Python argument a parameter belongs to, and what donating it would do.
 */
#ifndef HLOSH_REPL_MODEL_BUFFERS_DONATING_H
#define HLOSH_REPL_MODEL_BUFFERS_DONATING_H

#include "passes/core/explanation.h"
#include "repl/model/view.h"

/* "params" for `params['w']`, and "args[1]" for `args[1].w`. Interned; NULL if the dump does not say. */
const char *python_argument(const HloInstr *parameter);

/* The entry's parameters that belong to it. */
GPtrArray *python_argument_parameters(const HloModule *module, const char *name);

/* "the argument `cache`", or "parameter 1". Interned. */
const char *words_argument(HloLeaf parameter);

/* The same for an argument or what is still one; otherwise its label. */
const char *words_value(RevisionView *view, const BufferValue *value);

typedef struct {
	const Donation *donation;
	int64_t peak_before, peak_after;
	int64_t freed_bytes; /* that the freed copies move, by how often each runs */
} DonationEffect;

/* What `:assume` has done to the view. */
bool ask_assumed_donations(RevisionView *view, DonationEffect *effect, GError **error);

/* "`cache` and `params`", for those that are assumed to be donated; or NULL. Interned. */
const char *words_assumed_donations(const RevisionView *view);

/* Tries to donate the whole Python argument, and adds that to the remedies. If it frees no such `copy`, or
 * without one if the peak does not fall, the advice says why instead. */
bool try_donation(RevisionView *view, HloLeaf argument, const HloInstr *copy, Explanation *why,
                  GError **error);

#endif
