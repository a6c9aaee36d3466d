/* Shardings, groups, metadata and the other values that several kinds of instruction carry. */
#include "ir/proto/parts.h"
#include "ir/text/print.h"
#include "ir/text/scanner.h"

void
proto_append_name(GString *out, HloText name)
{
	if (!name.n || !(g_ascii_isalpha(*name.at) || *name.at == '_'))
		g_string_append_c(out, '_');
	size_t start = out->len;
	g_string_append_len(out, name.at, (gssize)name.n);
	for (size_t i = 0; i < name.n; i++)
		if (!g_ascii_isalnum(name.at[i]) && name.at[i] != '.' && name.at[i] != '-' &&
		    name.at[i] != '_')
			out->str[start + i] = '_';
}

static void
append_between(GString *out, const char *open, const Proto *message, uint32_t number, const char *close)
{
	proto_append_ints(g_string_append(out, open), message, number);
	g_string_append(out, close);
}

/* "[2,4]T(1,0)" */
static void
append_iota(GString *out, const Proto *message, uint32_t sizes, uint32_t permutation)
{
	append_between(out, "[", message, sizes, "]");
	bool is_permuted = false;
	PROTO_EACH_INT (item, message, permutation)
		is_permuted |= item.value != (int64_t)item.index;
	if (is_permuted)
		append_between(out, "T(", message, permutation, ")");
}

static void
append_axis_name(GString *out, HloText name)
{
	g_autoptr(GString) quoted = g_string_new(NULL);
	hlo_string_append(quoted, name);
	g_string_append_printf(out, "'%.*s'", (int)quoted->len - 2, quoted->str + 1);
}

static void
append_mesh(GString *out, const Proto *mesh)
{
	enum { AXES = 1, DEVICES, IOTA };
	Proto part;
	g_string_append(out, "mesh[");
	PROTO_EACH (axis, mesh, AXES) {
		proto_open_within(&part, mesh, axis.field.bytes);
		append_axis_name(g_string_append(out, axis.index ? "," : ""), proto_bytes(&part, 1));
		g_string_append_printf(out, "=%" PRId64, proto_int(&part, 2));
	}
	g_string_append_c(out, ']');
	if (proto_has(mesh, DEVICES)) {
		append_between(out, ", device_ids=(", mesh, DEVICES, ")");
	} else if (proto_has(mesh, IOTA)) {
		proto_open_field(&part, mesh, IOTA);
		append_iota(g_string_append(out, ", device_ids=("), &part, 1, 2);
		g_string_append_c(out, ')');
	}
}

/* Without braces. Gives how many. */
static size_t
append_axes(GString *out, const Proto *mesh, const Proto *holder, uint32_t number)
{
	Proto reference, part;
	size_t count = 0;
	PROTO_EACH (item, holder, number) {
		proto_open_within(&reference, holder, item.field.bytes);
		g_string_append(out, count++ ? "," : "");
		ProtoList axes = proto_list(mesh, 1);
		bool found = false;
		while (!found && axes.index + 1 <= HLO_MAX_RANK && proto_list_next(&axes))
			found = (int64_t)axes.index == proto_int(&reference, 1);
		proto_open_within(&part, mesh, found ? axes.field.bytes : hlo_text(""));
		append_axis_name(out, proto_bytes(&part, 1));
		proto_open_field(&part, &reference, 2);
		if (proto_has(&reference, 2))
			g_string_append_printf(out, ":(%" PRId64 ")%" PRId64, proto_int(&part, 1),
			                       proto_int(&part, 2));
	}
	return count;
}

static void
append_sharding_metadata(GString *out, const Proto *sharding, uint32_t number, const char *lead)
{
	size_t count = 0;
	PROTO_EACH (item, sharding, number)
		count++;
	if (!count)
		return;
	g_string_append_printf(out, "%smetadata=%s", lead, count > 1 ? "{" : "");
	PROTO_EACH (item, sharding, number) {
		Proto metadata;
		proto_open_within(&metadata, sharding, item.field.bytes);
		proto_append_metadata(g_string_append(out, item.index ? ", " : ""), &metadata);
	}
	g_string_append(out, count > 1 ? "}" : "");
}

static void
append_named_sharding(GString *out, const Proto *named)
{
	enum { MESH = 2, DIMENSIONS, REPLICATED, UNREDUCED, METADATA, MANUAL };
	static const char *const sets[] = {
		[REPLICATED] = "replicated", [UNREDUCED] = "unreduced", [MANUAL] = "manual"
	};
	Proto mesh, dimension;
	proto_open_field(&mesh, named, MESH);
	bool is_maximal = !proto_has(&mesh, 1) && proto_has(&mesh, 2),
	     is_whole = !proto_has(named, DIMENSIONS) && !proto_has(named, REPLICATED) &&
	                !proto_has(named, UNREDUCED) && !proto_has(named, MANUAL);
	if (is_maximal)
		append_between(out, "maximal_mesh[device_id=", &mesh, 2, "]");
	else
		append_mesh(out, &mesh);
	g_string_append(out, is_maximal ? "" : is_whole ? ", replicated" : ", [");
	PROTO_EACH (item, named, DIMENSIONS) {
		proto_open_within(&dimension, named, item.field.bytes);
		size_t count =
		    append_axes(g_string_append(out, item.index ? ", {" : "{"), &mesh, &dimension, 1);
		g_string_append(out, proto_int(&dimension, 2) ? "}" : count ? ", ?}" : "?}");
	}
	g_string_append(out, is_maximal || is_whole ? "" : "]");
	for (uint32_t set = REPLICATED; set <= MANUAL; set++) {
		if (!sets[set] || !proto_has(named, set))
			continue;
		g_string_append_printf(out, ", %s={", sets[set]);
		append_axes(out, &mesh, named, set);
		g_string_append_c(out, '}');
	}
	append_sharding_metadata(out, named, METADATA, ", ");
}

static const char *
sharding_kind(ProtoFile *file, int64_t number)
{
	static const char *const kinds[] = {
		"replicated", "maximal", "", "", "manual", "unknown", "unreduced"
	};
	if (number >= 0 && number < (int64_t)G_N_ELEMENTS(kinds))
		return kinds[number];
	proto_fail(file, NULL, "a sharding is of kind %" PRId64 ", which hlosh does not know", number);
	return "";
}

void
proto_append_sharding(GString *out, const Proto *sharding)
{
	enum {
		KIND = 1,
		TILES = 3,
		DEVICES,
		ELEMENTS,
		LAST_REPLICATES,
		METADATA,
		LAST_KINDS,
		IOTA_SIZES,
		IOTA_PERMUTATION,
		IN_GROUP,
		GROUP,
		GROUP_KIND,
		NAMED
	};
	enum { MAXIMAL = 1, TUPLE, TILED };
	Proto part;
	int64_t kind = proto_int(sharding, KIND);
	g_string_append_c(out, '{');
	if (proto_has(sharding, NAMED)) {
		proto_open_field(&part, sharding, NAMED);
		append_named_sharding(out, &part);
	} else {
		g_string_append(out, sharding_kind(sharding->file, kind));
	}
	PROTO_EACH (element, sharding, ELEMENTS) {
		proto_open_within(&part, sharding, element.field.bytes);
		proto_append_sharding(g_string_append(out, element.index ? ", " : ""), &part);
	}
	if (kind == MAXIMAL)
		append_between(out, " device=", sharding, DEVICES, "");
	if (kind == TILED) {
		append_between(out, "devices=[", sharding, TILES, "]");
		if (proto_has(sharding, IOTA_SIZES))
			append_iota(g_string_append(out, "<="), sharding, IOTA_SIZES, IOTA_PERMUTATION);
		else
			proto_append_ints(out, sharding, DEVICES);
		g_string_append(out, proto_int(sharding, LAST_REPLICATES) ? " last_tile_dim_replicate" : "");
		PROTO_EACH_INT (last, sharding, LAST_KINDS)
			g_string_append_printf(out, "%s%s", last.index ? ", " : " last_tile_dims={",
			                       sharding_kind(sharding->file, last.value));
		g_string_append(out, proto_has(sharding, LAST_KINDS) ? "}" : "");
	}
	if (proto_int(sharding, IN_GROUP))
		g_string_append_printf(out, " shard_%s %" PRId64,
		                       proto_int(sharding, GROUP_KIND) ? "like" : "as",
		                       proto_int(sharding, GROUP));
	append_sharding_metadata(out, sharding, METADATA, " ");
	g_string_append_c(out, '}');
}

void
proto_append_metadata(GString *out, const Proto *metadata)
{
	enum { PROFILE_TYPE = 5 };
	static const struct {
		uint32_t number;
		const char *key;
	} fields[] = { { 1, "op_type=" },
		       { 2, "op_name=" },
		       { 3, "source_file=" },
		       { 4, "source_line=" },
		       { 17, "source_end_line=" },
		       { 18, "source_column=" },
		       { 19, "source_end_column=" },
		       { PROFILE_TYPE, "profile_type=" },
		       { 12, "deduplicated_name=" },
		       { 16, "scheduling_name=" },
		       { 15, "stack_frame_id=" } };
	size_t start = g_string_append_c(out, '{')->len;
	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
		uint32_t number = fields[i].number;
		HloText text = proto_bytes(metadata, number);
		if (!text.n && !proto_int(metadata, number))
			continue;
		if (out->len > start)
			g_string_append_c(out, ' ');
		g_string_append(out, fields[i].key);
		if (number == PROFILE_TYPE)
			append_between(out, "{", metadata, number, "}");
		else if (text.n)
			hlo_string_append(out, text);
		else
			hlo_int_append(out, proto_int(metadata, number));
	}
	g_string_append_c(out, '}');
}

void
proto_append_config(GString *out, HloText config)
{
	g_autofree char *text = g_strndup(config.at, config.n);
	bool is_plain = *text == '{';
	for (size_t i = 0; is_plain && i < config.n; i++)
		is_plain = g_ascii_isprint(config.at[i]);
	Scanner s = scanner_new(hlo_text(text), NULL, NULL);
	HloText group;
	if (is_plain && scan_group(&s, &group) && group.n == config.n)
		g_string_append(out, text);
	else
		hlo_string_append(out, config);
}

static int
compare_lines(const void *a, const void *b)
{
	const char *x = *(char *const *)a, *y = *(char *const *)b;
	size_t x_key = strcspn(x, "="), y_key = strcspn(y, "=");
	int order = strncmp(x, y, MIN(x_key, y_key));
	return order ? order : (x_key > y_key) - (x_key < y_key);
}

void
proto_append_dictionary(GString *out, const Proto *attributes)
{
	g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
	PROTO_EACH (item, attributes, 1) {
		Proto entry;
		proto_open_within(&entry, attributes, item.field.bytes);
		GString *text = g_string_new(NULL);
		proto_append_name(text, proto_bytes(&entry, 1));
		proto_append_config(g_string_append_c(text, '='), proto_bytes(&entry, 2));
		g_ptr_array_add(entries, g_string_free(text, FALSE));
	}
	g_ptr_array_sort(entries, compare_lines);
	g_string_append_c(out, '{');
	for (guint i = 0; i < entries->len; i++)
		g_string_append_printf(out, "%s%s", i ? "," : "", (char *)entries->pdata[i]);
	g_string_append_c(out, '}');
}

void
proto_append_groups(GString *out, const Proto *instr)
{
	Proto list, part;
	proto_open_field(&list, instr, INSTR_DEVICE_LIST);
	if (proto_has(instr, INSTR_MESH_GROUPS)) {
		proto_open_field(&list, instr, INSTR_MESH_GROUPS);
		proto_open_field(&part, &list, 1);
		append_mesh(out, &part);
		append_axes(g_string_append(out, " {"), &part, &list, 2);
		g_string_append_c(out, '}');
	} else if (proto_has(instr, INSTR_IOTA_GROUPS) || proto_has(&list, 2)) {
		/* Older files have these inside the list. */
		proto_open_within(&part, instr,
		                  proto_has(instr, INSTR_IOTA_GROUPS) ? proto_bytes(instr, INSTR_IOTA_GROUPS)
		                                                      : proto_bytes(&list, 2));
		g_string_append_printf(out, "[%" PRId64 ",%" PRId64 "]<=", proto_int(&part, 1),
		                       proto_int(&part, 2));
		append_iota(out, &part, 3, 4);
	} else {
		bool is_old = proto_has(instr, INSTR_OLD_GROUPS);
		g_string_append_c(out, '{');
		PROTO_EACH (group, is_old ? instr : &list, is_old ? INSTR_OLD_GROUPS : 1) {
			proto_open_within(&part, instr, group.field.bytes);
			append_between(out, group.index ? ",{" : "{", &part, 1, "}");
		}
		g_string_append_c(out, '}');
	}
}

void
proto_append_original_array(GString *out, const Proto *array, uint32_t name_field)
{
	g_string_append_c(out, '{');
	if (proto_bytes(array, name_field).n)
		hlo_string_append(out, proto_bytes(array, name_field));
	if (proto_has(array, name_field + 1))
		append_between(out, " {", array, name_field + 1, "}");
	g_string_append_c(out, '}');
}

/* Takes the leaves of the shape off the list, which has them in order. */
static void
append_origins(GString *out, const Proto *outer, HloText shape_bytes, ProtoList *leaves)
{
	Proto message, array;
	proto_open_within(&message, outer, shape_bytes);
	if (proto_int(&message, SHAPE_TYPE) == PROTO_TUPLE_TYPE) {
		g_string_append_c(out, '(');
		PROTO_EACH (element, &message, SHAPE_ELEMENTS)
			append_origins(g_string_append(out, element.index ? ", " : ""), &message,
			               element.field.bytes, leaves);
		g_string_append_c(out, ')');
		return;
	}
	proto_open_within(&message, outer, proto_list_next(leaves) ? leaves->field.bytes : hlo_text(""));
	HloText second = proto_bytes(&message, 2);
	/* Older files have the name there, and newer ones a message that starts with it. */
	bool is_nested = second.n && *second.at == '\n';
	proto_open_within(&array, outer, is_nested ? second : hlo_text(""));
	proto_append_original_array(out, is_nested ? &array : &message, is_nested ? 1 : 2);
}

void
proto_append_origin(GString *out, const Proto *instr)
{
	Proto origin;
	proto_open_field(&origin, instr, INSTR_ORIGIN);
	ProtoList leaves = proto_list(&origin, 1);
	g_string_append_c(out, '{');
	if (proto_int(&origin, 2))
		g_string_append(out, "[synthetic_call]");
	else
		append_origins(out, instr, proto_bytes(instr, INSTR_SHAPE), &leaves);
	g_string_append_c(out, '}');
}
