/* The later side is staged first. The earlier one then shares its clusters, nodes and edges wherever the
 * matching says that they are the same. */
#include "viz/picture.h"

#include "ir/graph/query.h"
#include "viz/face.h"
#include "viz/paint.h"
#include "viz/stack.h"

/* Longer edges are hard to follow, and cost the layout more than nodes do. */
enum { LONGEST_EDGE_RANKS = 12 };
enum { MOST_LABEL_BYTES = 6 };

typedef struct {
	const Picture *picture;
	Scene *scene;
	GHashTable *nodes;    /* by instruction, of either side */
	GHashTable *clusters; /* by computation, of either side */
	GHashTable *edges;    /* a set, by their ends and kind */
	GHashTable *stubs[2]; /* by Direction, then by the node that they hang from */

	/* Of the side being staged. */
	Side side;
	const Selection *selection;
	GHashTable *openers; /* from a computation to the chosen caller that it is drawn with */
	GHashTable *ranks;   /* by instruction: an estimate of its row */
} Stage;

static guint
hash_edge(const void *data)
{
	const SceneEdge *edge = data;
	return (guint)(edge->from->index * 7919 + edge->to->index);
}

static gboolean
same_edge(const void *a, const void *b)
{
	const SceneEdge *first = a, *second = b;
	return first->from == second->from && first->to == second->to && first->kind == second->kind;
}

static SceneEdge *
find_edge(const Stage *stage, SceneNode *from, SceneNode *to, EdgeKind kind)
{
	return g_hash_table_lookup(stage->edges, &(SceneEdge){ .from = from, .to = to, .kind = kind });
}

static SceneEdge *
join(Stage *stage, SceneNode *from, SceneNode *to, EdgeKind kind)
{
	SceneEdge *edge = find_edge(stage, from, to, kind);
	if (!edge) {
		edge = scene_add_edge(stage->scene, from, to, kind);
		g_hash_table_add(stage->edges, edge);
	}
	if (!edge->labels[stage->side])
		edge->labels[stage->side] = "";
	return edge;
}

static SceneNode *
node_of(const Stage *stage, const HloInstr *instr)
{
	return g_hash_table_lookup(stage->nodes, instr);
}

static const char *
cluster_title(Stage *stage, const HloComputation *computation, const HloInstr *opener)
{
	const char *role = "";
	if (opener && opener->op == HLO_WHILE)
		role = computation == opener->called[HLO_WHILE_BODY] ? "loop body " : "loop condition ";
	else if (opener && opener->op == HLO_CONDITIONAL)
		role = "branch ";
	else if (computation == computation->module->entry)
		role = "ENTRY ";
	return scene_text(stage->scene, "%s%%%s", role, computation->name);
}

static SceneCluster *
cluster_of(Stage *stage, const HloComputation *computation)
{
	SceneCluster *cluster = g_hash_table_lookup(stage->clusters, computation);
	if (cluster)
		return cluster;
	const HloInstr *opener = g_hash_table_lookup(stage->openers, computation);
	const SceneCluster *parent = opener ? cluster_of(stage, opener->computation) : NULL;
	if (stage->side == SIDE_BEFORE)
		cluster = g_hash_table_lookup(
		    stage->clusters, stage->picture->diff->matching->computation_forward[computation->id]);
	if (!cluster)
		cluster = scene_add_cluster(stage->scene, parent);
	cluster->titles[stage->side] = cluster_title(stage, computation, opener);
	g_hash_table_insert(stage->clusters, (void *)computation, cluster);
	return cluster;
}

static void
add_node(Stage *stage, const HloInstr *instr)
{
	const SceneCluster *cluster = cluster_of(stage, instr->computation);
	SceneNode *node = NULL;
	if (stage->side == SIDE_BEFORE)
		node = node_of(stage, matching_other(stage->picture->diff->matching, instr));
	if (!node || node->cluster != cluster)
		node = scene_add_node(stage->scene, cluster);
	g_hash_table_insert(stage->nodes, (void *)instr, node);

	SceneFace *face = &node->faces[stage->side];
	face->instr = instr;
	face_describe(stage->scene, face, stage->selection);
	paint_face(stage->scene, face, stage->picture);
}

static bool
opens(const Stage *stage, const HloInstr *caller, size_t callee)
{
	return g_hash_table_lookup(stage->openers, caller->called[callee]) == caller;
}

static void
find_openers(Stage *stage, const GPtrArray *instrs)
{
	for (size_t i = 0; i < instrs->len; i++) {
		HloInstr *instr = instrs->pdata[i];
		for (size_t k = 0; instr_has_bodies(instr) && k < instr->n_called; k++)
			if (!g_hash_table_contains(stage->openers, instr->called[k]))
				g_hash_table_insert(stage->openers, instr->called[k], instr);
	}
}

static int
rank_of(const Stage *stage, const HloInstr *instr)
{
	return GPOINTER_TO_INT(g_hash_table_lookup(stage->ranks, instr));
}

/* Moves each instruction, in turn, to the row next to its neighbours in one direction. */
static void
settle_ranks(Stage *stage, const GPtrArray *instrs, Direction direction)
{
	int step = direction == TOWARDS_INPUTS ? 1 : -1;
	for (size_t i = 0; i < instrs->len; i++) {
		HloInstr *instr = instrs->pdata[step > 0 ? i : instrs->len - 1 - i];
		g_autoptr(GPtrArray) neighbours = selection_neighbours(stage->selection, instr, direction);
		int rank = rank_of(stage, instr), n_seen = 0;
		for (size_t k = 0; k < neighbours->len; k++) {
			if (!selection_has(stage->selection, neighbours->pdata[k]))
				continue;
			int next_to = rank_of(stage, neighbours->pdata[k]) + step;
			if (n_seen++ == 0 || (next_to - rank) * step > 0)
				rank = next_to;
		}
		g_hash_table_insert(stage->ranks, instr, GINT_TO_POINTER(rank));
	}
}

static bool
is_marked(const Stage *stage, const HloInstr *instr)
{
	return stage->picture->marks && g_hash_table_contains(stage->picture->marks->notes, instr);
}

/* Whether the edge between a chosen instruction and a neighbour is drawn, rather than left to a stub. */
static bool
is_drawn(const Stage *stage, const HloInstr *instr, const HloInstr *neighbour)
{
	return selection_has(stage->selection, neighbour) &&
	       (ABS(rank_of(stage, instr) - rank_of(stage, neighbour)) <= LONGEST_EDGE_RANKS ||
	        is_marked(stage, instr) || is_marked(stage, neighbour));
}

static void
add_operand_number(Stage *stage, SceneEdge *edge, size_t number)
{
	const char **label = &edge->labels[stage->side];
	if (**label == '\0')
		*label = scene_text(stage->scene, "%zu", number);
	else if (strlen(*label) < MOST_LABEL_BYTES)
		*label = scene_text(stage->scene, "%s,%zu", *label, number);
	else if (!g_str_has_suffix(*label, "…"))
		*label = scene_text(stage->scene, "%s…", *label);
}

static SceneEdge *
join_data(Stage *stage, const HloInstr *from, const HloInstr *to, const HloShape *carried)
{
	SceneEdge *edge = join(stage, node_of(stage, from), node_of(stage, to), EDGE_DATA);
	edge->bytes = MAX(edge->bytes, carried->bytes);
	return edge;
}

/* Leads an operand to the parameters that receive it in open bodies. False if none is drawn. */
static bool
join_parameters(Stage *stage, const HloInstr *source, const HloInstr *caller, size_t operand)
{
	bool joined = false, is_conditional = caller->op == HLO_CONDITIONAL;
	for (size_t k = 0; k < caller->n_called; k++) {
		const HloComputation *body = caller->called[k];
		size_t number = is_conditional ? 0 : operand;
		if (!opens(stage, caller, k) || (is_conditional && operand != k + 1) ||
		    number >= body->n_parameters ||
		    !selection_has(stage->selection, body->parameters[number]))
			continue;
		join_data(stage, source, body->parameters[number], caller->operands[operand]->shape);
		joined = true;
	}
	return joined;
}

/* The node itself numbers what is folded, so a single other operand needs no number. */
static bool
needs_numbers(const Stage *stage, const HloInstr *instr)
{
	size_t n_unfolded = 0;
	for (size_t i = 0; i < instr->n_operands; i++)
		n_unfolded += !selection_folds(stage->selection, instr->operands[i]);
	return n_unfolded > 1 && !hlo_op_is(instr->op, HLO_OP_COMMUTATIVE);
}

static void
add_edges(Stage *stage, const HloInstr *instr)
{
	bool numbered = needs_numbers(stage, instr);
	for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++) {
		HloInstr *input = hlo_instr_input(instr, i),
		         *source = selection_source(stage->selection, input);
		if (!source || !is_drawn(stage, instr, source))
			continue;
		if (i >= instr->n_operands) {
			join(stage, node_of(stage, source), node_of(stage, instr), EDGE_CONTROL);
		} else if (!join_parameters(stage, source, instr, i)) {
			const HloInstr *carried =
			    input != source && input->op == HLO_BROADCAST ? source : input;
			SceneEdge *edge = join_data(stage, source, instr, carried->shape);
			if (numbered && input == source)
				add_operand_number(stage, edge, i);
		}
	}
	for (size_t k = 0; k < instr->n_called; k++) {
		const HloInstr *root = instr->called[k]->root;
		if (opens(stage, instr, k) && selection_has(stage->selection, root))
			join_data(stage, root, instr, root->shape);
	}
}

static void
add_stub(Stage *stage, const HloInstr *instr, Direction direction)
{
	g_autoptr(GPtrArray) neighbours = selection_neighbours(stage->selection, instr, direction);
	const HloInstr *hidden = NULL;
	size_t n_hidden = 0;
	for (size_t i = 0; i < neighbours->len; i++) {
		if (!is_drawn(stage, instr, neighbours->pdata[i])) {
			hidden = neighbours->pdata[i];
			n_hidden++;
		}
	}
	if (!hidden)
		return;

	SceneNode *owner = node_of(stage, instr), *stub = g_hash_table_lookup(stage->stubs[direction], owner);
	if (!stub) {
		stub = scene_add_node(stage->scene, owner->cluster);
		stub->is_stub = true;
		g_hash_table_insert(stage->stubs[direction], owner, stub);
	}
	bool is_above = direction == TOWARDS_INPUTS;
	const char *words =
	    scene_text(stage->scene, "%zu %s%s%s", n_hidden, n_hidden < neighbours->len ? "more " : "",
	               is_above ? "operand" : "user", n_hidden == 1 ? "" : "s");
	SceneFace *face = &stub->faces[stage->side];
	scene_add_line(stage->scene, face, LINE_DETAIL, words);
	if (n_hidden == 1)
		scene_add_line(stage->scene, face, LINE_DETAIL,
		               scene_text(stage->scene, "%%%s", hidden->name));
	join(stage, is_above ? stub : owner, is_above ? owner : stub, EDGE_STUB);
}

static void
stage_side(Stage *stage, Side side)
{
	g_autoptr(GHashTable) openers = g_hash_table_new(NULL, NULL), ranks = g_hash_table_new(NULL, NULL);
	stage->side = side;
	stage->selection = stage->picture->selections[side];
	stage->openers = openers;
	stage->ranks = ranks;

	g_autoptr(GPtrArray) instrs = g_ptr_array_new();
	g_ptr_array_extend(instrs, stage->selection->instrs, NULL, NULL);
	g_ptr_array_sort(instrs, hlo_instr_compare_order);
	find_openers(stage, instrs);
	settle_ranks(stage, instrs, TOWARDS_INPUTS);
	settle_ranks(stage, instrs, TOWARDS_USERS);
	for (size_t i = 0; i < instrs->len; i++)
		add_node(stage, instrs->pdata[i]);
	for (size_t i = 0; i < instrs->len; i++) {
		add_edges(stage, instrs->pdata[i]);
		add_stub(stage, instrs->pdata[i], TOWARDS_INPUTS);
		add_stub(stage, instrs->pdata[i], TOWARDS_USERS);
	}
}

static void
add_link(Stage *stage, MarkLink link)
{
	SceneNode *from = node_of(stage, link.from), *to = node_of(stage, link.to);
	if (!from || !to || from == to)
		return;
	SceneEdge *edge = find_edge(stage, from, to, EDGE_DATA);
	if (!edge)
		edge = find_edge(stage, to, from, EDGE_DATA);
	if (!edge)
		edge = join(stage, from, to, EDGE_LINK);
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

Scene *
picture_scene(const Picture *picture)
{
	g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL), clusters = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) above = g_hash_table_new(NULL, NULL), below = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) edges = g_hash_table_new(hash_edge, same_edge);
	Stage stage = {
		.picture = picture,
		.scene = scene_new(picture->form),
		.nodes = nodes,
		.clusters = clusters,
		.edges = edges,
		.stubs = { [TOWARDS_INPUTS] = above, [TOWARDS_USERS] = below },
	};
	stage_side(&stage, SIDE_AFTER);
	for (size_t i = 0; picture->marks && i < picture->marks->links->len; i++)
		add_link(&stage, g_array_index(picture->marks->links, MarkLink, i));
	if (picture->diff)
		stage_side(&stage, SIDE_BEFORE);
	drop_lone_frame(stage.scene);
	scene_stack_parts(stage.scene);
	return stage.scene;
}
