/* :stats. */
#include "ir/graph/call_graph.h"
#include "ir/query.h"
#include "repl/command.h"
#include "repl/words.h"

enum { MOST_OPCODES = 15 };

typedef struct {
	const char *name;
	int64_t count;
} OpcodeCount;

typedef struct {
	GArray *opcodes; /* of OpcodeCount, the most frequent first */
	int64_t fusion_bodies, uncalled, argument_bytes;
	const HloInstr *largest; /* array */
} Stats;

static int
compare_counts(const void *left, const void *right)
{
	const OpcodeCount *a = left, *b = right;
	return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
	                            : strcmp(a->name, b->name);
}

/* Goes by name, so that unknown opcodes stay apart. */
static void
count_opcode(GArray *opcodes, GHashTable *rows, const char *name)
{
	guint row = GPOINTER_TO_UINT(g_hash_table_lookup(rows, name));
	if (!row) {
		g_array_append_vals(opcodes, &(OpcodeCount){ name, 0 }, 1);
		row = opcodes->len;
		g_hash_table_insert(rows, (void *)name, GUINT_TO_POINTER(row));
	}
	g_array_index(opcodes, OpcodeCount, row - 1).count++;
}

static void
gather(const HloModule *module, Stats *stats)
{
	g_autoptr(CallGraph) calls = call_graph_new(module);
	g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
	HLO_EACH_COMPUTATION (computation, module) {
		stats->fusion_bodies += call_graph_is_fusion_body(calls, computation);
		stats->uncalled += call_graph_context(calls, computation) == 0;
		HLO_EACH_INSTR (instr, computation) {
			count_opcode(stats->opcodes, rows, hlo_instr_opcode_name(instr));
			if (hlo_shape_is_array(instr->shape) &&
			    (!stats->largest || instr->shape->bytes > stats->largest->shape->bytes))
				stats->largest = instr;
		}
	}
	g_array_sort(stats->opcodes, compare_counts);
	for (size_t i = 0; i < module->entry->n_parameters; i++)
		stats->argument_bytes +=
		    MIN(module->entry->parameters[i]->shape->bytes, INT64_MAX - stats->argument_bytes);
}

static void
print_summary(Output *out, const HloModule *module, const Stats *stats)
{
	const HloComputation *entry = module->entry;
	out_text(out, "%s: %s in %s", module->name, words_count(module->n_instrs, "instruction").text,
	         words_count(module->n_computations, "computation").text);
	if (stats->fusion_bodies)
		out_text(out, ", %s", words_count(stats->fusion_bodies, "fusion body").text);
	if (stats->uncalled)
		out_text(out, ", %s never called", words_number(stats->uncalled).text);
	out_text(out, "%s\n", hlo_module_is_scheduled(module) ? "; scheduled" : "");
	out_text(out, "entry %%%s: %s, %s of %s, a result of %s\n", entry->name,
	         words_count(entry->n_instrs, "instruction").text,
	         words_count(entry->n_parameters, "parameter").text, words_bytes(stats->argument_bytes).text,
	         words_bytes(entry->root->shape->bytes).text);
	if (!stats->largest)
		return;
	g_autofree char *name = words_instr_name(stats->largest);
	out_text(out, "largest array: %s, %s, %s\n", name, hlo_shape_text(stats->largest->shape->plain),
	         words_bytes(stats->largest->shape->bytes).text);
}

static void
print_opcodes(Output *out, const GArray *opcodes, size_t shown)
{
	const OpcodeCount *rows = (const OpcodeCount *)opcodes->data;
	int width = (int)strlen(words_number(rows[0].count).text);
	for (size_t i = 0; i < shown; i++)
		out_text(out, "  %*s  %s\n", width, words_number(rows[i].count).text, rows[i].name);
	if (shown < opcodes->len)
		out_styled(out, STYLE_FAINT, "and %s; --all lists them\n",
		           words_count((int64_t)(opcodes->len - shown), "rarer opcode").text);
}

static void
add_fields(Output *out, const HloModule *module, const Stats *stats)
{
	out_field(out, "instructions", json_integer(module->n_instrs));
	out_field(out, "computations", json_integer(module->n_computations));
	out_field(out, "fusion_bodies", json_integer(stats->fusion_bodies));
	out_field(out, "uncalled", json_integer(stats->uncalled));
	out_field(out, "argument_bytes", json_integer(stats->argument_bytes));
	out_field(out, "result_bytes", json_integer(module->entry->root->shape->bytes));
	out_field(out, "largest", stats->largest ? json_of_instr(stats->largest) : json_null());
	json_t *opcodes = json_object();
	for (guint i = 0; i < stats->opcodes->len; i++) {
		const OpcodeCount *row = &g_array_index(stats->opcodes, OpcodeCount, i);
		json_object_set_new(opcodes, row->name, json_integer(row->count));
	}
	out_field(out, "opcodes", opcodes);
}

static bool
run_stats(G_GNUC_UNUSED Shell *shell, const Call *call, G_GNUC_UNUSED GError **error)
{
	g_autoptr(GArray) opcodes = g_array_new(false, false, sizeof(OpcodeCount));
	Stats stats = { .opcodes = opcodes };
	gather(call->module, &stats);
	add_fields(call->out, call->module, &stats);
	print_summary(call->out, call->module, &stats);
	print_opcodes(call->out, opcodes,
	              call_option(call, "--all") ? opcodes->len : MIN(opcodes->len, MOST_OPCODES));
	return true;
}

const Command command_stats = {
	.name = "stats",
	.topic = TOPIC_LOOKING,
	.usage = ":stats [--all]",
	.summary = "Count the module's instructions, computations and opcodes",
	.help =
	    "Everything counts, whether or not the entry calls it. Sizes leave out the padding of layouts.",
	.example = ":stats",
	.options =
	    (const CommandOption[]){ { "--all", NULL, "list every opcode, not only the 15 most frequent" },
	                             { 0 } },
	.traits = NEEDS_MODULE,
	.run = run_stats,
};
