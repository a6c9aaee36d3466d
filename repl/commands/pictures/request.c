#include "repl/commands/pictures/request.h"

#include "ir/graph/query.h"
#include "passes/analysis/path.h"
#include "repl/model/filter.h"
#include "repl/model/words.h"
#include "repl/shell/files.h"
#include "repl/views/picture/overlays.h"
#include "repl/views/picture/step.h"
#include "repl/views/picture/why.h"

enum { MOST_NODES = 3000, NEIGHBOURHOOD_RADIUS = 3, MATCH_RADIUS = 1 };

const CommandOption picture_options[] = {
	{ "-o", "FILE", "write it there; the ending picks dot, svg, png or pdf" },
	OPTION_FORCE,
	{ "--radius", "N", "how many edges of context to draw" },
	{ "--limit", "N", "draw at most so many instructions" },
	{ "--expand", NULL, "open fusions, calls, loops and branches" },
	{ "--color", OVERLAY_NAMES, "colour the nodes by this" },
	{ "--why", "%x", "draw the chain behind its copy, layout or replication state; --color picks which" },
	{ "--path", NULL, "draw a shortest path between two instructions" },
	{ "--diff", NULL, "draw what changed between two revisions, side by side" },
	{ "--merged", NULL, "with --diff, draw one graph" },
	{ 0 },
};

/* The words of a call, by what they are. */
typedef struct {
	GPtrArray *instrs, *terms, *others;
} Arguments;

static Arguments
sort_arguments(char *const *words, size_t count)
{
	Arguments arguments = { g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new() };
	for (size_t i = 0; i < count; i++) {
		if (filter_is_term(words[i]))
			g_ptr_array_add(arguments.terms, words[i]);
		else
			g_ptr_array_add(strchr(words[i], '%') ? arguments.instrs : arguments.others,
			                words[i]);
	}
	return arguments;
}

static void
arguments_clear(Arguments *arguments)
{
	g_ptr_array_unref(arguments->instrs);
	g_ptr_array_unref(arguments->terms);
	g_ptr_array_unref(arguments->others);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static void
mark_all(Drawing *drawing, const GPtrArray *instrs)
{
	for (size_t i = 0; i < instrs->len; i++)
		if (selection_has(drawing->selections[SIDE_AFTER], instrs->pdata[i]))
			marks_add(drawing->marks, instrs->pdata[i], NULL);
}

static void
choose_neighbourhood(Drawing *drawing, const GPtrArray *instrs)
{
	const HloInstr *first = instrs->pdata[0];
	drawing->title = g_strdup_printf("Around %%%s%s in %%%s", first->name,
	                                 instrs->len > 1 ? " and others" : "", first->computation->name);
	drawing_choose_around(drawing, instrs, NEIGHBOURHOOD_RADIUS);
	mark_all(drawing, instrs);
}

static void
choose_by_default(Drawing *drawing, const HloModule *module, const Trace *trace)
{
	HloInstr *subject = trace ? step_subject_in(trace, module) : NULL;
	if (!subject) {
		drawing_choose_computation(drawing, module->entry);
		return;
	}
	g_autoptr(GPtrArray) instrs = g_ptr_array_new();
	g_ptr_array_add(instrs, subject);
	choose_neighbourhood(drawing, instrs);
}

static bool
choose_matches(Drawing *drawing, const Call *call, GError **error)
{
	g_autoptr(Filter) filter = filter_parse(call->args, call->n_args, error);
	if (!filter)
		return false;
	g_autoptr(GPtrArray) matches = filter_select(filter, call->module);
	g_autofree char *words = g_strjoinv(" ", call->args);
	if (matches->len == 0)
		return hlo_fail(error, "no instruction matches %s; try a wider filter", words);
	drawing->title = g_strdup_printf("%s with %s", words_count(matches->len, "instruction").text, words);
	drawing_choose_around(drawing, matches, MATCH_RADIUS);
	mark_all(drawing, matches);
	return true;
}

static bool
choose_path(Drawing *drawing, const GPtrArray *ends, GError **error)
{
	if (ends->len != 2)
		return hlo_fail(error, "a path has two ends; write --path %%a %%b");
	HloInstr *a = ends->pdata[0], *b = ends->pdata[1];
	g_autoptr(GPtrArray) path = path_between(a, b);
	if (!path && !(path = path_between(b, a)))
		return hlo_fail(error,
		                "no path leads from %%%s to %%%s, or back; without --path both are drawn",
		                a->name, b->name);
	drawing->title = g_strdup_printf("%s between %%%s and %%%s", words_count(path->len - 1, "edge").text,
	                                 a->name, b->name);
	drawing_choose_around(drawing, path, 0);
	mark_all(drawing, ends);
	for (size_t i = 1; i < path->len; i++)
		marks_link(drawing->marks, path->pdata[i - 1], path->pdata[i]);
	return true;
}

/* With `%`, an instruction of that name comes first. */
static const HloComputation *
named_computation(const HloModule *module, const char *word)
{
	if (word[0] != '%')
		return hlo_module_find_computation(module, word);
	return hlo_module_first_named(module, word + 1) ? NULL
	                                                : hlo_module_find_computation(module, word + 1);
}

static bool
choose_named(Drawing *drawing, const Call *call, GError **error)
{
	bool is_path = call_option(call, "--path") != NULL;
	const HloComputation *computation =
	    call->n_args == 1 && !is_path ? named_computation(call->module, call->args[0]) : NULL;
	if (computation) {
		drawing_choose_computation(drawing, computation);
		return true;
	}
	g_autoptr(GPtrArray) instrs = g_ptr_array_new();
	for (size_t i = 0; i < call->n_args; i++) {
		HloInstr *instr = resolve_instr(call->module, call->args[i], error);
		if (!instr)
			return false;
		g_ptr_array_add(instrs, instr);
	}
	if (is_path)
		return choose_path(drawing, instrs, error);
	choose_neighbourhood(drawing, instrs);
	return true;
}

static bool
add_overlay(Drawing *drawing, Side side, const char *name, RevisionView *view, GError **error)
{
	if (!name)
		return true;
	if (!drawing->overlay)
		drawing->overlay = overlay_new();
	return overlay_fill(drawing->overlay, name, view, drawing->selections[side]->instrs, error);
}

/* Unless `overlay` names a topic: a copy's cause, or else a layout's, or else a replication state's. */
static WhyTopic
choose_topic(RevisionView *view, const HloInstr *instr, const char *overlay)
{
	if (g_strcmp0(overlay, "replication") == 0)
		return WHY_REPLICATION;
	if (hlo_instr_is_copy(instr))
		return WHY_COPY;
	const Revision *as_of;
	g_autoptr(Explanation) layout = why_instr(view, WHY_LAYOUT, instr, &as_of, NULL);
	return layout || g_strcmp0(overlay, "layout") == 0 ? WHY_LAYOUT : WHY_REPLICATION;
}

static bool
draw_explanation(Drawing *drawing, RevisionView *view, const Call *call, GError **error)
{
	if (call->n_args > 0 || call_option(call, "--path"))
		return hlo_fail(error, "--why takes one instruction; add --color layout or --color "
		                       "replication to pick the question");
	const char *overlay = call_option(call, "--color");
	HloInstr *instr = resolve_instr(call->module, call_option(call, "--why"), error);
	if (!instr)
		return false;
	const Revision *as_of;
	WhyTopic topic = choose_topic(view, instr, overlay);
	g_autoptr(Explanation) why = why_instr(view, topic, instr, &as_of, error);
	if (!why)
		return false;
	if (as_of != view->revision)
		drawing_note(drawing, "drawn as of revision %" PRId64 " (%s), where %%%s is %%%s",
		             as_of->number, as_of->pass, instr->name, why->subject->name);
	drawing_choose_explanation(drawing, why, topic);
	if (!overlay)
		overlay = topic == WHY_REPLICATION ? "replication" : "layout";
	g_autoptr(RevisionView) drawn = view_new(view->workspace, why->subject->computation->module, as_of);
	return add_overlay(drawing, SIDE_AFTER, overlay, drawn, error);
}

static bool
draw_selection(Drawing *drawing, RevisionView *view, const Call *call, const Arguments *arguments,
               GError **error)
{
	bool chosen = true;
	if (call_option(call, "--path") || (call->n_args > 0 && arguments->terms->len == 0))
		chosen = choose_named(drawing, call, error);
	else if (call->n_args > 0)
		chosen = choose_matches(drawing, call, error);
	else
		choose_by_default(drawing, call->module, stepped_trace(view->workspace));
	return chosen && add_overlay(drawing, SIDE_AFTER, call_option(call, "--color"), view, error);
}

static bool
draw_state(Drawing *drawing, Shell *shell, const Call *call, const Arguments *arguments, GError **error)
{
	if (call_option(call, "--merged"))
		return hlo_fail(error, "--merged joins the two sides of a change; add --diff");
	Workspace *ws = shell->workspace;
	const Trace *trace = stepped_trace(shell->workspace);
	g_ptr_array_add(drawing->notes, workspace_position(ws));
	if (!(call_option(call, "--why") ? draw_explanation(drawing, call->view, call, error)
	                                 : draw_selection(drawing, call->view, call, arguments, error)))
		return false;
	if (trace)
		drawing_add_step(drawing, trace);
	drawing_make_scene(drawing, SCENE_SINGLE);
	return true;
}

/* The instructions that a picture of a change was asked to start from. */
static GPtrArray *
first_in_change(const ModulePair *pair, const Arguments *arguments, GError **error)
{
	g_autoptr(Filter) filter =
	    filter_parse((char **)arguments->terms->pdata, arguments->terms->len, error);
	if (!filter)
		return NULL;
	g_autoptr(GPtrArray) first = g_ptr_array_new();
	for (size_t i = 0; i < arguments->instrs->len; i++) {
		HloInstr *instr = resolve_instr(pair->after, arguments->instrs->pdata[i], NULL);
		if (!instr && !(instr = resolve_instr(pair->before, arguments->instrs->pdata[i], error)))
			return NULL;
		g_ptr_array_add(first, instr);
	}
	if (arguments->terms->len) {
		g_ptr_array_extend_and_steal(first, filter_select(filter, pair->after));
		g_ptr_array_extend_and_steal(first, filter_select(filter, pair->before));
	}
	return g_steal_pointer(&first);
}

static bool
draw_change(Drawing *drawing, Shell *shell, const Call *call, const Arguments *arguments, GError **error)
{
	const GPtrArray *revisions = arguments->others;
	if (revisions->len > 2)
		return hlo_fail(error, "--diff compares at most two revisions; write instructions with a %%");
	if (call_option(call, "--path") || call_option(call, "--why"))
		return hlo_fail(error, "--path and --why draw one revision; leave out --diff");
	g_auto(ModulePair) pair = { 0 };
	if (!workspace_pair(shell->workspace, (char **)revisions->pdata, revisions->len, &pair, error))
		return false;
	g_autoptr(GPtrArray) first = first_in_change(&pair, arguments, error);
	if (!first)
		return false;
	const Trace *trace = revisions->len == 0 ? stepped_trace(shell->workspace) : NULL;
	HloInstr *subject = trace ? step_subject_in(trace, pair.after) : NULL;
	if (subject)
		g_ptr_array_add(first, subject);
	drawing_choose_change(drawing, &pair, first);

	const char *overlay = call_option(call, "--color");
	g_autoptr(RevisionView) before = view_new(shell->workspace, pair.before, pair.before_revision);
	g_autoptr(RevisionView) after = view_new(shell->workspace, pair.after, pair.after_revision);
	if (!add_overlay(drawing, SIDE_AFTER, overlay, after, error) ||
	    !add_overlay(drawing, SIDE_BEFORE, overlay, before, error))
		return false;
	if (trace)
		drawing_add_step(drawing, trace);
	drawing_make_scene(drawing, call_option(call, "--merged") ? SCENE_MERGED : SCENE_SIDE_BY_SIDE);
	return true;
}

static Drawing *
drawing_of(Shell *shell, const Call *call, bool is_change, GError **error)
{
	g_autoptr(Drawing) drawing = drawing_new();
	g_auto(Arguments) arguments = sort_arguments(call->args, call->n_args);
	drawing->expand = call_option(call, "--expand") != NULL;
	bool drawn = call_option_int(call, "--limit", 1, MOST_NODES, &drawing->limit, error) &&
	             call_option_int(call, "--radius", 0, MOST_NODES, &drawing->radius, error) &&
	             (is_change ? draw_change : draw_state)(drawing, shell, call, &arguments, error);
	return drawn ? g_steal_pointer(&drawing) : NULL;
}

Drawing *
drawing_of_call(Shell *shell, const Call *call, GError **error)
{
	return drawing_of(shell, call, call_option(call, "--diff") != NULL, error);
}

Drawing *
drawing_of_last_step(Shell *shell, GError **error)
{
	Workspace *ws = shell->workspace;
	const Trace *trace = workspace_trace(ws, error);
	if (!trace)
		return NULL;
	StepNumber from = workspace_is_stepping(ws) ? (StepNumber)workspace_here(ws, NULL)->step_from : 0;
	g_autoptr(GHashTable) no_options = g_hash_table_new(g_str_hash, g_str_equal);
	Call call = { .options = no_options, .view = workspace_view(ws, NULL), .module = trace->module };
	return drawing_of(shell, &call, trace_mark(trace, trace->cursor) > trace_mark(trace, from), error);
}
