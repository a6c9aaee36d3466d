/* XLA's copy-insertion. It first copies wherever values that must share a buffer could clash, then takes away
 * each copy that the removal test finds needless, and last protects arguments, constants and the result.
 * Ends: each round of the second stage but the last removes a copy. */
#include "ir/graph/label.h"
#include "ir/graph/query.h"
#include "passes/buffers/clash.h"
#include "passes/buffers/copy_site.h"
#include "passes/buffers/sharing.h"
#include "passes/core/pass.h"
#include "passes/core/replace.h"

extern const Pass pass_dce, pass_flatten_call_graph, pass_tuple_simplifier;

static HloInstr *
add_step(Rewrite *rw, const char *rule, CopySite *site, size_t leaf, const char *reason)
{
	HloInstr *copy = copy_site_add(site, leaf);
	rewrite_begin(rw, rule, copy);
	rewrite_done(rw, "%s", reason);
	return copy;
}

/* The halves of a send or a recv must stay joined, and no copy may stand between them. */
static bool
is_in_flight(const AliasAnalysis *analysis, const HloInstr *instr, size_t leaf)
{
	HloLeaf at = { instr, leaf };
	while (at.instr && (at.instr->op == HLO_TUPLE || at.instr->op == HLO_GET_TUPLE_ELEMENT))
		at = hlo_leaf_passed_on(at);
	return !aliases_value_at(analysis, (HloLeaf){ instr, leaf }) ||
	       (at.instr && hlo_instr_is_first_half(at.instr));
}

static GArray *
merged_leaves(const AliasAnalysis *analysis, const HloInstr *instr)
{
	GArray *leaves = g_array_new(FALSE, FALSE, sizeof(size_t));
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++)
		if (aliases_merges(analysis, (HloLeaf){ instr, leaf }) &&
		    (instr->op != HLO_WHILE ||
		     !is_in_flight(analysis, instr->called[HLO_WHILE_BODY]->root, leaf)))
			g_array_append_val(leaves, leaf);
	return leaves;
}

static void
copy_loop_state(Rewrite *rw, HloInstr *loop, const GArray *leaves)
{
	const HloComputation *body = loop->called[HLO_WHILE_BODY];
	g_auto(CopySite) start = { FOR_OPERAND, .user = loop },
	                 old = { FOR_ALL_USERS, .value = body->parameters[0] },
	                 new = { FOR_ROOT, .value = body->root };
	for (guint i = 0; i < leaves->len; i++) {
		size_t leaf = g_array_index(leaves, size_t, i);
		const char *name = hlo_leaf_label(loop, leaf);
		add_step(rw, "add-loop-start", &start, leaf,
		         hlo_intern_printf("the loop writes over its start, for %s", name));
		HloInstr *saved = add_step(
		    rw, "add-loop-parameter", &old, leaf,
		    hlo_intern_printf("the body may read the old %s after it has made the new", name));
		HloInstr *put_back = copy_site_add(&new, leaf);
		hlo_add_control_edge(saved, put_back);
		rewrite_begin(rw, "add-loop-root", put_back);
		rewrite_done(rw, "the new %s goes into the loop's buffer only after %%%s has saved the old",
		             name, saved->name);
	}
}

static void
copy_branch_results(Rewrite *rw, const HloInstr *conditional, const GArray *leaves)
{
	for (size_t k = 0; k < conditional->n_called; k++) {
		g_auto(CopySite) root = { FOR_ROOT, .value = conditional->called[k]->root };
		for (guint i = 0; i < leaves->len; i++) {
			size_t leaf = g_array_index(leaves, size_t, i);
			add_step(rw, "add-branch-root", &root, leaf,
			         hlo_intern_printf("all branches put %s in one buffer",
			                           hlo_leaf_label(conditional, leaf)));
		}
	}
}

static void
copy_updated_operands(Rewrite *rw, HloInstr *instr, const GArray *pairs)
{
	for (size_t operand = 0; operand < instr->n_operands; operand++) {
		g_auto(CopySite) site = { FOR_OPERAND, .user = instr, .operand = operand };
		g_autoptr(GHashTable) copied = g_hash_table_new(NULL, NULL);
		for (guint i = 0; i < pairs->len; i++) {
			InPlacePair pair = g_array_index(pairs, InPlacePair, i);
			if (pair.operand == operand &&
			    hlo_shape_is_array(hlo_shape_leaf(instr->shape, pair.leaf)) &&
			    g_hash_table_add(copied, GSIZE_TO_POINTER(pair.operand_leaf)))
				add_step(rw, "add-in-place", &site, pair.operand_leaf,
				         hlo_intern_printf("%%%s writes over its operand %zu", instr->name,
				                           operand));
		}
	}
}

static void
copy_donated(Rewrite *rw, const AliasAnalysis *analysis)
{
	const GPtrArray *arguments = analysis->donors;
	const HloComputation *entry = analysis->module->entry;
	g_auto(CopySite) result = { FOR_ROOT, .value = entry->root };
	g_autoptr(GArray) sites = g_array_new(FALSE, TRUE, sizeof(CopySite));
	g_array_set_clear_func(sites, (GDestroyNotify)copy_site_clear);
	g_array_set_size(sites, entry->n_parameters);
	g_autoptr(GPtrArray) saved = g_ptr_array_new();
	for (size_t leaf = 0; leaf < arguments->len; leaf++) {
		const BufferValue *argument = arguments->pdata[leaf];
		CopySite *site =
		    argument ? &g_array_index(sites, CopySite, argument->at.instr->parameter_number) : NULL;
		if (site && !site->value)
			*site = (CopySite){ FOR_ALL_USERS, .value = (HloInstr *)argument->at.instr };
		g_ptr_array_add(saved, site ? add_step(rw, "add-donated", site, argument->at.leaf,
		                                       "an output takes its buffer")
		                            : NULL);
	}
	for (size_t leaf = 0; leaf < arguments->len; leaf++) {
		HloInstr *copy = saved->pdata[leaf] ? copy_site_add(&result, leaf) : NULL;
		if (!copy)
			continue;
		hlo_add_control_edge(saved->pdata[leaf], copy);
		rewrite_begin(rw, "add-output", copy);
		rewrite_done(rw,
		             "the output goes into the donated buffer only after %%%s has saved the argument",
		             ((HloInstr *)saved->pdata[leaf])->name);
	}
}

/* The analysis is of the module as it was, so each instruction's leaves are chosen before any is copied. */
static bool
add_copies(Rewrite *rw, GError **error)
{
	HloModule *module = rewrite_module(rw);
	g_autoptr(AliasAnalysis) analysis = aliases_new(module, error);
	if (!analysis)
		return false;
	g_autoptr(GPtrArray) instrs = g_ptr_array_new(),
	                     chosen = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	for (uint32_t time = 0; time < analysis->n_points; time++) {
		const HloInstr *instr = analysis->points[time].instr;
		GArray *list = IS_ONE_OF(instr->op, HLO_WHILE, HLO_CONDITIONAL)
		                   ? merged_leaves(analysis, instr)
		                   : in_place_pairs(instr);
		if (list) {
			g_ptr_array_add(instrs, (void *)instr);
			g_ptr_array_add(chosen, list);
		}
	}
	for (guint i = 0; i < instrs->len && !hlo_interrupted(NULL); i++) {
		HloInstr *instr = instrs->pdata[i];
		if (instr->op == HLO_WHILE)
			copy_loop_state(rw, instr, chosen->pdata[i]);
		else if (instr->op == HLO_CONDITIONAL)
			copy_branch_results(rw, instr, chosen->pdata[i]);
		else
			copy_updated_operands(rw, instr, chosen->pdata[i]);
	}
	copy_donated(rw, analysis);
	return !hlo_interrupted(error);
}

/* Why it stays, or NULL. */
static const char *
why_kept(AliasAnalysis *analysis, BufferValue *copy)
{
	const HloInstr *instr = copy->at.instr;
	if (!copy_is_plain(copy))
		return "it changes the layout or the memory space";
	if (instr->pinned || hlo_instr_is_opaque(instr) || shardings_conflict(instr, instr->operands[0]))
		return "it has a sharding or an attribute that its operand lacks";
	g_autoptr(GArray) clashes =
	    clashes_without(analysis, &copy, 1,
	                    (ClashRules){ .by_schedule = hlo_module_is_scheduled(analysis->module),
	                                  .ignores_read_only = true,
	                                  .stops_at_first = true,
	                                  .is_for_removal = true });
	return clashes->len
	           ? hlo_intern_printf("without it, %s", clash_words(&g_array_index(clashes, Clash, 0)))
	           : NULL;
}

static bool
remove_copies(Rewrite *rw, GError **error)
{
	g_autoptr(AliasAnalysis) analysis = aliases_new(rewrite_module(rw), error);
	if (!analysis)
		return false;
	g_autoptr(GPtrArray) copies = g_ptr_array_new();
	for (guint i = 0; i < analysis->values->len; i++) {
		BufferValue *value = analysis->values->pdata[i];
		if (value->source && value->at.instr->op == HLO_COPY)
			g_ptr_array_add(copies, value);
	}
	for (guint n_before = 0; n_before != copies->len && !hlo_interrupted(NULL);) {
		n_before = copies->len;
		guint n_kept = 0;
		for (guint i = 0; i < n_before; i++) {
			BufferValue *copy = copies->pdata[i];
			HloInstr *instr = (HloInstr *)copy->at.instr, *operand = instr->operands[0];
			if (hlo_interrupted(NULL) || why_kept(analysis, copy)) {
				copies->pdata[n_kept++] = copy;
				continue;
			}
			aliases_remove_copy(analysis, copy);
			rewrite_begin(rw, "remove", instr);
			rewrite_replace(rw, instr, operand);
			rewrite_done(
			    rw,
			    "without it, each value in the buffer of %%%s is dead before the next is written",
			    operand->name);
		}
		g_ptr_array_set_size(copies, (int)n_kept);
	}
	for (guint i = 0; i < copies->len && !hlo_interrupted(NULL); i++) {
		BufferValue *copy = copies->pdata[i];
		rewrite_begin(rw, "keep", (HloInstr *)copy->at.instr);
		rewrite_done(rw, "%s", why_kept(analysis, copy));
	}
	return !hlo_interrupted(error);
}

static bool
holds_other_write(const BufferValue *value)
{
	for (uint32_t i = 0; i < value->buffer->n_values; i++)
		if (value->buffer->values[i] != value && value->buffer->values[i]->kind != VALUE_MERGED)
			return true;
	return false;
}

static void
protect_read_only(Rewrite *rw, const AliasAnalysis *analysis)
{
	g_auto(CopySite) site = { 0 };
	for (guint i = 0; i < analysis->values->len; i++) {
		const BufferValue *value = analysis->values->pdata[i];
		if (!value_is_read_only(value) || !holds_other_write(value))
			continue;
		if (site.value != value->at.instr) {
			copy_site_clear(&site);
			site = (CopySite){ FOR_ALL_USERS, .value = (HloInstr *)value->at.instr };
		}
		add_step(rw, "protect", &site, value->at.leaf,
		         value->kind == VALUE_CONSTANT
		             ? "a constant may not be written over"
		             : "an argument that is not donated may not be written over");
	}
}

static void
copy_reshaped_updates(Rewrite *rw, const AliasAnalysis *analysis)
{
	for (uint32_t time = 0; time < analysis->n_points; time++) {
		HloInstr *instr = (HloInstr *)analysis->points[time].instr;
		for (size_t i = 0; instr->op == HLO_FUSION && i < instr->n_operands; i++)
			if (instr->operands[i]->op != HLO_COPY && updates_and_reshapes(instr, i))
				add_step(rw, "reshaped-update",
				         &(CopySite){ FOR_OPERAND, .user = instr, .operand = i }, 0,
				         hlo_intern_printf("XLA lets %%%s write over its operand only if "
				                           "their shapes are the same",
				                           instr->name));
	}
}

/* An aliased output keeps the original. */
static void
separate_outputs(Rewrite *rw, const AliasAnalysis *analysis)
{
	g_auto(CopySite) result = { FOR_ROOT, .value = analysis->module->entry->root };
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
	for (size_t leaf = 0; leaf < analysis->donors->len; leaf++)
		if (analysis->donors->pdata[leaf] && analysis->outputs[leaf])
			g_hash_table_add(taken, value_resolved(analysis->outputs[leaf])->buffer);
	for (size_t leaf = 0; leaf < analysis->donors->len; leaf++) {
		const BufferValue *value =
		    analysis->donors->pdata[leaf] ? NULL : value_resolved(analysis->outputs[leaf]);
		if (value && value->buffer->read_only)
			add_step(rw, "own-output", &result, leaf,
			         "an output may not be a constant, or an argument that is not donated");
		else if (value && !g_hash_table_add(taken, value->buffer))
			add_step(rw, "own-output", &result, leaf, "another output is in the same buffer");
	}
}

static bool
add_special_copies(Rewrite *rw, GError **error)
{
	void (*const parts[])(Rewrite * rw, const AliasAnalysis *analysis) = { protect_read_only,
		                                                               copy_reshaped_updates,
		                                                               separate_outputs };
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		g_autoptr(AliasAnalysis) analysis = aliases_new(rewrite_module(rw), error);
		if (!analysis)
			return false;
		parts[i](rw, analysis);
	}
	return true;
}

static bool
clean_up(Rewrite *rw, GError **error)
{
	return rewrite_run_pass(rw, &pass_tuple_simplifier, error) && rewrite_run_pass(rw, &pass_dce, error);
}

static int64_t
count_copies(const HloModule *module)
{
	int64_t count = 0;
	HLO_EACH_OF (copy, module, HLO_COPY)
		count++;
	return count;
}

static bool
insert_copies(Rewrite *rw, GError **error)
{
	const HloModule *module = rewrite_module(rw);
	if (!rewrite_run_pass(rw, &pass_flatten_call_graph, error))
		return false;
	int64_t counts[] = { count_copies(module), 0, 0 };
	if (!add_copies(rw, error))
		return false;
	counts[1] = count_copies(module);
	if (!clean_up(rw, error) || !remove_copies(rw, error))
		return false;
	counts[2] = count_copies(module);
	if (!add_special_copies(rw, error))
		return false;
	rewrite_summary(rw,
	                "copies: %" PRId64 " added, %" PRId64 " removed, %" PRId64 " added as special cases",
	                counts[1] - counts[0], counts[1] - counts[2], count_copies(module) - counts[2]);
	return clean_up(rw, error);
}

const Pass pass_copy_insertion = {
	.name = "copy-insertion",
	.summary = "Add the copies that let values share buffers, and remove those that are not needed",
	.run = insert_copies,
};
