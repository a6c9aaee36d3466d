/* A random module is renamed, reordered and then edited in a few places. The diff must find just the edits.
 */
#include "history/diff/diff.h"
#include "tests/support/test.h"

enum { NODES = 120, MOST_EDITS = 6, ROOM = NODES + MOST_EDITS, PARAMETERS = 4, REDUCERS = 3, SEEDS = 200 };

static const char *const unary[] = { "negate", "abs", "exponential", "tanh", "sine", "cosine" };
static const char *const binary[] = { "add", "multiply", "subtract", "maximum" };

typedef enum { PARAMETER, CONSTANT, UNARY, BINARY, SORT, GONE } Kind;

typedef struct {
	Kind kind;
	int variant; /* which opcode, number, value or callee */
	int operands[2];
	bool column_major, sharded;
} Node;

/* The root is a tuple of the live outputs; other nodes that nothing reads are dead. */
typedef struct {
	Node nodes[ROOM];
	int n_nodes;
	bool is_output[ROOM];
} Graph;

typedef enum { UNTOUCHED, ADDED, REMOVED, CHANGED } Fate;

static int
below(GRand *random, int limit)
{
	return g_rand_int_range(random, 0, limit);
}

static int
n_operands(const Node *node)
{
	return node->kind == BINARY ? 2 : node->kind == UNARY || node->kind == SORT;
}

static bool
reads(const Node *node, int value)
{
	return (n_operands(node) > 0 && node->operands[0] == value) ||
	       (n_operands(node) > 1 && node->operands[1] == value);
}

static int
count_users(const Graph *graph, int value)
{
	int users = 0;
	for (int i = 0; i < graph->n_nodes; i++)
		users += reads(&graph->nodes[i], value);
	return users;
}

static Node
random_node(GRand *random, int position)
{
	static const Kind kinds[] = { CONSTANT, UNARY, UNARY, UNARY, BINARY, BINARY, BINARY, SORT };
	static const int variants[] = { [CONSTANT] = 3,
		                        [UNARY] = G_N_ELEMENTS(unary),
		                        [BINARY] = G_N_ELEMENTS(binary),
		                        [SORT] = REDUCERS };
	Node node = { .kind = kinds[below(random, G_N_ELEMENTS(kinds))] };
	node.variant = below(random, variants[node.kind]);
	for (int i = 0; i < n_operands(&node); i++)
		node.operands[i] = position - 1 - below(random, MIN(position, 8));
	return node;
}

static bool
has_twin(const Graph *graph, const Node *node)
{
	for (int i = 0; i < graph->n_nodes; i++) {
		const Node *other = &graph->nodes[i];
		bool same_variant = other->variant == node->variant || node->kind == SORT;
		if (other->kind == node->kind && same_variant &&
		    !memcmp(other->operands, node->operands, sizeof node->operands))
			return true;
	}
	return false;
}

/* With twins or dead code, an edit can be told in more than one way, so they come only with no edits. */
static Graph
random_graph(GRand *random, bool ambiguous)
{
	Graph graph = { 0 };
	while (graph.n_nodes < NODES) {
		int position = graph.n_nodes;
		Node node = position < PARAMETERS ? (Node){ .kind = PARAMETER, .variant = position }
		                                  : random_node(random, position);
		if (ambiguous && position > PARAMETERS && below(random, 4) == 0)
			node = graph.nodes[position - 1];
		if (ambiguous || !has_twin(&graph, &node))
			graph.nodes[graph.n_nodes++] = node;
	}
	for (int i = 0; i < NODES; i++)
		graph.is_output[i] = count_users(&graph, i) == 0 && !(ambiguous && below(random, 2));
	return graph;
}

static void
shuffle(GRand *random, int *numbers, int count)
{
	for (int i = 0; i < count; i++) {
		int j = below(random, i + 1);
		numbers[i] = j < i ? numbers[j] : i;
		numbers[j] = i;
	}
}

/* How one text spells the graph. Both draw on the same names, so that namesakes mislead. */
typedef struct {
	int names[ROOM], callees[REDUCERS];
	bool written[ROOM];
	GString *text;
} Spelling;

static void
append_operation(const Spelling *spelling, const Node *node)
{
	GString *text = spelling->text;
	int first = spelling->names[node->operands[0]], second = spelling->names[node->operands[1]];
	switch (node->kind) {
	case PARAMETER: g_string_append_printf(text, "parameter(%d)", node->variant); break;
	case CONSTANT: g_string_append_printf(text, "constant({{%d, 0}, {0, 0}})", node->variant); break;
	case UNARY: g_string_append_printf(text, "%s(v%d)", unary[node->variant], first); break;
	case BINARY:
		g_string_append_printf(text, "%s(v%d, v%d)", binary[node->variant], first, second);
		break;
	default:
		g_string_append_printf(text, "sort(v%d), dimensions={0}, to_apply=less%d", first,
		                       spelling->callees[node->variant]);
	}
}

static void
append_node(Spelling *spelling, const Graph *graph, int index)
{
	const Node *node = &graph->nodes[index];
	if (spelling->written[index] || node->kind == GONE)
		return;
	spelling->written[index] = true;
	for (int i = 0; i < n_operands(node); i++)
		append_node(spelling, graph, node->operands[i]);
	g_string_append_printf(spelling->text, "  v%d = f32[2,2]%s ", spelling->names[index],
	                       node->column_major ? "{0,1}" : "{1,0}");
	append_operation(spelling, node);
	g_string_append(spelling->text, node->sharded ? ", sharding={replicated}\n" : "\n");
}

static void
append_root(const Spelling *spelling, const Graph *graph)
{
	g_autoptr(GString) shapes = g_string_new("f32[2,2]");
	g_autoptr(GString) operands = g_string_new(NULL);
	for (int i = 0; i < NODES; i++) {
		if (graph->is_output[i]) {
			g_string_append(shapes, ", f32[2,2]");
			g_string_append_printf(operands, ", v%d", spelling->names[i]);
		}
	}
	g_string_append_printf(spelling->text, "  ROOT all = (%s) tuple(v%d%s)\n}\n", shapes->str,
	                       spelling->names[0], operands->str);
}

static HloModule *
spell(GRand *random, const Graph *graph, Spelling *spelling)
{
	g_autoptr(GString) text = g_string_new("HloModule random\n");
	*spelling = (Spelling){ .text = text };
	shuffle(random, spelling->names, ROOM);
	shuffle(random, spelling->callees, REDUCERS);
	for (int i = 0; i < REDUCERS; i++)
		g_string_append_printf(text,
		                       "less%d {\n  a = f32[] parameter(0)\n  b = f32[] parameter(1)\n  ROOT "
		                       "c = pred[] compare(a, b), direction=LT\n}\n",
		                       i);
	g_string_append(text, "ENTRY main {\n");
	int order[ROOM];
	shuffle(random, order, graph->n_nodes);
	for (int i = 0; i < graph->n_nodes; i++)
		append_node(spelling, graph, order[i]);
	append_root(spelling, graph);
	return test_module(text->str);
}

typedef struct {
	Fate fates[ROOM];
	unsigned how[ROOM];
} Expected;

/* Edits stay apart: next to each other, they too can be told in more than one way. */
static bool
is_near_an_edit(const Graph *graph, const Expected *expected, int index, int distance)
{
	if (expected->fates[index] != UNTOUCHED)
		return true;
	for (int i = 0; distance > 0 && i < graph->n_nodes; i++)
		if ((reads(&graph->nodes[i], index) || reads(&graph->nodes[index], i)) &&
		    is_near_an_edit(graph, expected, i, distance - 1))
			return true;
	return false;
}

/* Gives how the node changed, or 0 if the edit does not suit it. */
static unsigned
edit_operand(GRand *random, Graph *graph, Expected *expected, int index)
{
	Node *node = &graph->nodes[index];
	int old = node->operands[0];
	Node *operand = &graph->nodes[old];
	bool is_sole_use =
	    count_users(graph, old) == 1 && !(node->kind == BINARY && node->operands[1] == old);
	if (below(random, 2)) {
		int added = graph->n_nodes++;
		graph->nodes[added] =
		    (Node){ UNARY, below(random, G_N_ELEMENTS(unary)), { old }, true, false };
		expected->fates[added] = ADDED;
		node->operands[0] = added;
	} else if (is_sole_use && operand->kind == UNARY) {
		node->operands[0] = operand->operands[0];
		operand->kind = GONE;
		expected->fates[old] = REMOVED;
	} else if (!is_sole_use) {
		node->operands[0] = below(random, index);
	}
	return node->operands[0] != old && graph->nodes[node->operands[0]].kind != GONE ? DIFF_OPERAND : 0;
}

static unsigned
edit_node(GRand *random, Graph *graph, Expected *expected, int index)
{
	Node *node = &graph->nodes[index];
	switch (below(random, 5)) {
	case 0: node->column_major = true; return DIFF_LAYOUT;
	case 1: node->sharded = true; return DIFF_SHARDING;
	case 2:
		if (node->kind == CONSTANT)
			node->variant += 10;
		else if (node->kind == UNARY || node->kind == BINARY)
			node->variant ^= 1;
		else
			return 0;
		return node->kind == CONSTANT ? DIFF_ATTRIBUTE : DIFF_OPCODE;
	default: return n_operands(node) ? edit_operand(random, graph, expected, index) : 0;
	}
}

static void
make_edits(GRand *random, Graph *graph, Expected *expected, int count)
{
	for (int tries = 0; count > 0 && tries < 100; tries++) {
		int index = below(random, NODES);
		if (is_near_an_edit(graph, expected, index, 2))
			continue;
		Graph edited = *graph;
		Expected outcome = *expected;
		if (!(outcome.how[index] = edit_node(random, &edited, &outcome, index)))
			continue;
		outcome.fates[index] = CHANGED;
		*graph = edited;
		*expected = outcome;
		count--;
	}
}

static void
assert_listed(const GPtrArray *listed, const HloModule *module, const Spelling *spelling,
              const Expected *expected, Fate fate, const Diff *diff)
{
	guint count = 0;
	for (int i = 0; i < ROOM; i++) {
		if (expected->fates[i] != fate)
			continue;
		g_autofree char *name = g_strdup_printf("v%d", spelling->names[i]);
		const HloInstr *instr = test_instr(module, name);
		g_assert_true(g_ptr_array_find((GPtrArray *)listed, instr, NULL));
		g_assert_cmphex(diff_how(diff, instr), ==, expected->how[i]);
		count++;
	}
	g_assert_cmpuint(listed->len, ==, count);
}

/* A certain match is the same node, and the nodes that no edit reaches are all certain. */
static void
assert_certainty(const Matching *matching, const Graph *graph, const Spelling *first, const Spelling *second,
                 const Expected *expected)
{
	bool is_reached[ROOM] = { false };
	for (int i = 0; i < graph->n_nodes; i++) {
		const Node *node = &graph->nodes[i];
		is_reached[i] = expected->fates[i] != UNTOUCHED;
		for (int j = 0; j < n_operands(node); j++)
			is_reached[i] |= is_reached[node->operands[j]];
		if (node->kind == GONE)
			continue;
		g_autofree char *old_name = g_strdup_printf("v%d", first->names[i]);
		g_autofree char *new_name = g_strdup_printf("v%d", second->names[i]);
		const HloInstr *after = test_instr(matching->after, new_name);
		if (matching_is_certain(matching, after))
			g_assert_cmpstr(matching->source[after->id]->name, ==, old_name);
		else
			g_assert_true(is_reached[i]);
	}
}

static void
check_seed(guint32 seed, int edits)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	Graph graph = random_graph(random, edits == 0);
	Spelling first, second;
	Expected expected = { 0 };
	g_autoptr(HloModule) before = spell(random, &graph, &first);
	make_edits(random, &graph, &expected, edits);
	g_autoptr(HloModule) after = spell(random, &graph, &second);

	g_autoptr(Diff) diff = diff_new(before, after);
	assert_listed(diff->added, after, &second, &expected, ADDED, diff);
	assert_listed(diff->removed, before, &first, &expected, REMOVED, diff);
	assert_listed(diff->changed, after, &second, &expected, CHANGED, diff);
	if (edits)
		assert_certainty(diff->matching, &graph, &first, &second, &expected);
	if (g_test_failed())
		g_test_message("seed %u, with %d edits", seed, edits);
}

TEST(diff, renaming_and_reordering_change_nothing)
{
	for (guint32 seed = 1; seed <= SEEDS && !g_test_failed(); seed++)
		check_seed(seed, 0);
}

TEST(diff, finds_exactly_the_edits)
{
	for (guint32 seed = 1; seed <= SEEDS && !g_test_failed(); seed++)
		check_seed(seed, 1 + (int)(seed % MOST_EDITS));
}
