/* Writes a whole module from the IR. */
#include "ir/text/format.h"

static void
append_names(GString *out, const char *title, const char *const *names, size_t count)
{
	g_string_append_printf(out, "\n%s\n", title);
	for (size_t i = 0; i < count; i++) {
		g_string_append_printf(out, "%zu ", i + 1);
		hlo_string_append(out, hlo_text(names[i]));
		g_string_append_c(out, '\n');
	}
}

static void
append_tables(GString *out, const HloLocationTables *tables)
{
	append_names(out, "FileNames", tables->files, tables->n_files);
	append_names(out, "FunctionNames", tables->functions, tables->n_functions);
	g_string_append(out, "\nFileLocations\n");
	for (size_t i = 0; i < tables->n_locations; i++) {
		const HloFileLocation *at = &tables->locations[i];
		g_string_append_printf(
		    out,
		    "%zu {file_name_id=%" PRId64 " function_name_id=%" PRId64 " line=%" PRId64
		    " end_line=%" PRId64 " column=%" PRId64 " end_column=%" PRId64 "}\n",
		    i + 1, at->file, at->function, at->line, at->end_line, at->column, at->end_column);
	}
	g_string_append(out, "\nStackFrames\n");
	for (size_t i = 0; i < tables->n_frames; i++)
		g_string_append_printf(out,
		                       "%zu {file_location_id=%" PRId64 " parent_frame_id=%" PRId64 "}\n",
		                       i + 1, tables->frames[i].location, tables->frames[i].parent);
	g_string_append_c(out, '\n');
}

GBytes *
hlo_module_modern_text(const HloModule *module)
{
	GString *out = g_string_sized_new(g_bytes_get_size(module->source));
	PrintOptions format = { .out = out,
		                .style = modern_style,
		                .for_xla = true,
		                .plain_async = format_needs_plain_async(module) };
	format_header(&format, module);
	g_string_append_c(out, '\n');
	if (module->tables.present)
		append_tables(out, &module->tables);
	g_string_append_c(out, '\n');

	HLO_EACH_COMPUTATION (computation, module) {
		if (format_hides_computation(&format, computation))
			continue;
		format_heading(&format, computation);
		g_string_append(out, " {\n");
		HLO_EACH_INSTR (instr, computation) {
			g_string_append(out, "  ");
			format_instr(&format, instr);
			g_string_append_c(out, '\n');
		}
		format_closing(&format, computation);
		g_string_append(out, "\n\n");
	}
	return g_string_free_to_bytes(out);
}
