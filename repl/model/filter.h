/* Filters such as `op=dot in=main`, which pick instructions for :find and other commands. */
#ifndef HLOSH_REPL_MODEL_FILTER_H
#define HLOSH_REPL_MODEL_FILTER_H

#include "repl/model/view.h"

typedef struct Filter Filter;

/* Key `i`, such as "op"; NULL past the last. */
const char *filter_key(size_t i);

/* It has the form KEY=VALUE, or the same with != < <= > or >=, whether or not the key exists. */
bool filter_is_term(const char *word);

/* An instruction must satisfy every word; with no words, all do. A word that is no term is a name.
 * A filter belongs to no module. It asks the view, which may be NULL, where instructions come from. */
Filter *filter_parse(RevisionView *view, char *const *words, size_t count, GError **error);
/* Also takes `replication=` and `argument=`, and so holds only for the view's module, while the view lasts.
 */
Filter *filter_parse_here(RevisionView *view, char *const *words, size_t count, GError **error);
void filter_free(Filter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_free)

bool filter_matches(const Filter *filter, const HloInstr *instr);

/* The matches in every computation, in list order. */
GPtrArray *filter_select(const Filter *filter, const HloModule *module);

#endif
