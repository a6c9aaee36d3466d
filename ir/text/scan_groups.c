/* Reading lists of devices, and replica groups in their three forms. */
#include "ir/text/scan_devices.h"

static void
append_bracketed(GString *text, const char *open, HloInts ints, const char *close)
{
	g_string_append(text, open);
	hlo_ints_append(text, ints, ",");
	g_string_append(text, close);
}

bool
scan_device_grid(Scanner *s, GString *text, HloInts *sizes, size_t *count)
{
	const char *start = scan_next_token(s->at);
	if (!scan_ints(s, '[', ']', sizes))
		return false;
	if (sizes->n > HLO_MAX_RANK)
		return scan_fail(s, start, "a grid of devices may have at most %d dimensions; merge some",
		                 HLO_MAX_RANK);
	*count = 1;
	for (size_t i = 0; i < sizes->n; i++) {
		if (sizes->at[i] < 1)
			return scan_fail(s, start, "this grid holds no devices; make each size 1 or more");
		if ((size_t)sizes->at[i] > HLO_MAX_DEVICES / *count)
			return scan_fail(s, start,
			                 "this is more than the limit of %d devices; use a smaller grid",
			                 HLO_MAX_DEVICES);
		*count *= (size_t)sizes->at[i];
	}
	append_bracketed(text, "[", *sizes, "]");
	return true;
}

static bool
check_count(Scanner *s, const char *start, size_t found, size_t needed)
{
	return found == needed ||
	       scan_fail(s, start, "this list has %zu devices, but its grid has %zu; make them agree", found,
	                 needed);
}

bool
scan_iota_list(Scanner *s, GString *text, size_t count, HloDeviceList *list)
{
	const char *start = scan_next_token(s->at);
	*list = (HloDeviceList){ 0 };
	if (!scan_device_grid(s, text, &list->reshape, &list->count) ||
	    !check_count(s, start, list->count, count))
		return false;
	if (!scan_take_word(s, "T")) {
		list->transpose = hlo_layout_order(hlo_layout_row_major(1));
		return list->reshape.n == 1 || scan_expected(s, "the order of the axes, such as T(1,0)");
	}
	start = s->at;
	if (!scan_ints(s, '(', ')', &list->transpose))
		return false;
	if (list->transpose.n != list->reshape.n || !hlo_is_permutation(list->transpose))
		return scan_fail(s, start, "this is no order of %zu axes; list each once, counting from 0",
		                 list->reshape.n);
	if (list->reshape.n > 1)
		append_bracketed(text, "T(", list->transpose, ")");
	return true;
}

static bool
take_comma_before_number(Scanner *s)
{
	Scanner ahead = *s;
	if (!scan_take(&ahead, ',') || !(g_ascii_isdigit(scan_peek(&ahead)) || *ahead.at == '-'))
		return false;
	*s = ahead;
	return true;
}

/* Adds one or more numbers to `ids`. */
static bool
scan_ids(Scanner *s, GString *text, GArray *ids)
{
	size_t first = ids->len;
	do {
		int64_t id;
		if (ids->len == 2 * HLO_MAX_DEVICES) /* source and target pairs name each device twice */
			return scan_fail(s, s->at, "this is more than the limit of %d devices; list fewer",
			                 HLO_MAX_DEVICES);
		if (!scan_int(s, &id))
			return false;
		g_array_append_val(ids, id);
	} while (take_comma_before_number(s));
	hlo_ints_append(text, (HloInts){ &g_array_index(ids, int64_t, first), ids->len - first }, ",");
	return true;
}

bool
scan_explicit_list(Scanner *s, GString *text, size_t count, HloDeviceList *list)
{
	const char *start = scan_next_token(s->at);
	g_autoptr(GArray) ids = g_array_new(false, false, sizeof(int64_t));
	if (!scan_ids(s, text, ids) || !check_count(s, start, ids->len, count))
		return false;
	*list = (HloDeviceList){ .count = ids->len, .ids = scanned_items(ids) };
	return true;
}

static bool
scan_listed_groups(Scanner *s, GString *text, HloGroups *groups)
{
	g_autoptr(GArray) ids = g_array_new(false, false, sizeof(int64_t));
	g_autoptr(GArray) starts = g_array_new(false, true, sizeof(size_t));
	g_array_set_size(starts, 1);
	bool one_size = true;
	g_string_append_c(text, '{');
	for (; scan_list_goes_on(s, "{}", groups->n_groups) && scan_expect(s, '{'); groups->n_groups++) {
		g_string_append(text, groups->n_groups > 0 ? ",{" : "{");
		if ((scan_peek(s) != '}' && !scan_ids(s, text, ids)) || !scan_expect(s, '}'))
			return false;
		g_string_append_c(text, '}');
		size_t end = ids->len;
		g_array_append_val(starts, end);
		one_size &= end == (groups->n_groups + 1) * g_array_index(starts, size_t, 1);
	}
	g_string_append_c(text, '}');
	groups->members = (HloDeviceList){ .count = ids->len, .ids = scanned_items(ids) };
	groups->starts = one_size ? NULL : scanned_items(starts);
	return !s->failed;
}

static bool
scan_iota_groups(Scanner *s, GString *text, HloGroups *groups)
{
	const char *start = s->at;
	HloInts sizes;
	size_t count;
	if (!scan_device_grid(s, text, &sizes, &count))
		return false;
	if (sizes.n != 2)
		return scan_fail(s, start, "iota groups start with two numbers; write [GROUPS,SIZE]");
	if (!scan_take_text(s, "<="))
		return scan_expected(s, "'<='");
	g_string_append(text, "<=");
	groups->n_groups = (size_t)sizes.at[0];
	return scan_iota_list(s, text, count, &groups->members);
}

static bool
scan_mesh_groups(Scanner *s, GString *text, HloGroups *groups)
{
	ScannedMesh mesh;
	MeshAxes axes = { .size = 1 };
	if (!scan_mesh(s, text, &mesh))
		return false;
	g_string_append_c(text, ' ');
	if (!scan_mesh_axes(s, text, &mesh, ",", &axes) ||
	    !mesh_devices(s, &mesh, &axes, true, &groups->members))
		return false;
	groups->n_groups = mesh.n_devices / (size_t)axes.size;
	return true;
}

const HloGroups *
scan_groups(Scanner *s)
{
	g_autoptr(GString) text = g_string_new(NULL);
	HloGroups groups = { 0 };
	if (scan_peek(s) == '{')
		scan_listed_groups(s, text, &groups);
	else if (scan_peek(s) == '[')
		scan_iota_groups(s, text, &groups);
	else if (scan_take_word(s, "mesh"))
		scan_mesh_groups(s, text, &groups);
	else
		scan_report_expected(s, "groups, such as {{0,1},{2,3}} or [2,2]<=[4]");
	if (s->failed)
		return NULL;
	groups.text = hlo_intern_string(hlo_text(text->str));
	return hlo_intern_bytes(&groups, sizeof groups);
}
