/* From selected instructions to a scene. Each gets a node, in a cluster for its computation. An edge is drawn
 * if both its ends are selected and near each other; a stub counts the neighbours that are left.
 *
 * The later side is added first. The earlier one then shares its clusters, nodes and edges wherever the
 * matching says that they are the same. */
#include "ir/graph/query.h"
#include "viz/node.h"

/* Longer edges are hard to follow, and cost the layout more than nodes do. */
enum { LONGEST_EDGE_RANKS = 12 };
enum { MOST_LABEL_BYTES = 6 };

typedef struct {
	const Picture *picture;
	Scene *scene;
	GHashTable *nodes;    /* by instruction, of either side */
	GHashTable *clusters; /* by computation, of either side */

	/* Of the side being added. */
	SceneSide side;
	const Selection *selection;
	GHashTable *callers; /* from a computation to the selected caller that it is drawn with */
	GHashTable *ranks;   /* by instruction: an estimate of its row */
} SceneBuilder;

/* A picture is small, and an edge that is asked for again is most often the latest. */
static SceneEdge *
find_edge(const Scene *scene, const SceneNode *from, const SceneNode *to, EdgeKind kind)
{
	for (size_t i = scene->edges->len; i-- > 0;) {
		SceneEdge *edge = scene->edges->pdata[i];
		if (edge->from == from && edge->to == to && edge->kind == kind)
			return edge;
	}
	return NULL;
}

static SceneEdge *
join(SceneBuilder *builder, SceneNode *from, SceneNode *to, EdgeKind kind)
{
	SceneEdge *edge = find_edge(builder->scene, from, to, kind);
	if (!edge)
		edge = scene_add_edge(builder->scene, from, to, kind);
	if (!edge->labels[builder->side])
		edge->labels[builder->side] = "";
	return edge;
}

static SceneNode *
node_of(const SceneBuilder *builder, const HloInstr *instr)
{
	return g_hash_table_lookup(builder->nodes, instr);
}

static const char *
cluster_title(SceneBuilder *builder, const HloComputation *computation, const HloInstr *caller)
{
	const char *role = "";
	if (caller && caller->op == HLO_WHILE)
		role = computation == caller->called[HLO_WHILE_BODY] ? "loop body " : "loop condition ";
	else if (caller && caller->op == HLO_CONDITIONAL)
		role = "branch ";
	else if (computation == computation->module->entry)
		role = "ENTRY ";
	return scene_text(builder->scene, "%s%%%s", role, computation->name);
}

static SceneCluster *
cluster_of(SceneBuilder *builder, const HloComputation *computation)
{
	SceneCluster *cluster = g_hash_table_lookup(builder->clusters, computation);
	if (cluster)
		return cluster;
	const HloInstr *caller = g_hash_table_lookup(builder->callers, computation);
	const SceneCluster *parent = caller ? cluster_of(builder, caller->computation) : NULL;
	if (builder->side == SIDE_BEFORE)
		cluster = g_hash_table_lookup(
		    builder->clusters,
		    builder->picture->diff->matching->computation_forward[computation->id]);
	if (!cluster)
		cluster = scene_add_cluster(builder->scene, parent);
	cluster->titles[builder->side] = cluster_title(builder, computation, caller);
	g_hash_table_insert(builder->clusters, (void *)computation, cluster);
	return cluster;
}

static void
add_node(SceneBuilder *builder, const HloInstr *instr)
{
	const SceneCluster *cluster = cluster_of(builder, instr->computation);
	SceneNode *node = NULL;
	if (builder->side == SIDE_BEFORE)
		node = node_of(builder, matching_other(builder->picture->diff->matching, instr));
	if (!node || node->cluster != cluster)
		node = scene_add_node(builder->scene, cluster);
	g_hash_table_insert(builder->nodes, (void *)instr, node);

	NodeBox *box = &node->boxes[builder->side];
	box->instr = instr;
	node_describe(builder->scene, box, builder->selection);
	node_paint(builder->picture, box);
}

static bool
opens(const SceneBuilder *builder, const HloInstr *caller, size_t callee)
{
	return g_hash_table_lookup(builder->callers, caller->called[callee]) == caller;
}

static void
find_callers(SceneBuilder *builder, const GPtrArray *instrs)
{
	for (size_t i = 0; i < instrs->len; i++) {
		HloInstr *instr = instrs->pdata[i];
		for (size_t k = 0; instr_has_bodies(instr) && k < instr->n_called; k++)
			if (!g_hash_table_contains(builder->callers, instr->called[k]))
				g_hash_table_insert(builder->callers, instr->called[k], instr);
	}
}

static int
rank_of(const SceneBuilder *builder, const HloInstr *instr)
{
	return GPOINTER_TO_INT(g_hash_table_lookup(builder->ranks, instr));
}

/* Moves each instruction, in turn, to the row next to its neighbours in one direction. */
static void
estimate_ranks(SceneBuilder *builder, const GPtrArray *instrs, Direction direction)
{
	int step = direction == TOWARDS_INPUTS ? 1 : -1;
	for (size_t i = 0; i < instrs->len; i++) {
		HloInstr *instr = instrs->pdata[step > 0 ? i : instrs->len - 1 - i];
		g_autoptr(GPtrArray) neighbours = selection_neighbours(builder->selection, instr, direction);
		int rank = rank_of(builder, instr), n_seen = 0;
		for (size_t k = 0; k < neighbours->len; k++) {
			if (!selection_has(builder->selection, neighbours->pdata[k]))
				continue;
			int next_to = rank_of(builder, neighbours->pdata[k]) + step;
			if (n_seen++ == 0 || (next_to - rank) * step > 0)
				rank = next_to;
		}
		g_hash_table_insert(builder->ranks, instr, GINT_TO_POINTER(rank));
	}
}

/* Whether the edge between a selected instruction and a neighbour is drawn, rather than left to a stub. */
static bool
is_drawn(const SceneBuilder *builder, const HloInstr *instr, const HloInstr *neighbour)
{
	GHashTable *marks = builder->picture->marks;
	return selection_has(builder->selection, neighbour) &&
	       (ABS(rank_of(builder, instr) - rank_of(builder, neighbour)) <= LONGEST_EDGE_RANKS ||
	        g_hash_table_contains(marks, instr) || g_hash_table_contains(marks, neighbour));
}

static void
add_operand_number(SceneBuilder *builder, SceneEdge *edge, size_t number)
{
	const char **label = &edge->labels[builder->side];
	if (**label == '\0')
		*label = scene_text(builder->scene, "%zu", number);
	else if (strlen(*label) < MOST_LABEL_BYTES)
		*label = scene_text(builder->scene, "%s,%zu", *label, number);
	else if (!g_str_has_suffix(*label, "…"))
		*label = scene_text(builder->scene, "%s…", *label);
}

static SceneEdge *
join_data(SceneBuilder *builder, const HloInstr *from, const HloInstr *to, const HloShape *carried)
{
	SceneEdge *edge = join(builder, node_of(builder, from), node_of(builder, to), EDGE_DATA);
	edge->bytes = MAX(edge->bytes, carried->bytes);
	return edge;
}

/* Leads an operand to the parameters that receive it in open bodies. False if none is drawn. */
static bool
join_parameters(SceneBuilder *builder, const HloInstr *source, const HloInstr *caller, size_t operand)
{
	bool joined = false, is_conditional = caller->op == HLO_CONDITIONAL;
	for (size_t k = 0; k < caller->n_called; k++) {
		const HloComputation *body = caller->called[k];
		size_t number = is_conditional ? 0 : operand;
		if (!opens(builder, caller, k) || (is_conditional && operand != k + 1) ||
		    number >= body->n_parameters ||
		    !selection_has(builder->selection, body->parameters[number]))
			continue;
		join_data(builder, source, body->parameters[number], caller->operands[operand]->shape);
		joined = true;
	}
	return joined;
}

/* The node itself numbers what is folded, so a single other operand needs no number. */
static bool
needs_numbers(const SceneBuilder *builder, const HloInstr *instr)
{
	size_t n_unfolded = 0;
	for (size_t i = 0; i < instr->n_operands; i++)
		n_unfolded += !selection_folds(builder->selection, instr->operands[i]);
	return n_unfolded > 1 && !hlo_op_is(instr->op, HLO_OP_COMMUTATIVE);
}

static void
add_edges(SceneBuilder *builder, const HloInstr *instr)
{
	bool numbered = needs_numbers(builder, instr);
	for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++) {
		HloInstr *input = hlo_instr_input(instr, i),
		         *source = selection_source(builder->selection, input);
		if (!source || !is_drawn(builder, instr, source))
			continue;
		if (i >= instr->n_operands) {
			join(builder, node_of(builder, source), node_of(builder, instr), EDGE_CONTROL);
		} else if (!join_parameters(builder, source, instr, i)) {
			const HloInstr *carried =
			    input != source && input->op == HLO_BROADCAST ? source : input;
			SceneEdge *edge = join_data(builder, source, instr, carried->shape);
			if (numbered && input == source)
				add_operand_number(builder, edge, i);
		}
	}
	for (size_t k = 0; k < instr->n_called; k++) {
		const HloInstr *root = instr->called[k]->root;
		if (opens(builder, instr, k) && selection_has(builder->selection, root))
			join_data(builder, root, instr, root->shape);
	}
}

static void
add_stub(SceneBuilder *builder, const HloInstr *instr, Direction direction)
{
	g_autoptr(GPtrArray) neighbours = selection_neighbours(builder->selection, instr, direction);
	const HloInstr *hidden = NULL;
	size_t n_hidden = 0;
	for (size_t i = 0; i < neighbours->len; i++) {
		if (!is_drawn(builder, instr, neighbours->pdata[i])) {
			hidden = hidden ? hidden : neighbours->pdata[i];
			n_hidden++;
		}
	}
	if (!hidden)
		return;

	bool is_above = direction == TOWARDS_INPUTS;
	SceneNode *owner = node_of(builder, instr), *stub = owner->stubs[is_above];
	if (!stub) {
		stub = owner->stubs[is_above] = scene_add_node(builder->scene, owner->cluster);
		stub->is_stub = true;
	}
	NodeBox *box = &stub->boxes[builder->side];
	box->hidden = hidden;
	scene_add_line(builder->scene, box, LINE_DETAIL, "%zu %s%s%s", n_hidden,
	               n_hidden < neighbours->len ? "more " : "", is_above ? "operand" : "user",
	               n_hidden == 1 ? "" : "s");
	if (n_hidden == 1)
		scene_add_line(builder->scene, box, LINE_DETAIL, "%%%s", hidden->name);
	join(builder, is_above ? stub : owner, is_above ? owner : stub, EDGE_STUB);
}

static void
add_side(SceneBuilder *builder, SceneSide side)
{
	g_autoptr(GHashTable) callers = g_hash_table_new(NULL, NULL), ranks = g_hash_table_new(NULL, NULL);
	builder->side = side;
	builder->selection = builder->picture->selections[side];
	builder->callers = callers;
	builder->ranks = ranks;

	g_autoptr(GPtrArray) instrs = g_ptr_array_copy(builder->selection->instrs, NULL, NULL);
	g_ptr_array_sort(instrs, hlo_instr_compare_order);
	find_callers(builder, instrs);
	estimate_ranks(builder, instrs, TOWARDS_INPUTS);
	estimate_ranks(builder, instrs, TOWARDS_USERS);
	for (size_t i = 0; i < instrs->len; i++)
		add_node(builder, instrs->pdata[i]);
	for (size_t i = 0; i < instrs->len; i++) {
		add_edges(builder, instrs->pdata[i]);
		add_stub(builder, instrs->pdata[i], TOWARDS_INPUTS);
		add_stub(builder, instrs->pdata[i], TOWARDS_USERS);
	}
}

static void
add_link(SceneBuilder *builder, SceneNode *from, SceneNode *to)
{
	if (!from || !to || from == to)
		return;
	SceneEdge *edge = find_edge(builder->scene, from, to, EDGE_DATA);
	if (!edge)
		edge = find_edge(builder->scene, to, from, EDGE_DATA);
	if (!edge)
		edge = join(builder, from, to, EDGE_LINK);
	edge->marked = true;
}

/* A frame around everything says nothing. */
static void
drop_lone_frame(Scene *scene)
{
	size_t n_top = 0;
	for (size_t i = 0; i < scene->clusters->len; i++)
		n_top += ((SceneCluster *)scene->clusters->pdata[i])->parent == NULL;
	if (n_top == 1)
		((SceneCluster *)scene->clusters->pdata[0])->is_frameless = true;
}

void
picture_build(Picture *picture)
{
	g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL), clusters = g_hash_table_new(NULL, NULL);
	SceneBuilder builder = { picture, picture->scene, .nodes = nodes, .clusters = clusters };
	add_side(&builder, SIDE_AFTER);
	for (size_t i = 0; i < picture->links->len; i += 2)
		add_link(&builder, node_of(&builder, picture->links->pdata[i]),
		         node_of(&builder, picture->links->pdata[i + 1]));
	if (picture->diff)
		add_side(&builder, SIDE_BEFORE);
	drop_lone_frame(builder.scene);
	scene_stack_parts(builder.scene);
}
