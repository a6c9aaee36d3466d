/* Reading shardings, by tiles and by the named axes of a mesh. */
#include "ir/text/scan_devices.h"

static const char *const kind_words[] = {
	[HLO_SHARDING_REPLICATED] = "replicated", [HLO_SHARDING_MAXIMAL] = "maximal",
	[HLO_SHARDING_MANUAL] = "manual",         [HLO_SHARDING_UNKNOWN] = "unknown",
	[HLO_SHARDING_UNREDUCED] = "unreduced",   NULL,
};

/* XLA prints the parts of a sharding in this order, and reads them in any. */
typedef struct {
	Scanner *s;
	HloSharding sharding;
	bool has_kind, has_device;
	GString *text, *subgroups, *shard_group, *metadata;
	const char *reduction; /* NULL for a sum */
} ShardingReader;

static bool
take_kind(Scanner *s, HloShardingKind *kind)
{
	int choice = scan_take_choice(s, kind_words);
	if (choice >= 0)
		*kind = (HloShardingKind)choice;
	return choice >= 0;
}

static bool
is_subgroup_kind(HloShardingKind kind)
{
	return kind != HLO_SHARDING_MAXIMAL && kind != HLO_SHARDING_UNKNOWN;
}

static bool
scan_metadata(ShardingReader *r, const char *separator)
{
	HloText group;
	if (scan_peek(r->s) != '{')
		return scan_expected(r->s, "'{'");
	if (!scan_group(r->s, &group))
		return false;
	g_string_printf(r->metadata, "%smetadata=", separator);
	scan_normalize_spacing(r->metadata, group);
	if (!strstr(r->metadata->str, "op_type=\"sdy::reduction_op\""))
		return true;
	if (strstr(r->metadata->str, "op_name=\"MAX\""))
		r->reduction = "max";
	else if (strstr(r->metadata->str, "op_name=\"MIN\""))
		r->reduction = "min";
	return true;
}

static bool
scan_tiles(ShardingReader *r)
{
	size_t count;
	r->sharding.kind = HLO_SHARDING_TILED;
	g_string_append(r->text, "devices=");
	if (!scan_device_grid(r->s, r->text, &r->sharding.tiles, &count))
		return false;
	if (!scan_take_text(r->s, "<="))
		return scan_explicit_list(r->s, r->text, count, &r->sharding.devices);
	g_string_append(r->text, "<=");
	return scan_iota_list(r->s, r->text, count, &r->sharding.devices);
}

static bool
scan_subgroups(ShardingReader *r)
{
	Scanner *s = r->s;
	int64_t kinds[HLO_MAX_RANK];
	size_t count = 0;
	if (!scan_expect(s, '{'))
		return false;
	g_string_assign(r->subgroups, " last_tile_dims={");
	while (!scan_take(s, '}')) {
		HloShardingKind kind;
		if (count == HLO_MAX_RANK || (count > 0 && !scan_take(s, ',')))
			return scan_expected(s, "'}'");
		if (!take_kind(s, &kind) || !is_subgroup_kind(kind))
			return scan_expected(s, "manual, unreduced or replicated");
		g_string_append_printf(r->subgroups, "%s%s", count > 0 ? ", " : "", kind_words[kind]);
		kinds[count++] = kind;
	}
	g_string_append_c(r->subgroups, '}');
	r->sharding.subgroups = hlo_intern_ints((HloInts){ kinds, count });
	return true;
}

static bool
scan_tiled_part(ShardingReader *r)
{
	Scanner *s = r->s;
	if (!r->has_kind && scan_take_key(s, "devices")) {
		r->has_kind = true;
		return scan_tiles(r);
	}
	if (!r->has_kind && take_kind(s, &r->sharding.kind)) {
		r->has_kind = true;
		g_string_append(r->text, kind_words[r->sharding.kind]);
		return true;
	}
	if (scan_take_word(s, "last_tile_dim_replicate")) {
		g_string_assign(r->subgroups, " last_tile_dim_replicate");
		r->sharding.subgroups =
		    hlo_intern_ints((HloInts){ &(int64_t){ HLO_SHARDING_REPLICATED }, 1 });
		return true;
	}
	if (scan_take_key(s, "last_tile_dims"))
		return scan_subgroups(r);
	if (scan_take_key(s, "device")) {
		r->has_device = true;
		return scan_int(s, &r->sharding.device);
	}
	if (scan_take_key(s, "metadata"))
		return scan_metadata(r, " ");
	bool like = scan_take_word(s, "shard_like");
	if (like || scan_take_word(s, "shard_as")) {
		int64_t id;
		if (!scan_int(s, &id))
			return false;
		g_string_printf(r->shard_group, " shard_%s %" PRId64, like ? "like" : "as", id);
		return true;
	}
	/* In 2018 the shape of a tile came first. */
	if (!r->has_kind && scan_at_shape(s))
		return scan_shape(s) != NULL;
	return scan_expected(s, r->has_kind ? "'}'" : "a sharding, such as replicated or devices=[2,1]0,1");
}

static bool
scan_tiled_form(ShardingReader *r)
{
	Scanner *s = r->s;
	const char *start = s->at;
	while (!r->has_kind || scan_peek(s) != '}')
		if (!scan_tiled_part(r))
			return false;
	if (r->has_device != (r->sharding.kind == HLO_SHARDING_MAXIMAL))
		return scan_fail(s, start, "maximal and device= go together; write {maximal device=0}");
	if (r->sharding.subgroups.n > r->sharding.tiles.n)
		return scan_fail(s, start,
		                 "the tile grid has no dimension for a subgroup; add one to devices=[...]");

	if (r->has_device)
		g_string_append_printf(r->text, " device=%" PRId64, r->sharding.device);
	g_string_append_printf(r->text, "%s%s", r->subgroups->str, r->shard_group->str);
	return true;
}

/* The axes of a named sharding, by what they do. */
typedef struct {
	ScannedMesh mesh;
	MeshAxes split, manual, unreduced, replicated;
	int64_t tiles[HLO_MAX_RANK + 3];
	size_t rank;
} NamedAxes;

static bool
scan_dimension_axes(ShardingReader *r, NamedAxes *named)
{
	Scanner *s = r->s;
	if (!scan_expect(s, '['))
		return false;
	g_string_append_c(r->text, '[');
	while (!scan_take(s, ']')) {
		if (named->rank == HLO_MAX_RANK || (named->rank > 0 && !scan_take(s, ',')))
			return scan_expected(s, "']'");
		g_string_append(r->text, named->rank > 0 ? ", " : "");
		int64_t size_before = named->split.size;
		if (!scan_mesh_axes(s, r->text, &named->mesh, ", ", &named->split))
			return false;
		named->tiles[named->rank++] = named->split.size / size_before;
	}
	g_string_append_c(r->text, ']');
	return true;
}

static void
take_reduction(ShardingReader *r)
{
	static const char *const words[] = { "sum", "max", "min", NULL };
	int choice = scan_take_choice(r->s, words);
	if (choice >= 0) {
		g_string_append(r->text, words[choice]);
		r->reduction = choice > 0 ? words[choice] : NULL;
	}
}

static bool
scan_named_part(ShardingReader *r, NamedAxes *named)
{
	Scanner *s = r->s;
	if (scan_take_key(s, "metadata"))
		return scan_metadata(r, ", ");
	HloShardingKind kind;
	if (!take_kind(s, &kind) || !is_subgroup_kind(kind))
		return scan_expected(s, "replicated=, unreduced=, manual= or metadata=");
	if (!scan_expect(s, '='))
		return false;
	g_string_append_printf(r->text, ", %s=", kind_words[kind]);
	MeshAxes *axes = kind == HLO_SHARDING_MANUAL ? &named->manual : &named->replicated;
	if (kind == HLO_SHARDING_UNREDUCED) {
		take_reduction(r);
		axes = &named->unreduced;
	}
	return scan_mesh_axes(s, r->text, &named->mesh, ", ", axes);
}

/* Turns named axes into tiles. Axes that are not named anywhere are replicated. */
static bool
tile_mesh(ShardingReader *r, NamedAxes *named)
{
	MeshAxes order = named->split;
	if (!mesh_axes_extend(&order, &named->manual) || !mesh_axes_extend(&order, &named->unreduced))
		return scan_fail(r->s, named->mesh.start,
		                 "this uses more axes than the mesh has; use each once");
	if (!mesh_devices(r->s, &named->mesh, &order, false, &r->sharding.devices))
		return false;

	const int64_t all_kinds[] = { HLO_SHARDING_MANUAL, HLO_SHARDING_UNREDUCED, HLO_SHARDING_REPLICATED };
	const int64_t sizes[] = { named->manual.size, named->unreduced.size,
		                  (int64_t)named->mesh.n_devices / order.size };
	int64_t kinds[G_N_ELEMENTS(all_kinds)];
	size_t count = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(all_kinds); i++) {
		if (sizes[i] > 1) {
			named->tiles[named->rank + count] = sizes[i];
			kinds[count++] = all_kinds[i];
		}
	}
	r->sharding.kind = named->mesh.n_devices > 1 ? HLO_SHARDING_TILED : HLO_SHARDING_REPLICATED;
	r->sharding.tiles = hlo_intern_ints((HloInts){ named->tiles, named->rank + count });
	r->sharding.subgroups = hlo_intern_ints((HloInts){ kinds, count });
	return true;
}

static bool
scan_named_form(ShardingReader *r)
{
	Scanner *s = r->s;
	NamedAxes named = { .split.size = 1, .manual.size = 1, .unreduced.size = 1, .replicated.size = 1 };
	if (!scan_mesh(s, r->text, &named.mesh))
		return false;
	scan_take(s, ',');
	g_string_append(r->text, ", ");

	bool whole = take_kind(s, &r->sharding.kind);
	if (whole && !is_subgroup_kind(r->sharding.kind))
		return scan_fail(s, s->at, "a mesh cannot be this; write replicated, manual or unreduced");
	if (whole) {
		g_string_append(r->text, kind_words[r->sharding.kind]);
		if (r->sharding.kind == HLO_SHARDING_UNREDUCED && scan_take(s, '=')) {
			g_string_append_c(r->text, '=');
			take_reduction(r);
		}
	} else if (!scan_dimension_axes(r, &named)) {
		return false;
	}
	while (scan_take(s, ','))
		if (!scan_named_part(r, &named))
			return false;
	return whole || tile_mesh(r, &named);
}

static bool
scan_maximal_mesh(ShardingReader *r)
{
	Scanner *s = r->s;
	if (!scan_expect(s, '['))
		return false;
	if (!scan_take_key(s, "device_id"))
		return scan_expected(s, "device_id=");
	if (!scan_int(s, &r->sharding.device) || !scan_expect(s, ']'))
		return false;
	r->sharding.kind = HLO_SHARDING_MAXIMAL;
	g_string_append_printf(r->text, "maximal_mesh[device_id=%" PRId64 "]", r->sharding.device);
	if (!scan_take(s, ','))
		return true;
	return scan_take_key(s, "metadata") ? scan_metadata(r, ", ") : scan_expected(s, "metadata=");
}

/* A grid whose devices all lie in subgroups of one kind is simply of that kind, as XLA has it. */
static void
simplify_grid(HloSharding *sharding)
{
	if (sharding->kind != HLO_SHARDING_TILED || sharding->subgroups.n == 0)
		return;
	size_t rank = sharding->tiles.n - sharding->subgroups.n;
	int64_t only = -1;
	for (size_t i = 0; i < sharding->tiles.n; i++) {
		if (sharding->tiles.at[i] == 1)
			continue;
		if (i < rank || (only >= 0 && only != sharding->subgroups.at[i - rank]))
			return;
		only = sharding->subgroups.at[i - rank];
	}
	*sharding = (HloSharding){ .kind = only < 0 ? HLO_SHARDING_REPLICATED : (HloShardingKind)only };
}

/* From just inside its brace. */
static const HloSharding *
scan_single_sharding(Scanner *s)
{
	g_autoptr(GString) text = g_string_new("{");
	g_autoptr(GString) subgroups = g_string_new(NULL);
	g_autoptr(GString) shard_group = g_string_new(NULL);
	g_autoptr(GString) metadata = g_string_new(NULL);
	ShardingReader r = {
		.s = s, .text = text, .subgroups = subgroups, .shard_group = shard_group, .metadata = metadata
	};
	if (scan_take_word(s, "mesh"))
		scan_named_form(&r);
	else if (scan_take_word(s, "maximal_mesh"))
		scan_maximal_mesh(&r);
	else
		scan_tiled_form(&r);
	if (s->failed || !scan_expect(s, '}'))
		return NULL;
	g_string_append_printf(text, "%s}", metadata->str);

	simplify_grid(&r.sharding);
	g_autofree char *qualifier = g_strconcat(shard_group->str, r.reduction, NULL);
	r.sharding.qualifier = *qualifier ? hlo_intern_string(hlo_text(qualifier)) : NULL;
	r.sharding.text = text->str;
	return hlo_sharding_intern(r.sharding);
}

const HloSharding *
scan_sharding(Scanner *s)
{
	if (!scan_expect(s, '{'))
		return NULL;
	if (scan_peek(s) != '{' && scan_peek(s) != '}')
		return scan_single_sharding(s);

	g_autoptr(GPtrArray) entries = g_ptr_array_new();
	while (!scan_take(s, '}')) {
		if ((entries->len > 0 && !scan_expect(s, ',')) || !scan_expect(s, '{'))
			return NULL;
		const HloSharding *entry = scan_single_sharding(s);
		if (!entry)
			return NULL;
		g_ptr_array_add(entries, (void *)entry);
	}
	return hlo_sharding_of_entries((const HloSharding *const *)entries->pdata, entries->len);
}
