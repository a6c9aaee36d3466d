#include "viz/stack.h"

#include <math.h>

/* Edges are listed almost from top to bottom, so a few sweeps find the longest paths. */
enum { SWEEPS = 4 };

typedef struct {
	size_t leader;       /* union-find, by node index */
	size_t above, below; /* the longest paths that end and start here */
	/* For a leader: its part's longest path, where that ends, and the node that the part hangs from. */
	size_t height;
	SceneNode *end, *hook;
} Place;

static size_t
leader_of(Place *places, size_t index)
{
	while (places[index].leader != index)
		index = places[index].leader = places[places[index].leader].leader;
	return index;
}

static void
unite(Place *places, size_t a, size_t b)
{
	a = leader_of(places, a);
	b = leader_of(places, b);
	places[MAX(a, b)].leader = MIN(a, b);
}

static void
measure_paths(const Scene *scene, Place *places)
{
	size_t count = scene->edges->len;
	for (size_t step = 0; step < SWEEPS * count; step++) {
		const SceneEdge *down = scene->edges->pdata[step % count];
		const SceneEdge *up = scene->edges->pdata[count - 1 - step % count];
		Place *head = &places[down->to->index], *tail = &places[up->from->index];
		if (down->kind != EDGE_LINK)
			head->above = MAX(head->above, places[down->from->index].above + 1);
		if (up->kind != EDGE_LINK)
			tail->below = MAX(tail->below, places[up->to->index].below + 1);
	}
}

/* Gives the leaders of the connected parts. */
static GPtrArray *
find_parts(const Scene *scene, Place *places)
{
	for (size_t i = 0; i < scene->edges->len; i++) {
		const SceneEdge *edge = scene->edges->pdata[i];
		unite(places, edge->from->index, edge->to->index);
	}
	GPtrArray *parts = g_ptr_array_new();
	for (size_t i = 0; i < scene->nodes->len; i++) {
		Place *part = &places[leader_of(places, i)];
		if (part == &places[i])
			g_ptr_array_add(parts, part);
		part->height = MAX(part->height, places[i].below);
		if (!part->end || places[i].above > places[part->end->index].above)
			part->end = scene->nodes->pdata[i];
	}
	return parts;
}

void
scene_stack_parts(Scene *scene)
{
	g_autofree Place *places = g_new0(Place, scene->nodes->len);
	for (size_t i = 0; i < scene->nodes->len; i++)
		places[i].leader = i;
	measure_paths(scene, places);
	g_autoptr(GPtrArray) parts = find_parts(scene, places);

	/* Two panels share the width. */
	double side = sqrt(parts->len);
	size_t columns = (size_t)(scene->form == SCENE_SIDE_BY_SIDE ? MAX(1, side / 2) : ceil(side));
	for (size_t i = columns; i < parts->len; i++)
		((Place *)parts->pdata[i])->hook = ((Place *)parts->pdata[i - columns])->end;
	for (size_t i = 0; i < scene->nodes->len; i++) {
		const Place *part = &places[leader_of(places, i)];
		if (part->hook && places[i].below == part->height)
			scene_add_edge(scene, part->hook, scene->nodes->pdata[i], EDGE_SPACER);
	}
}
