/* :channels */
#include "ir/layout_rules.h"
#include "passes/layout/record.h"
#include "repl/command.h"
#include "repl/layout_inputs.h"
#include "repl/layout_run.h"
#include "repl/table.h"
#include "repl/words.h"

enum { MOST_ROWS = 40, MOST_USERS = 6 };

static int64_t
channel_id(const HloInstr *end)
{
	return hlo_instr_int(end, HLO_ATTR_CHANNEL_ID, 0);
}

static int
compare_channels(const HloInstr *a, const HloInstr *b)
{
	if (channel_id(a) != channel_id(b))
		return channel_id(a) < channel_id(b) ? -1 : 1;
	return hlo_instr_is_transfer(a) - hlo_instr_is_transfer(b);
}

static int
compare_ends(const void *a, const void *b)
{
	return compare_channels(*(const HloInstr *const *)a, *(const HloInstr *const *)b);
}

static GPtrArray *
ends_by_channel(const HloModule *module)
{
	GPtrArray *ends = g_ptr_array_new();
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (hlo_instr_is_channel_end(instr))
				g_ptr_array_add(ends, instr);
	g_ptr_array_sort(ends, compare_ends);
	return ends;
}

/* The ends of one channel in the current module. */
typedef struct {
	HloInstr *const *at;
	size_t n;
} Ends;

static bool
ends_agree(Ends ends)
{
	const HloShape *first = hlo_channel_payload(ends.at[0]);
	for (size_t i = 1; i < ends.n; i++) {
		const HloShape *other = hlo_channel_payload(ends.at[i]);
		if (other->n_leaves != first->n_leaves)
			return false;
		for (size_t leaf = 0; leaf < first->n_leaves; leaf++) {
			const HloLayout *a = hlo_shape_leaf(first, leaf)->layout,
			                *b = hlo_shape_leaf(other, leaf)->layout;
			if (a && b && a->bare != b->bare)
				return false;
		}
	}
	return true;
}

/* NULL if nothing has. The caller frees it. */
static char *
decider_of(const Trace *trace, const HloInstr *end)
{
	const Channel *channel = trace ? layout_channel(layout_record(trace), end) : NULL;
	if (!channel)
		return NULL;
	return channel->origin ? g_strdup(channel->origin) : g_strconcat("%", channel->decider->name, NULL);
}

static json_t *
users_elsewhere(const json_t *foreign, const HloInstr *end)
{
	json_t *users = json_array();
	for (size_t i = 0; i < json_array_size(foreign); i++) {
		const json_t *other = json_array_get(foreign, i);
		if (json_integer_value(json_object_get(other, "channel")) == channel_id(end) &&
		    json_is_true(json_object_get(other, "transfer")) == hlo_instr_is_transfer(end))
			json_array_append(users, json_object_get(other, "origin"));
	}
	return users;
}

static char *
words_of_users(Ends ends, const json_t *elsewhere)
{
	GString *text = g_string_new(NULL);
	size_t count = ends.n + json_array_size(elsewhere);
	for (size_t i = 0; i < MIN(count, MOST_USERS); i++)
		g_string_append_printf(text, "%s%s%s", i ? ", " : "", i < ends.n ? "%" : "",
		                       i < ends.n ? ends.at[i]->name
		                                  : json_string_value(json_array_get(elsewhere, i - ends.n)));
	if (count > MOST_USERS)
		g_string_append_printf(text, " and %zu more", count - MOST_USERS);
	return g_string_free(text, FALSE);
}

/* `table` is NULL once it is full. */
static json_t *
describe_channel(Table *table, Ends ends, const Trace *trace, const json_t *foreign)
{
	const HloInstr *first = ends.at[0];
	const HloShape *payload = hlo_channel_payload(first)->filled;
	const char *kind = hlo_instr_is_transfer(first) ? "send/recv" : "all-reduce";
	bool agree = ends_agree(ends);
	g_autofree char *decider = decider_of(trace, first);
	json_t *elsewhere = users_elsewhere(foreign, first);
	if (table) {
		g_autofree char *users = words_of_users(ends, elsewhere),
		                *id = g_strdup_printf("%" PRId64, channel_id(first));
		table_add(table, id, kind, agree ? hlo_shape_text(payload) : "its ends differ",
		          decider ? decider : "-", users, NULL);
	}
	return json_pack("{sI ss ss? ss? so so so}", "channel", (json_int_t)channel_id(first), "kind", kind,
	                 "shape", agree ? hlo_shape_text(payload) : NULL, "layout",
	                 agree && payload->layout ? payload->layout->text : NULL, "decided_by",
	                 json_of_text(decider ? decider + 1 : NULL), "users", json_of_instrs(ends.at, ends.n),
	                 "users_elsewhere", elsewhere);
}

static void
print_footnote(Output *out, const HloModule *module, const Trace *trace)
{
	if (hlo_module_partition_count(module) > 1)
		out_styled(out, STYLE_FAINT,
		           "the module is SPMD, so all-reduces that share an id need not agree\n");
	else if (!trace)
		out_styled(out, STYLE_FAINT,
		           "the layouts are as written: no layout assignment has decided them\n");
}

static bool
run_channels(Shell *shell, const Call *call, GError **error)
{
	g_autoptr(GPtrArray) all = ends_by_channel(call->module);
	bool shares = all->len && hlo_module_partition_count(call->module) <= 1;
	json_auto_t *foreign = shares ? foreign_channel_ends(shell, error) : json_array();
	if (!foreign)
		return false;
	LayoutRun run = { 0 };
	if (all->len && !layout_run_under_way(shell))
		layout_run_latest(shell, &run, NULL);

	g_autoptr(Table) table = table_new("rllll");
	table_add(table, "channel", "kind", "carries", "decided by", "used by", NULL);
	size_t most = call_option(call, "--all") ? SIZE_MAX : MOST_ROWS;
	json_t *list = json_array();
	for (size_t first = 0; first < all->len;) {
		Ends ends = { (HloInstr **)all->pdata + first, 1 };
		while (first + ends.n < all->len && compare_channels(ends.at[0], ends.at[ends.n]) == 0)
			ends.n++;
		json_array_append_new(list, describe_channel(json_array_size(list) < most ? table : NULL,
		                                             ends, run.trace, foreign));
		first += ends.n;
	}
	size_t count = json_array_size(list);
	out_field(call->out, "channels", list);
	if (count == 0) {
		out_text(call->out, "no all-reduce, send or recv between devices has a channel id\n");
		return true;
	}
	table_print(table, call->out);
	if (count > most)
		out_styled(call->out, STYLE_FAINT, "... and %s more; --all lists them\n",
		           words_number((int64_t)(count - most)).text);
	print_footnote(call->out, call->module, run.trace);
	return true;
}

const Command command_channels = {
	.name = "channels",
	.topic = TOPIC_LAYOUT,
	.usage = ":channels [--all]",
	.summary = "List the channels, their layouts and who decided them",
	.help =
	    "All-reduces that share a channel id, and a send and its recv, get one layout. The other loaded\n"
	    "modules count too, once their layouts are assigned.",
	.example = ":run layout-assignment\n:channels",
	.options = (const CommandOption[]){ { "--all", NULL, "list every channel" }, { 0 } },
	.traits = NEEDS_MODULE,
	.run = run_channels,
};
