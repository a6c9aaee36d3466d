#include "repl/views/output.h"

#include "ir/graph/query.h"
#include "ir/text/print.h"

/* With the first, 0.08 stays 0.08. With the second, any double reads back as itself. */
enum { JSON_SHORT_DIGITS = 15, JSON_EXACT_DIGITS = 17 };

enum { LONGEST_INSTR = 240, KEPT_ENDING = 60 };

enum { STREAMED_BYTES = 64 << 10 };

struct Output {
	OutputMode mode;
	GString *text;
	json_t *fields;
	GPtrArray *waiting_notes;
	gint64 start, work;
	bool counts_work;
};

Output *
out_new(GString *text, OutputMode mode)
{
	Output *out = g_new(Output, 1);
	*out = (Output){
		.mode = mode,
		.text = text,
		.start = g_get_monotonic_time(),
		.fields = json_object(),
		.waiting_notes = g_ptr_array_new_with_free_func(g_free),
	};
	return out;
}

void
out_free(Output *out)
{
	for (guint i = 0; i < out->waiting_notes->len; i++)
		terminal_note(out->waiting_notes->pdata[i]);
	g_ptr_array_unref(out->waiting_notes);
	json_decref(out->fields);
	g_free(out);
}

G_GNUC_PRINTF(3, 0)
static void
append_formatted(Output *out, Style style, const char *format, va_list args)
{
	if (out->mode.json)
		return;
	/* A write that fails here fails again when the rest is delivered. */
	if (out->mode.direct && out->text->len > STREAMED_BYTES)
		terminal_write(out->text, NULL);
	g_autofree char *text = g_strdup_vprintf(format, args);
	if (out->mode.sheet)
		sheet_write(out->mode.sheet, style, text);
	else
		terminal_append(out->text, hlo_text(text), out->mode.color ? style : STYLE_PLAIN);
}

void
out_text(Output *out, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	append_formatted(out, STYLE_PLAIN, format, args);
	va_end(args);
}

void
out_styled(Output *out, Style style, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	append_formatted(out, style, format, args);
	va_end(args);
}

void
out_instr(Output *out, Style style, const char *lead, const HloInstr *instr)
{
	if (out_is_json(out))
		return;
	g_autoptr(GString) line = g_string_new(NULL);
	hlo_instr_append(line, instr, HLO_PRINT_BRIEF);
	if (line->len > LONGEST_INSTR) {
		gssize cut = LONGEST_INSTR - KEPT_ENDING;
		g_string_erase(line, cut, (gssize)line->len - LONGEST_INSTR);
		g_string_insert(line, cut, " ... ");
	}
	if (out->mode.sheet) {
		out_about(out, instr);
		json_object_set_new(sheet_line(out->mode.sheet), "code", json_true());
	}
	out_styled(out, style, "%s%s\n", lead, line->str);
}

void
out_label(Output *out, const char *label, int width)
{
	if (out->mode.sheet)
		json_object_set_new(sheet_line(out->mode.sheet), "label", json_string(label));
	else
		out_text(out, "  %-*s ", width, label);
}

void
out_about(Output *out, const HloInstr *instr)
{
	Sheet *sheet = out->mode.sheet;
	if (!sheet)
		return;
	json_object_set_new(sheet_line(sheet), "about", sheet_link(sheet, instr));
	sheet->context = instr->computation->module == sheet->view->module ? instr->computation : NULL;
}

void
out_document(Output *out, const char *key, GBytes *bytes)
{
	HloText text;
	text.at = g_bytes_get_data(bytes, &text.n);
	if (!text.n)
		text.at = "";
	if (out->mode.json) {
		g_autofree char *valid = g_utf8_make_valid(text.at, (gssize)text.n);
		out_field(out, key, json_string_nocheck(valid));
	} else if (out->mode.sheet) {
		g_autofree char *copy = g_strndup(text.at, text.n);
		for (char *rest = copy, *line; (line = strsep(&rest, "\n")) && (*line || rest);) {
			json_object_set_new(sheet_line(out->mode.sheet), "code", json_true());
			out_styled(out,
			           *line == '+'   ? STYLE_ADDED
			           : *line == '-' ? STYLE_REMOVED
			                          : STYLE_PLAIN,
			           "%s\n", line);
		}
	} else if (out->mode.terminal) {
		terminal_append(out->text, text, STYLE_PLAIN);
		if (text.n && text.at[text.n - 1] != '\n')
			g_string_append_c(out->text, '\n');
	} else {
		g_string_append_len(out->text, text.at, (gssize)text.n);
	}
}

bool
out_is_json(const Output *out)
{
	return out->mode.json;
}

bool
out_is_terminal(const Output *out)
{
	return out->mode.terminal;
}

bool
out_image(Output *out, GString *sequence, GError **error)
{
	return terminal_write(out->text, error) && terminal_write(sequence, error);
}

bool
out_is_dropped(const Output *out)
{
	return out->mode.dropped;
}

int
out_width(const Output *out)
{
	return out->mode.terminal ? terminal_width() : 0;
}

void
out_field(Output *out, const char *key, json_t *value)
{
	json_object_set_new(out->fields, key, value);
}

void
out_fields(Output *out, json_t *fields)
{
	json_object_update_new(out->fields, fields);
}

json_t *
out_object(const Output *out)
{
	return out->fields;
}

Sheet *
out_sheet(const Output *out)
{
	return out->mode.sheet;
}

void
out_note(Output *out, const char *format, ...)
{
	if (out->mode.silent)
		return;
	va_list args;
	va_start(args, format);
	g_autofree char *note = g_strdup_vprintf(format, args);
	va_end(args);

	if (out->mode.sheet) {
		out_styled(out, STYLE_FAINT, "%s\n", note);
		return;
	}
	/* A note never overtakes the text before it. */
	if (out->mode.direct)
		terminal_write(out->text, NULL);
	if (out->mode.terminal && out->text->len)
		g_ptr_array_add(out->waiting_notes, g_steal_pointer(&note));
	else
		terminal_note(note);
}

void
out_add_work(Output *out, gint64 microseconds)
{
	out->work += microseconds;
	out->counts_work = true;
}

void
out_end_work(Output *out)
{
	out_add_work(out, g_get_monotonic_time() - out->start);
}

static json_t *
json_of_time(gint64 microseconds)
{
	return json_real((double)microseconds / G_TIME_SPAN_MILLISECOND);
}

static int
append_json(const char *bytes, size_t size, void *text)
{
	g_string_append_len(text, bytes, (gssize)size);
	return 0;
}

static bool
needs_exact_digits(json_t *value)
{
	if (json_is_real(value)) {
		char text[G_ASCII_DTOSTR_BUF_SIZE];
		g_snprintf(text, sizeof text, "%.*g", JSON_SHORT_DIGITS, json_real_value(value));
		return strtod(text, NULL) != json_real_value(value);
	}
	for (size_t i = 0; i < json_array_size(value); i++)
		if (needs_exact_digits(json_array_get(value, i)))
			return true;
	for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
		if (needs_exact_digits(json_object_iter_value(at)))
			return true;
	return false;
}

void
out_finish(Output *out, const char *command, const GError *failure, gint64 microseconds)
{
	if (!out->mode.json)
		return;
	json_t *object = json_pack("{s:o, s:b}", "command", json_of_text(command), "ok", failure == NULL);
	if (failure)
		json_object_set_new(object, "error", json_of_text(failure->message));
	json_object_update_missing(object, out->fields);
	json_object_set_new(object, "ms", json_of_time(microseconds));
	json_object_set_new(object, "work_ms", json_of_time(out->counts_work ? out->work : microseconds));

	int digits = needs_exact_digits(object) ? JSON_EXACT_DIGITS : JSON_SHORT_DIGITS;
	size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(digits);
	json_dump_callback(object, append_json, out->text,
	                   out->mode.terminal ? flags | JSON_ENSURE_ASCII : flags);
	g_string_append_c(out->text, '\n');
	json_decref(object);
}

void
json_add_bounds(json_t *object, const char *key, Bounds bounds)
{
	if (!json_object_get(object, "bounds"))
		json_object_update_new(object, json_pack("{s:b, s:{}}", "exact", true, "bounds"));
	if (bounds_are_exact(bounds))
		return;
	json_object_set_new(object, "exact", json_false());
	json_object_set_new(json_object_get(object, "bounds"), key,
	                    json_pack("{s:o, s:o}", "least", json_of_figure(bounds.least), "most",
	                              bounds_are_open(bounds) ? json_null() : json_of_figure(bounds.most)));
}
