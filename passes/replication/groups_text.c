#include "passes/replication/groups_text.h"

#include "ir/graph/query.h"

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

/* `mesh` holds `'x'=2,'y'=4`, in either kind of quotes. Axes of one device are left out. */
static bool
append_mesh_axes(GString *out, const Agreement *state, const char *mesh)
{
	g_autoptr(GRegex) axis = g_regex_new("['\"](\\w+)['\"]=(\\d{1,7})", G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_autoptr(GString) all = g_string_new(NULL), inner = g_string_new(NULL);
	Axes axes = { 0 };
	uint32_t stride = state->n_devices;
	for (g_regex_match(axis, mesh, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *name = g_match_info_fetch(match, 1), *digits = g_match_info_fetch(match, 2);
		uint32_t size = (uint32_t)g_ascii_strtoull(digits, NULL, 10);
		if (size == 0 || stride % size != 0)
			return false;
		if (size == 1)
			continue;
		stride /= size;
		memmove(axes.sizes + 1, axes.sizes, axes.rank * sizeof *axes.sizes);
		memmove(axes.inner + 1, axes.inner, axes.rank++ * sizeof *axes.inner);
		axes.sizes[0] = size;
		axes.inner[0] = state->leader[stride] == 0;
		g_string_append_printf(all, "%s'%s'=%u", all->len ? "," : "", name, size);
		if (axes.inner[0])
			g_string_append_printf(inner, "%s'%s'", inner->len ? "," : "", name);
	}
	if (stride != 1 || !axes_give(&axes, state))
		return false;
	g_string_append_printf(out, "mesh[%s] {%s}", all->str, inner->str);
	return true;
}

/* Groups, named shardings and Shardy's frontend attributes all spell a mesh as `mesh[...]` or `mesh<[...]`.
 */
static bool
append_mesh_of(GString *out, const Agreement *state, const char *text)
{
	const char *start = strstr(text, "mesh[");
	start = start ? start : strstr(text, "mesh<[");
	const char *end = start ? strchr(start, ']') : NULL;
	if (!end || g_str_has_prefix(end, "], device_ids"))
		return false;
	g_autofree char *mesh = g_strndup(start, (size_t)(end - start));
	/* The partitioner numbers the axes afresh for each collective, so such names say less than an iota.
	 */
	return !strstr(mesh, "'axis_0'") && append_mesh_axes(out, state, mesh);
}

static bool
append_module_mesh(GString *out, const Agreement *state, const HloModule *module)
{
	const HloAttr *frontend = hlo_attrs_find(module->attrs, HLO_ATTR_FRONTEND_ATTRIBUTES);
	for (size_t i = 0; frontend && i < frontend->dictionary.n; i++)
		if (append_mesh_of(out, state, frontend->dictionary.at[i].value))
			return true;
	g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			const HloAttr *groups = hlo_instr_attr(instr, HLO_ATTR_REPLICA_GROUPS);
			const HloSharding *sharding = hlo_instr_sharding(instr);
			const char *text = groups ? groups->groups->text : sharding ? sharding->text : NULL;
			if (text && g_hash_table_add(tried, (void *)text) && append_mesh_of(out, state, text))
				return true;
		}
	}
	return false;
}

void
agreement_append_compact(GString *out, const Agreement *state, const HloModule *module)
{
	Axes axes;
	if (!find_iota(state, &axes))
		agreement_append_list(out, state, LIST_WIDTH);
	else if (!append_module_mesh(out, state, module))
		append_iota(out, state, &axes);
}
