/* Completes a fragment. What is added goes on the lines that are there, so that they keep their numbers. A
 * name that is not defined gets a placeholder only where the text shows that something was left out;
 * elsewhere it is a typo. */
#include "ir/base/intern.h"
#include "ir/base/suggest.h"
#include "ir/paste/parts.h"

enum { MOST_PARAMETERS = 4096 };

#define UNKNOWN_SHAPE "opaque[]"

typedef struct {
	PasteSearch *search;
	PastePiece *piece;
	HloTable computations; /* by name: MENTIONED and DEFINED */
	GPtrArray *callees;    /* names, and then the text of a placeholder for each */
	GString *tail;         /* what follows the last line */
	size_t n_values;       /* placeholders for them */
	const char *first_value;
	bool has_entry;
} Mending;

enum { MENTIONED = 1, DEFINED = 2 };

/* The lines of one computation: `first` is its opening, unless it lacks one. */
typedef struct {
	guint first, end;
	bool has_opening, is_closed, is_loose, is_partial;
	HloTable shapes, used; /* by name */
	GString *added;
} Body;

static PasteLine *
line_at(const Mending *m, guint i)
{
	return piece_line(m->piece, i);
}

static bool
is_instr(const PasteLine *line)
{
	return IS_ONE_OF(line->kind, LINE_INSTR, LINE_QUOTED);
}

static void
blank(PasteLine *line)
{
	line->kind = LINE_BLANK;
	line->text[0] = '\0';
}

static void
mark_computation(Mending *m, HloText name, int mark)
{
	HloSlot *slot = hlo_table_claim(&m->computations, &m->search->arena, name);
	slot->value = GINT_TO_POINTER(GPOINTER_TO_INT(slot->value) | mark);
}

static void
drop_stray_commas(Mending *m)
{
	for (guint i = 0; i < m->piece->lines->len; i++) {
		PasteLine *line = line_at(m, i);
		bool goes_on = i + 1 < m->piece->lines->len && line_at(m, i + 1)->kind == LINE_SUSPECT;
		if ((is_instr(line) || IS_ONE_OF(line->kind, LINE_CLOSE, LINE_HEADER)) && line->depth <= 0 &&
		    !goes_on && g_str_has_suffix(line->text, ",")) {
			line->text[strlen(line->text) - 1] = '\0';
			paste_note_removed(m->search, "commas at the ends of lines");
		}
	}
}

/* A line that stops within brackets loses the attribute there, or goes altogether. */
static void
trim_cut_line(Mending *m, PasteLine *line, bool may_be_cut_anywhere)
{
	InstrOutline outline = is_instr(line) ? outline_instr(line->text) : (InstrOutline){ 0 };
	bool is_cut = line->depth > 0 || !outline.end || g_str_has_suffix(line->text, "...");
	if ((!is_cut && !may_be_cut_anywhere) || strchr(line->text, '\n'))
		return;
	bool only_annotates =
	    outline.end &&
	    MATCHES(",\\s*+(?:metadata|backend_config|frontend_attributes|origin|statistics)=", outline.end);
	paste_assume(m->search, "line %u is cut off, so %s left out", line->number,
	             only_annotates ? "its last attribute is" : "it is");
	if (only_annotates)
		line->text[outline.end - line->text] = '\0';
	else
		blank(line);
	m->piece->is_elided |= !only_annotates;
}

static void
trim_cut_lines(Mending *m)
{
	for (guint i = 0, count = m->piece->lines->len; i < count; i++) {
		PasteLine *line = line_at(m, i);
		bool ends_open = i + 1 == count && m->piece->is_open;
		if (i + 1 == count && m->piece->has_computation &&
		    (ends_open || !m->piece->entry_is_closed) &&
		    IS_ONE_OF(line->kind, LINE_SUSPECT, LINE_OPEN) && (line->is_unended || line->depth > 1) &&
		    !g_str_has_suffix(line->text, " {"))
			trim_cut_line(m, line, true);
		else if (is_instr(line) && (ends_open || line->depth > 0 || line->is_loose))
			trim_cut_line(m, line, ends_open && line->is_unended);
	}
}

static void
add_placeholder(Mending *m, Body *body, HloText name, HloText shape)
{
	HloSlot *slot = hlo_table_claim(&body->shapes, &m->search->arena, name);
	if (slot->value)
		return;
	slot->value = shape.n ? hlo_arena_string(&m->search->arena, shape) : UNKNOWN_SHAPE;
	g_string_append_printf(body->added, " %%%s = %s " HLO_MISSING_OPCODE "()", slot->key,
	                       (char *)slot->value);
	m->first_value = m->n_values++ ? m->first_value : slot->key;
}

static const char *
shape_of_operand(const Body *body, HloText operand)
{
	HloText shape, name = outline_operand_name(operand, &shape);
	const char *known = hlo_table_find(&body->shapes, name);
	return known && *known ? known : UNKNOWN_SHAPE;
}

/* The callee takes the operands where that is so for its caller, which keeps a fusion's traffic right. */
static void
note_callee(Mending *m, const Body *body, const InstrOutline *caller, HloText key, HloText name)
{
	bool is_new = !hlo_table_find(&m->computations, name);
	mark_computation(m, name, MENTIONED);
	if (!is_new)
		return;
	bool is_whole = hlo_text_is(caller->opcode, "fusion") || hlo_text_is(caller->opcode, "call") ||
	                hlo_text_is(caller->opcode, "while");
	g_autoptr(GString) text = g_string_new(NULL), names = g_string_new(NULL);
	g_string_printf(text, "\n%%%.*s {\n", HLO_TEXT_ARGS(name));
	HloText operands = caller->operands;
	for (int i = 0; is_whole && operands.n; i++) {
		g_string_append_printf(text, "  %%missing_%d = %s parameter(%d)\n", i,
		                       shape_of_operand(body, outline_next_item(&operands)), i);
		g_string_append_printf(names, "%s%%missing_%d", i ? ", " : "", i);
	}
	HloText result = hlo_text_is(key, "condition") ? hlo_text("pred[]")
	                 : is_whole && caller->shape.n ? caller->shape
	                                               : hlo_text(UNKNOWN_SHAPE);
	g_string_append_printf(text, "  ROOT %%missing_body = %.*s " HLO_MISSING_OPCODE "(%s)\n}\n",
	                       HLO_TEXT_ARGS(result), names->str);
	g_ptr_array_add(m->callees, hlo_arena_string(&m->search->arena, name));
	g_ptr_array_add(m->callees, hlo_arena_string(&m->search->arena, hlo_text(text->str)));
}

static HloText
without_braces(HloText value)
{
	return value.n > 1 && *value.at == '{' ? (HloText){ value.at + 1, value.n - 2 } : value;
}

static void
note_inputs(Mending *m, Body *body, HloText list)
{
	while (list.n) {
		HloText shape, item = outline_next_item(&list), name = outline_operand_name(item, &shape);
		if (!name.n || !(g_ascii_isalpha(*name.at) || *name.at == '_') ||
		    memchr(item.at, '#', item.n))
			continue;
		hlo_table_claim(&body->used, &m->search->arena, name)->value = body;
		if (body->is_partial)
			add_placeholder(m, body, name, shape);
	}
}

static void
note_references(Mending *m, Body *body, const PasteLine *line)
{
	static const char *const calling[] = { "calls",
		                               "to_apply",
		                               "body",
		                               "condition",
		                               "select",
		                               "scatter",
		                               "true_computation",
		                               "false_computation",
		                               "branch_computations",
		                               "called_computations",
		                               NULL };
	InstrOutline outline = outline_instr(line->text);
	if (!outline.end)
		return;
	if (!hlo_text_is(outline.opcode, "constant"))
		note_inputs(m, body, outline.operands);
	const char *at = outline.operands.at + outline.operands.n + 1;
	for (HloText key, value; outline_next_attr(&at, &key, &value);) {
		const char *word = hlo_arena_string(&m->search->arena, key);
		if (g_str_equal(word, "control-predecessors"))
			note_inputs(m, body, without_braces(value));
		for (HloText list = without_braces(value), shape;
		     g_strv_contains(calling, word) && list.n && !memchr(list.at, '=', list.n);)
			note_callee(m, body, &outline, key,
			            outline_operand_name(outline_next_item(&list), &shape));
	}
}

/* The parameter list and the result of an opening line, or empty. */
static HloText
read_signature(const char *opening, HloText *result)
{
	const char *list = strchr(opening, '('), *end = list ? outline_past_group(list) : NULL,
	           *brace = strrchr(opening, '{');
	bool is_whole = end && brace && g_str_has_prefix(end, " -> ") && brace > end + strlen(" -> ");
	*result = is_whole ? (HloText){ end + strlen(" -> "), (size_t)(brace - end) - strlen(" -> ") }
	                   : hlo_text("()");
	return is_whole ? (HloText){ list + 1, (size_t)(end - list - 2) } : hlo_text("");
}

/* Parameters must count from 0. Loose ones are renumbered, and the gaps of a computation are filled. */
static void
complete_parameters(Mending *m, Body *body)
{
	bool present[MOST_PARAMETERS] = { 0 };
	guint64 count = 0;
	for (guint i = body->first; i < body->end; i++) {
		PasteLine *line = line_at(m, i);
		InstrOutline outline = is_instr(line) ? outline_instr(line->text) : (InstrOutline){ 0 };
		if (!outline.end || !hlo_text_is(outline.opcode, "parameter"))
			continue;
		guint64 number = g_ascii_strtoull(outline.operands.at, NULL, 10);
		if (body->is_loose && number != count) {
			paste_assume(m->search,
			             "%%%.*s is parameter %" G_GUINT64_FORMAT " here, not %" G_GUINT64_FORMAT,
			             HLO_TEXT_ARGS(outline.name), count, number);
			line->text = hlo_arena_printf(&m->search->arena, "%.*s%" G_GUINT64_FORMAT "%s",
			                              (int)(outline.operands.at - line->text), line->text,
			                              count, outline.operands.at + outline.operands.n);
			number = count;
		}
		if (number < MOST_PARAMETERS)
			present[number] = true;
		count = MAX(count, MIN(number, MOST_PARAMETERS) + 1);
	}
	HloText result,
	    list = body->has_opening ? read_signature(line_at(m, body->first)->text, &result) : hlo_text("");
	for (size_t number = 0; !body->is_loose && number < MOST_PARAMETERS && (number < count || list.n);
	     number++) {
		HloText item = outline_next_item(&list);
		const char *colon = memchr(item.at, ':', item.n);
		if (present[number])
			continue;
		const char *name = colon ? hlo_arena_string(&m->search->arena,
		                                            (HloText){ item.at, (size_t)(colon - item.at) })
		                         : NULL;
		name = name && !hlo_table_find(&body->shapes, hlo_text(name))
		           ? name
		           : hlo_arena_printf(&m->search->arena, "missing_%zu", number);
		char *shape =
		    colon ? hlo_arena_string(&m->search->arena,
		                             (HloText){ colon + 1, item.n - (size_t)(colon + 1 - item.at) })
		          : UNKNOWN_SHAPE;
		hlo_table_claim(&body->shapes, &m->search->arena, hlo_text(name))->value = shape;
		g_string_append_printf(body->added, " %%%s = %s parameter(%zu)", name, shape, number);
	}
}

/* Says whether it has a root. A message may quote an instruction twice, or several roots. */
static bool
define_names(Mending *m, Body *body)
{
	bool has_root = false;
	for (guint i = body->first; i < body->end; i++) {
		PasteLine *line = line_at(m, i);
		if (!is_instr(line))
			continue;
		InstrOutline outline = outline_instr(line->text);
		HloSlot *slot = hlo_table_claim(&body->shapes, &m->search->arena, outline.name);
		if (slot->value && line->kind == LINE_QUOTED) {
			paste_skip(m->search, line->number);
			blank(line);
			continue;
		}
		slot->value =
		    hlo_arena_string(&m->search->arena, outline.shape.n ? outline.shape : hlo_text(""));
		if (outline.is_root && body->is_loose && has_root)
			memset(strstr(line->text, "ROOT"), ' ', strlen("ROOT"));
		has_root |= outline.is_root;
	}
	return has_root;
}

/* It reads all that nothing else does, so that none of that counts as dead. */
static const char *
missing_root(Mending *m, const Body *body)
{
	HloText result = hlo_text("()");
	if (body->has_opening)
		read_signature(line_at(m, body->first)->text, &result);
	g_autoptr(GString) operands = g_string_new(NULL);
	for (guint i = body->first; i < body->end; i++) {
		HloText name =
		    is_instr(line_at(m, i)) ? outline_instr(line_at(m, i)->text).name : (HloText){ 0 };
		if (name.n && !hlo_table_find(&body->used, name))
			g_string_append_printf(operands, "%s%%%.*s", operands->len ? ", " : "",
			                       HLO_TEXT_ARGS(name));
	}
	return hlo_arena_printf(&m->search->arena, " ROOT %%missing_rest = %.*s " HLO_MISSING_OPCODE "(%s) ",
	                        HLO_TEXT_ARGS(result), operands->str);
}

static void
name_computation(Mending *m, const char *opening)
{
	size_t start;
	m->has_entry |= MATCHES_TO("\\s*+ENTRY\\s++", opening, &start);
	const char *name = opening + (MATCHES_TO("\\s*+(?:ENTRY\\s++)?%?", opening, &start) ? start : 0);
	mark_computation(m, (HloText){ name, strcspn(name, " \t({") }, DEFINED);
}

static void
mend_body(Mending *m, Body body, bool is_last)
{
	g_autoptr(GString) added = body.added = g_string_new(NULL);
	PasteLine *first = line_at(m, body.first), *last = line_at(m, body.end - 1);
	bool is_entry = body.has_opening ? MATCHES("\\s*ENTRY\\s", first->text) || (is_last && !m->has_entry)
	                                 : is_last && !m->has_entry;
	bool has_root = define_names(m, &body);
	if (body.is_partial)
		complete_parameters(m, &body);
	for (guint i = body.first; i < body.end; i++)
		if (is_instr(line_at(m, i)))
			note_references(m, &body, line_at(m, i));
	bool lacks_end =
	    !has_root && !body.is_loose &&
	    (!body.is_closed || (body.is_partial && (body.end - body.first < 3 ||
	                                             line_at(m, body.end - 2)->kind == LINE_BLANK)));
	if (is_entry && m->piece->is_elided && !lacks_end)
		g_string_append(added, " %missing_part = () " HLO_MISSING_OPCODE "()");
	if (body.has_opening)
		first->after = hlo_arena_string(&m->search->arena, hlo_text(added->str));
	else
		first->before = hlo_arena_printf(
		    &m->search->arena, "%s%s {%s ", is_entry ? "ENTRY " : "",
		    is_entry ? "fragment" : hlo_intern_printf("fragment_%u", first->number), added->str);
	const char *root = lacks_end ? missing_root(m, &body) : "";
	if (body.is_closed && lacks_end)
		last->before = root;
	else if (!body.is_closed)
		last->after = hlo_arena_printf(&m->search->arena, "%s%s%s}", last->after ? last->after : "",
		                               is_last || strstr(last->text, "//") ? "\n" : " ", root);
	hlo_table_clear(&body.shapes);
	hlo_table_clear(&body.used);
}

/* The computation that starts at that line. One whose braces do not pair without an ellipsis is left for the
 * reader to report. */
static bool
find_body(Mending *m, guint first, bool follows_ellipsis, Body *body)
{
	guint count = m->piece->lines->len, end = first + 1;
	const PasteLine *start = line_at(m, first);
	*body = (Body){ first, .has_opening = start->kind == LINE_OPEN };
	bool is_one_line = body->has_opening && !start->depth && g_str_has_suffix(start->text, "}"),
	     ends_elided = false;
	for (; !is_one_line && end < count && !IS_ONE_OF(line_at(m, end)->kind, LINE_OPEN, LINE_CLOSE);
	     end++) {
		ends_elided = line_at(m, end)->kind == LINE_ELLIPSIS;
		body->is_partial |= ends_elided;
		if (ends_elided)
			blank(line_at(m, end));
	}
	body->is_closed = !is_one_line && end < count && line_at(m, end)->kind == LINE_CLOSE;
	body->end = end + body->is_closed;
	body->is_loose = !body->has_opening && !body->is_closed;
	body->is_partial |= !body->has_opening || !body->is_closed;
	if (is_one_line)
		return false;
	if (body->has_opening && !body->is_closed && end == count)
		paste_assume(m->search, "the text is cut off at line %u", line_at(m, end - 1)->number);
	if (body->has_opening)
		return body->is_closed || end == count || ends_elided;
	if (body->is_loose ? m->piece->entry_is_closed
	                   : !follows_ellipsis && (first > 0 || m->piece->has_header))
		return false;
	paste_assume(m->search,
	             body->is_loose ? "the instructions from line %u form a computation"
	                            : "the computation at line %u lacks its start",
	             start->number);
	return true;
}

/* In a whole module, a name that is close to that of a computation, or one that nothing calls, points to a
 * typo. */
static bool
may_be_typo(const Mending *m, const char *name)
{
	Suggestion suggestion = { .typed = name };
	size_t n_uncalled = 0;
	for (size_t i = 0; m->computations.slots && i <= m->computations.mask; i++) {
		const HloSlot *slot = &m->computations.slots[i];
		n_uncalled += slot->key && GPOINTER_TO_INT(slot->value) == DEFINED;
		size_t stem = strcspn(name, G_CSET_DIGITS);
		if (slot->key && (GPOINTER_TO_INT(slot->value) & DEFINED) &&
		    (strcspn(slot->key, G_CSET_DIGITS) != stem || strncmp(slot->key, name, stem) != 0))
			suggestion_consider(&suggestion, slot->key);
	}
	return !m->piece->is_elided && m->piece->entry_is_closed && (suggestion.best || n_uncalled > 1);
}

static void
add_callees(Mending *m)
{
	size_t count = 0;
	const char *first = NULL;
	for (guint i = 0; i < m->callees->len; i += 2) {
		const char *name = m->callees->pdata[i];
		if (GPOINTER_TO_INT(hlo_table_find(&m->computations, hlo_text(name))) & DEFINED)
			continue;
		if (!first && may_be_typo(m, name))
			return;
		first = count++ ? first : name;
		g_string_append(m->tail, m->callees->pdata[i + 1]);
	}
	if (count)
		paste_assume(m->search, "the computation %%%s%s missing", first,
		             count > 1 ? hlo_intern_printf(" and %zu more are", count - 1) : " is");
}

static void
drop_broken_tables(Mending *m)
{
	bool is_broken = false;
	for (guint i = 0;
	     i < m->piece->lines->len && !is_instr(line_at(m, i)) && line_at(m, i)->kind != LINE_OPEN; i++)
		is_broken |= line_at(m, i)->kind == LINE_ELLIPSIS && i &&
		             line_at(m, i - 1)->kind == LINE_TABLE && i + 1 < m->piece->lines->len &&
		             line_at(m, i + 1)->kind == LINE_TABLE;
	for (guint i = 0; is_broken && i < m->piece->lines->len; i++)
		if (line_at(m, i)->kind == LINE_TABLE)
			blank(line_at(m, i));
	if (is_broken)
		paste_assume(m->search, "the tables of source lines are incomplete, so they are left out");
}

void
piece_mend(PasteSearch *search, PastePiece *piece)
{
	g_autoptr(GPtrArray) callees = g_ptr_array_new();
	g_autoptr(GString) tail = g_string_new(NULL);
	g_autoptr(GArray) bodies = g_array_new(FALSE, FALSE, sizeof(Body));
	Mending m = { search, piece, .callees = callees, .tail = tail };
	if (piece->is_elided)
		paste_assume(search, "lines are left out where it says so");
	drop_stray_commas(&m);
	drop_broken_tables(&m);
	trim_cut_lines(&m);
	bool follows_ellipsis = false;
	for (guint i = 0; i < piece->lines->len;) {
		PasteLine *line = line_at(&m, i);
		Body body = { .end = i + 1 };
		if (line->kind == LINE_OPEN)
			name_computation(&m, line->text);
		if ((line->kind == LINE_OPEN || is_instr(line)) &&
		    find_body(&m, i, follows_ellipsis, &body)) {
			g_array_append_val(bodies, body);
			piece->is_elided |= body.has_opening != body.is_closed;
		}
		follows_ellipsis = line->kind == LINE_ELLIPSIS;
		if (follows_ellipsis)
			blank(line);
		i = body.end;
	}
	for (guint i = 0; i < bodies->len; i++)
		mend_body(&m, g_array_index(bodies, Body, i), i + 1 == bodies->len);
	if (m.n_values)
		paste_assume(search, "the value %%%s%s missing", m.first_value,
		             m.n_values > 1 ? hlo_intern_printf(" and %zu more are", m.n_values - 1) : " is");
	add_callees(&m);
	/* The last computation stands in for the entry, and the placeholders must not take its place. */
	Body *last = bodies->len ? &g_array_index(bodies, Body, bodies->len - 1) : NULL;
	if (last && last->has_opening && !m.has_entry && tail->len)
		line_at(&m, last->first)->before = "ENTRY ";
	piece->tail = hlo_arena_string(&search->arena, hlo_text(tail->str));
	hlo_table_clear(&m.computations);
}
