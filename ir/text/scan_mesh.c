/* Reading meshes and their axes, and turning a choice of axes into an iota list. */
#include "ir/text/scan_devices.h"

/* In single quotes, which XLA prints with C's escapes. */
static void
append_axis_name(GString *text, HloText name)
{
	g_autofree char *escaped = g_strescape(name.at, NULL);
	g_autoptr(GString) quoted = g_string_new(escaped);
	g_string_replace(quoted, "'", "\\'", 0);
	g_string_append_printf(text, "'%s'", quoted->str);
}

static const MeshPart *
find_axis(const ScannedMesh *mesh, HloText name)
{
	for (size_t i = 0; i < mesh->n_axes; i++)
		if (hlo_text_equal(mesh->names[i], name))
			return &mesh->axes[i];
	return NULL;
}

static bool
scan_axis_definition(Scanner *s, GString *text, ScannedMesh *mesh)
{
	const char *start = scan_next_token(s->at);
	HloText name;
	int64_t size;
	if (!scan_string(s, &name) || !scan_expect(s, '=') || !scan_int(s, &size))
		return false;
	if (find_axis(mesh, name))
		return scan_fail(s, start, "the mesh already has an axis of this name; rename one");
	if (size < 1)
		return scan_fail(s, start, "this axis holds no devices; make its size 1 or more");
	if (mesh->n_axes == HLO_MAX_RANK || (size_t)size > HLO_MAX_DEVICES / mesh->n_devices)
		return scan_fail(s, start,
		                 "a mesh may have at most %d axes and %d devices; use a smaller one",
		                 HLO_MAX_RANK, HLO_MAX_DEVICES);
	mesh->names[mesh->n_axes] = name;
	mesh->axes[mesh->n_axes++] = (MeshPart){ (int64_t)mesh->n_devices, size };
	mesh->n_devices *= (size_t)size;
	append_axis_name(text, name);
	g_string_append_printf(text, "=%" PRId64, size);
	return true;
}

static bool
scan_device_ids(Scanner *s, GString *text, ScannedMesh *mesh)
{
	Scanner ahead = *s;
	if (!scan_take(&ahead, ',') || !scan_take_key(&ahead, "device_ids"))
		return true;
	*s = ahead;
	g_string_append(text, ", device_ids=(");
	HloDeviceList list;
	if (!scan_expect(s, '('))
		return false;
	bool read = scan_peek(s) == '[' ? scan_iota_list(s, text, mesh->n_devices, &list)
	                                : scan_explicit_list(s, text, mesh->n_devices, &list);
	if (!read || !scan_expect(s, ')'))
		return false;
	g_string_append_c(text, ')');
	mesh->device_ids = hlo_intern_bytes(&list, sizeof list);
	return true;
}

bool
scan_mesh(Scanner *s, GString *text, ScannedMesh *mesh)
{
	*mesh = (ScannedMesh){ .start = s->at, .n_devices = 1 };
	g_string_append(text, "mesh[");
	while (scan_list_goes_on(s, "[]", mesh->n_axes))
		scan_axis_definition(s, g_string_append(text, mesh->n_axes ? "," : ""), mesh);
	g_string_append_c(text, ']');
	return !s->failed && scan_device_ids(s, text, mesh);
}

/* 'x', its position as in '0', or the sub-axis 'x':(BEFORE)SIZE. */
static bool
scan_axis(Scanner *s, GString *text, const ScannedMesh *mesh, MeshPart *part)
{
	const char *start = scan_next_token(s->at);
	HloText name;
	if (!scan_string(s, &name))
		return false;
	const MeshPart *axis = find_axis(mesh, name);
	guint64 position;
	if (!axis && mesh->n_axes &&
	    g_ascii_string_to_unsigned(name.at, 10, 0, mesh->n_axes - 1, &position, NULL))
		axis = &mesh->axes[position];
	if (!axis)
		return scan_fail(s, start, "the mesh has no such axis; name one of those in its brackets");
	append_axis_name(text, name);
	*part = *axis;
	if (!scan_take(s, ':'))
		return true;

	int64_t before, size;
	if (!scan_expect(s, '(') || !scan_int(s, &before) || !scan_expect(s, ')') || !scan_int(s, &size))
		return false;
	if (before < 1 || size < 1 || axis->size % before != 0 || axis->size / before % size != 0)
		return scan_fail(s, start,
		                 "this is no part of an axis of %" PRId64
		                 "; make the product of the two numbers divide it",
		                 axis->size);
	g_string_append_printf(text, ":(%" PRId64 ")%" PRId64, before, size);
	*part = (MeshPart){ axis->before * before, size };
	return true;
}

static bool
add_part(MeshAxes *axes, MeshPart part)
{
	if (part.size > HLO_MAX_DEVICES / axes->size)
		return false;
	if (part.size > 1)
		axes->parts[axes->n_parts++] = part;
	axes->size *= part.size;
	return true;
}

bool
mesh_axes_extend(MeshAxes *axes, const MeshAxes *more)
{
	for (size_t i = 0; i < more->n_parts; i++)
		if (!add_part(axes, more->parts[i]))
			return false;
	return true;
}

static bool
fail_overlap(Scanner *s, const ScannedMesh *mesh)
{
	return scan_fail(s, mesh->start, "the axes chosen from this mesh overlap; use each part of it once");
}

bool
scan_mesh_axes(Scanner *s, GString *text, const ScannedMesh *mesh, const char *separator, MeshAxes *axes)
{
	g_string_append_c(text, '{');
	for (size_t n = 0; scan_list_goes_on(s, "{}", n); n++) {
		g_string_append(text, n ? separator : "");
		MeshPart part;
		if (scan_take(s, '?'))
			g_string_append_c(text, '?');
		else if (scan_axis(s, text, mesh, &part) && !add_part(axes, part))
			return fail_overlap(s, mesh);
	}
	g_string_append_c(text, '}');
	return !s->failed;
}

/* The chosen part that comes first in the mesh from `before` on, or -1. */
static int64_t
next_part(const MeshAxes *axes, int64_t before)
{
	int64_t next = -1;
	for (size_t i = 0; i < axes->n_parts; i++)
		if (axes->parts[i].before >= before &&
		    (next < 0 || axes->parts[i].before < axes->parts[next].before))
			next = (int64_t)i;
	return next;
}

bool
mesh_devices(Scanner *s, const ScannedMesh *mesh, const MeshAxes *axes, bool fastest, HloDeviceList *list)
{
	/* The chosen parts and the gaps between them are the axes of an iota. */
	int64_t reshape[HLO_MAX_RANK], chosen[HLO_MAX_RANK], gaps[HLO_MAX_RANK];
	size_t rank = 0, n_gaps = 0;
	int64_t covered = 1;
	for (size_t i = 0; i <= axes->n_parts; i++) {
		int64_t next = next_part(axes, covered);
		int64_t before = next < 0 ? (int64_t)mesh->n_devices : axes->parts[next].before;
		if ((next < 0 && i < axes->n_parts) || before % covered != 0)
			return fail_overlap(s, mesh);
		gaps[n_gaps++] = (int64_t)rank;
		reshape[rank++] = before / covered;
		if (next >= 0) {
			chosen[next] = (int64_t)rank;
			reshape[rank++] = axes->parts[next].size;
			covered = before * axes->parts[next].size;
		}
	}

	int64_t transpose[HLO_MAX_RANK];
	memcpy(transpose + (fastest ? n_gaps : 0), chosen, axes->n_parts * sizeof *chosen);
	memcpy(transpose + (fastest ? 0 : axes->n_parts), gaps, n_gaps * sizeof *gaps);
	*list = (HloDeviceList){
		.count = mesh->n_devices,
		.reshape = hlo_intern_ints((HloInts){ reshape, rank }),
		.transpose = hlo_intern_ints((HloInts){ transpose, rank }),
		.through = mesh->device_ids,
	};
	return true;
}
