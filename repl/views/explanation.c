#include "repl/views/explanation.h"

#include "ir/graph/query.h"

enum { MOST_LINES = 14, LINES_AT_EACH_END = 3 };

GArray *
chain_lines(const Chain *chain, bool whole)
{
	g_autoptr(GPtrArray) facts = g_ptr_array_new();
	for (guint i = 0; i < chain->facts->len; i++)
		if (whole || fact_at(chain->facts, i)->weight != FACT_DETAIL)
			g_ptr_array_add(facts, fact_at(chain->facts, i));
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(ChainLine));
	size_t n_spare = MOST_LINES - 2 * LINES_AT_EACH_END, n_left_out = 0;
	for (guint i = 0; i < facts->len; i++) {
		const Fact *fact = facts->pdata[i];
		if (!whole && facts->len > MOST_LINES && i >= LINES_AT_EACH_END &&
		    i + LINES_AT_EACH_END < facts->len) {
			if (fact->weight == FACT_ROUTINE || n_spare == 0) {
				n_left_out++;
				continue;
			}
			n_spare--;
		}
		if (n_left_out)
			g_array_append_vals(lines, &(ChainLine){ .n_left_out = n_left_out }, 1);
		n_left_out = 0;
		g_array_append_vals(
		    lines, &(ChainLine){ fact, fact->summary && !whole ? fact->summary : fact->text, 0 }, 1);
	}
	return lines;
}

/* Its line, or the name of the argument that it is. */
static const char *
words_origin(RevisionView *view, const HloInstr *instr)
{
	bool is_argument = hlo_instr_is_argument(instr);
	if (is_argument && hlo_argument_name(instr))
		return hlo_intern_printf("the argument %s", hlo_argument_name(instr));
	return words_source_aside(view_provenance(view, instr));
}

static void
print_chain(Output *out, RevisionView *view, const Chain *chain, int indent, bool whole)
{
	if (chain->lead)
		out_text(out, "%s\n", chain->lead);
	g_autoptr(GArray) lines = chain_lines(chain, whole);
	for (guint i = 0; i < lines->len; i++) {
		const ChainLine *line = &g_array_index(lines, ChainLine, i);
		if (line->fact)
			out_about(out, line->fact->instr);
		out_text(out, "%*s", i && chain->linked ? indent + 2 : indent, "");
		if (!line->fact) {
			out_styled(out, STYLE_FAINT, "... %s; --all shows them\n",
			           words_count((int64_t)line->n_left_out, "more fact").text);
			continue;
		}
		bool is_key = line->fact->weight == FACT_KEY && line->text == line->fact->text;
		const char *source = is_key ? words_origin(view, line->fact->instr) : NULL;
		out_text(out, "%s", line->text);
		if (source)
			out_styled(out, STYLE_FAINT, " (%s)", source);
		out_text(out, "\n");
	}
}

static json_t *
json_of_facts(RevisionView *view, const GArray *facts)
{
	json_t *list = json_array();
	for (guint i = 0; i < facts->len; i++) {
		const Fact *fact = fact_at(facts, i);
		json_t *object = json_of_instr(fact->instr);
		json_object_set_new(object, "rule", json_of_text(fact->rule));
		json_object_update(object, fact->fields);
		json_add_source(object, view_provenance(view, fact->instr));
		json_array_append_new(list, object);
	}
	return list;
}

/* Its first line says what it is, and the others can be pasted. The caller frees it. */
static char *
words_remedy(const Remedy *remedy, const char *indent)
{
	GString *text = g_string_new(remedy->advice);
	g_string_append_printf(text, remedy->outcome ? " [tried: %s]" : " [untried]%s",
	                       remedy->outcome ? remedy->outcome : "");
	for (guint i = 0; i < remedy->commands->len; i++)
		g_string_append_printf(text, "\n%s%s", indent, (char *)remedy->commands->pdata[i]);
	return g_string_free(text, FALSE);
}

static json_t *
json_of_remedy(const Remedy *remedy)
{
	json_t *commands = json_array();
	for (guint i = 0; i < remedy->commands->len; i++)
		json_array_append_new(commands, json_of_text(remedy->commands->pdata[i]));
	json_t *object = json_pack("{s:o, s:b, s:o}", "advice", json_of_text(remedy->advice), "tried",
	                           remedy->outcome != NULL, "commands", commands);
	json_object_update(object, remedy->fields);
	return object;
}

/* The page gets only a number, and so cannot choose the commands. */
static void
add_remedy_button(Sheet *sheet, const Remedy *remedy)
{
	if (!sheet->remedies || !remedy->commands->len)
		return;
	char **commands = g_new0(char *, remedy->commands->len + 1);
	for (guint i = 0; i < remedy->commands->len; i++)
		commands[i] = g_strdup(remedy->commands->pdata[i]);
	g_ptr_array_add(sheet->remedies, commands);
	sheet_add(sheet, "remedy", json_pack("{s:i}", "number", (int)sheet->remedies->len - 1));
}

static void
print_remedies(Output *out, const Explanation *explanation, json_t *fields)
{
	const GPtrArray *remedies = explanation->remedies;
	json_t *sentences = json_array(), *actions = json_array();
	if (remedies->len)
		out_styled(out, STYLE_HEADING, "%s%s\n",
		           explanation->goal ? explanation->goal : "to remove it",
		           remedies->len > 1 ? ", one of these" : "");
	for (guint i = 0; i < remedies->len; i++) {
		g_autofree char *text = words_remedy(remedies->pdata[i], out_is_json(out) ? "" : "    ");
		out_text(out, "  %s\n", text);
		if (out_sheet(out))
			add_remedy_button(out_sheet(out), remedies->pdata[i]);
		json_array_append_new(sentences, json_of_text(text));
		json_array_append_new(actions, json_of_remedy(remedies->pdata[i]));
	}
	json_object_set_new(fields, "remedies", sentences);
	json_object_set_new(fields, "actions", actions);
}

json_t *
out_explanation(Output *out, RevisionView *view, const Explanation *explanation, bool whole)
{
	json_t *fields = json_copy(explanation->fields);
	Sheet *sheet = out_sheet(out);
	if (sheet && view != sheet->view)
		sheet->as_of = view->revision;
	if (sheet)
		sheet->links_names = explanation->subject->computation->module == sheet->view->module;
	if (explanation->headline)
		out_text(out, "%s\n", explanation->headline);
	for (guint i = 0; i < explanation->chains->len; i++) {
		const Chain *chain = &g_array_index(explanation->chains, Chain, i);
		if (!out_is_json(out))
			print_chain(out, view, chain, explanation->headline ? 2 : 0, whole);
		else if (chain->key)
			json_object_set_new(fields, chain->key, json_of_facts(view, chain->facts));
	}
	if (explanation->remedies)
		print_remedies(out, explanation, fields);
	if (explanation->advice)
		out_styled(out, STYLE_FAINT, "%s\n", explanation->advice);
	return fields;
}

void
out_explanations(Output *out, RevisionView *view, const char *key, const GPtrArray *explanations, bool whole,
                 size_t n_left)
{
	json_t *list = json_array();
	for (guint i = 0; i < explanations->len; i++)
		json_array_append_new(list, out_explanation(out, view, explanations->pdata[i], whole));
	out_field(out, key, list);
	if (n_left)
		out_styled(out, STYLE_FAINT, "... and %s; name one, as in %%%s{1}, or use --all\n",
		           words_count((int64_t)n_left, "more value").text,
		           ((const Explanation *)explanations->pdata[0])->subject->name);
}
