/* Cutting never edits the original. A plan says which instructions go. One sweep from users to operands
 * marks what is still needed, and a second copies that into a new module, with a parameter or zeros for
 * each value that was cut. The copy is printed and read again, so the result is a module like any other.
 * :extract and :reduce differ only in their plans. */
#include "ir/cut/rebuild.h"

#include "ir/cut/copy.h"
#include "ir/graph/graph.h"
#include "ir/graph/query.h"
#include "ir/text/read.h"

typedef struct {
	const HloCutPlan *plan;
	ModuleCopy copy;
	bool *read;         /* by instruction: something that stays reads it */
	bool *called;       /* by computation: it stays */
	GPtrArray *results; /* of the entry */
	GPtrArray *sources; /* what each of the entry's parameters stands for */
} ModuleRebuilder;

HloCutPlan
hlo_cut_plan_new(const HloModule *module)
{
	return (HloCutPlan){
		.module = module,
		.entry = module->entry,
		.root = module->entry->root,
		.cut = g_new0(bool, hlo_module_instr_ids(module)),
		.stand_in = g_new0(const HloInstr *, hlo_module_instr_ids(module)),
	};
}

void
hlo_cut_plan_clear(HloCutPlan *plan)
{
	g_free(plan->cut);
	g_free(plan->stand_in);
}

void
hlo_cut_plan_enter(HloCutPlan *plan, const HloComputation *entry)
{
	plan->entry = entry;
	plan->root = entry->root;
	HLO_EACH_COMPUTATION (computation, plan->module)
		if (computation->n_callers == 0 && computation != entry)
			plan->cut[computation->root->id] = true;
}

/* What stays */

static bool
is_dropped(const HloCutPlan *plan, const HloInstr *instr)
{
	return plan->cut[instr->id] || plan->stand_in[instr->id];
}

/* Whether it is copied unchanged. Its users must have been marked. */
static bool
stays(const ModuleRebuilder *r, const HloInstr *instr)
{
	bool in_entry = instr->computation == r->plan->entry;
	if (instr->op == HLO_PARAMETER && !in_entry)
		return true;
	if (is_dropped(r->plan, instr))
		return false;
	return r->read[instr->id] || instr->n_uses == 0 || (in_entry && instr->n_operands > 0);
}

/* The entry's root, if it is a tuple, only lists results: it keeps none of them from being cut. */
static bool
lists_results(const HloCutPlan *plan, const HloInstr *instr)
{
	return instr == plan->root && !plan->keeps_value && instr->op == HLO_TUPLE && instr->n_uses == 0 &&
	       !is_dropped(plan, instr);
}

static void
mark_inputs(ModuleRebuilder *r, const HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_operands; i++)
		if (!lists_results(r->plan, instr) || !r->plan->cut[instr->operands[i]->id])
			r->read[instr->operands[i]->id] = true;
	for (size_t i = 0; i < instr->n_called; i++)
		r->called[instr->called[i]->id] = true;
}

static void
mark_computation(ModuleRebuilder *r, const HloComputation *computation)
{
	const HloCutPlan *plan = r->plan;
	const HloInstr *root = computation == plan->entry ? plan->root : computation->root;
	r->read[root->id] = computation != plan->entry || !plan->cut[root->id];
	HLO_EACH_INSTR_REVERSED (instr, computation) {
		if (stays(r, instr))
			mark_inputs(r, instr);
		else if (r->read[instr->id] && plan->stand_in[instr->id])
			r->read[plan->stand_in[instr->id]->id] = true;
	}
}

static void
mark_module(ModuleRebuilder *r)
{
	const HloCutPlan *plan = r->plan;
	for (const HloComputation *computation = plan->module->last; computation;
	     computation = computation->prev) {
		bool unneeded = computation->n_callers == 0 && !plan->cut[computation->root->id];
		r->called[computation->id] |= computation == plan->entry || computation->pinned || unneeded;
		if (r->called[computation->id])
			mark_computation(r, computation);
	}
}

/* What takes the place of the rest */

static HloInstr *
add_tuple(HloComputation *computation, const GPtrArray *elements)
{
	g_autofree const HloShape **shapes = g_new(const HloShape *, elements->len + 1);
	for (guint i = 0; i < elements->len; i++)
		shapes[i] = ((const HloInstr *)elements->pdata[i])->shape;
	const HloShape *shape = hlo_shape_tuple(shapes, elements->len);
	/* Past the limits on tuples, the values are left unused instead. */
	return shape ? copy_add(computation, HLO_TUPLE, shape, (HloInstr **)elements->pdata, elements->len)
	             : elements->pdata[0];
}

static HloInstr *
add_zeros(ModuleCopy *copy, HloComputation *computation, const HloShape *shape)
{
	if (hlo_shape_is_tuple(shape)) {
		g_autoptr(GPtrArray) elements = g_ptr_array_new();
		for (size_t i = 0; i < shape->n_elements; i++)
			g_ptr_array_add(elements, add_zeros(copy, computation, shape->elements[i]));
		return add_tuple(computation, elements);
	}
	if (!hlo_shape_is_array(shape))
		return copy_add(computation, HLO_AFTER_ALL, hlo_shape_scalar(HLO_TOKEN_TYPE), NULL, 0);
	HloInstr *zero = copy_add(computation, HLO_CONSTANT, hlo_shape_scalar(shape->type), NULL, 0);
	zero->literal = hlo_literal_new(&copy->module->arena, zero->shape);
	if (shape->rank == 0)
		return zero;
	HloInstr *zeros = copy_add(computation, HLO_BROADCAST, shape, &zero, 1);
	copy_set_attr(copy, &zeros->attrs, hlo_attr_of_ints(HLO_ATTR_DIMENSIONS, (HloInts){ 0 }));
	return zeros;
}

static const HloAttr *
if_about_the_value(const HloAttr *attr)
{
	return attr->key == HLO_ATTR_SHARDING || attr->key == HLO_ATTR_METADATA ? attr : NULL;
}

static void
add_parameter(ModuleRebuilder *r, const HloInstr *source)
{
	HloInstr *parameter =
	    copy_add(r->copy.computations[source->computation->id], HLO_PARAMETER, source->shape, NULL, 0);
	bool was_one = source->op == HLO_PARAMETER;
	parameter->attrs = was_one ? source->attrs : copy_attrs(&r->copy, source->attrs, if_about_the_value);
	if (was_one || r->plan->keeps_value)
		graph_name_instr(parameter, hlo_text(source->name));
	r->copy.instrs[source->id] = parameter;
	g_ptr_array_add(r->sources, (void *)source);
}

static void
replace_dropped(ModuleRebuilder *r, const HloInstr *instr)
{
	ModuleCopy *copy = &r->copy;
	if (r->plan->stand_in[instr->id])
		copy->instrs[instr->id] = copy->instrs[r->plan->stand_in[instr->id]->id];
	else if (instr->computation == r->plan->entry && instr->shape->type != HLO_TOKEN_TYPE)
		add_parameter(r, instr);
	else
		copy->instrs[instr->id] =
		    add_zeros(copy, copy->computations[instr->computation->id], instr->shape);
}

/* Computations */

/* The old root where it still gives all results, or else a new one. */
static HloInstr *
entry_root(ModuleRebuilder *r, HloComputation *entry)
{
	const HloInstr *old = r->plan->root;
	if (!lists_results(r->plan, old)) {
		if (r->read[old->id])
			g_ptr_array_insert(r->results, 0, r->copy.instrs[old->id]);
		if (r->results->len == 0 && entry->last)
			return entry->last;
		return r->results->len == 1 ? r->results->pdata[0] : add_tuple(entry, r->results);
	}
	g_autoptr(GPtrArray) listed = g_ptr_array_new();
	for (size_t i = 0; i < old->n_operands; i++)
		if (!r->plan->cut[old->operands[i]->id])
			g_ptr_array_add(listed, r->copy.instrs[old->operands[i]->id]);
	if (listed->len == old->n_operands && r->results->len == 0)
		return copy_over(&r->copy, old, old->name);
	g_ptr_array_extend(listed, r->results, NULL, NULL);
	HloInstr *tuple = add_tuple(entry, listed);
	if (!tuple->name)
		graph_name_instr(tuple, hlo_text(old->name));
	return tuple;
}

static void
rebuild_computation(ModuleRebuilder *r, const HloComputation *original)
{
	HloComputation *computation = copy_computation(&r->copy, original, original->name);
	bool is_entry = original == r->plan->entry;
	for (size_t i = 0; is_entry && i < original->n_parameters; i++)
		if (r->read[original->parameters[i]->id] || stays(r, original->parameters[i]))
			add_parameter(r, original->parameters[i]);
	HLO_EACH_INSTR (instr, original) {
		if (is_entry && (instr->op == HLO_PARAMETER || lists_results(r->plan, instr)))
			continue;
		if (stays(r, instr)) {
			HloInstr *kept = copy_over(&r->copy, instr, instr->name);
			if (is_entry && !r->read[instr->id] && instr->n_uses > 0)
				g_ptr_array_add(r->results, kept);
		} else if (r->read[instr->id]) {
			replace_dropped(r, instr);
		}
	}
	computation->root = is_entry ? entry_root(r, computation) : r->copy.instrs[original->root->id];
}

/* The header */

static const HloAttr *
unless_about_the_entry(const HloAttr *attr)
{
	switch (attr->key) {
	case HLO_ATTR_INPUT_OUTPUT_ALIAS:
	case HLO_ATTR_BUFFER_DONOR:
	case HLO_ATTR_ENTRY_COMPUTATION_LAYOUT:
	case HLO_ATTR_PROPAGATE_TO_PARAMETERS:
	case HLO_ATTR_PROPAGATE_TO_OUTPUT: return NULL;
	default: return attr;
	}
}

static const HloShape *
laid_out_as(const HloShape *shape, const HloShape *declared)
{
	return hlo_shape_compatible(shape, declared) ? declared : shape;
}

/* What is left of the old entry's parameters and result keeps the layouts that the header gave it. */
static HloSignature
entry_layout(const ModuleRebuilder *r)
{
	const HloModule *original = r->plan->module;
	HloSignature old = hlo_module_entry_layout(original);
	g_autofree const HloShape **parameters = g_new(const HloShape *, r->sources->len + 1);
	for (guint i = 0; i < r->sources->len; i++) {
		const HloInstr *source = r->sources->pdata[i];
		parameters[i] = source->shape;
		if (source->op == HLO_PARAMETER && source->computation == original->entry && old.parameters)
			parameters[i] =
			    laid_out_as(source->shape, old.parameters->elements[source->parameter_number]);
	}
	const HloInstr *root = r->copy.module->entry->root;
	bool same_root = root == r->copy.instrs[original->entry->root->id];
	return (HloSignature){ hlo_shape_tuple(parameters, r->sources->len),
		               same_root ? laid_out_as(root->shape, old.result) : root->shape };
}

static void
state_count(ModuleCopy *copy, HloAttrKey key, const HloDeviceCount *count)
{
	if (count->n > 1 && count->origin != HLO_COUNT_LARGEST_ID)
		copy_set_attr(copy, &copy->module->attrs, hlo_attr_of_int(key, count->n));
}

static void
rebuild_header(ModuleRebuilder *r)
{
	const HloModule *original = r->plan->module;
	HloModule *module = r->copy.module;
	HloSignature old = hlo_module_entry_layout(original), new = entry_layout(r);
	module->tables = original->tables;
	module->attrs = original->attrs;
	if (r->plan->entry != original->entry || new.parameters != old.parameters ||
	    new.result != old.result) {
		module->attrs = copy_attrs(&r->copy, original->attrs, unless_about_the_entry);
		if (new.parameters && hlo_attrs_find(original->attrs, HLO_ATTR_ENTRY_COMPUTATION_LAYOUT))
			copy_set_attr(&r->copy, &module->attrs,
			              hlo_attr_intern((HloAttr){ .key = HLO_ATTR_ENTRY_COMPUTATION_LAYOUT,
			                                         .signature = new }));
	}
	if (r->plan->devices) {
		state_count(&r->copy, HLO_ATTR_REPLICA_COUNT, &r->plan->devices->replicas);
		state_count(&r->copy, HLO_ATTR_NUM_PARTITIONS, &r->plan->devices->partitions);
	}
}

HloModule *
hlo_rebuild(const HloCutPlan *plan, const char *name, GError **error)
{
	g_autofree bool *read = g_new0(bool, hlo_module_instr_ids(plan->module));
	g_autofree bool *called = g_new0(bool, hlo_module_computation_ids(plan->module));
	g_autoptr(GPtrArray) results = g_ptr_array_new(), sources = g_ptr_array_new();
	ModuleRebuilder r = { plan, copy_new(plan->module), read, called, results, sources };
	mark_module(&r);
	HLO_EACH_COMPUTATION (computation, plan->module)
		if (called[computation->id])
			rebuild_computation(&r, computation);
	r.copy.module->entry = r.copy.computations[plan->entry->id];
	rebuild_header(&r);
	r.copy.module->name = name;
	g_autoptr(GBytes) text = copy_text(&r.copy);
	copy_clear(&r.copy);
	return hlo_read_module(text, name, error);
}
