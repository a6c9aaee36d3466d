/* :diff */
#include "repl/model/sharding/traffic.h"
#include "repl/shell/command.h"
#include "repl/views/answers/history.h"
#include "repl/views/source/answers.h"

/* What is compared: two revisions, or the programs of two folders. */
typedef struct {
	FolderPair folders; /* its `pair` and `flags` serve both */
	RevisionView *before, *after;
} DiffSides;

static void
diff_sides_clear(DiffSides *sides)
{
	g_clear_pointer(&sides->before, view_unref);
	g_clear_pointer(&sides->after, view_unref);
	folder_pair_clear(&sides->folders);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DiffSides, diff_sides_clear)

/* A word that also spells a revision means that. */
static bool
names_folder(const Call *call, const char *word)
{
	return !workspace_resolve(call->workspace, word, NULL) && dump_may_be_at(word);
}

static bool
read_sides(const Call *call, size_t n_named, DiffSides *sides, GError **error)
{
	Workspace *ws = call->workspace;
	ModulePair *pair = &sides->folders.pair;
	const char *program = call_option(call, "--module");
	bool any_folder = false;
	for (size_t i = 0; i < n_named; i++)
		any_folder |= names_folder(call, call->args[i]);
	if ((any_folder || program) &&
	    !(n_named == 2 && dump_may_be_at(call->args[0]) && dump_may_be_at(call->args[1])))
		return hlo_fail(error, "%s two folders; to compare one with a module, :load it first",
		                program ? "--module picks a program of" : ":diff takes two revisions or");
	if (any_folder || program) {
		if (!read_folder_pair(ws, call->args, program, &sides->folders, error))
			return false;
	} else if (workspace_pair_at(ws, call->view ? call->view->revision : NULL, call->args, n_named, pair,
	                             error)) {
		sides->folders.flags[0] = revision_flags(ws, pair->before_revision);
		sides->folders.flags[1] = revision_flags(ws, pair->after_revision);
	} else {
		return false;
	}
	sides->before = view_new(ws, pair->before, pair->before_revision);
	sides->after = view_new(ws, pair->after, pair->after_revision);
	sides->before->first_mesh = pair->before_revision ? NULL : &sides->folders.meshes[0];
	sides->after->first_mesh = pair->after_revision ? NULL : &sides->folders.meshes[1];
	return true;
}

static bool
report_runs(const Call *call, const DiffSides *sides, const DiffAnswer *answer, GError **error)
{
	const char *word = call_option(call, "--by");
	Grouping by = !word || g_str_equal(word, "source") ? BY_SOURCE
	              : g_str_equal(word, "scope")         ? BY_SCOPE
	                                                   : BY_INSTRUCTION;
	g_auto(RunDiff) runs = { answer,
		                 .flags = compare_flags(sides->folders.flags[0], sides->folders.flags[1]),
		                 .collectives = compare_collectives(sides->before, sides->after) };
	if ((by != BY_INSTRUCTION && !ask_changes(&runs, by, error)) ||
	    !call_cut_table(call, runs.groups.rows, error) ||
	    !call_cut_table(call, runs.collectives, error) ||
	    !call_cut_table(call, sides->folders.programs, error))
		return false;
	out_run_diff(call->out, &runs);
	out_diff(call->out, answer,
	         (DiffDetail){ call_option(call, "--all"), true, runs.groups.rows != NULL });
	if (sides->folders.programs)
		out_other_programs(call->out, &sides->folders);
	return true;
}

static bool
run_diff(const Call *call, GError **error)
{
	size_t n_named = 0;
	while (n_named < MIN(call->n_args, 2) && !filter_is_term(call->args[n_named]))
		n_named++;
	size_t n_terms = call->n_args - n_named;
	if (n_terms && !filter_is_term(call->args[n_named]))
		return hlo_fail(error, ":diff compares two revisions, and '%s' is no filter; try name=%s",
		                call->args[2], call->args[2]);
	const char *by = call_option(call, "--by");
	bool wants_groups = by && !g_str_equal(by, "instruction");
	if (wants_groups && (n_terms || call_option(call, "--text")))
		return hlo_fail(
		    error,
		    "--by %s adds up whole modules, and filters and --text pick instructions; leave one out",
		    by);
	g_auto(DiffSides) sides = { 0 };
	if (!read_sides(call, n_named, &sides, error))
		return false;
	g_autoptr(Filter) filter =
	    n_terms ? filter_parse(sides.after, call->args + n_named, n_terms, error) : NULL;
	if (n_terms && !filter)
		return false;
	const ModulePair *pair = &sides.folders.pair;
	if (call_option(call, "--text")) {
		g_autoptr(GBytes) text = ask_text_diff(pair, filter);
		out_document(call->out, "text", text);
		return true;
	}
	g_auto(DiffAnswer) answer = ask_diff(pair, sides.before, sides.after, filter);
	out_add_work(call->out, answer.work);
	if (answer.has_totals && (wants_groups || pair_is_of_runs(pair)))
		return report_runs(call, &sides, &answer, error);
	if (wants_groups && !(view_costs(sides.before, error) && view_costs(sides.after, error)))
		return false;
	out_diff(call->out, &answer, (DiffDetail){ .all = call_option(call, "--all") });
	return true;
}

const Command command_diff = {
	.name = "diff",
	.usage = ":diff [REV [REV] | FOLDER FOLDER] [FILTER]... [--by GROUP] [--text] [--all]",
	.summary = "Show what a pass, or a change to your program, did",
	.help =
	    "Compares two revisions, or one with the current revision. With none it shows what the current\n"
	    "revision did, or in the middle of a pass what the last :step did.\n"
	    "For two dump folders or loaded modules it leads with the peak, flops, bytes, copies and flags, "
	    "and\n"
	    "then the lines that account for them. A filter of :find, such as source=model.py:14, opens "
	    "one.\n"
	    "Names are no difference, nor is order, unless both are scheduled.",
	.example =
	    ":run dce\n:diff\n:diff 1 op=reduce\n:diff examples/mixer/old/dump examples/mixer/new/dump",
	.args = { ARG_REVISION | ARG_PATH | ARG_FILTER | ARG_OPTIONAL | ARG_REPEATED },
	.options =
	    OPTIONS({ "--by", "instruction|source|scope", "what a row stands for" },
	            { "--module", "NAME", "which program of two folders to compare, instead of the largest" },
	            { "--text", NULL, "compare the lines, as a unified diff" },
	            { "--all", NULL, "list every row and instruction" }),
	.page = { PAGE_HELPER, .names_past = true },
	.run = run_diff,
};
