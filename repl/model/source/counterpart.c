/* Passes rename and rebuild instructions, but hand their metadata on. So metadata finds an instruction where
 * lineage has lost it, as between the only two snapshots of a dump. Lineage decides among those that fit. */
#include "repl/model/source/counterpart.h"

static bool
same_place(HloProvenance a, HloProvenance b)
{
	if (!a.stack || !b.stack)
		return !a.stack && !b.stack && a.primitive && a.primitive == b.primitive &&
		       a.scope == b.scope;
	const HloFrame *x = hlo_frame_lead(a.stack), *y = hlo_frame_lead(b.stack);
	return x->label == y->label && x->at.column == y->at.column && x->at.end_column == y->at.end_column;
}

/* Each sign outweighs all those after it. */
static int
likeness(const HloInstr *instr, HloProvenance source, const HloInstr *other, HloProvenance other_source,
         bool is_ancestor)
{
	const bool signs[] = {
		source.primitive == other_source.primitive,
		instr->op == other->op,
		(instr->op == HLO_CONVERT) == (other->op == HLO_CONVERT),
		source.phase == other_source.phase,
		is_ancestor,
		source.scope == other_source.scope,
		instr->shape->count == other->shape->count,
		instr->shape->type == other->shape->type,
	};
	int score = 1;
	for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
		score = 2 * score + signs[i];
	return score;
}

const HloInstr *
find_counterpart(RevisionView *view, const HloInstr *instr, RevisionView *earlier)
{
	if (earlier == view)
		return instr;
	const Lineage *lineage = view_lineage(view, NULL);
	InstrName name =
	    lineage ? lineage_name_at(lineage, instr_name(instr), earlier->revision) : (InstrName){ 0 };
	const HloInstr *ancestor = name.instruction ? instr_name_find(earlier->module, name) : NULL,
	               *best = NULL;
	HloProvenance source = view_provenance(view, instr);
	if (!source.basis || instr->op == HLO_PARAMETER)
		return ancestor;
	const HloProvenances *all = view_provenances(earlier);
	int best_score = 0;
	HLO_EACH_COMPUTATION (computation, earlier->module) {
		HLO_EACH_INSTR (other, computation) {
			double share;
			for (size_t i = 0; !hlo_instr_only_names(other) && !instr_wraps_computation(other) &&
			                   !is_control_flow(other) && i < hlo_provenance_count(all, other);
			     i++) {
				HloProvenance there = hlo_provenance_at(all, other, i, &share);
				int score = same_place(source, there)
				                ? likeness(instr, source, other, there, other == ancestor)
				                : 0;
				best = score > best_score ? other : best;
				best_score = MAX(score, best_score);
			}
		}
	}
	return best;
}

RevisionView *
view_of_ancestor(RevisionView *view, const Revision *revision, GError **error)
{
	if (revision == view->revision)
		return view_ref(view);
	g_autoptr(HloModule) module = workspace_read(view->workspace, revision, error);
	return module ? view_new(view->workspace, module, revision) : NULL;
}

RevisionView *
view_of_first(RevisionView *view, GError **error)
{
	const Revision *first = history_revision(view->revision->module, 1);
	if (first == view->revision)
		return view_ref(view);
	view->first = view->first ? view->first : view_of_ancestor(view, first, error);
	return view->first ? view_ref(view->first) : NULL;
}
