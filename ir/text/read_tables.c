/* Reads the four source location tables. */
#include "ir/text/reader.h"

static bool
expect_title(Scanner *s, const char *title)
{
	return scan_take_word(s, title) || scan_expected(s, title);
}

/* Rows count from 1 whatever their numbers say. */
static bool
take_row_number(Scanner *s)
{
	int64_t ignored;
	return g_ascii_isdigit(scan_peek(s)) && scan_int(s, &ignored);
}

static bool
read_names(Scanner *s, HloArena *arena, const char *title, const char ***names, size_t *count)
{
	g_autoptr(GPtrArray) rows = g_ptr_array_new();
	if (!expect_title(s, title))
		return false;
	while (take_row_number(s)) {
		HloText name;
		if (!scan_string(s, &name))
			return false;
		g_ptr_array_add(rows, (void *)name.at);
	}
	*names = hlo_arena_copy(arena, (const void *)rows->pdata, rows->len * sizeof(char *));
	*count = rows->len;
	return true;
}

static bool
read_record(Scanner *s, const char *const *keys, int64_t *fields)
{
	if (!scan_expect(s, '{'))
		return false;
	while (!scan_take(s, '}')) {
		size_t field = 0;
		while (keys[field] && !scan_take_key(s, keys[field]))
			field++;
		if (!keys[field]) {
			g_autofree char *wanted = g_strjoinv(", ", (char **)keys);
			g_autofree char *choice = g_strconcat("'}' or one of ", wanted, NULL);
			return scan_expected(s, choice);
		}
		if (!scan_int(s, &fields[field]))
			return false;
		scan_take(s, ',');
	}
	return true;
}

/* A row is an integer for each key, as the row's struct has them. */
static void *
read_records(Scanner *s, HloArena *arena, const char *title, const char *const *keys, size_t *count)
{
	size_t width = g_strv_length((char **)keys);
	g_autoptr(GArray) fields = g_array_new(FALSE, TRUE, sizeof(int64_t));
	if (!expect_title(s, title))
		return NULL;
	for (*count = 0; take_row_number(s); ++*count) {
		g_array_set_size(fields, fields->len + (guint)width);
		if (!read_record(s, keys, &g_array_index(fields, int64_t, *count * width)))
			return NULL;
	}
	return hlo_arena_copy(arena, fields->data, fields->len * sizeof(int64_t));
}

bool
read_tables(Scanner *s, HloArena *arena, HloLocationTables *tables)
{
	static const char *const location_keys[] = { "file_name_id", "function_name_id", "line", "end_line",
		                                     "column",       "end_column",       NULL };
	static const char *const frame_keys[] = { "file_location_id", "parent_frame_id", NULL };
	tables->present = true;
	if (!read_names(s, arena, "FileNames", &tables->files, &tables->n_files) ||
	    !read_names(s, arena, "FunctionNames", &tables->functions, &tables->n_functions))
		return false;
	tables->locations = read_records(s, arena, "FileLocations", location_keys, &tables->n_locations);
	if (tables->locations)
		tables->frames = read_records(s, arena, "StackFrames", frame_keys, &tables->n_frames);
	return tables->frames != NULL;
}
