/* Three sweeps. The first decodes each instruction's own metadata. The second fills the gaps within each
 * computation (inference.c). The third goes from the entry down and notes the places from which each
 * computation is called: a nested `jit` names its instructions relative to its call, and those of JAX's own
 * functions have no line but their caller's. */
#include "ir/graph/trip_count.h"
#include "ir/source/inference.h"

/* Past these, a computation counts as called from nowhere in particular. */
enum { MOST_PLACES = 256, MOST_PLACES_TRIED = 1 << 20 };

typedef struct {
	HloProvenance caller;
	HloOpName base; /* of the nearest call, which relative names continue */
	double runs;
	bool lends_neighbour;
} CallPlace;

typedef struct {
	GArray *places; /* of CallPlace; NULL if they would all be `common` */
	CallPlace common;
} CallPlaces;

struct HloProvenances {
	LocalSource *locals; /* by instruction id; NULL if the module has no metadata */
	CallPlaces *callers; /* by computation id */
	size_t n_computations;
	HloSourceKinds kinds;
};

static GHashTable *
user_functions(const HloModule *module, HloFrames *frames)
{
	GHashTable *names = g_hash_table_new(NULL, NULL);
	for (size_t row = 1; row <= module->tables.n_frames; row++) {
		const HloFrame *frame = hlo_frames_find(frames, &(HloMetadata){ .frame = (int64_t)row });
		if (frame && !frame->in_library)
			g_hash_table_add(names, (void *)hlo_function_name(frame->at.function));
	}
	return names;
}

static void
read_own(HloProvenances *all, const HloModule *module, const HloMetadata *metadata)
{
	g_autoptr(HloFrames) frames = hlo_frames_new(module, metadata);
	g_autoptr(GHashTable) functions = user_functions(module, frames),
	                      names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	for (uint32_t id = 0; id < hlo_module_instr_ids(module); id++) {
		const HloMetadata *own = &metadata[id];
		/* A parameter's op_name is that of an argument. */
		bool has_name = own->op_name && hlo_module_instr(module, id)->op != HLO_PARAMETER;
		HloOpName *name = has_name ? g_hash_table_lookup(names, own->op_name) : &(HloOpName){ 0 };
		if (!name) {
			HloOpName read = hlo_op_name_read(own, functions);
			name = g_memdup2(&read, sizeof read);
			g_hash_table_insert(names, (void *)own->op_name, name);
		}
		const HloFrame *stack = hlo_frames_find(frames, own);
		HloBasis basis = stack || name->scope || name->phase ? HLO_FROM_ITSELF : HLO_FROM_NOWHERE;
		all->locals[id] =
		    (LocalSource){ { stack, name->scope, name->primitive, NULL, name->phase, basis },
			           name->head,
			           .is_helper = name->is_helper,
			           .is_operation = own->op_type && name->scope };
		all->kinds.lines |= stack != NULL;
		all->kinds.user_lines |= stack && !hlo_frame_lead(stack)->in_library;
		all->kinds.scopes |= name->scope && !name->is_helper;
		all->kinds.phases |= name->phase != HLO_PHASE_NONE;
	}
}

/* Most programs name no scope, and are still made of functions. */
static void
use_functions_as_scopes(HloProvenances *all, const HloModule *module)
{
	g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
	for (uint32_t id = 0; id < hlo_module_instr_ids(module); id++) {
		HloProvenance *known = &all->locals[id].known;
		const HloFrame *lead = hlo_frame_lead(known->stack);
		void *function = lead && !lead->in_library ? (void *)lead->at.function : NULL;
		if (!g_hash_table_contains(names, function))
			g_hash_table_insert(names, function, (void *)hlo_function_name(function));
		known->scope = g_hash_table_lookup(names, function);
		all->kinds.scopes_are_functions |= known->scope != NULL;
	}
	all->kinds.scopes = all->kinds.scopes_are_functions;
}

static int
line_rank(const HloFrame *stack)
{
	return !stack ? 0 : hlo_frame_lead(stack)->in_library ? 1 : 2;
}

static HloProvenance
resolve(const HloProvenances *all, const HloInstr *instr, const CallPlace *place)
{
	const LocalSource *local = &all->locals[instr->id];
	HloProvenance known = local->known;
	if (hlo_instr_only_names(instr) && known.basis != HLO_FROM_ITSELF)
		return (HloProvenance){ 0 };
	bool is_relative = local->head && place->base.head && local->head != place->base.head;
	bool is_bare = !local->head || (local->head == known.primitive && !known.scope);
	if (is_bare || (all->kinds.scopes_are_functions && !known.scope)) {
		known.scope = known.scope ? known.scope : place->caller.scope;
		known.phase = MAX(known.phase, place->caller.phase);
	} else if (is_relative) {
		const char *base = all->kinds.scopes_are_functions ? NULL : place->base.scope;
		known.scope = !base ? known.scope
		              : local->is_helper || !known.scope
		                  ? base
		                  : hlo_intern_printf("%s/%s", base, known.scope);
		known.phase = MAX(known.phase, place->base.phase);
	}
	if (line_rank(place->caller.stack) > line_rank(known.stack) ||
	    (!known.basis && place->caller.basis)) {
		known.stack = place->caller.stack;
		known.donor = place->caller.donor;
		known.basis = place->lends_neighbour ? place->caller.basis : HLO_FROM_CALLER;
	}
	return known;
}

static bool
same_place(const CallPlace *a, const CallPlace *b)
{
	return a->caller.stack == b->caller.stack && a->caller.scope == b->caller.scope &&
	       a->caller.phase == b->caller.phase && a->base.scope == b->base.scope &&
	       a->base.phase == b->base.phase;
}

static void
keep_what_agrees(CallPlace *common, const CallPlace *other)
{
	if (hlo_provenance_line(common->caller) != hlo_provenance_line(other->caller))
		common->caller.stack = NULL;
	if (common->caller.scope != other->caller.scope)
		common->caller.scope = NULL;
	if (common->caller.phase != other->caller.phase)
		common->caller.phase = HLO_PHASE_NONE;
	if (common->base.scope != other->base.scope)
		common->base.scope = NULL;
	if (common->base.phase != other->base.phase)
		common->base.phase = HLO_PHASE_NONE;
	if (!common->caller.stack && !common->caller.scope)
		common->caller.basis = HLO_FROM_NOWHERE;
	common->runs += other->runs;
}

static void
add_place(GArray *places, const CallPlace *place)
{
	for (guint i = 0; i < places->len; i++) {
		CallPlace *known = &g_array_index(places, CallPlace, i);
		if (same_place(known, place)) {
			known->runs += place->runs;
			return;
		}
	}
	g_array_append_vals(places, place, 1);
}

static const CallPlace *
place_at(const HloProvenances *all, const HloInstr *instr, size_t i)
{
	const CallPlaces *callers = &all->callers[instr->computation->id];
	return callers->places ? &g_array_index(callers->places, CallPlace, i) : &callers->common;
}

static CallPlace
place_of_call(const HloProvenances *all, CallSite site, const CallPlace *outer)
{
	HloProvenance caller = resolve(all, site.instr, outer);
	CallPlace place = { caller, outer->base,
		            .runs = figure_capped(
		                outer->runs *
		                (double)MAX(callee_run_count(site.instr, site.index).count, 1)) };
	/* What a fusion has from its neighbours, its contents have from the same. A start is one with what it
	 * wraps. */
	place.lends_neighbour = site.instr->op == HLO_ASYNC_START ||
	                        (site.instr->op == HLO_FUSION && caller.basis >= HLO_FROM_USER);
	if (!place.lends_neighbour)
		place.caller.donor = hlo_intern_string(hlo_text(site.instr->name));
	if (site.instr->op == HLO_CALL)
		place.base =
		    (HloOpName){ outer->base.head ? outer->base.head : all->locals[site.instr->id].head,
			         caller.scope, .phase = caller.phase };
	return place;
}

static void
find_places(HloProvenances *all, const HloComputation *computation, CallSites sites, size_t *n_tried)
{
	CallPlaces *found = &all->callers[computation->id];
	g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(CallPlace));
	found->common.runs = 1;
	for (size_t s = 0; s < sites.n; s++) {
		for (size_t i = 0; i < hlo_provenance_count(all, sites.at[s].instr); i++) {
			CallPlace place =
			    place_of_call(all, sites.at[s], place_at(all, sites.at[s].instr, i));
			add_place(places, &place);
			if (places->len > MOST_PLACES || (places->len > 1 && ++*n_tried > MOST_PLACES_TRIED))
				return;
		}
	}
	if (places->len)
		found->common = g_array_index(places, CallPlace, 0);
	for (guint i = 1; i < places->len; i++)
		keep_what_agrees(&found->common, &g_array_index(places, CallPlace, i));
	if (places->len > 1)
		found->places = g_steal_pointer(&places);
}

static bool
has_metadata(const HloModule *module)
{
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (hlo_attrs_find(instr->attrs, HLO_ATTR_METADATA))
				return true;
	return false;
}

HloProvenances *
hlo_provenances_new(const HloModule *module, const CallGraph *calls)
{
	HloProvenances *all = g_new0(HloProvenances, 1);
	all->n_computations = hlo_module_computation_ids(module);
	all->callers = g_new0(CallPlaces, all->n_computations);
	if (!has_metadata(module))
		return all;
	all->locals = g_new(LocalSource, hlo_module_instr_ids(module));
	g_autofree HloMetadata *metadata = g_new0(HloMetadata, hlo_module_instr_ids(module));
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			metadata[instr->id] = hlo_instr_metadata(instr);
	read_own(all, module, metadata);
	if (!all->kinds.scopes)
		use_functions_as_scopes(all, module);
	HLO_EACH_COMPUTATION (computation, module)
		infer_within(computation, all->locals,
		             all->kinds.user_lines || (all->kinds.lines && !all->kinds.scopes));
	size_t n_tried = 0;
	for (const HloComputation *computation = module->last; computation; computation = computation->prev)
		find_places(all, computation, call_graph_callers(calls, computation), &n_tried);
	return all;
}

void
hlo_provenances_free(HloProvenances *all)
{
	for (size_t i = 0; i < all->n_computations; i++)
		g_clear_pointer(&all->callers[i].places, g_array_unref);
	g_free(all->callers);
	g_free(all->locals);
	g_free(all);
}

HloSourceKinds
hlo_source_kinds(const HloProvenances *all)
{
	return all->kinds;
}

HloProvenance
hlo_provenance(const HloProvenances *all, const HloInstr *instr)
{
	return all->locals ? resolve(all, instr, &all->callers[instr->computation->id].common)
	                   : (HloProvenance){ 0 };
}

size_t
hlo_provenance_count(const HloProvenances *all, const HloInstr *instr)
{
	const GArray *places = all->callers[instr->computation->id].places;
	return places ? places->len : 1;
}

HloProvenance
hlo_provenance_at(const HloProvenances *all, const HloInstr *instr, size_t place, double *share)
{
	*share = 1;
	if (hlo_provenance_count(all, instr) == 1)
		return hlo_provenance(all, instr);
	const CallPlace *found = place_at(all, instr, place);
	*share = found->runs / all->callers[instr->computation->id].common.runs;
	return resolve(all, instr, found);
}
