/* :blame */
#include "repl/model/filter.h"
#include "repl/model/lineage_origin.h"
#include "repl/model/words.h"
#include "repl/shell/command.h"
#include "repl/views/lineage.h"

enum { MOST_EXAMPLES = 3 };

static const struct {
	const char *name, *words;
} relations[] = {
	[ORIGIN_REPLACES] = { "replaces", "in place of" },
	[ORIGIN_FEEDS] = { "feeds", "to feed" },
	[ORIGIN_READS] = { "reads", "out of" },
};

typedef struct {
	const HloInstr *instr;
	GArray *events; /* of LineageEvent */
	Origin origin;
} Blame;

static Blame
blame_of(Workspace *ws, const Lineage *lineage, const HloInstr *instr)
{
	return (Blame){ instr, lineage_past(lineage, workspace_here(ws, NULL), instr_name(instr)),
		        origin_find(ws, lineage, instr) };
}

static void
blame_clear(Blame *blame)
{
	g_clear_pointer(&blame->events, g_array_unref);
	origin_clear(&blame->origin);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Blame, blame_clear)

static const char *
own_source(const Blame *blame)
{
	return blame->origin.relation == ORIGIN_OWN ? blame->origin.source : NULL;
}

static json_t *
json_of_blame(const Blame *blame)
{
	const Origin *origin = &blame->origin;
	json_t *fields = json_of_name(instr_name(blame->instr));
	json_object_set_new(fields, "created_by",
	                    json_of_text(lineage_event(blame->events, 0)->revision->pass));
	json_object_set_new(fields, "source", json_of_text(own_source(blame)));
	json_object_set_new(fields, "lineage", json_of_events(blame->events));
	if (origin->relation > ORIGIN_OWN)
		json_object_set_new(fields, "nearest",
		                    json_pack("{ss so so}", "relation", relations[origin->relation].name,
		                              "instruction", json_of_text(origin->instruction), "source",
		                              json_of_text(origin->source)));
	return fields;
}

static void
print_blame(Output *out, const Blame *blame, const char *indent)
{
	for (guint i = 0; i < blame->events->len; i++) {
		out_text(out, "%s", indent);
		out_event(out, lineage_event(blame->events, i), i == 0 ? own_source(blame) : NULL);
	}
	const Origin *origin = &blame->origin;
	if (origin->relation > ORIGIN_OWN)
		out_text(out, "%sit has no source line; it was made %s %%%s, from %s\n", indent,
		         relations[origin->relation].words, origin->instruction, origin->source);
}

/* A fusion without a line is there for its root, and its own neighbours may have nothing to do with that. */
static void
blame_one(Workspace *ws, Output *out, const Lineage *lineage, const HloInstr *instr)
{
	g_auto(Blame) blame = blame_of(ws, lineage, instr);
	g_auto(Blame) held = { 0 };
	if (instr->op == HLO_FUSION && !own_source(&blame) && instr->called[0]->root->op != HLO_TUPLE) {
		held = blame_of(ws, lineage, instr->called[0]->root);
		blame.origin.relation = ORIGIN_NONE;
	}
	json_auto_t *fields = json_of_blame(&blame);
	for (void *field = json_object_iter(fields); field; field = json_object_iter_next(fields, field))
		out_field(out, json_object_iter_key(field), json_incref(json_object_iter_value(field)));
	print_blame(out, &blame, "");
	if (!held.instr)
		return;
	out_field(out, "holds", json_of_blame(&held));
	out_text(out, "it holds %%%s:\n", held.instr->name);
	print_blame(out, &held, "  ");
}

/* The instructions that one pass created. */
typedef struct {
	const char *pass;
	GPtrArray *instrs;
	int64_t uncertain;
} Tally;

static void
free_tally(void *data)
{
	Tally *tally = data;
	g_ptr_array_unref(tally->instrs);
	g_free(tally);
}

static int
compare_tallies(const void *a, const void *b)
{
	const Tally *x = *(Tally *const *)a, *y = *(Tally *const *)b;
	return x->instrs->len != y->instrs->len ? (x->instrs->len > y->instrs->len ? -1 : 1)
	                                        : strcmp(x->pass, y->pass);
}

static Tally *
tally_of(GPtrArray *tallies, const char *pass)
{
	for (guint i = 0; i < tallies->len; i++)
		if (strcmp(((Tally *)tallies->pdata[i])->pass, pass) == 0)
			return tallies->pdata[i];
	Tally *tally = g_new(Tally, 1);
	*tally = (Tally){ .pass = pass, .instrs = g_ptr_array_new() };
	g_ptr_array_add(tallies, tally);
	return tally;
}

static void
print_tally(Output *out, const Tally *tally, int pass_width)
{
	out_text(out, "%7s  %-*s ", words_number(tally->instrs->len).text, pass_width, tally->pass);
	for (guint i = 0; i < MIN(tally->instrs->len, MOST_EXAMPLES); i++) {
		g_autofree char *name = hlo_instr_label(tally->instrs->pdata[i]);
		out_text(out, " %s", name);
	}
	out_text(out, "%s", tally->instrs->len > MOST_EXAMPLES ? " ..." : "");
	if (tally->uncertain)
		out_styled(out, STYLE_FAINT, " [%s inferred]", words_number(tally->uncertain).text);
	out_text(out, "\n");
}

static void
report_tallies(Output *out, const GPtrArray *tallies)
{
	int pass_width = 0;
	for (guint i = 0; i < tallies->len; i++)
		pass_width = MAX(pass_width, (int)strlen(((Tally *)tallies->pdata[i])->pass));
	json_t *passes = json_array();
	for (guint i = 0; i < tallies->len; i++) {
		const Tally *tally = tallies->pdata[i];
		print_tally(out, tally, pass_width);
		json_array_append_new(passes, json_pack("{so sI sI}", "pass", json_of_text(tally->pass),
		                                        "count", (json_int_t)tally->instrs->len, "inferred",
		                                        (json_int_t)tally->uncertain));
	}
	out_field(out, "passes", passes);
	if (tallies->len == 0)
		out_text(out, "no instruction matches\n");
}

static bool
blame_all(const Call *call, const Lineage *lineage, const Revision *current, const GPtrArray *instrs,
          GError **error)
{
	g_autoptr(GPtrArray) tallies = g_ptr_array_new_with_free_func(free_tally);
	json_t *entries = json_array();
	out_field(call->out, "instructions", entries);
	for (guint i = 0; i < instrs->len; i++) {
		if (hlo_interrupted(error))
			return false;
		g_autoptr(GArray) events = lineage_past(lineage, current, instr_name(instrs->pdata[i]));
		bool certain = true;
		for (guint j = 0; j < events->len; j++)
			certain &= lineage_event(events, j)->certain;
		Tally *tally = tally_of(tallies, lineage_event(events, 0)->revision->pass);
		g_ptr_array_add(tally->instrs, instrs->pdata[i]);
		tally->uncertain += !certain;
		if (!out_is_json(call->out))
			continue;
		json_t *entry = json_of_instr(instrs->pdata[i]);
		json_object_set_new(entry, "created_by", json_of_text(tally->pass));
		json_object_set_new(entry, "certain", json_boolean(certain));
		json_array_append_new(entries, entry);
	}
	g_ptr_array_sort(tallies, compare_tallies);
	report_tallies(call->out, tallies);
	return true;
}

static bool
run_blame_all(Shell *shell, const Call *call, GError **error)
{
	Workspace *ws = shell->workspace;
	g_autoptr(Filter) filter = filter_parse_here(call->view, call->args, call->n_args, error);
	Revision *current = workspace_here(ws, NULL);
	g_autoptr(Lineage) lineage = filter ? workspace_lineage(ws, current, error) : NULL;
	if (!lineage)
		return false;
	g_autoptr(GPtrArray) instrs = filter_select(filter, call->module);
	return blame_all(call, lineage, current, instrs, error);
}

static bool
run_blame(Shell *shell, const Call *call, GError **error)
{
	Workspace *ws = shell->workspace;
	if (call_option(call, "--all"))
		return run_blame_all(shell, call, error);
	if (call->n_args != 1 || filter_is_term(call->args[0]))
		return hlo_fail(error, ":blame takes one instruction; for several, try :blame --all op=copy");
	const HloInstr *instr = resolve_instr(call->module, call->args[0], error);
	g_autoptr(Lineage) lineage = instr ? workspace_lineage(ws, workspace_here(ws, NULL), error) : NULL;
	if (lineage)
		blame_one(ws, call->out, lineage, instr);
	return lineage != NULL;
}

static const CommandOption blame_options[] = {
	{ "--all", NULL, "count the instructions that satisfy the filters by the pass that created them" },
	{ 0 },
};

const Command command_blame = {
	.name = "blame",
	.topic = TOPIC_HISTORY,
	.usage = ":blame %x | --all [FILTER]...",
	.summary = "Say which pass created an instruction, and which changed it",
	.help = "Follows it back through renaming, cloning, fusing and inlining, to its line of source.\n"
	        "A step that rests on structure rather than on a name is marked as inferred.",
	.example = ":blame %copy.5\n:blame --all op=copy",
	.max_args = ANY_ARGS,
	.options = blame_options,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR | COMPLETE_FILTER, COMPLETE_FILTER },
	.run = run_blame,
};
