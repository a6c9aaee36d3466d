/* What the history adds to ir/source/provenance.h. Passes drop metadata, and neighbours change. So an
 * instruction without a line is sought where it began: as it was made, then in what it replaced, and then
 * among the neighbours that it had there. */
#include "ir/source/values.h"
#include "repl/model/workspace/state.h"

enum { MOST_REPLACEMENTS = 4, MOST_REMEMBERED = 2000000 };

/* In all earlier snapshots. Matching more takes seconds, which a column of lines is not worth. */
enum { MOST_INSTRS_TRACED_UNASKED = 300000 };

typedef struct {
	InstrName name;
	HloProvenance provenance;
} NamedProvenance;

const HloProvenances *
view_provenances(RevisionView *view)
{
	if (!view->provenances)
		view->provenances = hlo_provenances_new(view->module, view_calls(view));
	return view->provenances;
}

/* A set of NamedProvenance, which takes far less memory than the module. */
static GHashTable *
read_provenances(Workspace *ws, const Revision *revision)
{
	hlo_progress("tracing source lines", (guint64)revision->number, 0);
	g_autoptr(HloModule) module = workspace_read(ws, revision, NULL);
	if (!module)
		return NULL;
	GHashTable *all = g_hash_table_new_full(instr_name_hash, instr_name_equal, g_free, NULL);
	g_autoptr(RevisionView) view = view_new(ws, module, NULL);
	HLO_EACH_COMPUTATION (computation, module) {
		const char *within = hlo_intern_string(hlo_text(computation->name));
		HLO_EACH_INSTR (instr, computation) {
			NamedProvenance entry = { .provenance =
				                      hlo_provenance(view_provenances(view), instr) };
			if (!entry.provenance.basis)
				continue;
			entry.name = (InstrName){ within, hlo_intern_string(hlo_text(instr->name)) };
			g_hash_table_add(all, g_memdup2(&entry, sizeof entry));
		}
	}
	return all;
}

static HloProvenance
provenance_in(RevisionView *view, const Revision *revision, InstrName name)
{
	Workspace *ws = view->workspace;
	const HloInstr *instr = revision == view->revision ? instr_name_find(view->module, name) : NULL;
	if (instr)
		return hlo_provenance(view_provenances(view), instr);
	GHashTable *all = g_hash_table_lookup(ws->provenances, revision);
	if (!all && !revision_is_half_played(revision) && !hlo_interrupted(NULL) &&
	    (all = read_provenances(ws, revision))) {
		ws->n_provenances += g_hash_table_size(all);
		if (ws->n_provenances > MOST_REMEMBERED) {
			g_hash_table_remove_all(ws->provenances);
			ws->n_provenances = g_hash_table_size(all);
		}
		g_hash_table_insert(ws->provenances, (void *)revision, all);
	}
	const NamedProvenance *found = all ? g_hash_table_lookup(all, &name) : NULL;
	return found ? found->provenance : (HloProvenance){ 0 };
}

static bool
is_firm(HloProvenance provenance)
{
	return provenance.basis && provenance.basis <= HLO_FROM_REPLACED;
}

static HloProvenance
as_created(RevisionView *view, const Lineage *lineage, const Revision *revision, InstrName name,
           int n_replacements)
{
	g_autoptr(GArray) events = lineage_past(lineage, revision, name);
	bool is_guessed = false;
	for (guint i = 1; i < events->len; i++) {
		const LineageEvent *event = lineage_event(events, i);
		/* Across many passes, a match by structure is no better than a neighbour. */
		if (event->link.inferred && !revision_is_one_pass(event->revision))
			return (HloProvenance){ 0 };
		is_guessed |= event->link.inferred;
	}
	const LineageEvent *creation = lineage_event(events, 0);
	HloProvenance created = provenance_in(view, creation->revision, creation->link.to);
	if (is_guessed && created.basis == HLO_FROM_ITSELF) {
		created.basis = HLO_FROM_REPLACED;
		created.donor = hlo_intern_string(hlo_text(creation->link.to.instruction));
	}
	InstrName replaced = creation->link.from;
	if (is_firm(created) || !creation->certain || !replaced.instruction ||
	    n_replacements == MOST_REPLACEMENTS)
		return created;
	HloProvenance older = provenance_in(view, creation->revision->parent, replaced);
	if (!is_firm(older))
		older = as_created(view, lineage, creation->revision->parent, replaced, n_replacements + 1);
	if (!is_firm(older))
		return created.basis ? created : older;
	if (older.basis != HLO_FROM_REPLACED)
		older.donor = hlo_intern_string(hlo_text(replaced.instruction));
	older.basis = HLO_FROM_REPLACED;
	return older;
}

/* That of the instruction which computes its only operand, if the history has a firm one. */
static HloProvenance
from_operand(RevisionView *view, const Lineage *lineage, const HloInstr *instr)
{
	if (instr->n_operands != 1 || !hlo_shape_is_array(instr->operands[0]->shape))
		return (HloProvenance){ 0 };
	const HloInstr *maker =
	    hlo_leaf_maker(view_calls(view), view_provenances(view), (HloLeaf){ instr->operands[0], 0 });
	HloProvenance traced = hlo_instr_only_names(maker)
	                           ? (HloProvenance){ 0 }
	                           : as_created(view, lineage, view->revision, instr_name(maker), 0);
	if (!is_firm(traced))
		return (HloProvenance){ 0 };
	traced.basis = HLO_FROM_OPERAND;
	traced.donor = hlo_intern_string(hlo_text(maker->name));
	return traced;
}

static bool
history_may_know_more(RevisionView *view, const HloInstr *instr, HloProvenance known)
{
	HloSourceKinds kinds = hlo_source_kinds(view_provenances(view));
	return !is_firm(known) && view->revision && view->revision->parent && (kinds.lines || kinds.scopes) &&
	       !hlo_instr_only_names(instr) && instr->op != HLO_CONSTANT;
}

HloProvenance
view_traced_provenance(RevisionView *view, const HloInstr *instr)
{
	HloProvenance known = hlo_provenance(view_provenances(view), instr);
	if (!history_may_know_more(view, instr, known))
		return known;
	const Lineage *lineage = view->shared_lineage ? view->shared_lineage : view_lineage(view, NULL);
	/* A fusion is there for its root, and its own neighbours may have nothing to do with that. */
	while (instr->op == HLO_FUSION && !hlo_instr_only_names(instr->called[0]->root))
		instr = instr->called[0]->root;
	HloProvenance traced =
	    lineage ? as_created(view, lineage, view->revision, instr_name(instr), 0) : known;
	if (lineage && !traced.basis && !known.basis)
		return from_operand(view, lineage, instr);
	return traced.stack || (traced.basis && !known.stack) ? traced : known;
}

static bool
has_long_history(RevisionView *view)
{
	if (!view->n_earlier_instrs)
		for (const Revision *each = view->revision; each->parent; each = each->parent)
			view->n_earlier_instrs +=
			    each->kind == REVISION_DUMP ? each->parent->counts.instructions : 1;
	return view->n_earlier_instrs > MOST_INSTRS_TRACED_UNASKED;
}

HloProvenance
view_provenance(RevisionView *view, const HloInstr *instr)
{
	HloModule *module = instr->computation->module;
	if (module != view->module) {
		if (view->other && view->other->module != module)
			g_clear_pointer(&view->other, view_unref);
		view->other = view->other ? view->other : view_new(view->workspace, module, NULL);
		return view_provenance(view->other, instr);
	}
	HloProvenance known = hlo_provenance(view_provenances(view), instr);
	/* The lineage of a half-played pass would run it again at every step. */
	if (!history_may_know_more(view, instr, known) || revision_is_half_played(view->revision) ||
	    has_long_history(view))
		return known;
	view->traced = view->traced ? view->traced : g_hash_table_new_full(NULL, NULL, NULL, g_free);
	const HloProvenance *traced = g_hash_table_lookup(view->traced, instr);
	if (traced)
		return *traced;
	known = view_traced_provenance(view, instr);
	if (!hlo_interrupted(NULL))
		g_hash_table_insert(view->traced, (void *)instr, g_memdup2(&known, sizeof known));
	return known;
}

bool
view_comes_from(RevisionView *view, const HloInstr *instr,
                bool (*test)(HloProvenance provenance, const void *data), const void *data)
{
	const HloProvenances *all = view_provenances(view);
	size_t n_places = instr->computation->module == view->module ? hlo_provenance_count(all, instr) : 1;
	double share;
	for (size_t i = 0; n_places > 1 && i < n_places; i++)
		if (test(hlo_provenance_at(all, instr, i, &share), data))
			return true;
	return test(view_provenance(view, instr), data);
}

const HloFolding *
view_scopes(RevisionView *view)
{
	if (view->scopes)
		return view->scopes;
	view->scopes = hlo_folding_new();
	const HloProvenances *all = view_provenances(view);
	double share;
	for (const HloComputation *computation = view->module->first;
	     computation && hlo_source_kinds(all).scopes; computation = computation->next)
		HLO_EACH_INSTR (instr, computation)
			for (size_t i = 0; i < hlo_provenance_count(all, instr); i++)
				hlo_folding_add(view->scopes, hlo_provenance_at(all, instr, i, &share).scope,
				                NULL);
	for (size_t i = 0; i < view->module->entry->n_parameters; i++) {
		const HloInstr *parameter = view->module->entry->parameters[i];
		hlo_folding_add(view->scopes, hlo_argument_name(parameter), parameter->shape->plain);
	}
	return view->scopes;
}
