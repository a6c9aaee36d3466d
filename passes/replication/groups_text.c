#include "passes/replication/groups_text.h"

enum { LIST_WIDTH = 44, MOST_AXES = 64 };

json_t *
agreement_groups(const Agreement *state)
{
	json_t *groups = json_array();
	g_autofree json_t **group_of = g_new(json_t *, state->n_devices);
	for (uint32_t id = 0; id < state->n_devices; id++) {
		if (state->leader[id] == id)
			json_array_append_new(groups, group_of[id] = json_array());
		json_array_append_new(group_of[state->leader[id]], json_integer(id));
	}
	return groups;
}

void
agreement_append_list(GString *out, const Agreement *state, size_t width)
{
	json_auto_t *groups = agreement_groups(state);
	size_t limit = out->len + width, shown = 0;
	for (; shown < state->n_groups && out->len < limit; shown++) {
		const json_t *group = json_array_get(groups, shown);
		size_t i = 0;
		for (g_string_append(out, shown ? ",{" : "{{");
		     i < json_array_size(group) && (i == 0 || out->len < limit); i++)
			hlo_int_append(g_string_append(out, i ? "," : ""),
			               json_integer_value(json_array_get(group, i)));
		g_string_append(out, i < json_array_size(group) ? ",...}" : "}");
	}
	g_string_append(out, shown < state->n_groups ? ",...}" : "}");
}

/* Ids as the positions of a grid, fastest axis first. A group is all the positions along its inner axes. */
typedef struct {
	uint32_t sizes[MOST_AXES];
	bool inner[MOST_AXES];
	size_t rank;
} Axes;

static bool
axes_give(const Axes *axes, const Agreement *state)
{
	for (uint32_t id = 0; id < state->n_devices; id++) {
		uint32_t leader = id, stride = 1;
		for (size_t k = 0; k < axes->rank; stride *= axes->sizes[k++])
			if (axes->inner[k])
				leader -= id / stride % axes->sizes[k] * stride;
		if (state->leader[id] != leader)
			return false;
	}
	return true;
}

/* Reads the axes off the group of id 0: each lasts while its multiples stay in, or stay out. */
static bool
find_iota(const Agreement *state, Axes *axes)
{
	axes->rank = 0;
	for (uint32_t stride = 1; stride < state->n_devices; stride *= axes->sizes[axes->rank++]) {
		uint32_t rest = state->n_devices / stride, size = 2;
		bool inner = state->leader[stride] == 0;
		while (size < rest && (state->leader[(size_t)size * stride] == 0) == inner)
			size++;
		if (rest % size != 0)
			return false;
		axes->sizes[axes->rank] = size;
		axes->inner[axes->rank] = inner;
	}
	return axes_give(axes, state);
}

static void
append_iota(GString *out, const Agreement *state, const Axes *axes)
{
	g_string_append_printf(out, "[%u,%u]<=[", state->n_groups, state->n_devices / state->n_groups);
	if (axes->rank == 2 && axes->inner[0]) {
		g_string_append_printf(out, "%u]", state->n_devices);
		return;
	}
	for (size_t k = axes->rank; k-- > 0;)
		g_string_append_printf(out, "%u%s", axes->sizes[k], k ? "," : "]T(");
	for (int inner = 0; inner < 2; inner++)
		for (size_t k = axes->rank; k-- > 0;)
			if (axes->inner[k] == inner)
				g_string_append_printf(out, "%zu,", axes->rank - 1 - k);
	out->str[out->len - 1] = ')';
}

bool
agreement_axes(const Agreement *state, const HloMesh *mesh, HloAxes *axes)
{
	if (!hlo_mesh_has_names(mesh) || mesh->n_partitions != state->n_devices)
		return false;
	*axes = 0;
	for (size_t i = 0; i < mesh->n_factors; i++)
		*axes |= (HloAxes)(state->leader[mesh->factors[i].stride] == 0) << i;
	for (uint32_t id = 0; id < state->n_devices; id++)
		if (state->leader[id] != hlo_axes_first(mesh, *axes, id))
			return false;
	return true;
}

void
agreement_append_compact(GString *out, const Agreement *state)
{
	Axes axes;
	if (find_iota(state, &axes))
		append_iota(out, state, &axes);
	else
		agreement_append_list(out, state, LIST_WIDTH);
}
