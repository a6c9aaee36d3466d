#include "ir/devices/mesh.h"

#include "ir/base/limits.h"
#include "ir/graph/query.h"

static bool
add_axis(HloMesh *mesh, const char *name, int64_t size)
{
	if (size < 1 || size > HLO_MAX_DEVICES / mesh->n_partitions)
		return false;
	mesh->n_partitions *= size;
	for (int64_t prime = 2; size > 1; prime = prime * prime > size ? size : prime + 1) {
		for (; size % prime == 0; size /= prime) {
			for (size_t i = 0; i < mesh->n_factors; i++)
				mesh->factors[i].stride *= prime;
			mesh->factors[mesh->n_factors++] = (HloMeshFactor){ name, prime, 1 };
		}
	}
	return true;
}

/* Reads every NAME=SIZE, whatever quotes and escapes stand around the name. */
static bool
read_axes(const char *text, HloMesh *mesh)
{
	*mesh = (HloMesh){ .n_partitions = 1 };
	g_auto(GStrv) items = g_strsplit(text, ",", -1);
	for (char **item = items; *item; item++) {
		char *equals = strrchr(*item, '=');
		gint64 size;
		if (!equals ||
		    !g_ascii_string_to_signed(g_strstrip(equals + 1), 10, 1, HLO_MAX_DEVICES, &size, NULL))
			return false;
		*equals = '\0';
		const char *name = g_strstrip(g_strdelimit(*item, "'\"\\", ' '));
		if (!*name || hlo_mesh_axis(mesh, name) ||
		    !add_axis(mesh, hlo_intern_string(hlo_text(name)), size))
			return false;
	}
	return items[0] != NULL;
}

bool
hlo_mesh_parse(const char *text, HloMesh *mesh, GError **error)
{
	return read_axes(text, mesh) || hlo_fail(error,
	                                         "'%s' is no mesh; give each axis once, the slowest first, "
	                                         "as in data=2,model=4, with at most %d devices",
	                                         text, HLO_MAX_DEVICES);
}

/* The partitioner numbers the axes afresh for each collective, so such names are not the user's. */
static bool
read_spelled(const char *text, const char *opening, HloMesh *mesh)
{
	const char *start = text ? strstr(text, opening) : NULL, *end = start ? strchr(start, ']') : NULL;
	if (!end || g_str_has_prefix(end, "], device_ids"))
		return false;
	start += strlen(opening);
	g_autofree char *axes = g_strndup(start, (size_t)(end - start));
	return read_axes(axes, mesh) && !strstr(axes, "'axis_0'");
}

bool
hlo_module_named_mesh(const HloModule *module, const char *name, HloMesh *mesh)
{
	const HloAttr *frontend = hlo_attrs_find(module->attrs, HLO_ATTR_FRONTEND_ATTRIBUTES);
	g_autofree char *opening = g_strconcat(name ? name : "", " = #sdy.mesh<[", NULL);
	for (size_t i = 0; frontend && i < frontend->dictionary.n; i++)
		for (const char *at = frontend->dictionary.at[i].value; (at = strstr(at, opening)); at++)
			if ((!name || at == frontend->dictionary.at[i].value || strchr("{ ", at[-1])) &&
			    read_spelled(at, opening, mesh))
				return true;
	for (size_t i = 0; !name && i < module->entry->n_parameters; i++) {
		const HloSharding *sharding = hlo_instr_sharding(module->entry->parameters[i]);
		if (sharding && read_spelled(sharding->text, "mesh[", mesh))
			return true;
	}
	return false;
}

/* Takes each cut that nests with those so far. */
static void
add_cuts(GArray *cuts, const HloSharding *sharding, int64_t n_partitions)
{
	int64_t position = 1;
	for (size_t d = sharding->tiles.n; d-- > 0 && (int64_t)sharding->devices.count == n_partitions;
	     position *= sharding->tiles.at[d]) {
		int64_t cut = position > 0 && position < n_partitions
		                  ? hlo_device_list_at(&sharding->devices, (size_t)position)
		                  : 0;
		guint place = 0;
		while (cut > 0 && place + 1 < cuts->len && g_array_index(cuts, int64_t, place + 1) > cut)
			place++;
		if (cut > 1 && place + 1 < cuts->len && g_array_index(cuts, int64_t, place) % cut == 0 &&
		    cut % g_array_index(cuts, int64_t, place + 1) == 0 &&
		    cut != g_array_index(cuts, int64_t, place + 1))
			g_array_insert_val(cuts, place + 1, cut);
	}
}

HloMesh
hlo_module_nameless_mesh(const HloModule *module, int64_t n_partitions)
{
	g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(int64_t));
	g_array_append_vals(cuts, ((int64_t[]){ n_partitions, 1 }), 2);
	HLO_EACH_INSTR (instr, module->entry) {
		const HloSharding *sharding = hlo_instr_sharding(instr);
		if (sharding && sharding->kind == HLO_SHARDING_TILED)
			add_cuts(cuts, sharding, n_partitions);
	}
	HloMesh mesh = { .n_partitions = 1 };
	for (guint i = 0; i + 1 < cuts->len; i++)
		add_axis(&mesh, NULL, g_array_index(cuts, int64_t, i) / g_array_index(cuts, int64_t, i + 1));
	return mesh;
}

int64_t
hlo_axes_size(const HloMesh *mesh, HloAxes axes)
{
	int64_t size = 1;
	for (size_t i = 0; i < mesh->n_factors; i++)
		size *= axes >> i & 1 ? mesh->factors[i].size : 1;
	return size;
}

int64_t
hlo_axes_first(const HloMesh *mesh, HloAxes axes, int64_t partition)
{
	for (size_t i = 0; i < mesh->n_factors; i++)
		partition -=
		    axes >> i & 1 ? hlo_mesh_coordinate(mesh, i, partition) * mesh->factors[i].stride : 0;
	return partition;
}

HloAxes
hlo_mesh_axis(const HloMesh *mesh, const char *name)
{
	HloAxes axes = 0;
	for (size_t i = 0; i < mesh->n_factors; i++)
		axes |= (HloAxes)(g_strcmp0(mesh->factors[i].axis, name) == 0) << i;
	return axes;
}

static HloAxes
axes_between(const HloMesh *mesh, int64_t a, int64_t b)
{
	HloAxes axes = 0;
	for (size_t i = 0; i < mesh->n_factors; i++)
		axes |= (HloAxes)(hlo_mesh_coordinate(mesh, i, a) != hlo_mesh_coordinate(mesh, i, b)) << i;
	return axes;
}

HloAxes
hlo_collective_axes(const HloMesh *mesh, const HloInstr *collective)
{
	HloGroupMode mode = hlo_collective_mode(collective);
	const HloGroups *groups = hlo_collective_groups(collective);
	if (mode == HLO_CROSS_REPLICA)
		return 0;
	if (mode == HLO_CROSS_REPLICA_AND_PARTITION || !groups || !groups->n_groups)
		return hlo_collective_is_permute(collective) ? 0 : hlo_mesh_all_axes(mesh);
	/* The groups of an iota are all alike, and each of its dimensions first moves at a divisor of their
	 * size. */
	bool is_iota = !groups->members.ids && !groups->members.through;
	HloAxes axes = 0;
	for (size_t group = 0; group < (is_iota ? 1 : groups->n_groups); group++) {
		size_t size = hlo_groups_size(groups, group);
		for (size_t i = 1; i < size && (!is_iota || i * i <= size); i++) {
			int64_t first = hlo_groups_member(groups, group, 0);
			axes |= axes_between(mesh, first, hlo_groups_member(groups, group, i));
			axes |= is_iota && i > 1
			            ? axes_between(mesh, first, hlo_groups_member(groups, group, size / i))
			            : 0;
		}
		axes |= size ? axes_between(mesh, hlo_groups_member(groups, group, 0),
		                            hlo_groups_member(groups, group, size - 1))
		             : 0;
	}
	return axes;
}

void
hlo_factors_add_names(const HloMesh *mesh, const uint8_t *factors, size_t count, GPtrArray *names)
{
	for (size_t i = 0; i < count;) {
		size_t first = factors[i];
		const char *name = mesh->factors[first].axis;
		HloAxes whole = hlo_mesh_axis(mesh, name), run = 0;
		for (size_t next = first; i < count && factors[i] == next && whole >> next & 1; i++)
			run |= 1U << next++;
		g_ptr_array_add(
		    names, (void *)(run == whole
		                        ? name
		                        : hlo_intern_printf("%s:(%" PRId64 ")%" PRId64, name,
		                                            hlo_axes_size(mesh, whole & ((1U << first) - 1)),
		                                            hlo_axes_size(mesh, run))));
	}
}

GPtrArray *
hlo_axes_names(const HloMesh *mesh, HloAxes axes)
{
	uint8_t factors[HLO_MOST_FACTORS];
	size_t count = 0;
	for (size_t i = 0; hlo_mesh_has_names(mesh) && i < mesh->n_factors; i++)
		if (axes >> i & 1)
			factors[count++] = (uint8_t)i;
	GPtrArray *names = g_ptr_array_new();
	hlo_factors_add_names(mesh, factors, count, names);
	return names;
}

const char *
hlo_names_text(const GPtrArray *names)
{
	g_autoptr(GString) text = g_string_new(NULL);
	for (guint i = 0; i < names->len; i++)
		g_string_append_printf(text, "%s'%s'", i ? ", " : "", (const char *)names->pdata[i]);
	return hlo_intern_printf(names->len == 1 ? "%s" : "(%s)", text->str);
}

const char *
hlo_axes_text(const HloMesh *mesh, HloAxes axes)
{
	g_autoptr(GPtrArray) names = hlo_axes_names(mesh, axes);
	return names->len
	           ? hlo_names_text(names)
	           : hlo_intern_printf("%" PRId64 " partition%s", hlo_axes_size(mesh, axes), axes ? "s" : "");
}

const char *
hlo_mesh_text(const HloMesh *mesh)
{
	g_autoptr(GPtrArray) names = hlo_axes_names(mesh, hlo_mesh_all_axes(mesh));
	g_autoptr(GString) text = g_string_new(NULL);
	for (guint i = 0; i < names->len; i++)
		g_string_append_printf(text, "%s%s=%" PRId64, i ? "," : "", (const char *)names->pdata[i],
		                       hlo_axes_size(mesh, hlo_mesh_axis(mesh, names->pdata[i])));
	return names->len ? hlo_intern_string(hlo_text(text->str)) : NULL;
}
