#include "repl/views/sheet.h"

#include "repl/model/words.h"

enum { MOST_LINES = 3000, LONGEST_RUN = 4000 };

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-"

static const char *const style_names[] = {
	[STYLE_HEADING] = "heading", [STYLE_NAME] = "name",       [STYLE_FAINT] = "faint",
	[STYLE_ADDED] = "added",     [STYLE_REMOVED] = "removed", [STYLE_CHANGED] = "changed",
	[STYLE_WARNING] = "warning", [STYLE_ERROR] = "error",
};

static json_t *
escaped(HloText text)
{
	g_autoptr(GString) shown = g_string_new(NULL);
	terminal_append(shown, (HloText){ text.at, MIN(text.n, LONGEST_RUN) }, STYLE_PLAIN);
	return json_string(g_string_append(shown, text.n > LONGEST_RUN ? "…" : "")->str);
}

json_t *
sheet_string(const char *text)
{
	return escaped(hlo_text(text ? text : ""));
}

void
sheet_add(Sheet *sheet, const char *kind, json_t *fields)
{
	json_object_set_new(fields, "kind", json_string(kind));
	sheet->blocks = sheet->blocks ? sheet->blocks : json_array();
	json_array_append_new(sheet->blocks, fields);
	sheet->line = NULL;
}

json_t *
sheet_line(Sheet *sheet)
{
	if (!sheet->line && sheet->n_lines < MOST_LINES) {
		json_t *line = json_pack("{s:[]}", "runs");
		sheet_add(sheet, "line", line);
		sheet->line = line;
	}
	return sheet->line;
}

json_t *
link_to(const HloInstr *instr, const Revision *elsewhere)
{
	g_autofree char *name = g_strconcat(instr->computation->name, ":%", instr->name, NULL);
	return json_pack("{s:o, s:o*}", "to", json_of_text(name), "revision",
	                 elsewhere ? json_integer(elsewhere->number) : NULL);
}

json_t *
sheet_link(const Sheet *sheet, const HloInstr *instr)
{
	if (instr && instr->computation->module == sheet->view->module)
		return link_to(instr, NULL);
	return instr && sheet->as_of && sheet->as_of->module == sheet->view->revision->module
	           ? link_to(instr, sheet->as_of == sheet->view->revision ? NULL : sheet->as_of)
	           : json_null();
}

/* A computation's name leads to its root. */
static const HloInstr *
find_named(const Sheet *sheet, HloText text)
{
	g_autofree char *name = g_strndup(text.at, text.n);
	const HloModule *module = sheet->view->module;
	const HloInstr *instr = sheet->context ? hlo_computation_find(sheet->context, name) : NULL;
	if (instr)
		return instr;
	instr = hlo_module_first_named(module, name);
	const HloComputation *computation = hlo_module_find_computation(module, name);
	if (!instr)
		return computation ? computation->root : NULL;
	return hlo_instr_next_named(instr) ? NULL : instr;
}

static void
add_run(Sheet *sheet, Style style, HloText text, const HloInstr *linked)
{
	if (text.n && sheet_line(sheet))
		json_array_append_new(json_object_get(sheet->line, "runs"),
		                      json_pack("{s:o, s:s*, s:o*}", "text", escaped(text), "style",
		                                style_names[style], "link",
		                                linked ? link_to(linked, NULL) : NULL));
}

static void
add_runs(Sheet *sheet, Style style, const char *start, const char *end)
{
	for (const char *at = start; sheet->links_names && sheet->n_lines < MOST_LINES &&
	                             (at = memchr(at, '%', (size_t)(end - at)));) {
		size_t length = strspn(++at, NAME_CHARACTERS);
		const HloInstr *instr = length ? find_named(sheet, (HloText){ at, length }) : NULL;
		if (!instr)
			continue;
		add_run(sheet, style, (HloText){ start, (size_t)(at - 1 - start) }, NULL);
		add_run(sheet, style, (HloText){ at - 1, length + 1 }, instr);
		start = at += length;
	}
	add_run(sheet, style, (HloText){ start, (size_t)(end - start) }, NULL);
}

void
sheet_write(Sheet *sheet, Style style, const char *text)
{
	while (*text) {
		const char *end = strchrnul(text, '\n');
		add_runs(sheet, style, text, end);
		if (!*end)
			break;
		sheet->n_lines++;
		sheet->line = NULL;
		text = end + 1;
	}
}

json_t *
sheet_finish(Sheet *sheet)
{
	int64_t n_left = sheet->n_lines - MOST_LINES;
	sheet->n_lines = 0;
	if (n_left > 0)
		sheet_write(sheet, STYLE_FAINT,
		            hlo_intern_printf("%s left out\n", words_count(n_left, "more line").text));
	sheet->line = NULL;
	return sheet->blocks ? g_steal_pointer(&sheet->blocks) : json_array();
}
