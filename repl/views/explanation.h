/* An explanation as text and as JSON. Pictures and the page choose their facts here too. */
#ifndef HLOSH_REPL_VIEWS_EXPLANATION_H
#define HLOSH_REPL_VIEWS_EXPLANATION_H

#include "passes/core/explanation.h"
#include "repl/model/view.h"
#include "repl/views/output.h"

/* One line of a chain: a fact, or a count of those that are left out. */
typedef struct {
	const Fact *fact;
	const char *text;
	size_t n_left_out;
} ChainLine;

/* Of ChainLine. Unless `whole`, details go, and a long chain keeps its ends and the key facts between. */
GArray *chain_lines(const Chain *chain, bool whole);

/* Prints it, and gives its fields. */
json_t *out_explanation(Output *out, RevisionView *view, const Explanation *explanation, bool whole);

/* One for each leaf of a value, as the list `key`. `n_left` more leaves were not explained. */
void out_explanations(Output *out, RevisionView *view, const char *key, const GPtrArray *explanations,
                      bool whole, size_t n_left);

#endif
