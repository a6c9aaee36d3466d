#include "ir/devices/spec.h"

#include "ir/base/limits.h"

/* An iota is regular, so a sample of its positions shows whether it follows the mesh. */
enum { POSITIONS_SAMPLED = 61, MOST_LEAVES_SPELLED = 8 };

void
hlo_spec_add(HloSpec *spec, size_t dim, size_t factor)
{
	if (hlo_spec_axes(spec) >> factor & 1)
		return;
	spec->parts[spec->n_parts].dim = (uint8_t)dim;
	spec->parts[spec->n_parts++].factor = (uint8_t)factor;
}

static bool
follows_order(const HloMesh *mesh, const HloDeviceList *devices, const uint8_t *order)
{
	size_t step = devices->ids || devices->through ? 1 : devices->count / POSITIONS_SAMPLED | 1;
	for (size_t position = 0; position < devices->count; position += step) {
		int64_t partition = 0, rest = (int64_t)position;
		for (size_t i = mesh->n_factors; i-- > 0; rest /= mesh->factors[order[i]].size)
			partition += rest % mesh->factors[order[i]].size * mesh->factors[order[i]].stride;
		if (hlo_device_list_at(devices, position) != partition)
			return false;
	}
	return true;
}

/* The list counts through the factors in some order, the slowest first. The first step of each shows which it
 * is. */
static bool
find_order(const HloMesh *mesh, const HloDeviceList *devices, uint8_t *order)
{
	int64_t position = 1;
	HloAxes taken = 0;
	for (size_t i = mesh->n_factors; i-- > 0; position *= mesh->factors[order[i]].size) {
		int64_t stride = hlo_device_list_at(devices, (size_t)position);
		for (order[i] = 0; order[i] < mesh->n_factors && mesh->factors[order[i]].stride != stride;)
			order[i]++;
		if (order[i] == mesh->n_factors || taken >> order[i] & 1)
			return false;
		taken |= 1U << order[i];
	}
	return follows_order(mesh, devices, order);
}

bool
hlo_spec_of(const HloMesh *mesh, const HloSharding *sharding, HloSpec *spec)
{
	HloShardingKind kind = sharding ? sharding->kind : HLO_SHARDING_REPLICATED;
	*spec = (HloSpec){ .manual = kind == HLO_SHARDING_MANUAL ? hlo_mesh_all_axes(mesh) : 0,
		           .unreduced = kind == HLO_SHARDING_UNREDUCED ? hlo_mesh_all_axes(mesh) : 0 };
	if (kind != HLO_SHARDING_TILED)
		return kind == HLO_SHARDING_REPLICATED || kind == HLO_SHARDING_MANUAL ||
		       kind == HLO_SHARDING_UNREDUCED;
	uint8_t order[HLO_MOST_FACTORS];
	if ((int64_t)sharding->devices.count != mesh->n_partitions ||
	    !find_order(mesh, &sharding->devices, order))
		return false;
	size_t next = 0, rank = sharding->tiles.n - sharding->subgroups.n;
	for (size_t dim = 0; dim < sharding->tiles.n; dim++) {
		for (int64_t tiles = sharding->tiles.at[dim]; tiles > 1;
		     tiles /= mesh->factors[order[next++]].size) {
			if (next == mesh->n_factors || tiles % mesh->factors[order[next]].size != 0)
				return false;
			if (dim < rank)
				hlo_spec_add(spec, dim, order[next]);
			else if (sharding->subgroups.at[dim - rank] != HLO_SHARDING_REPLICATED)
				*(sharding->subgroups.at[dim - rank] == HLO_SHARDING_MANUAL
				      ? &spec->manual
				      : &spec->unreduced) |= 1U << order[next];
		}
	}
	return true;
}

/* The mesh that the first sharding in the text names. */
static bool
mesh_of_shardy(const HloModule *module, const char *text, HloMesh *named)
{
	const char *at = text ? strstr(text, "<@") : NULL;
	g_autofree char *name = at ? g_strndup(at + 2, strcspn(at + 2, ",")) : NULL;
	return name && hlo_module_named_mesh(module, name, named);
}

/* Reads `"model"` or `"model":(1)2` from its opening quote on, and gives what follows it. */
static const char *
read_axis(const HloMesh *mesh, const HloMesh *named, const char *at, HloAxes *axes)
{
	g_autofree char *name = g_strndup(at + 1, strcspn(at + 1, "\\\""));
	at += 1 + strlen(name);
	at += strspn(at, "\\");
	at += *at == '"';
	HloAxes whole = hlo_mesh_axis(named, name);
	int64_t size = hlo_axes_size(named, whole),
	        above = whole ? size * named->factors[g_bit_nth_msf(whole, -1)].stride : 1;
	if (g_str_has_prefix(at, ":(")) {
		char *end;
		above /= MAX(g_ascii_strtoll(at + 2, &end, 10), 1);
		size = MAX(g_ascii_strtoll(end + (*end == ')'), NULL, 10), 1);
	}
	*axes = 0;
	for (size_t i = 0; i < mesh->n_factors; i++)
		*axes |= (HloAxes)(mesh->factors[i].stride < above && mesh->factors[i].stride >= above / size)
		         << i;
	return hlo_axes_size(mesh, *axes) == size ? at : NULL;
}

bool
hlo_spec_of_shardy(const HloModule *module, const HloMesh *mesh, const char *attribute, size_t index,
                   HloSpec *spec)
{
	const char *at = attribute ? strstr(attribute, "<@") : NULL;
	for (size_t i = 0; at && i < index; i++)
		at = strstr(at + 1, "<@");
	HloMesh named;
	if (!mesh_of_shardy(module, at, &named) || named.n_partitions != mesh->n_partitions)
		return false;
	*spec = (HloSpec){ 0 };
	size_t dim = 0;
	while (at && *at && *at != ']' && dim < HLO_MAX_RANK) {
		HloAxes axes = 0;
		dim += *at == '}';
		at = *at == '"' ? read_axis(mesh, &named, at, &axes) : at + 1;
		for (size_t i = 0; i < mesh->n_factors; i++)
			if (axes >> i & 1)
				hlo_spec_add(spec, dim, i);
	}
	spec->unreduced =
	    at && g_strstr_len(at, (gssize)strcspn(at, ">"), "unreduced") ? hlo_mesh_all_axes(mesh) : 0;
	return at && *at == ']';
}

HloAxes
hlo_axes_of_shardy(const HloModule *module, const HloMesh *mesh, const char *attribute, const char *shardings)
{
	HloMesh named;
	HloAxes all = 0, axes;
	for (const char *at = mesh_of_shardy(module, shardings, &named) ? attribute : NULL;
	     at && (at = strchr(at, '"')); all |= axes)
		at = read_axis(mesh, &named, at, &axes);
	return all;
}

HloAxes
hlo_spec_dim_axes(const HloSpec *spec, size_t dim)
{
	HloAxes axes = 0;
	for (size_t i = 0; i < spec->n_parts; i++)
		axes |= (HloAxes)(spec->parts[i].dim == dim) << spec->parts[i].factor;
	return axes;
}

HloAxes
hlo_spec_axes(const HloSpec *spec)
{
	HloAxes axes = 0;
	for (size_t i = 0; i < spec->n_parts; i++)
		axes |= 1U << spec->parts[i].factor;
	return axes;
}

HloSpec
hlo_spec_along(const HloSpec *spec, HloAxes axes)
{
	HloSpec part = { .manual = spec->manual, .unreduced = spec->unreduced };
	for (size_t i = 0; i < spec->n_parts; i++)
		if (axes >> spec->parts[i].factor & 1)
			hlo_spec_add(&part, spec->parts[i].dim, spec->parts[i].factor);
	return part;
}

size_t
hlo_spec_dim_factors(const HloSpec *spec, size_t dim, uint8_t *factors)
{
	size_t count = 0;
	for (size_t i = 0; i < spec->n_parts; i++)
		if (spec->parts[i].dim == dim)
			factors[count++] = spec->parts[i].factor;
	return count;
}

bool
hlo_spec_equal(const HloSpec *a, const HloSpec *b)
{
	for (size_t i = 0; i < a->n_parts; i++) {
		uint8_t first[HLO_MOST_FACTORS], second[HLO_MOST_FACTORS];
		size_t count = hlo_spec_dim_factors(a, a->parts[i].dim, first);
		if (hlo_spec_dim_factors(b, a->parts[i].dim, second) != count ||
		    memcmp(first, second, count) != 0)
			return false;
	}
	return a->n_parts == b->n_parts;
}

HloShardRange
hlo_shard_range(const HloMesh *mesh, const HloSpec *spec, size_t dim, int64_t whole, int64_t partition)
{
	int64_t tile = 0, n_tiles = 1;
	for (size_t i = 0; i < spec->n_parts; i++) {
		size_t factor = spec->parts[i].factor;
		int64_t size = spec->parts[i].dim == dim ? mesh->factors[factor].size : 1;
		tile = tile * size + hlo_mesh_coordinate(mesh, factor, partition) % size;
		n_tiles *= size;
	}
	int64_t shard = whole / n_tiles + (whole % n_tiles > 0),
	        start = shard > 0 && tile <= whole / shard ? tile * shard : whole;
	return (HloShardRange){ start, MIN(shard, whole - start), shard };
}

const HloShape *
hlo_shard_shape(const HloMesh *mesh, const HloSpec *spec, const HloShape *whole)
{
	int64_t dims[HLO_MAX_RANK];
	for (size_t d = 0; d < whole->rank; d++)
		dims[d] = hlo_shard_range(mesh, spec, d, whole->dims[d], 0).shard;
	return spec->n_parts && whole->count > 0
	           ? hlo_shape_array(whole->type, (HloInts){ dims, whole->rank })
	           : whole->plain;
}

const HloShape *
hlo_whole_shape(const HloMesh *mesh, const HloSpec *spec, const HloShape *shard)
{
	if (!spec->n_parts || shard->count <= 0 || shard->bytes > INT64_MAX / HLO_MAX_DEVICES / 16)
		return shard->plain;
	int64_t dims[HLO_MAX_RANK];
	for (size_t d = 0; d < shard->rank; d++)
		dims[d] = shard->dims[d] * hlo_axes_size(mesh, hlo_spec_dim_axes(spec, d));
	return hlo_shape_array(shard->type, (HloInts){ dims, shard->rank });
}

const char *
hlo_spec_text(const HloMesh *mesh, const HloSpec *spec, size_t rank)
{
	bool has_names = hlo_mesh_has_names(mesh);
	g_autoptr(GString) text = g_string_new(has_names ? "P(" : "tiles [");
	for (size_t dim = 0; dim < rank; dim++) {
		uint8_t factors[HLO_MOST_FACTORS];
		g_autoptr(GPtrArray) names = g_ptr_array_new();
		hlo_factors_add_names(mesh, factors, has_names ? hlo_spec_dim_factors(spec, dim, factors) : 0,
		                      names);
		if (has_names)
			g_string_append_printf(text, "%s%s", dim ? ", " : "",
			                       names->len ? hlo_names_text(names) : "None");
		else
			g_string_append_printf(text, "%s%" PRId64, dim ? "," : "",
			                       hlo_axes_size(mesh, hlo_spec_dim_axes(spec, dim)));
	}
	g_string_append_c(text, has_names ? ')' : ']');
	if (spec->manual)
		g_string_append_printf(text, ", manual over %s", hlo_axes_text(mesh, spec->manual));
	if (spec->unreduced)
		g_string_append_printf(text, ", unreduced over %s", hlo_axes_text(mesh, spec->unreduced));
	return hlo_intern_string(hlo_text(text->str));
}

const char *
hlo_sharding_words(const HloMesh *mesh, const HloSharding *sharding, const HloShape *shape)
{
	if (!sharding || !hlo_mesh_has_names(mesh) || !shape->n_leaves)
		return sharding ? sharding->text : NULL;
	g_autoptr(GString) text = g_string_new(NULL);
	for (size_t leaf = 0; leaf < MIN(shape->n_leaves, MOST_LEAVES_SPELLED); leaf++) {
		HloSpec spec;
		if (!hlo_spec_of(mesh, hlo_sharding_leaf(sharding, shape, leaf), &spec))
			return sharding->text;
		g_string_append_printf(text, "%s%s", leaf ? "; " : "",
		                       hlo_spec_text(mesh, &spec, hlo_shape_leaf(shape, leaf)->rank));
	}
	return hlo_intern_printf("%s%s", text->str, shape->n_leaves > MOST_LEAVES_SPELLED ? "; ..." : "");
}
