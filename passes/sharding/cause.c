/* The first rule that fits is the cause. */
#include "ir/graph/metadata.h"
#include "ir/graph/query.h"
#include "passes/sharding/dims.h"
#include "passes/sharding/partitioner.h"

/* How much each sign says that an instruction is the owner. */
enum { FITS_SHAPE = 2, FITS_METADATA = 3, FITS_LOOSELY = 4, FITS_RULE = 16 };

typedef struct {
	Propagated *propagated;
	const HloMesh *mesh;
	const HloInstr *instr;
	const HloSpec *result;
	CollectiveReason *reason;
} Owner;

static const HloSpec replicated = { 0 };

const char *
collective_cause_name(CollectiveCause cause)
{
	static const char *const names[] = { "unknown",    "written", "reduction", "halo",
		                             "constraint", "output",  "operand" };
	return names[cause];
}

static const HloSpec *
spec_or_replicated(Propagated *propagated, HloLeaf leaf)
{
	const HloSpec *spec = propagated_spec(propagated, leaf);
	return spec ? spec : &replicated;
}

/* Constants, iotas and broadcast scalars are made in any sharding for nothing. */
static const HloSpec *
operand_spec(const Owner *owner, size_t i)
{
	const HloInstr *operand = owner->instr->operands[i];
	bool is_free = !hlo_shape_is_array(operand->shape) ||
	               IS_ONE_OF(operand->op, HLO_CONSTANT, HLO_IOTA) ||
	               (operand->op == HLO_BROADCAST && operand->operands[0]->shape->rank == 0);
	return is_free ? &replicated : spec_or_replicated(owner->propagated, (HloLeaf){ operand, 0 });
}

/* The result's sharding as that operand would need it. A summed dimension keeps what is not in the way. */
static HloSpec
wanted_spec(const Owner *owner, size_t i)
{
	const HloSpec *has = operand_spec(owner, i);
	HloSpec wanted = { .manual = has->manual };
	for (size_t dim = 0; dim < owner->instr->operands[i]->shape->rank; dim++) {
		int64_t role = dim_role(owner->instr, i, dim);
		const HloSpec *model = role >= 0 ? owner->result : role == DIM_WHOLE ? &replicated : has;
		HloAxes barred = role >= 0 ? 0 : hlo_spec_axes(owner->result) | owner->reason->axes;
		for (size_t k = 0; k < model->n_parts; k++)
			if (model->parts[k].dim == (role >= 0 ? (size_t)role : dim) &&
			    !(barred >> model->parts[k].factor & 1))
				hlo_spec_add(&wanted, dim, model->parts[k].factor);
	}
	return wanted;
}

static int64_t
dim_split_by(const HloSpec *spec, HloAxes axes)
{
	for (size_t k = 0; k < spec->n_parts; k++)
		if (axes >> spec->parts[k].factor & 1)
			return spec->parts[k].dim;
	return NO_DIM;
}

static bool
has_name_of(const HloInstr *a, const HloInstr *b)
{
	return hlo_instr_metadata(a).op_name == hlo_instr_metadata(b).op_name;
}

static bool
only_moves_data(const HloInstr *instr)
{
	return IS_ONE_OF(instr->op, HLO_RESHAPE, HLO_COPY, HLO_TRANSPOSE, HLO_SLICE, HLO_DYNAMIC_SLICE,
	                 HLO_PAD, HLO_ALL_GATHER, HLO_ALL_TO_ALL, HLO_COLLECTIVE_PERMUTE);
}

/* What the collective moves, before earlier steps of the same change. */
static const HloInstr *
first_moved(const HloInstr *made)
{
	const HloInstr *given = made->operands[0];
	while (given->n_operands && has_name_of(given, made) && only_moves_data(given))
		given = given->operands[0];
	return given;
}

/* The partitioner has done the owner's work already, on another split. */
static bool
moves_result(const Owner *owner)
{
	const HloInstr *given = first_moved(owner->reason->made);
	given = given->op == HLO_GET_TUPLE_ELEMENT ? given->operands[0] : given;
	return given->op == owner->instr->op && has_name_of(given, owner->instr) &&
	       owner->reason->moved.instr->op != given->op;
}

/* The collective's operand is a shard of that value, perhaps after earlier steps of the same change. */
static int
likeness(const Owner *owner, HloLeaf value)
{
	const HloInstr *given = first_moved(owner->reason->made);
	const HloShape *shard = hlo_shard_shape(owner->mesh, spec_or_replicated(owner->propagated, value),
	                                        hlo_shape_leaf(value.instr->shape, value.leaf));
	bool is_same_line = has_name_of(value.instr, given) &&
	                    hlo_instr_metadata(value.instr).frame == hlo_instr_metadata(given).frame;
	return FITS_SHAPE * (shard == given->shape->plain) + FITS_METADATA * is_same_line;
}

static int
choose(const Owner *owner, CollectiveCause cause, HloLeaf moved, const HloSpec *to)
{
	CollectiveReason *reason = owner->reason;
	reason->cause = cause;
	reason->moved = moved;
	reason->from = *spec_or_replicated(owner->propagated, moved);
	reason->to = *to;
	/* A later step of a change may run over axes that the value never had. */
	reason->changed = hlo_spec_axes(&reason->from) & reason->axes
	                      ? reason->axes
	                      : hlo_spec_axes(&reason->from) | reason->axes;
	reason->dim = dim_split_by(&reason->from, reason->changed);
	return likeness(owner, moved);
}

static bool
is_summed(const HloInstr *instr, size_t operand, size_t dim)
{
	return dim_role(instr, operand, dim) <= DIM_SUMMED;
}

/* An operand with such a dimension that the axes split. */
static bool
choose_split(const Owner *owner, CollectiveCause cause,
             bool (*test)(const HloInstr *instr, size_t operand, size_t dim), HloAxes axes)
{
	for (size_t i = 0; i < owner->instr->n_operands; i++) {
		const HloInstr *operand = owner->instr->operands[i];
		for (size_t dim = 0; dim < operand->shape->rank; dim++) {
			if ((axes && !(hlo_spec_dim_axes(operand_spec(owner, i), dim) & axes)) ||
			    !test(owner->instr, i, dim))
				continue;
			choose(owner, cause, (HloLeaf){ operand, 0 }, operand_spec(owner, i));
			owner->reason->dim = axes ? (int64_t)dim : NO_DIM;
			return true;
		}
	}
	return false;
}

/* One axis splits dimensions that do not correspond, or corresponding ones have different axes. */
static bool
operands_disagree(const Owner *owner, size_t i, size_t k)
{
	const HloSpec *a = operand_spec(owner, i), *b = operand_spec(owner, k);
	for (size_t x = 0; x < a->n_parts; x++) {
		for (size_t y = 0; y < b->n_parts; y++) {
			HloAxes first = hlo_spec_dim_axes(a, a->parts[x].dim),
			        second = hlo_spec_dim_axes(b, b->parts[y].dim);
			bool correspond = dim_role(owner->instr, i, a->parts[x].dim) ==
			                  dim_role(owner->instr, k, b->parts[y].dim);
			if (correspond ? first != second && ((first | second) & owner->reason->changed)
			               : (first & second & owner->reason->changed) != 0)
				return true;
		}
	}
	return false;
}

/* The operand that has to change, and that looks most like what the collective moves. */
static int
choose_resharded(const Owner *owner)
{
	CollectiveReason *reason = owner->reason;
	size_t chosen = 0;
	int best = -1;
	for (size_t i = 0; i < owner->instr->n_operands; i++) {
		HloSpec wanted = wanted_spec(owner, i),
		        has = hlo_spec_along(operand_spec(owner, i), reason->axes),
		        needs = hlo_spec_along(&wanted, reason->axes);
		int fit = !hlo_shape_is_array(owner->instr->operands[i]->shape)
		              ? -1
		              : FITS_LOOSELY * (has.n_parts && !hlo_spec_equal(&has, &needs)) +
		                    likeness(owner, (HloLeaf){ owner->instr->operands[i], 0 });
		chosen = fit > best ? i : chosen;
		best = MAX(best, fit);
	}
	if (best < 0)
		return 0;
	HloSpec wanted = wanted_spec(owner, chosen),
	        has = hlo_spec_along(operand_spec(owner, chosen), reason->axes),
	        needs = hlo_spec_along(&wanted, reason->axes);
	/* The operation's rule would keep these axes, but the collective shows that XLA does not. */
	if (hlo_collective_family(reason->made) == HLO_ALL_GATHER && hlo_spec_equal(&has, &needs))
		wanted = hlo_spec_along(&wanted, ~reason->axes);
	choose(owner, CAUSE_UNKNOWN, (HloLeaf){ owner->instr->operands[chosen], 0 }, &wanted);
	for (size_t k = 0; k < owner->instr->n_operands && !reason->rival; k++)
		reason->rival =
		    k != chosen && operands_disagree(owner, chosen, k) ? owner->instr->operands[k] : NULL;
	size_t dim = (size_t)reason->dim;
	bool is_reshaped = owner->instr->op == HLO_RESHAPE;
	reason->needs_whole =
	    reason->dim != NO_DIM && !reason->rival &&
	    (dim_role(owner->instr, chosen, dim) == DIM_WHOLE || dim_is_shifted(owner->instr, chosen, dim) ||
	     (owner->instr->op == HLO_REDUCE && owner->instr->n_operands > 2 &&
	      is_summed(owner->instr, chosen, dim)));
	reason->moves_result = reason->needs_whole && moves_result(owner);
	reason->cause =
	    reason->rival || (reason->needs_whole && !is_reshaped) ? CAUSE_OPERAND : CAUSE_UNKNOWN;
	return best + (reason->cause ? FITS_LOOSELY : 0);
}

/* The instruction whose value a root returns at that leaf. */
static HloLeaf
past_tuples(HloLeaf leaf)
{
	while (IS_ONE_OF(leaf.instr->op, HLO_TUPLE, HLO_GET_TUPLE_ELEMENT) && hlo_leaf_passed_on(leaf).instr)
		leaf = hlo_leaf_passed_on(leaf);
	return leaf;
}

static int
explain_passing(const Owner *owner, HloLeaf leaf)
{
	const HloInstr *root = leaf.instr->computation->module->entry->root;
	bool is_output =
	    leaf.instr == root || (root->op == HLO_GET_TUPLE_ELEMENT && leaf.instr == root->operands[0]);
	HloLeaf element =
	    leaf.instr->op == HLO_COPY ? (HloLeaf){ leaf.instr->operands[0], leaf.leaf } : past_tuples(leaf);
	int fit = choose(owner,
	                 leaf.instr->op == HLO_COPY ? CAUSE_CONSTRAINT
	                 : is_output                ? CAUSE_OUTPUT
	                                            : CAUSE_OPERAND,
	                 element, owner->result);
	owner->reason->blamed = leaf.instr->op == HLO_COPY ? leaf.instr : element.instr;
	HloSpec has = hlo_spec_along(&owner->reason->from, owner->reason->axes),
	        needs = hlo_spec_along(owner->result, owner->reason->axes);
	return fit + FITS_RULE * (has.n_parts && !hlo_spec_equal(&has, &needs)) +
	       FITS_LOOSELY * !hlo_spec_equal(&owner->reason->from, owner->result);
}

int
explain_by_owner(Propagated *propagated, const HloMesh *mesh, HloLeaf leaf, CollectiveReason *reason)
{
	const HloInstr *instr = leaf.instr;
	Owner owner = { propagated, mesh, instr, spec_or_replicated(propagated, leaf), reason };
	HloOpcode family = hlo_collective_family(reason->made);
	reason->owner = leaf;
	reason->blamed = instr;
	reason->dim = NO_DIM;
	reason->changed = reason->axes;
	if (hlo_op_is(instr->op, HLO_OP_COLLECTIVE)) {
		reason->cause = CAUSE_WRITTEN;
		return hlo_collective_family(instr) == family ? 2 * FITS_RULE : 0;
	}
	if (IS_ONE_OF(instr->op, HLO_COPY, HLO_TUPLE, HLO_GET_TUPLE_ELEMENT))
		return explain_passing(&owner, leaf);
	bool sums = IS_ONE_OF(family, HLO_ALL_REDUCE, HLO_REDUCE_SCATTER);
	int is_result =
	    FITS_SHAPE * (hlo_shard_shape(mesh, owner.result, hlo_shape_leaf(instr->shape, leaf.leaf)) ==
	                  reason->made->shape->plain);
	if (sums && choose_split(&owner, CAUSE_REDUCTION, is_summed, reason->axes))
		return FITS_RULE + FITS_METADATA + is_result;
	if (family == HLO_COLLECTIVE_PERMUTE &&
	    choose_split(&owner, CAUSE_HALO, dim_is_shifted, reason->axes))
		return FITS_RULE + likeness(&owner, reason->moved);
	/* The partitioner may itself have split the summed dimension. */
	if (sums && choose_split(&owner, CAUSE_REDUCTION, is_summed, 0))
		return FITS_LOOSELY + is_result;
	return choose_resharded(&owner);
}

void
follow_owner(Propagated *propagated, CollectiveReason *reason)
{
	const HloSpec *result = spec_or_replicated(propagated, reason->owner);
	g_autoptr(GArray) sources = find_sharding_sources(
	    propagated, (ShardingQuestion){ reason->owner, reason->changed,
	                                    dim_split_by(result, reason->changed), .through_users = true });
	const ShardingSource *source = sources->len ? &g_array_index(sources, ShardingSource, 0) : NULL;
	reason->cause = !source                         ? CAUSE_OPERAND
	                : source->kind == SOURCE_OUTPUT ? CAUSE_OUTPUT
	                                                : CAUSE_CONSTRAINT;
	reason->blamed = source ? past_tuples(source->at).instr : reason->blamed;
	reason->needs_whole &= !source;
}
