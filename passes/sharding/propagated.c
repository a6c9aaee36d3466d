/* Each leaf of each instruction is a node. An edge joins it to what it is made from, also across calls and
 * loops. */
#include "passes/sharding/propagated.h"

#include "ir/graph/metadata.h"
#include "ir/graph/query.h"
#include "passes/sharding/dims.h"

enum { MOST_VISITS = 20000, PASSED_ON = -1 };

typedef struct ValueEdge ValueEdge;
struct ValueEdge {
	HloLeaf user, used;
	int64_t operand; /* or PASSED_ON */
	ValueEdge *next_of_user, *next_of_used;
};

typedef struct {
	ValueEdge *to_operands, *to_users;
} ValueNode;

struct Propagated {
	const HloModule *module;
	const HloMesh *mesh;
	ValueNode **nodes; /* by instruction id and leaf; made at the first walk */
	GHashTable *specs; /* by HloSharding */
	HloArena arena;
};

Propagated *
propagated_new(const HloModule *module, const HloMesh *mesh)
{
	return g_memdup2(&(Propagated){ module, mesh, .specs = g_hash_table_new(NULL, NULL) },
	                 sizeof(Propagated));
}

void
propagated_free(Propagated *propagated)
{
	g_hash_table_unref(propagated->specs);
	hlo_arena_clear(&propagated->arena);
	g_free(propagated);
}

const HloSpec *
propagated_spec(Propagated *propagated, HloLeaf value)
{
	const HloSharding *sharding =
	    hlo_sharding_leaf(hlo_instr_sharding(value.instr), value.instr->shape, value.leaf);
	if (!g_hash_table_contains(propagated->specs, sharding)) {
		HloSpec *spec = hlo_arena_new(&propagated->arena, HloSpec, 1);
		g_hash_table_insert(propagated->specs, (void *)sharding,
		                    hlo_spec_of(propagated->mesh, sharding, spec) ? spec : NULL);
	}
	return g_hash_table_lookup(propagated->specs, sharding);
}

static ValueNode *
node_of(Propagated *propagated, HloLeaf leaf)
{
	ValueNode **nodes = &propagated->nodes[leaf.instr->id];
	*nodes = *nodes ? *nodes : hlo_arena_new(&propagated->arena, ValueNode, leaf.instr->shape->n_leaves);
	return *nodes + leaf.leaf;
}

static void
add_edge(Propagated *propagated, HloLeaf user, HloLeaf used, int64_t operand)
{
	ValueNode *from = node_of(propagated, user), *to = node_of(propagated, used);
	ValueEdge *edge = hlo_arena_new(&propagated->arena, ValueEdge, 1);
	*edge = (ValueEdge){ user, used, operand, from->to_operands, to->to_users };
	from->to_operands = to->to_users = edge;
}

static void
pass_all_on(Propagated *propagated, const HloInstr *user, const HloInstr *used)
{
	for (size_t leaf = 0; leaf < MIN(user->shape->n_leaves, used->shape->n_leaves); leaf++)
		add_edge(propagated, (HloLeaf){ user, leaf }, (HloLeaf){ used, leaf }, PASSED_ON);
}

static void
add_call_edges(Propagated *propagated, const HloInstr *caller)
{
	for (size_t k = 0; k < caller->n_called; k++) {
		const HloComputation *callee = caller->called[k];
		size_t first = caller->op == HLO_CONDITIONAL ? k + 1 : 0;
		for (size_t i = 0; i < callee->n_parameters && first + i < caller->n_operands; i++)
			pass_all_on(propagated, callee->parameters[i], caller->operands[first + i]);
		if (caller->op != HLO_WHILE || k == HLO_WHILE_BODY)
			pass_all_on(propagated, caller, callee->root);
		if (caller->op == HLO_WHILE && k == HLO_WHILE_BODY)
			pass_all_on(propagated, callee->parameters[0], callee->root);
	}
}

static void
add_edges(Propagated *propagated, const HloInstr *instr)
{
	if (IS_ONE_OF(instr->op, HLO_CALL, HLO_WHILE, HLO_CONDITIONAL)) {
		add_call_edges(propagated, instr);
		return;
	}
	for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
		HloLeaf own = { instr, leaf }, passed = hlo_leaf_passed_on(own);
		if (passed.instr)
			add_edge(propagated, own, passed, PASSED_ON);
		/* Where each result has its own operand, the others do not matter. */
		bool is_paired = instr->shape->n_leaves > 1 && leaf < instr->n_operands;
		for (size_t i = is_paired ? leaf : 0;
		     !passed.instr && i < (is_paired ? leaf + 1 : instr->n_operands); i++)
			if (hlo_shape_is_array(instr->operands[i]->shape))
				add_edge(propagated, own, (HloLeaf){ instr->operands[i], 0 }, (int64_t)i);
	}
}

/* On a mesh of explicit axes, ordinary operations get such a copy too, under their own names. */
bool
is_constraint(const HloInstr *instr)
{
	if (instr->op != HLO_COPY && !hlo_instr_is_custom_call(instr, "Sharding"))
		return false;
	const char *name = hlo_instr_metadata(instr).op_name;
	return !name || strstr(name, "sharding_constraint") || g_str_has_suffix(name, "reshard") ||
	       g_str_has_suffix(name, "shard_map");
}

const char *
sharding_source_name(ShardingSourceKind kind)
{
	static const char *const names[] = { "argument", "constraint", "shard_map", "output" };
	return names[kind];
}

static bool
is_source(const Propagated *propagated, HloLeaf at, ShardingSourceKind *kind)
{
	const HloInstr *instr = at.instr;
	const HloComputation *entry = propagated->module->entry;
	const char *name = is_constraint(instr) ? hlo_instr_metadata(instr).op_name : NULL;
	*kind = hlo_instr_border(instr) == HLO_LEAVES_MANUAL || (name && g_str_has_suffix(name, "shard_map"))
	            ? SOURCE_SHARD_MAP
	        : is_constraint(instr)       ? SOURCE_CONSTRAINT
	        : instr->op == HLO_PARAMETER ? SOURCE_ARGUMENT
	                                     : SOURCE_OUTPUT;
	if (*kind == SOURCE_ARGUMENT)
		return instr->computation == entry &&
		       !hlo_sharding_is_free(propagated->module, HLO_ATTR_PROPAGATE_TO_PARAMETERS,
		                             entry->n_parameters == 1 ? at.leaf
		                                                      : (size_t)instr->parameter_number);
	return *kind != SOURCE_OUTPUT ||
	       (instr == entry->root && hlo_instr_sharding(instr) &&
	        !hlo_sharding_is_free(propagated->module, HLO_ATTR_PROPAGATE_TO_OUTPUT, at.leaf));
}

typedef struct {
	HloLeaf at;
	int64_t dim;
	int distance;
} SourceVisit;

typedef struct {
	Propagated *propagated;
	ShardingQuestion question;
	GArray *queue; /* of SourceVisit */
	GHashTable *seen;
} SourceWalk;

static bool
carries_split(const SourceWalk *walk, HloLeaf at, int64_t dim)
{
	const HloSpec *spec = propagated_spec(walk->propagated, at);
	if (!hlo_instr_sharding(at.instr) && hlo_op_passes_leaves_on(at.instr->op))
		return true;
	if (!spec || hlo_shape_leaf(at.instr->shape, at.leaf)->rank == 0)
		return false;
	return dim == NO_DIM ? !(hlo_spec_axes(spec) & walk->question.axes)
	                     : (hlo_spec_dim_axes(spec, (size_t)dim) & walk->question.axes) != 0;
}

static void
visit(SourceWalk *walk, HloLeaf at, int64_t dim, int distance)
{
	if (at.instr != walk->question.barrier && carries_split(walk, at, dim) &&
	    g_hash_table_add(walk->seen, node_of(walk->propagated, at)))
		g_array_append_vals(walk->queue, &(SourceVisit){ at, dim, distance }, 1);
}

/* A slice of one element is a lookup, but may still be marked as split. */
static int64_t
dim_across(const ValueEdge *edge, size_t dim)
{
	return edge->user.instr->op == HLO_SLICE ? (int64_t)dim
	                                         : dim_role(edge->user.instr, (size_t)edge->operand, dim);
}

static void
visit_neighbours(SourceWalk *walk, SourceVisit from)
{
	const ValueNode *node = node_of(walk->propagated, from.at);
	for (const ValueEdge *edge = walk->question.through_operands ? node->to_operands : NULL; edge;
	     edge = edge->next_of_user) {
		if (edge->operand == PASSED_ON || from.dim == NO_DIM)
			visit(walk, edge->used, from.dim, from.distance + 1);
		for (size_t d = 0;
		     edge->operand != PASSED_ON && from.dim != NO_DIM && d < edge->used.instr->shape->rank;
		     d++)
			if (dim_across(edge, d) == from.dim)
				visit(walk, edge->used, (int64_t)d, from.distance + 1);
	}
	for (const ValueEdge *edge = walk->question.through_users ? node->to_users : NULL; edge;
	     edge = edge->next_of_used) {
		bool is_same = edge->operand == PASSED_ON || from.dim == NO_DIM;
		int64_t dim = is_same ? from.dim : dim_across(edge, (size_t)from.dim);
		if (is_same || dim >= 0)
			visit(walk, edge->user, dim, from.distance + 1);
	}
}

GArray *
find_sharding_sources(Propagated *propagated, ShardingQuestion question)
{
	if (!propagated->nodes) {
		propagated->nodes =
		    hlo_arena_new(&propagated->arena, ValueNode *, hlo_module_instr_ids(propagated->module));
		HLO_EACH_COMPUTATION (computation, propagated->module)
			HLO_EACH_INSTR (instr, computation)
				add_edges(propagated, instr);
	}
	g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(SourceVisit));
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	SourceWalk walk = { propagated, question, queue, seen };
	GArray *sources = g_array_new(FALSE, FALSE, sizeof(ShardingSource));
	visit(&walk, question.start, question.dim, 0);
	for (guint i = 0; i < MIN(queue->len, MOST_VISITS); i++) {
		SourceVisit next = g_array_index(queue, SourceVisit, i);
		ShardingSource source = { .at = next.at, .distance = next.distance };
		if (sources->len && next.distance > g_array_index(sources, ShardingSource, 0).distance)
			break;
		if (is_source(propagated, next.at, &source.kind))
			g_array_append_val(sources, source);
		else
			visit_neighbours(&walk, next);
	}
	return sources;
}
