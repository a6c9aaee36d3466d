#include "ir/paste/paste.h"

#include "ir/base/intern.h"
#include "ir/paste/parts.h"
#include "ir/text/read.h"

enum { MOST_ASSUMPTIONS_SAID = 4 };

bool
paste_matches(GRegex **regex, const char *pattern, const char *text, size_t *end)
{
	*regex = *regex ? *regex
	                : g_regex_new(pattern, G_REGEX_RAW | G_REGEX_ANCHORED | G_REGEX_OPTIMIZE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	int stop = 0;
	bool found = g_regex_match(*regex, text, 0, &match) && g_match_info_fetch_pos(match, 0, NULL, &stop);
	if (end)
		*end = (size_t)stop;
	return found;
}

static void
add_once(GPtrArray **list, const char *words)
{
	*list = *list ? *list : g_ptr_array_new();
	if ((*list)->len > MOST_ASSUMPTIONS_SAID * 8 || !g_ptr_array_find(*list, words, NULL))
		g_ptr_array_add(*list, (void *)words);
}

void
paste_note_removed(PasteSearch *search, const char *what)
{
	add_once(&search->report->removed, hlo_intern_string(hlo_text(what)));
}

void
paste_assume(PasteSearch *search, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	add_once(&search->report->assumed,
	         hlo_intern_string(hlo_text(hlo_arena_vprintf(&search->arena, format, args))));
	va_end(args);
}

void
paste_skip(PasteSearch *search, uint32_t number)
{
	PasteReport *report = search->report;
	report->first_skipped = report->n_skipped++ ? MIN(report->first_skipped, number) : number;
}

void
paste_report_clear(PasteReport *report)
{
	g_clear_pointer(&report->removed, g_ptr_array_unref);
	g_clear_pointer(&report->assumed, g_ptr_array_unref);
	*report = (PasteReport){ 0 };
}

char *
paste_report_words(const PasteReport *report)
{
	GString *words = g_string_new(NULL);
	if (report->n_skipped == 1)
		g_string_printf(words, "skipped line %u, which is no part of a module",
		                report->first_skipped);
	else if (report->n_skipped)
		g_string_printf(words, "skipped %zu lines that are no part of a module, from line %u on",
		                report->n_skipped, report->first_skipped);
	for (guint i = 0; report->removed && i < report->removed->len; i++)
		g_string_append_printf(words, "%s%s",
		                       i            ? ", "
		                       : words->len ? "; removed "
		                                    : "removed ",
		                       (char *)report->removed->pdata[i]);
	for (guint i = 0; report->assumed && i < MIN(report->assumed->len, MOST_ASSUMPTIONS_SAID); i++)
		g_string_append_printf(words, "%s%s", words->len ? "; " : "",
		                       (char *)report->assumed->pdata[i]);
	if (report->assumed && report->assumed->len > MOST_ASSUMPTIONS_SAID)
		g_string_append_printf(words, "; --json lists %u more such",
		                       report->assumed->len - MOST_ASSUMPTIONS_SAID);
	return g_string_free(words, !words->len);
}

static PasteSearch
search_new(PasteReport *report)
{
	return (PasteSearch){ .report = report,
		              .pieces = g_ptr_array_new_with_free_func(piece_free),
		              .writers = g_hash_table_new_full(NULL, NULL, NULL, g_free) };
}

static void
search_clear(PasteSearch *search)
{
	hlo_arena_clear(&search->arena);
	g_ptr_array_unref(search->pieces);
	g_hash_table_unref(search->writers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PasteSearch, search_clear)

/* With `in_place`, each line stands at its old number and column, so that an error points into the file. */
static GBytes *
piece_text(const PastePiece *piece, bool in_place)
{
	GString *text = g_string_new(NULL);
	uint32_t number = in_place ? 1 : piece_line(piece, 0)->number;
	for (guint i = 0; i < piece->lines->len; i++) {
		const PasteLine *line = piece_line(piece, i);
		for (; number < line->number; number++)
			g_string_append_c(text, '\n');
		size_t start = text->len;
		const char *before = line->before ? line->before : "";
		g_string_append_printf(text, "%s%*s%s%s\n", before,
		                       in_place ? MAX((int)line->column - (int)strlen(before), 0) : 0, "",
		                       line->text, line->after ? line->after : "");
		for (const char *at = text->str + start; (at = strchr(at, '\n')); at++)
			number++;
	}
	g_string_append(text, piece->tail);
	return g_string_free_to_bytes(text);
}

static bool
read_piece(const PastePiece *piece, const char *path, GPtrArray *modules, GError **error)
{
	g_autoptr(GBytes) text = piece_text(piece, false);
	HloModule *module = hlo_read_module(text, path, NULL);
	if (module) {
		module->first_line = piece->string_line ? piece->string_line : piece_line(piece, 0)->number;
		g_ptr_array_add(modules, module);
		return true;
	}
	g_autofree char *label = piece->string_line
	                             ? g_strdup_printf("%s:%u: in that string", path, piece->string_line)
	                             : g_strdup(path);
	g_autoptr(GBytes) placed = piece_text(piece, true);
	g_autoptr(HloModule) again = hlo_read_module(placed, label, error);
	return again && hlo_fail(error, "%s: its lines cannot be put together", path);
}

/* Beside a module, an instruction in a message is only a remark on it. Otherwise all such form one. */
static void
choose_pieces(PasteSearch *search)
{
	bool any_whole = false;
	for (guint i = 0; i < search->pieces->len; i++)
		any_whole |= ((PastePiece *)search->pieces->pdata[i])->has_computation;
	g_autoptr(GPtrArray) all = search->pieces;
	search->pieces = g_ptr_array_new_with_free_func(piece_free);
	for (guint i = 0; i < all->len; i++) {
		PastePiece *piece = all->pdata[i];
		all->pdata[i] = NULL;
		if (piece->has_instr && (piece->has_computation || piece->has_header || !any_whole)) {
			g_ptr_array_add(search->pieces, piece);
			continue;
		}
		for (guint k = 0; k < piece->lines->len; k++)
			paste_skip(search, piece_line(piece, k)->number);
		if (piece->has_header)
			paste_assume(search, "the module at line %u has no computation, so it is left out",
			             piece_line(piece, 0)->number);
		piece_free(piece);
	}
	g_ptr_array_set_free_func(all, NULL);
}

GPtrArray *
hlo_find_modules(GBytes *text, const char *path, PasteReport *report, GError **error)
{
	size_t size;
	const char *bytes = g_bytes_get_data(text, &size);
	g_autoptr(GError) strict = NULL;
	g_autoptr(GPtrArray) modules = hlo_read_modules(text, path, &strict);
	if (modules && !(((HloModule *)modules->pdata[0])->had_log_prefixes && lines_have_two_writers(bytes)))
		return g_steal_pointer(&modules);
	g_auto(PasteSearch) search = search_new(report);
	bool is_text =
	    size && strlen(bytes) == size && !g_error_matches(strict, HLO_ERROR, HLO_ERROR_INTERRUPTED);
	if (is_text && !lines_read(&search, bytes, error))
		return NULL;
	choose_pieces(&search);
	for (guint i = 0; i < search.pieces->len; i++)
		piece_mend(&search, search.pieces->pdata[i]);
	if (strict && (!search.pieces->len || !(report->n_skipped || report->removed || report->assumed))) {
		g_propagate_error(error, g_steal_pointer(&strict));
		return NULL;
	}
	g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)hlo_module_unref);
	for (guint i = 0; i < search.pieces->len; i++)
		if (!read_piece(search.pieces->pdata[i], path, found, error))
			return NULL;
	return found->len ? g_steal_pointer(&found) : g_steal_pointer(&modules);
}

bool
hlo_text_holds_hlo(const char *text)
{
	g_auto(PasteReport) report = { 0 };
	g_auto(PasteSearch) search = search_new(&report);
	lines_read(&search, text, NULL);
	choose_pieces(&search);
	return search.pieces->len > 0;
}
