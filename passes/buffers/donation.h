/* What donating some arguments would do. */
#ifndef HLOSH_PASSES_BUFFERS_DONATION_H
#define HLOSH_PASSES_BUFFERS_DONATION_H

#include "passes/buffers/clash.h"

typedef struct {
	AliasAnalysis *analysis; /* with the arguments paired, and without the freed copies */
	GPtrArray *freed;        /* of BufferValue: the copies that would go */
	int64_t n_unpaired;      /* of the arguments, those for which no output of their size is free */
	bool clashes; /* an output is written before its argument is last read, so XLA would add copies */
	Clash clash;
} Donation;

/* Pairs the arguments, which are HloLeafs, with outputs as JAX does, and takes away the copies that this
 * frees. Those of the same shapes that are donated already are paired anew. So are those that `buffer_donor`
 * names, unless the module has a schedule, by when XLA has paired all that it will. With none of any kind,
 * the analysis is that of the module as it stands. */
Donation *donation_new(const HloModule *module, const GArray *arguments, ClashRules rules, GError **error);
void donation_free(Donation *donation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Donation, donation_free)

#endif
