/* All that is known of one instruction. */
#include "ir/graph/metadata.h"
#include "ir/graph/query.h"
#include "ir/library/calls.h"
#include "ir/library/config.h"
#include "ir/library/settings.h"
#include "ir/text/print.h"
#include "passes/analysis/kernels.h"
#include "repl/model/sharding/collective_why.h"
#include "repl/model/source/value.h"
#include "repl/model/time/time.h"
#include "repl/views/answers/layout.h"
#include "repl/views/answers/looking.h"
#include "repl/views/answers/replication.h"
#include "repl/views/table.h"

enum { LABEL_WIDTH = 12, MOST_ITEMS = 8 };

/* A NULL value leaves the row out. */
static void
print_row(Output *out, const char *label, const char *value)
{
	if (!value)
		return;
	out_label(out, label, LABEL_WIDTH);
	out_text(out, "%s\n", value);
}

static void
print_instrs(Output *out, const char *label, HloInstr *const *instrs, size_t count)
{
	size_t shown = MIN(count, out_sheet(out) ? (size_t)out_sheet(out)->most_rows : MOST_ITEMS);
	int width = 0;
	for (size_t i = 0; i < shown && !out_sheet(out); i++)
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
print_place(Output *out, RevisionView *view, const HloInstr *instr)
{
	const HloComputation *computation = instr->computation;
	bool entry = computation == computation->module->entry;
	g_autofree char *place = g_strconcat("%", computation->name, entry ? " (the entry)" : "", NULL);
	print_row(out, "in", place);
	CallSites sites = call_graph_callers(view_calls(view), computation);
	g_autoptr(GPtrArray) callers = g_ptr_array_new();
	for (size_t i = 0; i < sites.n; i++)
		g_ptr_array_add(callers, (void *)sites.at[i].instr);
	print_instrs(out, "called by", (HloInstr **)callers->pdata, callers->len);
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
print_replication(Output *out, RevisionView *view, LeafChoice leaves)
{
	g_autoptr(GError) why_not = NULL;
	ReplicationQuestion question;
	bool is_known = replication_question(view, NULL, leaves.instr, &question, &why_not);
	question.leaves = leaves;
	g_autofree char *state = is_known ? ask_state_in_brief(&question) : NULL;
	print_row(out, "replication", state ? state : why_not->message);
}

static const char *const argument_relations[] = {
	[HLO_IS_ARGUMENT] = "is",
	[HLO_VIEWS_ARGUMENT] = "views",
	[HLO_COPIES_ARGUMENT] = "copies",
	[HLO_STARTS_AS_ARGUMENT] = "starts as",
};

static void
print_argument(Output *out, HloArgument argument)
{
	if (!argument.parameter.instr)
		return;
	const HloInstr *parameter = argument.parameter.instr;
	g_autoptr(GString) text = g_string_new(NULL);
	if (argument.relation != HLO_IS_ARGUMENT)
		g_string_printf(text, "it %s ", argument_relations[argument.relation]);
	g_string_append(text, hlo_argument_label(argument.parameter));
	if (hlo_argument_name(parameter))
		g_string_append_printf(text, " (parameter %" PRId64 ")", parameter->parameter_number);
	print_row(out, "argument", text->str);
}

static const char *
words_frame(const HloFrame *frame)
{
	return frame->at.function ? hlo_intern_printf("%s in %s", frame->label, frame->at.function)
	                          : frame->label;
}

/* The user's own frame, then its callers, and last the library's innermost. */
static void
print_stack(Output *out, HloProvenance provenance)
{
	const HloFrame *lead = hlo_frame_lead(provenance.stack), *last = lead;
	const char *inference = words_inference(provenance);
	print_row(out, "source",
	          inference ? hlo_intern_printf("%s, inferred %s", words_frame(lead), inference)
	                    : words_frame(lead));
	size_t n_shown = 0;
	for (const HloFrame *frame = lead->user; frame && n_shown <= MOST_ITEMS;
	     last = frame, frame = frame->user)
		if (frame->label != last->label && n_shown++ < MOST_ITEMS)
			print_row(out, n_shown == 1 ? "called from" : "", words_frame(frame));
	if (n_shown > MOST_ITEMS)
		print_row(out, "", "... and more; --json has the whole stack");
	if (lead != provenance.stack)
		print_row(out, "through", words_frame(provenance.stack));
}

static void
print_origin(Output *out, const ValueOrigin *origin)
{
	print_argument(out, origin->argument);
	if (origin->maker) {
		const char *name = hlo_instr_label(origin->maker), *line = words_source(origin->made);
		print_row(out, "computed by", line ? hlo_intern_printf("%s, at %s", name, line) : name);
	}
	if (origin->provenance.stack)
		print_stack(out, origin->provenance);
	else if (origin->n_places > 1)
		print_row(out, "source",
		          hlo_intern_printf("that of its callers, of which %zu differ", origin->n_places));
	print_row(out, "scope", origin->provenance.scope);
	print_row(out, "phase", hlo_phase_name(origin->provenance.phase));
}

static void
add_origin(Output *out, const ValueOrigin *origin)
{
	json_add_source(out_object(out), origin->provenance);
	json_t *stack = json_array();
	for (const HloFrame *frame = origin->provenance.stack; frame; frame = frame->caller)
		json_array_append_new(
		    stack, json_pack("{s:o, s:I, s:o, s:b}", "file", json_of_text(frame->at.file), "line",
		                     (json_int_t)frame->at.line, "function", json_of_text(frame->at.function),
		                     "library", frame->in_library != 0));
	out_field(out, "stack", stack);
	out_field(out, "scope", json_of_text(origin->provenance.scope));
	out_field(out, "phase", json_of_text(hlo_phase_name(origin->provenance.phase)));
	out_field(out, "computed_by", json_of_instr(origin->maker));
	out_field(out, "meaning", json_of_text(origin->view_of));
	HloLeaf parameter = origin->argument.parameter;
	out_field(out, "argument", json_of_text(parameter.instr ? hlo_argument_label(parameter) : NULL));
	out_field(out, "parameter",
	          parameter.instr ? json_integer(parameter.instr->parameter_number) : json_null());
	out_field(out, "argument_relation",
	          json_of_text(parameter.instr ? argument_relations[origin->argument.relation] : NULL));
}

/* The line of the instruction may be cut, and text has --text for the rest. */
static void
print_attribute(Output *out, const HloAttr *attr)
{
	g_autoptr(GString) value = g_string_new(NULL);
	hlo_attr_append_value(value, attr);
	if (attr->key != HLO_ATTR_METADATA && attr->key != HLO_ATTR_SHARDING && !attr->is_default)
		print_row(out, hlo_attr_name(attr), value->str);
}

/* From a label to its words. */
static json_t *
describe_kernel(const HloInstr *instr)
{
	json_t *rows = json_object();
	const HloShape *scratch = hlo_call_scratch(instr);
	double cycles = kernel_estimated_cycles(instr);
	if (instr->op == HLO_FUSION || hlo_library_call(instr))
		json_object_set_new(rows, "kernel", json_of_text(kernel_kind(instr)));
	if (instr->op == HLO_FUSION)
		json_object_set_new(rows, "fused", json_of_text(kernel_contents(instr)));
	if (scratch)
		json_object_set_new(
		    rows, "scratch",
		    json_sprintf("%s, the last element of its result", words_bytes(scratch->bytes).text));
	if (cycles >= 0)
		json_object_set_new(rows, "cycles",
		                    json_sprintf("%s, by XLA's estimate", words_figure(cycles).text));
	json_object_update_new(rows, hlo_kernel_settings(instr));
	return rows;
}

static void
print_kernel(Output *out, const HloInstr *instr)
{
	json_auto_t *rows = describe_kernel(instr);
	const char *label;
	json_t *words;
	json_object_foreach (rows, label, words)
		print_row(out, label, json_string_value(words));
}

static void
print_details(Output *out, RevisionView *view, LeafChoice leaves, const GPtrArray *users)
{
	const HloInstr *instr = leaves.instr;
	ValueOrigin origin = ask_value_origin(view, leaves);
	out_instr(out, STYLE_HEADING, "", instr);
	print_row(out, "element", leaves.shape != instr->shape ? leaves_label(leaves) : NULL);
	print_row(out, "meaning", origin.view_of);
	print_kernel(out, instr);
	print_row(out, "time", words_time_of(view, instr));
	print_place(out, view, instr);
	print_instrs(out, "operands", instr->operands, instr->n_operands);
	print_instrs(out, "users", (HloInstr **)users->pdata, users->len);
	if (users->len == 0)
		print_row(out, "users", hlo_instr_is_root(instr) ? "none: it is the root" : "none");
	if (instr->control) {
		print_instrs(out, "runs after", instr->control->predecessors, instr->control->n_predecessors);
		print_instrs(out, "runs before", instr->control->successors, instr->control->n_successors);
	}
	print_size(out, leaves.shape);
	if (out_sheet(out))
		out_label(out, "layout", LABEL_WIDTH);
	g_autofree char *lead = g_strdup_printf("  %-*s ", LABEL_WIDTH, "layout");
	out_layouts(out, out_sheet(out) ? "" : lead, view, leaves, MOST_ITEMS);
	print_row(out, "sharding",
	          hlo_sharding_words(view_notation(view), hlo_instr_sharding(instr), instr->shape));
	bool has_axes = hlo_op_is(instr->op, HLO_OP_COLLECTIVE) && view_notation(view);
	print_row(out, "runs", has_axes ? words_collective_axes(view, instr) : NULL);
	print_replication(out, view, leaves);
	print_origin(out, &origin);
	for (size_t i = 0; out_sheet(out) && i < instr->attrs.n; i++)
		print_attribute(out, instr->attrs.at[i]);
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
add_fields(Output *out, RevisionView *view, LeafChoice leaves, const GPtrArray *users)
{
	const HloInstr *instr = leaves.instr;
	ValueOrigin origin = ask_value_origin(view, leaves);
	g_autofree char *text = whole_text(instr);
	const HloSharding *sharding = hlo_instr_sharding(instr);
	out_field(out, "computation", json_of_text(instr->computation->name));
	out_field(out, "instruction", json_of_text(instr->name));
	out_field(out, "opcode", json_of_text(hlo_instr_opcode_name(instr)));
	out_field(out, "text", json_of_text(text));
	out_field(out, "shape", json_of_text(hlo_shape_text(leaves.shape)));
	out_field(out, "root", json_boolean(hlo_instr_is_root(instr)));
	out_field(out, "operands", json_of_instrs(instr->operands, instr->n_operands));
	out_field(out, "users", json_of_instrs((HloInstr **)users->pdata, users->len));
	out_field(out, "bytes", json_integer(leaves.shape->bytes));
	out_field(out, "padded_bytes", json_integer(hlo_shape_padded_bytes(leaves.shape)));
	out_field(out, "leaves", json_of_layouts(view, leaves));
	out_field(out, "sharding", json_of_text(sharding ? sharding->text : NULL));
	out_field(out, "replication", json_of_instr_states(view, instr));
	out_field(out, "kernel", describe_kernel(instr));
	json_add_cell(out_object(out), (Column[]){ column_of_time(view) }, cell_of_time(view, instr));
	json_t *config = hlo_backend_config(instr);
	out_field(out, "backend_config", config ? config : json_null());
	add_origin(out, &origin);
	out_field(out, "op_name", json_of_text(hlo_instr_metadata(instr).op_name));
}

void
out_show(Output *out, RevisionView *view, LeafChoice leaves, bool text_alone)
{
	g_autoptr(GPtrArray) users = leaves_users(leaves);
	if (out_is_json(out)) {
		add_fields(out, view, leaves, users);
	} else if (text_alone) {
		g_autofree char *text = whole_text(leaves.instr);
		out_text(out, "%s\n", text);
	} else {
		print_details(out, view, leaves, users);
	}
}
