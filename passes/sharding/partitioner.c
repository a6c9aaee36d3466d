/* Traces a collective back in two steps: to what the partitioner made, by its channel and metadata, and from
 * there to its owner. */
#include "passes/sharding/partitioner.h"

#include "ir/graph/metadata.h"
#include "ir/graph/query.h"

enum { MOST_STEPS = 8, MOST_OPERANDS = 1024 };

struct Partitioner {
	Propagated *propagated;
	const HloMesh *mesh;
	GHashTable *owners; /* from the key of some metadata to the instructions before that have it */
	GHashTable *twins;  /* likewise to the collectives after, by channel */
	GArray *made;       /* of MadeCollective */
};

typedef struct {
	const HloInstr *instr;
	HloAxes axes;
	HloMetadata own, given; /* the second is its operand's */
} MadeCollective;

static const void *
metadata_key(const HloInstr *instr)
{
	HloMetadata metadata = hlo_instr_metadata(instr);
	const int64_t key[] = { (int64_t)(intptr_t)metadata.op_name, metadata.frame, metadata.source.line };
	return hlo_intern_bytes(key, sizeof key);
}

static int64_t
channel_of(const HloInstr *instr)
{
	return hlo_instr_int(instr, HLO_ATTR_CHANNEL_ID, 0);
}

static void
add_by_metadata(GHashTable *table, const HloInstr *instr)
{
	const void *key = metadata_key(instr);
	if (!g_hash_table_contains(table, key))
		g_hash_table_insert(table, (void *)key, g_ptr_array_new());
	g_ptr_array_add(g_hash_table_lookup(table, key), (void *)instr);
}

static int
by_channel(const void *left, const void *right)
{
	int64_t a = channel_of(((const MadeCollective *)left)->instr),
	        b = channel_of(((const MadeCollective *)right)->instr);
	return (a > b) - (a < b);
}

Partitioner *
partitioner_new(Propagated *propagated, const HloModule *before, const HloModule *after, const HloMesh *mesh)
{
	Partitioner partitioner = {
		propagated, mesh, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
		g_array_new(FALSE, FALSE, sizeof(MadeCollective))
	};
	HLO_EACH_COMPUTATION (computation, before)
		HLO_EACH_INSTR (instr, computation)
			if (instr->n_operands &&
			    instr->n_operands <= (instr->op == HLO_TUPLE ? UINT32_MAX : MOST_OPERANDS))
				add_by_metadata(partitioner.owners, instr);
	HLO_EACH_WITH (instr, after, HLO_OP_COLLECTIVE) {
		if (instr->n_operands)
			g_array_append_vals(partitioner.made,
			                    (&(MadeCollective){ instr, hlo_collective_axes(mesh, instr),
			                                        hlo_instr_metadata(instr),
			                                        hlo_instr_metadata(instr->operands[0]) }),
			                    1);
	}
	g_array_sort(partitioner.made, by_channel);
	for (guint i = 0; i < partitioner.made->len; i++)
		add_by_metadata(partitioner.twins, g_array_index(partitioner.made, MadeCollective, i).instr);
	return g_memdup2(&partitioner, sizeof partitioner);
}

void
partitioner_free(Partitioner *partitioner)
{
	g_hash_table_unref(partitioner->owners);
	g_hash_table_unref(partitioner->twins);
	g_array_unref(partitioner->made);
	g_free(partitioner);
}

/* Inlining puts the caller's name in front. A combiner writes "common/(one:other)". */
static bool
name_includes(const char *later, const char *name)
{
	if (!later || !name)
		return later == name;
	const char *list = strstr(later, "/(");
	size_t common = list ? (size_t)(list - later) + 1 : 0;
	return list ? strstr(list, name + (strncmp(later, name, common) == 0 ? common : 0)) != NULL
	            : g_str_has_suffix(later, name);
}

typedef struct {
	const HloInstr *collective;
	HloMetadata metadata;
	HloAxes axes;
	GHashTable *taken; /* by its earlier operands */
} LaterCollective;

/* Each sign outweighs those after it. A GPU fuses an all-reduce and a slice into a reduce-scatter, under a
 * new channel. */
static int
descent_likeness(const LaterCollective *later, size_t operand, const HloMetadata *maker,
                 const MadeCollective *made)
{
	HloOpcode family = hlo_collective_family(later->collective), was = hlo_collective_family(made->instr);
	if (family != was && (family != HLO_REDUCE_SCATTER || was != HLO_ALL_REDUCE))
		return 0;
	const HloInstr *given = later->collective->operands[operand];
	bool has_name = later->metadata.op_name && name_includes(later->metadata.op_name, made->own.op_name),
	     is_first = operand == 0;
	bool has_channel =
	    is_first && family == was && channel_of(later->collective) == channel_of(made->instr);
	bool has_given =
	    maker->op_name && made->given.op_name && name_includes(maker->op_name, made->given.op_name);
	bool has_size = given->shape->count == made->instr->operands[0]->shape->count;
	if (made->axes == later->axes ? !has_name && !has_channel && !has_given
	                              : !(has_name && has_size && (made->axes & later->axes)))
		return 0;
	const bool signs[] = { made->axes == later->axes,
		               has_channel && (has_name || !later->metadata.op_name),
		               has_name,
		               has_size,
		               has_given,
		               has_given && maker->source.line == made->given.source.line,
		               has_given && maker->frame == made->given.frame,
		               is_first && later->metadata.source.line == made->own.source.line,
		               has_channel,
		               !g_hash_table_contains(later->taken, made->instr) };
	int score = 1;
	for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
		score = 2 * score + signs[i];
	return score;
}

/* The metadata of what computes an operand, past what has none, and out of an asynchronous wrapper. */
static HloMetadata
given_metadata(const HloInstr *given, const HloInstr *wrapper)
{
	for (int step = 0; step < MOST_STEPS; step++) {
		if (wrapper && given->op == HLO_PARAMETER && given->computation == wrapper->called[0] &&
		    given->parameter_number < wrapper->n_operands)
			given = wrapper->operands[given->parameter_number];
		else if (!hlo_instr_metadata(given).op_name && given->n_operands)
			given = given->operands[0];
	}
	return hlo_instr_metadata(given);
}

static const HloInstr *
find_made(const Partitioner *partitioner, const LaterCollective *later, size_t operand,
          const HloInstr *wrapper)
{
	HloMetadata maker = given_metadata(later->collective->operands[operand], wrapper);
	const HloInstr *best = NULL;
	int best_score = 0;
	for (guint i = 0; i < partitioner->made->len; i++) {
		const MadeCollective *made = &g_array_index(partitioner->made, MadeCollective, i);
		if (made->instr == later->collective)
			return made->instr;
		int score = descent_likeness(later, operand, &maker, made);
		best = score > best_score ? made->instr : best;
		best_score = MAX(score, best_score);
	}
	return best;
}

/* How many like it have lower channels, which rise with the order of the owners. */
static guint
place_among_twins(const Partitioner *partitioner, const HloInstr *made)
{
	const GPtrArray *twins = g_hash_table_lookup(partitioner->twins, metadata_key(made));
	guint place = 0;
	for (guint i = 0; twins->pdata[i] != made; i++) {
		const HloInstr *twin = twins->pdata[i];
		place += twin->computation == made->computation && twin->shape->plain == made->shape->plain &&
		         hlo_collective_groups(twin) && hlo_collective_groups(made) && twin->op == made->op &&
		         hlo_groups_equal(hlo_collective_groups(twin), hlo_collective_groups(made));
	}
	return place;
}

/* The partitioner names a computation after the one that it was. */
static bool
is_made_from(const HloComputation *after, const HloComputation *before)
{
	return g_str_has_prefix(after->name, before->name) &&
	       g_str_has_prefix(after->name + strlen(before->name), "_spmd");
}

static void
find_owner(const Partitioner *partitioner, CollectiveReason *reason)
{
	enum { IN_COMPUTATION = 1024 };
	const GPtrArray *candidates = g_hash_table_lookup(partitioner->owners, metadata_key(reason->made));
	const CollectiveReason blank = *reason;
	guint place = place_among_twins(partitioner, reason->made), n_tied = 0;
	int best = 0;
	for (guint i = 0; candidates && i < candidates->len; i++) {
		const HloInstr *candidate = candidates->pdata[i];
		for (size_t leaf = 0;
		     leaf < MIN(candidate->shape->n_leaves, candidate->op == HLO_TUPLE ? SIZE_MAX : 1);
		     leaf++) {
			CollectiveReason trial = blank;
			int fit =
			    1 +
			    explain_by_owner(partitioner->propagated, partitioner->mesh,
			                     (HloLeaf){ candidate, leaf }, &trial) +
			    IN_COMPUTATION * is_made_from(reason->made->computation, candidate->computation);
			n_tied = fit > best ? 0 : n_tied + (fit == best);
			if (fit > best || (fit == best && n_tied <= place))
				*reason = trial;
			best = MAX(best, fit);
		}
	}
	if (reason->owner.instr && reason->cause == CAUSE_UNKNOWN)
		follow_owner(partitioner->propagated, reason);
}

/* Gathers that give more than is wanted, which a slice of the same owner cuts down again. */
static bool
is_sliced_again(const HloInstr *instr, const void *key, int steps)
{
	for (size_t i = 0; steps && i < instr->n_uses; i++) {
		const HloInstr *user = instr->uses[i].user;
		if (instr->uses[i].index || metadata_key(user) != key)
			continue;
		if (user->op == HLO_DYNAMIC_SLICE && user->shape->count < instr->shape->count)
			return true;
		if (IS_ONE_OF(user->op, HLO_ALL_GATHER, HLO_RESHAPE, HLO_TRANSPOSE, HLO_COPY, HLO_SLICE,
		              HLO_PAD) &&
		    is_sliced_again(user, key, steps - 1))
			return true;
	}
	return false;
}

static bool
is_involuntary(const CollectiveReason *reason)
{
	const HloInstr *made = reason->made;
	const void *key = metadata_key(made);
	if (made->op != HLO_ALL_GATHER || reason->cause == CAUSE_WRITTEN || reason->needs_whole ||
	    (reason->owner.instr && !reason->to.n_parts))
		return false;
	for (const HloInstr *at = made; at->n_operands && metadata_key(at) == key; at = at->operands[0])
		if (at->op == HLO_ALL_TO_ALL)
			return false;
	return is_sliced_again(made, key, MOST_STEPS);
}

static bool
ends_in_one_of(const char *name, const char *const *primitives)
{
	const char *last = name && strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
	for (; last && *primitives; primitives++)
		if (g_str_has_prefix(last, *primitives))
			return true;
	return false;
}

static CollectiveCause
guess_cause(const HloInstr *collective, const char *name)
{
	static const char *const written[] = { "psum",           "pmax",       "pmin",
		                               "pmean",          "ppermute",   "pbroadcast",
		                               "all_gather",     "all_to_all", "ragged_all_to_all",
		                               "reduce_scatter", NULL },
	                         *const constraints[] = { "sharding_constraint", "reshard", "shard_map",
		                                          NULL },
	                         *const shifts[] = {
		                         "conv_general", "reduce_window", "select_and_scatter", "slice",
		                         "pad",          "rev",           "concatenate",        NULL
	                         };
	HloOpcode family = hlo_collective_family(collective);
	if (ends_in_one_of(name, written) || hlo_collective_mode(collective) == HLO_CROSS_REPLICA)
		return CAUSE_WRITTEN;
	if (ends_in_one_of(name, constraints))
		return CAUSE_CONSTRAINT;
	if (name && IS_ONE_OF(family, HLO_ALL_REDUCE, HLO_REDUCE_SCATTER))
		return CAUSE_REDUCTION;
	return family == HLO_COLLECTIVE_PERMUTE && ends_in_one_of(name, shifts) ? CAUSE_HALO : CAUSE_UNKNOWN;
}

GArray *
find_collective_reasons(Partitioner *partitioner, const HloMesh *mesh, const HloInstr *collective,
                        const HloInstr *wrapper)
{
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
	LaterCollective later = { collective, hlo_instr_metadata(collective),
		                  hlo_collective_axes(mesh, collective), taken };
	later.metadata = later.metadata.op_name || !wrapper ? later.metadata : hlo_instr_metadata(wrapper);
	GArray *reasons = g_array_new(FALSE, FALSE, sizeof(CollectiveReason));
	/* Only a combiner's operands have causes of their own. */
	bool is_combined = !IS_ONE_OF(collective->op, HLO_ALL_TO_ALL, HLO_RAGGED_ALL_TO_ALL) &&
	                   !hlo_instr_attr(collective, HLO_ATTR_SLICE_SIZES);
	CollectiveReason reason;
	for (size_t i = 0; i < collective->n_operands && !hlo_interrupted(NULL); i++) {
		if (i == 0 || is_combined) {
			reason = (CollectiveReason){ .axes = later.axes,
				                     .made = partitioner
				                                 ? find_made(partitioner, &later, i, wrapper)
				                                 : NULL,
				                     .dim = NO_DIM };
			if (reason.made) {
				g_hash_table_add(taken, (void *)reason.made);
				find_owner(partitioner, &reason);
				reason.is_involuntary = is_involuntary(&reason);
			}
			reason.cause = reason.owner.instr ? reason.cause
			                                  : guess_cause(collective, later.metadata.op_name);
		}
		g_array_append_val(reasons, reason);
	}
	return reasons;
}
