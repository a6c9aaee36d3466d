/* Graphviz puts unconnected parts in one long row, and its own packing breaks clusters. So unseen edges hang
 * the top of each part from the bottom of an earlier one. */
#include <math.h>

#include "viz/scene.h"

/* Edges are listed almost from top to bottom, so a few sweeps find the longest paths. */
enum { SWEEPS = 4 };

typedef struct {
	size_t leader;       /* union-find, by node index */
	size_t above, below; /* the longest paths that end and start here */
	/* For a leader: its part's longest path, where that ends, and the node that the part hangs from. */
	size_t height;
	SceneNode *end, *hangs_from;
} StackedNode;

static size_t
leader_of(StackedNode *nodes, size_t index)
{
	while (nodes[index].leader != index)
		index = nodes[index].leader = nodes[nodes[index].leader].leader;
	return index;
}

static void
measure_paths(const Scene *scene, StackedNode *nodes)
{
	size_t count = scene->edges->len;
	for (size_t step = 0; step < SWEEPS * count; step++) {
		const SceneEdge *down = scene->edges->pdata[step % count];
		const SceneEdge *up = scene->edges->pdata[count - 1 - step % count];
		StackedNode *head = &nodes[down->to->index], *tail = &nodes[up->from->index];
		if (down->kind != EDGE_LINK)
			head->above = MAX(head->above, nodes[down->from->index].above + 1);
		if (up->kind != EDGE_LINK)
			tail->below = MAX(tail->below, nodes[up->to->index].below + 1);
	}
}

/* Gives the leaders of the connected parts. */
static GPtrArray *
find_parts(const Scene *scene, StackedNode *nodes)
{
	for (size_t i = 0; i < scene->edges->len; i++) {
		const SceneEdge *edge = scene->edges->pdata[i];
		size_t a = leader_of(nodes, edge->from->index), b = leader_of(nodes, edge->to->index);
		nodes[MAX(a, b)].leader = MIN(a, b);
	}
	GPtrArray *parts = g_ptr_array_new();
	for (size_t i = 0; i < scene->nodes->len; i++) {
		StackedNode *part = &nodes[leader_of(nodes, i)];
		if (part == &nodes[i])
			g_ptr_array_add(parts, part);
		part->height = MAX(part->height, nodes[i].below);
		if (!part->end || nodes[i].above > nodes[part->end->index].above)
			part->end = scene->nodes->pdata[i];
	}
	return parts;
}

void
scene_stack_parts(Scene *scene)
{
	g_autofree StackedNode *nodes = g_new0(StackedNode, scene->nodes->len);
	for (size_t i = 0; i < scene->nodes->len; i++)
		nodes[i].leader = i;
	measure_paths(scene, nodes);
	g_autoptr(GPtrArray) parts = find_parts(scene, nodes);

	/* Two panels share the width. */
	double side = sqrt(parts->len);
	size_t columns = (size_t)(scene->form == SCENE_SIDE_BY_SIDE ? MAX(1, side / 2) : ceil(side));
	for (size_t i = columns; i < parts->len; i++)
		((StackedNode *)parts->pdata[i])->hangs_from =
		    ((StackedNode *)parts->pdata[i - columns])->end;
	for (size_t i = 0; i < scene->nodes->len; i++) {
		const StackedNode *part = &nodes[leader_of(nodes, i)];
		if (part->hangs_from && nodes[i].below == part->height)
			scene_add_edge(scene, part->hangs_from, scene->nodes->pdata[i], EDGE_SPACER);
	}
}
