#include "passes/buffers/sharing.h"

#include "ir/graph/query.h"

/* Keeps a look through views and nested fusions short. */
enum { MOST_STEPS = 16 };

static void
add_part(GArray **pairs, const HloInstr *instr, HloInts output, int64_t operand, HloInts index)
{
	if (operand < 0 || operand >= instr->n_operands)
		return;
	size_t first = 0, operand_first = 0;
	const HloShape *part = hlo_shape_at(instr->shape, output, &first),
	               *given = hlo_shape_at(instr->operands[operand]->shape, index, &operand_first);
	for (size_t i = 0; part && given && i < MIN(part->n_leaves, given->n_leaves); i++) {
		*pairs = *pairs ? *pairs : g_array_new(FALSE, FALSE, sizeof(InPlacePair));
		g_array_append_vals(*pairs, &(InPlacePair){ first + i, (size_t)operand, operand_first + i },
		                    1);
	}
}

/* Result i for operand i, or the whole result for a single operand. */
static void
add_each(GArray **pairs, const HloInstr *instr, int64_t count)
{
	for (int64_t i = 0; i < count; i++)
		add_part(pairs, instr, (HloInts){ &i, count > 1 }, i, (HloInts){ 0 });
}

HloLeaf
past_views(HloLeaf leaf)
{
	for (int step = 0; step < MOST_STEPS; step++) {
		bool is_view = leaf.instr->op == HLO_BITCAST &&
		               leaf.instr->operands[0]->shape->n_leaves == leaf.instr->shape->n_leaves;
		HloLeaf next =
		    is_view ? (HloLeaf){ leaf.instr->operands[0], leaf.leaf } : hlo_leaf_passed_on(leaf);
		if (!next.instr)
			break;
		leaf = next;
	}
	return leaf;
}

static void
add_fused(GArray **pairs, const HloInstr *fusion)
{
	const HloInstr *root = fusion->called[0]->root;
	for (size_t leaf = 0; leaf < MIN(root->shape->n_leaves, fusion->shape->n_leaves); leaf++) {
		HloLeaf made = past_views((HloLeaf){ root, leaf });
		g_autoptr(GArray) inner = in_place_pairs(made.instr);
		for (guint i = 0; inner && i < inner->len; i++) {
			InPlacePair pair = g_array_index(inner, InPlacePair, i);
			HloLeaf target =
			    past_views((HloLeaf){ made.instr->operands[pair.operand], pair.operand_leaf });
			int64_t number =
			    target.instr->op == HLO_PARAMETER ? target.instr->parameter_number : INT64_MAX;
			if (pair.leaf != made.leaf || number >= fusion->n_operands ||
			    target.leaf >= fusion->operands[number]->shape->n_leaves)
				continue;
			*pairs = *pairs ? *pairs : g_array_new(FALSE, FALSE, sizeof(InPlacePair));
			g_array_append_vals(*pairs, &(InPlacePair){ leaf, (size_t)number, target.leaf }, 1);
		}
	}
}

GArray *
in_place_pairs(const HloInstr *instr)
{
	GArray *pairs = NULL;
	const HloInts whole = { 0 };
	switch (instr->op) {
	case HLO_DYNAMIC_UPDATE_SLICE:
	case HLO_SET_DIMENSION_SIZE: add_each(&pairs, instr, 1); break;
	case HLO_SCATTER: add_each(&pairs, instr, instr->n_operands / 2); break;
	case HLO_ALL_REDUCE_START: add_each(&pairs, instr, instr->n_operands); break;
	case HLO_RAGGED_ALL_TO_ALL: add_part(&pairs, instr, whole, 1, whole); break;
	case HLO_COLLECTIVE_PERMUTE:
	case HLO_COLLECTIVE_PERMUTE_START:
		if (instr->n_operands == 4 && hlo_instr_attr(instr, HLO_ATTR_SLICE_SIZES))
			add_part(&pairs, instr,
			         (HloInts){ &(int64_t){ 1 }, instr->op == HLO_COLLECTIVE_PERMUTE_START }, 1,
			         whole);
		break;
	case HLO_FUSION: add_fused(&pairs, instr); break;
	default: break;
	}
	const HloAttr *listed = hlo_instr_attr(instr, HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING);
	for (size_t i = 0; listed && i < listed->aliases.n; i++)
		add_part(&pairs, instr, listed->aliases.at[i].output, listed->aliases.at[i].operand,
		         listed->aliases.at[i].index);
	return pairs;
}

/* Each element of the operand goes only to the same place in the user's result. */
static bool
keeps_places(HloUse use, const HloInstr *parameter)
{
	const HloInstr *instr = use.user;
	return (instr->op == HLO_DYNAMIC_UPDATE_SLICE && use.index == 0) ||
	       (instr->op == HLO_TUPLE && hlo_instr_is_root(instr)) ||
	       (hlo_instr_is_elementwise(instr) &&
	        (instr->op != HLO_COPY || instr->shape->layout == parameter->shape->layout));
}

static bool
is_used_elementwise(const HloInstr *parameter)
{
	g_autoptr(GPtrArray) queue = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_ptr_array_add(queue, (void *)parameter);
	for (guint i = 0; i < queue->len; i++) {
		const HloInstr *instr = queue->pdata[i];
		for (size_t k = 0; k < instr->n_uses; k++) {
			if (!keeps_places(instr->uses[k], parameter))
				return false;
			if (g_hash_table_add(seen, instr->uses[k].user))
				g_ptr_array_add(queue, instr->uses[k].user);
		}
	}
	return true;
}

static bool
adds_to_product(const HloInstr *root, const HloInstr *parameter)
{
	if (root->op != HLO_ADD || parameter->n_uses != 1 || parameter->uses[0].user != root)
		return false;
	return IS_ONE_OF(root->operands[1 - parameter->uses[0].index]->op, HLO_DOT, HLO_CONVOLUTION);
}

bool
may_overwrite(const HloInstr *instr, InPlacePair pair)
{
	g_autoptr(GArray) pairs = in_place_pairs(instr);
	for (guint i = 0; pairs && i < pairs->len; i++)
		if (memcmp(&g_array_index(pairs, InPlacePair, i), &pair, sizeof pair) == 0)
			return true;
	const HloShape *operand = instr->operands[pair.operand]->shape,
	               *result = hlo_shape_leaf(instr->shape, pair.leaf);
	if (!hlo_shape_is_array(operand) || !hlo_shape_equal_with_layout(operand, result))
		return false;
	if (instr->op == HLO_SORT || instr->op == HLO_TRIANGULAR_SOLVE)
		return pair.operand == (instr->op == HLO_SORT ? pair.leaf : 1);
	if (instr->op != HLO_FUSION)
		return hlo_instr_is_elementwise(instr);
	const HloComputation *body = instr->called[0];
	const HloInstr *parameter = pair.operand < body->n_parameters ? body->parameters[pair.operand] : NULL;
	return parameter && (adds_to_product(body->root, parameter) || is_used_elementwise(parameter));
}

const HloInstr *
copied_operand(const HloInstr *instr)
{
	if (hlo_instr_is_copy(instr))
		return hlo_shape_is_array(instr->operands[0]->shape) ? instr->operands[0] : NULL;
	const HloInstr *root =
	    instr->op == HLO_FUSION && instr->n_operands == 1 ? instr->called[0]->root : NULL;
	bool only_copies = root && root->op == HLO_COPY && root->operands[0]->op == HLO_PARAMETER &&
	                   hlo_shape_is_array(instr->shape) && hlo_shape_is_array(instr->operands[0]->shape);
	return only_copies ? instr->operands[0] : NULL;
}

HloLeaf
fused_copy_source(HloLeaf output)
{
	const HloInstr *fusion = output.instr, *root = fusion->called[0]->root;
	if (root->op != HLO_TUPLE || root->n_operands != fusion->shape->n_leaves ||
	    root->shape->n_leaves != root->n_operands || root->operands[output.leaf]->op != HLO_COPY)
		return (HloLeaf){ 0 };
	const HloInstr *copied = root->operands[output.leaf]->operands[0];
	bool is_only_copied = true;
	for (size_t i = 0; i < copied->n_uses; i++) {
		if (copied->uses[i].user == root)
			return (HloLeaf){ fusion, copied->uses[i].index };
		is_only_copied &= copied->uses[i].user->op == HLO_COPY;
	}
	bool is_operand = copied->op == HLO_PARAMETER && copied->parameter_number < fusion->n_operands &&
	                  hlo_shape_is_array(fusion->operands[copied->parameter_number]->shape);
	return (HloLeaf){ is_operand && is_only_copied ? fusion->operands[copied->parameter_number] : NULL,
		          0 };
}

bool
updates_and_reshapes(const HloInstr *instr, size_t operand)
{
	g_autoptr(GArray) pairs = instr->op == HLO_FUSION ? in_place_pairs(instr) : NULL;
	const HloShape *given = pairs ? instr->operands[operand]->shape : NULL;
	for (guint i = 0; pairs && i < pairs->len && hlo_shape_is_array(given); i++) {
		InPlacePair pair = g_array_index(pairs, InPlacePair, i);
		if (pair.operand == operand && hlo_shape_leaf(instr->shape, pair.leaf)->plain != given->plain)
			return true;
	}
	return false;
}
