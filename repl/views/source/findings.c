#include "repl/views/source/findings.h"

#include "history/dump/dump.h"
#include "ir/graph/label.h"
#include "repl/model/words.h"

#include <math.h>

enum { MOST_ITEMS_SHOWN = 8 };

static const char *const unit_names[] = { "bytes", "flops", "ps", "instructions", "compilations", "faults" };

static const char *
words_finding_size(const Finding *finding)
{
	static const char *const nouns[] = { [IN_INSTRUCTIONS] = "instruction", "compilation", "fault" };
	switch (finding->unit) {
	case IN_BYTES: return hlo_intern_printf("%s", words_size(finding->size).text);
	case IN_FLOPS: return hlo_intern_printf("%s flops", words_operations(finding->size).text);
	case IN_PICOSECONDS: return hlo_intern_printf("%s", words_time(finding->size).text);
	default: return hlo_intern_printf("%s", words_amount(finding->size, nouns[finding->unit]).text);
	}
}

static json_t *
json_of_finding(const Finding *finding)
{
	json_t *names = json_array();
	for (guint i = 0; i < finding->instrs->len; i++)
		json_array_append_new(names, json_of_text(((HloInstr *)finding->instrs->pdata[i])->name));
	return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:s, s:f, s:o, s:I, s:b}", "kind",
	                 finding_kind_name(finding->kind), "text", json_of_text(finding->text), "source",
	                 json_of_text(finding->source), "command", json_of_text(finding->command),
	                 "instructions", names, "size", json_of_figure(round(finding->size)), "unit",
	                 unit_names[finding->unit], "share", round(1e4 * finding->share) / 1e4, "step_ps",
	                 finding->time > 0 ? json_of_figure(round(finding->time)) : json_null(), "repeats",
	                 (json_int_t)finding->n_repeats, "small", finding->is_small);
}

static void
out_finding(Output *out, const Finding *finding, guint number)
{
	out_text(out, "%2u  ", number);
	out_styled(out, finding->is_small ? STYLE_PLAIN : STYLE_WARNING, "%s", words_finding_size(finding));
	if (finding->time > 0)
		out_text(out, " and %s a step", words_time(finding->time).text);
	if (finding->n_repeats > 1 && finding->unit != IN_FAULTS)
		out_text(out, ", in %s", words_count(finding->n_repeats, "place").text);
	out_text(out, ": %s\n    ", finding->text);
	if (finding->source && !strstr(finding->text, hlo_intern_printf("`%s`", finding->source)))
		out_styled(out, STYLE_NAME, "%s  ", finding->source);
	out_styled(out, STYLE_FAINT, "%s\n", finding->command);
}

void
out_findings(Output *out, const Findings *findings, size_t most)
{
	json_t *list = json_array();
	for (guint i = 0; i < findings->list->len; i++) {
		json_array_append_new(list, json_of_finding(findings->list->pdata[i]));
		if (i < most)
			out_finding(out, findings->list->pdata[i], i + 1);
	}
	out_field(out, "findings", list);
	if (findings->list->len > most)
		out_styled(out, STYLE_FAINT, "and %s more; :findings --all lists them\n",
		           words_number((int64_t)(findings->list->len - most)).text);
}

void
out_findings_limits(Output *out, const Findings *findings)
{
	if (!findings->list->len)
		out_text(out, "nothing stands out\n");
	if (findings->n_left_out)
		out_styled(out, STYLE_FAINT, "--all adds %s\n",
		           words_count(findings->n_left_out, "small finding").text);
	out_field(out, "left_out", json_integer(findings->n_left_out));
	json_t *unsought = json_object();
	g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
	for (FindingKind kind = 0; kind < N_FINDING_KINDS; kind++) {
		const char *why = findings->unsought[kind];
		if (why)
			json_object_set_new(unsought, finding_kind_name(kind), json_of_text(why));
		/* Most modules lack these two inputs, which is no news. */
		if (!why || (!findings->wants_small && IS_ONE_OF(kind, FINDING_SLOW, FINDING_RECOMPILED)) ||
		    !g_hash_table_add(said, (void *)why))
			continue;
		g_autoptr(GString) names = g_string_new(NULL);
		for (FindingKind other = kind; other < N_FINDING_KINDS; other++)
			if (g_strcmp0(findings->unsought[other], why) == 0)
				g_string_append_printf(names, "%s%s", names->len ? ", " : "",
				                       finding_kind_name(other));
		out_styled(out, STYLE_FAINT, "not sought (%s): %s\n", names->str, why);
	}
	out_field(out, "unsought", unsought);
}

static void
out_item(Output *out, const MessageItem *item)
{
	out_text(out, "  ");
	if (item->bytes > 0)
		out_text(out, "%s  ", words_size(item->bytes).text);
	out_text(out, "%s", item->shape ? item->shape : item->name ? item->name : "an instruction");
	if (item->instruction)
		out_text(out, " %s %%%s of revision %" PRId64, item->is_certain ? "is" : "is probably",
		         item->instruction, item->revision);
	else if (item->is_argument || item->op_name)
		out_text(out, ", %s", item->is_argument ? "an argument" : item->op_name);
	if (item->source)
		out_styled(out, STYLE_NAME, "  %s", item->source);
	out_text(out, "%s%s\n", item->remark ? "; " : "", item->remark ? item->remark : "");
}

static json_t *
json_of_item(const MessageItem *item)
{
	return json_pack("{s:o, s:o, s:o, s:o, s:b, s:o, s:o, s:o}", "instruction",
	                 json_of_text(item->instruction ? item->instruction : item->name), "computation",
	                 json_of_text(item->computation), "revision",
	                 item->instruction ? json_integer(item->revision) : json_null(), "source",
	                 json_of_text(item->source), "certain", item->is_certain, "shape",
	                 json_of_text(item->shape), "bytes",
	                 item->bytes > 0 ? json_of_figure(round(item->bytes)) : json_null(), "remark",
	                 json_of_text(item->remark));
}

static json_t *
out_message(Output *out, const XlaMessage *message)
{
	out_styled(out, STYLE_HEADING, "%s", message->meaning);
	if (message->count > 1)
		out_styled(out, STYLE_FAINT, " (%s)", words_count(message->count, "time").text);
	out_text(out, "\n");
	json_t *items = json_array();
	for (guint i = 0; i < message->items->len; i++) {
		json_array_append_new(items, json_of_item(message_item(message, i)));
		if (i < MOST_ITEMS_SHOWN)
			out_item(out, message_item(message, i));
	}
	if (message->items->len > MOST_ITEMS_SHOWN)
		out_styled(out, STYLE_FAINT, "  and %u more; --json lists them\n",
		           message->items->len - MOST_ITEMS_SHOWN);
	if (message->caveat)
		out_styled(out, STYLE_WARNING, "  %s\n", message->caveat);
	out_text(out, "  %s\n", message->advice);
	if (message->command) {
		g_auto(GStrv) commands = g_strsplit(message->command, "\n", -1);
		g_autofree char *line = g_strjoinv(", then ", commands);
		out_styled(out, STYLE_FAINT, "  next: %s\n", line);
	}
	return json_pack("{s:s, s:o, s:I, s:o, s:o, s:o}", "kind", message_kind_name(message->kind),
	                 "meaning", json_of_text(message->meaning), "count", (json_int_t)message->count,
	                 "instructions", items, "caveat", json_of_text(message->caveat), "command",
	                 json_of_text(message->command));
}

void
out_messages(Output *out, const GPtrArray *messages, bool has_module)
{
	json_t *list = json_array();
	for (guint i = 0; i < messages->len; i++) {
		out_text(out, "%s", i ? "\n" : "");
		json_array_append_new(list, out_message(out, messages->pdata[i]));
	}
	out_field(out, "messages", list);
	if (!has_module)
		out_text(out, "\nto tie this to your lines, run the program again with " DUMP_FLAGS_ADVICE
		              ", :load DIR, and ask again\n");
}
