#include "repl/model/questions/channels.h"

#include "ir/graph/layout_rules.h"
#include "passes/layout/record.h"
#include "repl/model/layout/inputs.h"
#include "repl/model/layout/run.h"

enum { MOST_USERS = 6 };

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

enum { ID, KIND, CARRIES, DECIDER, USERS, DETAILS };

static const Column columns[] = {
	[ID] = { NULL, "channel", .type = COLUMN_TEXT },
	[KIND] = { "kind", "kind", .type = COLUMN_TEXT },
	[CARRIES] = { NULL, "carries", .type = COLUMN_TEXT },
	[DECIDER] = { NULL, "decided by", .type = COLUMN_TEXT, .absent = "-" },
	[USERS] = { NULL, "used by", .type = COLUMN_TEXT },
	[DETAILS] = { NULL, NULL, .type = COLUMN_JSON },
};

static void
add_channel(Table *table, Ends ends, const Trace *trace, const json_t *foreign)
{
	const HloInstr *first = ends.at[0];
	const HloShape *payload = hlo_channel_payload(first)->filled;
	bool agree = ends_agree(ends);
	json_t *elsewhere = users_elsewhere(foreign, first);
	g_autofree char *decider = decider_of(trace, first), *users = words_of_users(ends, elsewhere);
	g_autofree char *id = g_strdup_printf("%" PRId64, channel_id(first));
	Cell *cells = table_add(table, NULL);
	cells[ID] = cell_text(id);
	cells[KIND] = cell_text(hlo_instr_is_transfer(first) ? "send/recv" : "all-reduce");
	cells[CARRIES] = cell_text(agree ? hlo_shape_text(payload) : "its ends differ");
	cells[DECIDER] = cell_text(decider);
	cells[USERS] = cell_text(users);
	cells[DETAILS].json = json_pack("{sI ss? ss? so so so}", "channel", (json_int_t)channel_id(first),
	                                "shape", agree ? hlo_shape_text(payload) : NULL, "layout",
	                                agree && payload->layout ? payload->layout->text : NULL, "decided_by",
	                                json_of_text(decider ? decider + 1 : NULL), "users",
	                                json_of_instrs(ends.at, ends.n), "users_elsewhere", elsewhere);
}

bool
ask_channels(RevisionView *view, ChannelsAnswer *answer, GError **error)
{
	g_autoptr(GPtrArray) all = ends_by_channel(view->module);
	bool is_spmd = hlo_module_partition_count(view->module) > 1;
	json_auto_t *foreign =
	    all->len && !is_spmd ? foreign_channel_ends(view->workspace, error) : json_array();
	if (!foreign)
		return false;
	LayoutRun run = { 0 };
	if (all->len && !view_layout_under_way(view))
		view_layout_run(view, &run, NULL);
	*answer = (ChannelsAnswer){ TABLE_OF(columns), is_spmd, run.trace != NULL };
	for (size_t first = 0; first < all->len;) {
		Ends ends = { (HloInstr **)all->pdata + first, 1 };
		while (first + ends.n < all->len && compare_channels(ends.at[0], ends.at[ends.n]) == 0)
			ends.n++;
		add_channel(answer->rows, ends, run.trace, foreign);
		first += ends.n;
	}
	return true;
}

void
channels_answer_clear(ChannelsAnswer *answer)
{
	g_clear_pointer(&answer->rows, table_free);
}
