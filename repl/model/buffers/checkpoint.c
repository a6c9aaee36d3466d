#include "repl/model/buffers/checkpoint.h"

#include "repl/model/source/counterpart.h"
#include "repl/model/words.h"

static bool
recomputes(HloProvenance other, HloProvenance made)
{
	return other.phase == HLO_PHASE_RECOMPUTED && other.primitive == made.primitive &&
	       hlo_provenance_line(other) == hlo_provenance_line(made);
}

static int64_t
count_recomputations(RevisionView *view, HloProvenance made, const HloShape *shape)
{
	const HloProvenances *all = view_provenances(view);
	int64_t count = 0;
	double share;
	HLO_EACH_COMPUTATION (computation, view->module)
		HLO_EACH_INSTR (instr, computation)
			for (size_t i = 0; instr->op != HLO_FUSION && instr->shape->plain == shape->plain &&
			                   i < hlo_provenance_count(all, instr);
			     i++) {
				HloProvenance other = hlo_provenance_at(all, instr, i, &share);
				count += other.basis == HLO_FROM_ITSELF && recomputes(other, made);
			}
	return count;
}

/* The program recomputes this value of the forward pass, but XLA has merged the two. It takes revision 1 to
 * tell. */
static bool
recomputation_was_merged(RevisionView *view, const MemoryBuffer *range, const Holding *holding)
{
	if (!holding->is_for_backward || holding->loop || !holding->made.primitive || !view->revision ||
	    !view->revision->parent)
		return false;
	g_autoptr(RevisionView) first = view_of_first(view, NULL);
	return first && count_recomputations(first, holding->made, range->value->shape) >
	                    count_recomputations(view, holding->made, range->value->shape);
}

/* The backward loop of a scan recomputes one trip at a time, however many layers its body has. */
static bool
is_backward_loop(RevisionView *view, const HloComputation *computation)
{
	HLO_EACH_INSTR (instr, computation) {
		HloProvenance made = view_provenance(view, instr);
		if (made.phase == HLO_PHASE_FORWARD && made.basis <= HLO_FROM_CONTENTS)
			return false;
	}
	return computation != view->module->entry;
}

/* For a recomputed value, how many layers hold theirs at the peak; 0 unless several do. */
static int64_t
layers_recomputed_at_once(RevisionView *view, const Memory *memory, const MemoryBuffer *range,
                          const Holding *holding)
{
	if (holding->made.phase != HLO_PHASE_RECOMPUTED)
		return 0;
	g_autoptr(GHashTable) scopes = g_hash_table_new(NULL, NULL);
	int64_t count = 0;
	for (guint i = 0; i < memory->at_peak->len; i++) {
		const MemoryBuffer *other = &g_array_index(memory->at_peak, MemoryBuffer, i);
		HloProvenance made = other->value->shape->plain == range->value->shape->plain
		                         ? holding_of(view, other).made
		                         : (HloProvenance){ 0 };
		/* A helper that one layer calls from several places has one line, but several stacks. */
		if (recomputes(made, holding->made) && made.stack == holding->made.stack &&
		    hlo_folded(view_scopes(view), made.scope) ==
		        hlo_folded(view_scopes(view), holding->made.scope)) {
			g_hash_table_add(scopes, (void *)made.scope);
			count++;
		}
	}
	/* Where layers have no names, two alike may be of one layer. */
	count = g_hash_table_size(scopes) > 1 ? g_hash_table_size(scopes) : count > 2 ? count : 0;
	return count && !is_backward_loop(view, range->value->made.frame->computation) ? count : 0;
}

const char *
words_idle_checkpoint(RevisionView *view, const Memory *memory, const MemoryBuffer *range,
                      const Holding *holding)
{
	if (recomputation_was_merged(view, range, holding))
		return "XLA has merged the recomputation with the forward pass, so the value is kept all the "
		       "same";
	int64_t n_layers = layers_recomputed_at_once(view, memory, range, holding);
	return n_layers ? hlo_intern_printf(
	                      "XLA recomputes %s layers before it uses the first, so all are alive at once",
	                      words_number(n_layers).text)
	                : NULL;
}

static bool
is_recomputed(RevisionView *view, const HloInstr *instr)
{
	return view_provenance(view, instr).phase == HLO_PHASE_RECOMPUTED;
}

bool
is_checkpoint_input(RevisionView *view, const MemoryBuffer *range, const Holding *holding)
{
	if (holding->is_stacked)
		HLO_EACH_INSTR (instr, holding->reader->computation)
			if (is_recomputed(view, instr))
				return true;
	for (const BufferRead *read = range->value->reads; read; read = read->next)
		if (is_recomputed(view, read->at.instr))
			return true;
	return false;
}
