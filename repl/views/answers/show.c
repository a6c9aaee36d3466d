/* All that is known of one instruction. */
#include "ir/graph/metadata.h"
#include "ir/graph/query.h"
#include "ir/text/print.h"
#include "repl/views/answers/layout.h"
#include "repl/views/answers/looking.h"
#include "repl/views/answers/replication.h"

enum { LABEL_WIDTH = 12, MOST_ITEMS = 8 };

static char *
row_lead(const char *label)
{
	return g_strdup_printf("  %-*s ", LABEL_WIDTH, label);
}

/* A NULL value leaves the row out. */
static void
print_row(Output *out, const char *label, const char *value)
{
	g_autofree char *lead = row_lead(label);
	if (value)
		out_text(out, "%s%s\n", lead, value);
}

static void
print_instrs(Output *out, const char *label, HloInstr *const *instrs, size_t count)
{
	size_t shown = MIN(count, MOST_ITEMS);
	int width = 0;
	for (size_t i = 0; i < shown; i++)
		width = MAX(width, (int)strlen(instrs[i]->name));
	for (size_t i = 0; i < shown; i++) {
		const HloShape *shape = instrs[i]->shape;
		Words tuple = words_count((int64_t)shape->n_elements, "element");
		g_autofree char *line = g_strdup_printf(
		    "%%%-*s  %s, %s", width, instrs[i]->name, hlo_instr_opcode_name(instrs[i]),
		    hlo_shape_is_tuple(shape) ? tuple.text : hlo_shape_text(shape));
		print_row(out, i ? "" : label, line);
	}
	if (shown < count)
		out_styled(out, STYLE_FAINT, "  %*s ... and %s more\n", LABEL_WIDTH, "",
		           words_number((int64_t)(count - shown)).text);
}

static void
print_place(Output *out, const HloInstr *instr)
{
	const HloComputation *computation = instr->computation;
	bool entry = computation == computation->module->entry;
	g_autofree char *place = g_strconcat("%", computation->name, entry ? " (the entry)" : "", NULL);
	print_row(out, "in", place);
}

static void
print_size(Output *out, const HloShape *shape)
{
	if (shape->count == HLO_UNBOUNDED) {
		print_row(out, "size", "unknown: a dimension has no bound");
		return;
	}
	g_autoptr(GString) size = g_string_new(shape->dynamic ? "at most " : "");
	g_string_append(size, words_bytes(shape->bytes).text);
	if (hlo_shape_is_array(shape))
		g_string_append_printf(size, ", %s", words_count(shape->count, "element").text);
	int64_t padded = hlo_shape_padded_bytes(shape);
	if (padded != shape->bytes)
		g_string_append_printf(size, "; %s as laid out", words_bytes(padded).text);
	print_row(out, "size", size->str);
}

static void
print_replication(Output *out, RevisionView *view, const HloInstr *instr)
{
	g_autoptr(GError) why_not = NULL;
	ReplicationQuestion question;
	g_autofree char *state = replication_question(view, NULL, instr, &question, &why_not)
	                             ? ask_state_in_brief(&question)
	                             : NULL;
	print_row(out, "replication", state ? state : why_not->message);
}

static void
print_details(Output *out, RevisionView *view, const HloInstr *instr, const GPtrArray *users)
{
	out_instr(out, STYLE_HEADING, "", instr);
	print_place(out, instr);
	print_instrs(out, "operands", instr->operands, instr->n_operands);
	print_instrs(out, "users", (HloInstr **)users->pdata, users->len);
	if (users->len == 0)
		print_row(out, "users", hlo_instr_is_root(instr) ? "none: it is the root" : "none");
	if (instr->control) {
		print_instrs(out, "runs after", instr->control->predecessors, instr->control->n_predecessors);
		print_instrs(out, "runs before", instr->control->successors, instr->control->n_successors);
	}
	print_size(out, instr->shape);
	g_autofree char *lead = row_lead("layout");
	out_layouts(out, lead, view, instr, MOST_ITEMS);
	print_row(out, "sharding", hlo_instr_sharding(instr) ? hlo_instr_sharding(instr)->text : NULL);
	print_replication(out, view, instr);
	g_autofree char *source = hlo_source_label(instr);
	print_row(out, "source", source);
	print_row(out, "op name", hlo_instr_metadata(instr).op_name);
}

static char *
whole_text(const HloInstr *instr)
{
	GString *text = g_string_new(NULL);
	hlo_instr_append(text, instr, HLO_PRINT_FULL);
	return g_string_free(text, FALSE);
}

static void
add_fields(Output *out, RevisionView *view, const HloInstr *instr, const GPtrArray *users)
{
	g_autofree char *text = whole_text(instr), *source = hlo_source_label(instr);
	const HloSharding *sharding = hlo_instr_sharding(instr);
	out_field(out, "computation", json_of_text(instr->computation->name));
	out_field(out, "instruction", json_of_text(instr->name));
	out_field(out, "opcode", json_of_text(hlo_instr_opcode_name(instr)));
	out_field(out, "text", json_of_text(text));
	out_field(out, "shape", json_of_text(hlo_shape_text(instr->shape)));
	out_field(out, "root", json_boolean(hlo_instr_is_root(instr)));
	out_field(out, "operands", json_of_instrs(instr->operands, instr->n_operands));
	out_field(out, "users", json_of_instrs((HloInstr **)users->pdata, users->len));
	out_field(out, "bytes", json_integer(instr->shape->bytes));
	out_field(out, "padded_bytes", json_integer(hlo_shape_padded_bytes(instr->shape)));
	out_field(out, "leaves", json_of_layouts(view, instr));
	out_field(out, "sharding", json_of_text(sharding ? sharding->text : NULL));
	out_field(out, "replication", json_of_instr_states(view, instr));
	out_field(out, "source", json_of_text(source));
	out_field(out, "op_name", json_of_text(hlo_instr_metadata(instr).op_name));
}

void
out_show(Output *out, RevisionView *view, const HloInstr *instr, bool text_alone)
{
	g_autoptr(GPtrArray) users = hlo_instr_users(instr);
	if (out_is_json(out)) {
		add_fields(out, view, instr, users);
	} else if (text_alone) {
		g_autofree char *text = whole_text(instr);
		out_text(out, "%s\n", text);
	} else {
		print_details(out, view, instr, users);
	}
}
