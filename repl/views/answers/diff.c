#include "ir/graph/query.h"
#include "ir/text/print.h"
#include "repl/views/answers/history.h"
#include "repl/views/answers/looking.h"
#include "repl/views/lineage.h"

enum { USUAL_LINES = 20, FEW_CHANGES = 4 };

static json_t *
json_of_list(const Diff *diff, const GPtrArray *instrs)
{
	json_t *list = json_array();
	for (guint i = 0; i < instrs->len; i++) {
		const HloInstr *instr = instrs->pdata[i];
		json_t *entry = json_of_instr(instr);
		if (instrs == diff->changed) {
			json_object_set_new(entry, "how", json_of_how(diff_how(diff, instr)));
			json_object_set_new(entry, "was",
			                    json_of_instr(matching_other(diff->matching, instr)));
		}
		json_array_append_new(list, entry);
	}
	return list;
}

static void
print_counts(Output *out, const Diff *diff)
{
	out_text(out, "%s added, %s removed, %s changed", words_number(diff->added->len).text,
	         words_number(diff->removed->len).text, words_number(diff->changed->len).text);
	const char *separator = " (";
	for (unsigned flag = 1; flag <= DIFF_MOVED; flag <<= 1) {
		int64_t count = 0;
		for (guint i = 0; i < diff->changed->len; i++)
			count += (diff_how(diff, diff->changed->pdata[i]) & flag) != 0;
		if (!count)
			continue;
		out_text(out, "%s%s %s", separator, diff_how_name(flag), words_number(count).text);
		separator = ", ";
	}
	out_text(out, "%s\n", diff->changed->len ? ")" : "");
}

static void
print_entry(Output *out, const Diff *diff, const GPtrArray *list, const HloInstr *instr)
{
	if (list == diff->changed) {
		g_autoptr(GString) how = g_string_new(NULL);
		diff_how_append(how, diff_how(diff, instr));
		out_styled(out, STYLE_CHANGED, "  ~ %%%s: %s\n", instr->name, how->str);
		out_instr(out, STYLE_REMOVED, "    - ", matching_other(diff->matching, instr));
		out_instr(out, STYLE_ADDED, "    + ", instr);
	} else if (list == diff->added) {
		out_instr(out, STYLE_ADDED, "  + ", instr);
	} else if (list == diff->removed) {
		out_instr(out, STYLE_REMOVED, "  - ", instr);
	} else if (instr->prev) {
		out_styled(out, STYLE_CHANGED, "  ~ %%%s: now after %%%s\n", instr->name, instr->prev->name);
	} else {
		out_styled(out, STYLE_CHANGED, "  ~ %%%s: now first\n", instr->name);
	}
}

static void
print_list(Output *out, const Diff *diff, const char *title, const GPtrArray *list, guint most)
{
	const HloComputation *place = NULL;
	for (guint i = 0; i < MIN(list->len, most); i++) {
		const HloInstr *instr = list->pdata[i];
		if (instr->computation != place)
			out_styled(out, STYLE_HEADING, "%s in %s\n", title, instr->computation->name);
		place = instr->computation;
		print_entry(out, diff, list, instr);
	}
	if (list->len > most)
		out_styled(out, STYLE_FAINT, "and %s more %s; --all lists them\n",
		           words_number(list->len - most).text, title);
}

static void
print_header(Output *out, Style style, char sign, const HloModule *module)
{
	g_autoptr(GString) header = g_string_new(NULL);
	hlo_module_append_header(header, module);
	out_styled(out, style, "  %c %s\n", sign, header->str);
}

static void
print_diff(Output *out, const DiffAnswer *answer, guint most)
{
	const Diff *diff = answer->diff;
	const ModulePair *pair = answer->pair;
	if (diff_is_empty(diff) && !answer->rescheduled->len) {
		out_text(out, "no difference%s\n", answer->filtered ? " in what the filters pick" : "");
		return;
	}
	if (diff_is_empty(diff))
		out_text(out, "only the schedule differs\n");
	else
		print_counts(out, diff);
	if (most == 0) {
		out_styled(out, STYLE_FAINT, "--by instruction lists them\n");
		return;
	}
	if (diff->header_changed) {
		out_styled(out, STYLE_HEADING, "the header changed\n");
		print_header(out, STYLE_REMOVED, '-', pair->before);
		print_header(out, STYLE_ADDED, '+', pair->after);
	}
	print_list(out, diff, "added", diff->added, most);
	print_list(out, diff, "removed", diff->removed, most);
	print_list(out, diff, "changed", diff->changed, most);
	print_list(out, diff, "rescheduled", answer->rescheduled, most);
}

static void
add_fields(Output *out, const DiffAnswer *answer)
{
	const Diff *diff = answer->diff;
	out_field(out, "before", json_of_text(answer->pair->before_label));
	out_field(out, "after", json_of_text(answer->pair->after_label));
	out_field(out, "added", json_of_list(diff, diff->added));
	out_field(out, "removed", json_of_list(diff, diff->removed));
	out_field(out, "changed", json_of_list(diff, diff->changed));
	out_field(out, "header_changed", json_boolean(diff->header_changed));
	out_field(out, "rescheduled", json_of_list(diff, answer->rescheduled));
	out_field(out, "reordered", json_boolean(answer->rescheduled->len && diff_is_empty(diff)));
}

static void
add_totals(json_t *cost, const DiffTotals *totals)
{
	const Memory *memory = totals->memory;
	json_object_set_new(cost, "peak_bytes", memory ? json_integer(memory->peak) : json_null());
	json_add_bounds(cost, "peak_bytes", memory ? memory->bounds : bounds_at_least(0));
	json_object_set_new(cost, "copies", json_integer(totals->copies.count));
	json_object_set_new(cost, "kernels",
	                    totals->n_kernels < 0 ? json_null() : json_integer(totals->n_kernels));
}

static void
print_peaks(Output *out, const DiffAnswer *answer)
{
	const Memory *before = answer->before.memory, *after = answer->after.memory;
	if (!before || !after || (before->peak == after->peak && before->bounds.most == after->bounds.most))
		return;
	Words old = words_bounded_bytes(before->peak, before->bounds),
	      new = words_bounded_bytes(after->peak, after->bounds);
	out_styled(out, STYLE_FAINT, "estimated peak: %s -> %s", old.text, new.text);
	if (g_str_equal(old.text, new.text))
		out_styled(out, STYLE_FAINT, " (%s%s)", after->peak > before->peak ? "+" : "",
		           words_bytes(after->peak - before->peak).text);
	bool scheduled =
	    hlo_module_is_scheduled(answer->pair->before) && hlo_module_is_scheduled(answer->pair->after);
	out_styled(out, STYLE_FAINT, "%s\n", scheduled ? "" : ", over the order of the text");
}

static json_t *
json_of_totals(const DiffAnswer *answer)
{
	json_t *cost = json_pack("{s:o, s:o}", "before", json_of_cost(answer->before.cost), "after",
	                         json_of_cost(answer->after.cost));
	add_totals(json_object_get(cost, "before"), &answer->before);
	add_totals(json_object_get(cost, "after"), &answer->after);
	return cost;
}

void
out_diff(Output *out, const DiffAnswer *answer, DiffDetail detail)
{
	if (out_is_json(out)) {
		add_fields(out, answer);
		if (answer->has_totals)
			out_field(out, "cost", json_of_totals(answer));
		return;
	}
	if (detail.follows_outcome)
		out_text(out, "instructions: ");
	else
		out_text(out, "%s -> %s: ", answer->pair->before_label, answer->pair->after_label);
	bool only_counts =
	    detail.only_if_few && diff_size(answer->diff) + answer->rescheduled->len > FEW_CHANGES;
	print_diff(out, answer, detail.all ? G_MAXUINT : only_counts ? 0 : USUAL_LINES);
	if (!answer->has_totals || detail.follows_outcome)
		return;
	json_decref(cost_report_change(out, answer->before.cost, answer->after.cost));
	if (!diff_is_empty(answer->diff))
		cost_report_lower_bounds(out, answer->before.cost, answer->after.cost);
	print_peaks(out, answer);
}
