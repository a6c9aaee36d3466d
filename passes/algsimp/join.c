/* Concatenates and pads. */
#include "passes/algsimp/rule.h"

static bool
become_join(Simplifier *s, HloInstr *instr, const GPtrArray *pieces, const char *why)
{
	HloNewInstr what =
	    with_ints(HLO_CONCATENATE, (HloInstr **)pieces->pdata, HLO_ATTR_DIMENSIONS, dimensions_of(instr));
	what.n_operands = pieces->len;
	return become_new(s, instr, what, "%s", why);
}

static bool
one_piece(Simplifier *s, HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_operands; i++)
		if (instr->operands[i]->shape->dims == instr->shape->dims)
			return become(s, instr, instr->operands[i], "%%%s is all of it",
			              instr->operands[i]->name);
	return false;
}

static bool
empty_pieces(Simplifier *s, HloInstr *instr)
{
	g_autoptr(GPtrArray) pieces = g_ptr_array_new();
	for (size_t i = 0; i < instr->n_operands; i++)
		if (instr->operands[i]->shape->count)
			g_ptr_array_add(pieces, instr->operands[i]);
	return pieces->len && pieces->len < instr->n_operands &&
	       become_join(s, instr, pieces, "some pieces are empty");
}

static bool
is_private_join(const HloInstr *piece, const HloInstr *user)
{
	return piece->op == HLO_CONCATENATE && piece->n_uses == 1 && !hlo_instr_is_root(piece) &&
	       piece->shape->type == user->shape->type &&
	       hlo_ints_equal(dimensions_of(piece), dimensions_of(user)) && !why_must_stay(piece) &&
	       !hlo_instr_sharding(piece);
}

/* Applies only to the outermost concatenate. From the inside out, each step would copy all earlier
 * operands again. */
static bool
join_chain(Simplifier *s, HloInstr *instr)
{
	if (instr->n_uses == 1 && instr->uses[0].user->op == HLO_CONCATENATE &&
	    is_private_join(instr, instr->uses[0].user))
		return false;
	g_autoptr(GPtrArray) pieces = g_ptr_array_new();
	g_autoptr(GPtrArray) pending = g_ptr_array_new();
	size_t n_joins = 0;
	for (g_ptr_array_add(pending, instr); pending->len;) {
		HloInstr *piece = g_ptr_array_steal_index(pending, pending->len - 1);
		if (piece != instr && !is_private_join(piece, instr)) {
			g_ptr_array_add(pieces, piece);
			continue;
		}
		n_joins++;
		for (size_t i = piece->n_operands; i-- > 0;)
			g_ptr_array_add(pending, piece->operands[i]);
	}
	return n_joins > 1 &&
	       become_join(s, instr, pieces, "it can take the pieces of the joins that it reads");
}

static bool
rejoined_slices(Simplifier *s, HloInstr *instr)
{
	size_t dim = (size_t)dimensions_of(instr).at[0];
	int64_t covered = 0;
	HloInstr *whole = NULL;
	for (size_t i = 0; i < instr->n_operands; i++) {
		const HloInstr *slice = operand_of_kind(s, instr, i, HLO_SLICE);
		const int64_t *range = slice ? hlo_instr_ints(slice, HLO_ATTR_SLICE).at + 3 * dim : NULL;
		if (!slice || (whole && slice->operands[0] != whole) || range[0] != covered || range[2] != 1)
			return false;
		whole = slice->operands[0];
		covered = range[1];
	}
	return whole && whole->shape->dims == instr->shape->dims &&
	       become(s, instr, whole, "its pieces are the slices of %%%s, in order", whole->name);
}

/* A pad's padding value counts as one of its pieces. */
static bool
one_scalar(Simplifier *s, HloInstr *instr)
{
	HloInstr *scalar = instr->op == HLO_PAD ? instr->operands[1] : NULL;
	for (size_t i = 0; i < (instr->op == HLO_PAD ? 1 : instr->n_operands); i++) {
		const HloInstr *piece = operand_of_kind(s, instr, i, HLO_BROADCAST);
		if (!piece || piece->operands[0]->shape->rank || (scalar && piece->operands[0] != scalar))
			return false;
		scalar = piece->operands[0];
	}
	return scalar && become_new(s, instr, broadcast_of(&scalar, (HloInts){ 0 }), "every element is %%%s",
	                            scalar->name);
}

static bool
no_padding(Simplifier *s, HloInstr *instr)
{
	HloInts padding = hlo_instr_ints(instr, HLO_ATTR_PADDING);
	for (size_t i = 0; i < padding.n; i += 3)
		if (padding.at[i] || padding.at[i + 1] ||
		    (padding.at[i + 2] && instr->shape->dims[i / 3] > 1))
			return false;
	return become(s, instr, instr->operands[0], "it adds no padding");
}

static bool
pad_chain(Simplifier *s, HloInstr *instr)
{
	const HloInstr *inner = operand_of_kind(s, instr, 0, HLO_PAD);
	if (!inner || inner->operands[1] != instr->operands[1])
		return false;
	HloInts first = hlo_instr_ints(inner, HLO_ATTR_PADDING),
	        second = hlo_instr_ints(instr, HLO_ATTR_PADDING);
	int64_t both[3 * HLO_MAX_RANK];
	for (size_t i = 0; i < first.n; i++) {
		/* What the first cuts off is lost, and the second's interior would spread the first's edges.
		 */
		if (first.at[i] < 0 || (i % 3 == 2 && second.at[i]))
			return false;
		both[i] = first.at[i] + second.at[i];
	}
	HloNewInstr what = with_ints(HLO_PAD, inner->operands, HLO_ATTR_PADDING, (HloInts){ both, first.n });
	what.n_operands = 2;
	return become_new(s, instr, what, "%%%s pads with the same value", inner->name);
}

const AlgsimpRule join_rules[] = {
	EXACT_RULE("one-piece", "a concatenate of one piece is that piece", one_piece, HLO_CONCATENATE),
	EXACT_RULE("empty-pieces", "a concatenate needs no empty pieces", empty_pieces, HLO_CONCATENATE),
	EXACT_RULE("rejoined-slices", "the slices of an array, joined in order, are that array",
	           rejoined_slices, HLO_CONCATENATE),
	EXACT_RULE("one-scalar", "a concatenate or pad of one broadcast scalar is a broadcast", one_scalar,
	           HLO_CONCATENATE, HLO_PAD),
	EXACT_RULE("join-chain", "nested concatenates along one dimension are one", join_chain,
	           HLO_CONCATENATE),
	EXACT_RULE("no-padding", "a pad that adds nothing is its operand", no_padding, HLO_PAD),
	EXACT_RULE("pad-chain", "two pads with one value are one", pad_chain, HLO_PAD),
	{ .apply = NULL },
};
