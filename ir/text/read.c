/* The reader: recursive descent straight over the bytes, with no tokens in between. Every element records
 * its span in the source, which lets the printer copy what no edit has touched. Nearly all shapes and
 * attribute values have been seen before, so they are looked up by their text and not parsed again. Names
 * that are defined later, sugar and old spellings are resolved as each computation ends; afterwards a
 * module holds only today's instructions, each after its operands.
 *
 * This file reads the header, and finds where one module ends and the next begins. */
#include "ir/text/read.h"

#include "ir/text/reader.h"

static bool
at_word(const ModuleReader *r, const char *word)
{
	Scanner ahead = r->s;
	return scan_take_word(&ahead, word);
}

static bool
read_header(ModuleReader *r)
{
	HloModule *module = r->module;
	const char *start = scan_next_token(r->s.at);
	if (!scan_take_word(&r->s, "HloModule")) {
		/* What stands before the first computation belongs to the file, and stays if that one goes.
		 */
		uint32_t offset = (uint32_t)(start - r->base);
		module->header = (HloSpan){ 0, offset, offset, offset };
		return true;
	}
	HloText name;
	if (!scan_name(&r->s, "the module's name", &name))
		return false;
	module->name = hlo_arena_string(&module->arena, name);
	r->s.at += *r->s.at == ':';
	if (!read_header_attrs(r))
		return false;
	module->header = reader_span(r, r->base, start);
	return true;
}

static bool
read_tables_if_present(ModuleReader *r)
{
	if (!at_word(r, "FileNames"))
		return true;
	const char *lead = r->s.at, *start = scan_next_token(r->s.at);
	if (!read_tables(&r->s, &r->module->arena, &r->module->tables))
		return false;
	while (g_ascii_isspace(r->s.at[-1]))
		r->s.at--;
	r->module->tables_span = reader_span(r, lead, start);
	return true;
}

/* Where the module ends, if it does before the next token: at the end of the text, after a `// -----` line,
 * or before the line of another header. */
static const char *
module_end(const ModuleReader *r)
{
	const char *token = scan_next_token(r->s.at), *line = r->s.at;
	if (!*token)
		return token;
	for (const char *newline; (newline = memchr(line, '\n', (size_t)(token - line)));
	     line = newline + 1) {
		const char *rest = line + strspn(line, " \t");
		if (strncmp(rest, "// -----", 8) == 0 && rest + 8 + strspn(rest + 8, " \t\r") == newline)
			return newline + 1;
	}
	return *token == 'H' && at_word(r, "HloModule") ? line : NULL;
}

static bool
read_computations(ModuleReader *r)
{
	HloModule *module = r->module;
	if (!module->name && !module->tables.present && !reader_at_computation(r)) {
		module->lone = true;
		return read_lone_instrs(r) != NULL;
	}
	const char *end = NULL;
	for (const char *lead = module->name || module->tables.present ? r->s.at : scan_next_token(r->s.at);
	     !end; lead = r->s.at) {
		if (!read_computation(r, lead) || hlo_interrupted(r->s.error))
			return false;
		end = module_end(r);
	}
	module->trailer = (uint32_t)(r->s.at - r->base);
	r->s.at = end;
	return true;
}

static void
detect_style(HloModule *module)
{
	const char *source = g_bytes_get_data(module->source, NULL), *newline = strchr(source, '\n');
	module->style.crlf = newline && newline > source && newline[-1] == '\r';
	module->style.index_comments = strstr(source, "/*index=") != NULL;
	module->style.signatures = module->entry->has_signature;
	module->style.indent = hlo_text("  ");

	const HloInstr *root = module->entry->root;
	const char *start = source + root->span.start, *indent = start;
	while (indent > source && (indent[-1] == ' ' || indent[-1] == '\t'))
		indent--;
	if (indent > source && indent[-1] == '\n')
		module->style.indent = (HloText){ indent, (size_t)(start - indent) };
}

/* Reads from the cursor to the module's end, and moves the cursor there. */
static HloModule *
read_one(Scanner *s, GBytes *text, GBytes *scanned, size_t expected_names)
{
	g_autoptr(HloModule) module = graph_new_module();
	g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(NameReference));
	g_autoptr(GArray) callees = g_array_new(FALSE, FALSE, sizeof(NameReference));
	g_autoptr(GPtrArray) unnamed = g_ptr_array_new(), unnamed_computations = g_ptr_array_new();
	g_autoptr(GPtrArray) callers = g_ptr_array_new(), operands = g_ptr_array_new(),
	                     attrs = g_ptr_array_new();
	ModuleReader r = { .s = *s,
		           .module = module,
		           .base = s->at,
		           .inputs = inputs,
		           .callees = callees,
		           .unnamed = unnamed,
		           .unnamed_computations = unnamed_computations,
		           .callers = callers,
		           .operands = operands,
		           .attrs = attrs };
	module->scanned = g_bytes_ref(scanned);
	module->had_log_prefixes = scanned != text;
	module->path = hlo_arena_string(&module->arena, hlo_text(s->path));
	hlo_table_reserve(&module->instr_names, expected_names);
	if (!read_header(&r) || !read_tables_if_present(&r) || !read_computations(&r) || !link_module(&r))
		return NULL;

	size_t size;
	const char *bytes = g_bytes_get_data(text, &size);
	HloText source = { bytes + (r.base - s->begin), (size_t)(r.s.at - r.base) };
	module->source = source.n == size ? g_bytes_ref(text) : hlo_bytes_of(source);
	if (!module->name)
		module->name = hlo_arena_printf(&module->arena, "module_%s", module->entry->name);
	module->n_read_instrs = hlo_module_instr_ids(module);
	module->n_read_computations = hlo_module_computation_ids(module);
	detect_style(module);
	s->at = r.s.at;
	return g_steal_pointer(&module);
}

static uint32_t
count_lines(const char *from, const char *to)
{
	uint32_t count = 0;
	for (; (from = memchr(from, '\n', (size_t)(to - from))); from++)
		count++;
	return count;
}

GPtrArray *
hlo_read_modules(GBytes *text, const char *path, GError **error)
{
	HloText whole = { 0 };
	whole.at = g_bytes_get_data(text, &whole.n);
	if (whole.n == 0 || strlen(whole.at) != whole.n) {
		input_may_be_hlo(whole.n ? whole : hlo_text(""), path, error);
		return NULL;
	}
	size_t n_lines;
	g_autoptr(GBytes) scanned = input_without_log_prefixes(text, &n_lines);
	whole.at = g_bytes_get_data(scanned, NULL);

	g_autoptr(GError) syntax = NULL;
	g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func((GDestroyNotify)hlo_module_unref);
	Scanner s = scanner_new(whole, path, &syntax);
	for (uint32_t line = 1; s.at < s.end;) {
		const char *start = s.at;
		HloModule *module =
		    read_one(&s, text, scanned, modules->len ? 0 : MIN(n_lines / 4 * 3, whole.n / 32));
		if (!module) {
			/* The syntax error stands unless the text is recognisably something else. */
			if (g_error_matches(syntax, HLO_ERROR, HLO_ERROR_INTERRUPTED) ||
			    input_may_be_hlo(whole, path, error))
				g_propagate_error(error, g_steal_pointer(&syntax));
			return NULL;
		}
		g_ptr_array_add(modules, module);
		module->first_line = line;
		if (s.at < s.end)
			line += count_lines(start, s.at);
	}
	return g_steal_pointer(&modules);
}

HloModule *
hlo_read_module(GBytes *text, const char *path, GError **error)
{
	g_autoptr(GPtrArray) modules = hlo_read_modules(text, path, error);
	if (modules && modules->len > 1)
		hlo_set_error(error, "%s holds %u modules, where one is needed", path, modules->len);
	return modules && modules->len == 1 ? hlo_module_ref(g_ptr_array_index(modules, 0)) : NULL;
}

bool
hlo_module_seems_cut_off(const HloModule *module)
{
	/* People who leave out ENTRY also leave out what only XLA's printer bothers with. */
	bool printed = module->header.end > module->header.start &&
	               (module->entry->has_signature ||
	                hlo_attrs_find(module->attrs, HLO_ATTR_ENTRY_COMPUTATION_LAYOUT));
	if (!printed)
		return false;
	const char *source = g_bytes_get_data(module->source, NULL);
	Scanner heading = scanner_new(hlo_text(source + module->entry->opening.start), NULL, NULL);
	return !scan_take_word(&heading, "ENTRY");
}

static const void *
if_at_end(Scanner *s, const void *value)
{
	return value && (!scan_peek(s) || scan_expected(s, "nothing more")) ? value : NULL;
}

const HloShape *
hlo_read_shape(const char *text, GError **error)
{
	Scanner s = scanner_new(hlo_text(text), NULL, error);
	return if_at_end(&s, scan_shape(&s));
}

const HloLayout *
hlo_read_layout(const char *text, GError **error)
{
	Scanner s = scanner_new(hlo_text(text), NULL, error);
	return if_at_end(&s, scan_layout(&s));
}

const HloAttr *
hlo_read_attr(HloAttrKey key, const char *text, GError **error)
{
	Scanner s = scanner_new(hlo_text(text), NULL, error);
	return if_at_end(&s, scan_attr(&s, NULL, key));
}
