/* Reads the four source location tables. */
#include "ir/text/reader.h"

/* Takes the title before the first row, and each row's number. Rows count from 1 whatever those say. */
static bool
table_goes_on(Scanner *s, const char *title, size_t n_rows)
{
	int64_t ignored;
	if (n_rows == 0 && !scan_take_word(s, title))
		return scan_expected(s, title);
	return !s->failed && g_ascii_isdigit(scan_peek(s)) && scan_int(s, &ignored);
}

static const char **
read_names(Scanner *s, HloArena *arena, const char *title, size_t *count)
{
	g_autoptr(GPtrArray) rows = g_ptr_array_new();
	for (HloText name; table_goes_on(s, title, rows->len) && scan_string(s, &name);)
		g_ptr_array_add(rows, (void *)name.at);
	*count = rows->len;
	return hlo_arena_copy(arena, (const void *)rows->pdata, rows->len * sizeof(char *));
}

static void
read_record(Scanner *s, const char *const *keys, int64_t *fields)
{
	for (scan_expect(s, '{'); !s->failed && !scan_take(s, '}'); scan_take(s, ',')) {
		size_t field = 0;
		while (keys[field] && !scan_take_key(s, keys[field]))
			field++;
		if (keys[field]) {
			scan_int(s, &fields[field]);
		} else {
			g_autofree char *wanted = g_strjoinv(", ", (char **)keys);
			g_autofree char *choice = g_strconcat("'}' or one of ", wanted, NULL);
			scan_report_expected(s, choice);
		}
	}
}

/* A row is an integer for each key, as the row's struct has them. */
static void *
read_records(Scanner *s, HloArena *arena, const char *title, const char *const *keys, size_t *count)
{
	size_t width = g_strv_length((char **)keys);
	g_autoptr(GArray) fields = g_array_new(FALSE, TRUE, sizeof(int64_t));
	for (*count = 0; table_goes_on(s, title, *count); ++*count) {
		g_array_set_size(fields, fields->len + (guint)width);
		read_record(s, keys, &g_array_index(fields, int64_t, *count * width));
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
	tables->files = read_names(s, arena, "FileNames", &tables->n_files);
	tables->functions = read_names(s, arena, "FunctionNames", &tables->n_functions);
	tables->locations = read_records(s, arena, "FileLocations", location_keys, &tables->n_locations);
	tables->frames = read_records(s, arena, "StackFrames", frame_keys, &tables->n_frames);
	return !s->failed;
}
