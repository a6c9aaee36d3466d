/* From the arguments and options of :dot to a picture. */
#include "ir/graph/query.h"
#include "passes/analysis/path.h"
#include "repl/commands/pictures/pictures.h"
#include "repl/model/questions/passes.h"

enum { MOST_NODES = 3000, NEIGHBOURHOOD_RADIUS = 3, MATCH_RADIUS = 1 };

static void
mark_all(Picture *picture, const GPtrArray *instrs)
{
	for (size_t i = 0; i < instrs->len; i++)
		if (selection_has(picture->selections[SIDE_AFTER], instrs->pdata[i]))
			picture_mark(picture, instrs->pdata[i], NULL);
}

static void
choose_neighbourhood(Picture *picture, const GPtrArray *instrs)
{
	const HloInstr *first = instrs->pdata[0];
	picture->scene->title = scene_text(picture->scene, "Around %%%s%s in %%%s", first->name,
	                                   instrs->len > 1 ? " and others" : "", first->computation->name);
	picture_choose_around(picture, instrs, NEIGHBOURHOOD_RADIUS);
	mark_all(picture, instrs);
}

static bool
choose_matches(Picture *picture, const Call *call, GError **error)
{
	g_autoptr(Filter) filter = filter_parse_here(call->view, call->args, call->n_args, error);
	if (!filter)
		return false;
	g_autoptr(GPtrArray) matches = filter_select(filter, call->module);
	g_autofree char *words = g_strjoinv(" ", call->args);
	if (matches->len == 0)
		return hlo_fail(error, "no instruction matches %s; try a wider filter", words);
	picture->scene->title =
	    scene_text(picture->scene, "%s with %s", words_count(matches->len, "instruction").text, words);
	picture_choose_around(picture, matches, MATCH_RADIUS);
	mark_all(picture, matches);
	return true;
}

static bool
choose_path(Picture *picture, const GPtrArray *ends, GError **error)
{
	if (ends->len != 2)
		return hlo_fail(error, "a path has two ends; write --path %%a %%b");
	HloInstr *a = ends->pdata[0], *b = ends->pdata[1];
	g_autoptr(GPtrArray) path = path_between(a, b);
	if (!path && !(path = path_between(b, a)))
		return hlo_fail(error,
		                "no path leads from %%%s to %%%s, or back; without --path both are drawn",
		                a->name, b->name);
	picture->scene->title = scene_text(picture->scene, "%s between %%%s and %%%s",
	                                   words_count(path->len - 1, "edge").text, a->name, b->name);
	picture_choose_around(picture, path, 0);
	mark_all(picture, ends);
	for (size_t i = 1; i < path->len; i++)
		picture_link(picture, path->pdata[i - 1], path->pdata[i]);
	return true;
}

static void
choose_computation(Picture *picture, const Call *call, const HloComputation *computation)
{
	const char *overlay = call_option(call, "--color");
	g_autoptr(GArray) weighed = picture_fits_computation(picture, computation)
	                                ? NULL
	                                : overlay_weights(overlay, call->view, computation);
	if (weighed)
		picture_choose_heaviest(picture, computation, weighed,
		                        g_str_equal(overlay, "cost") ? "costliest" : "largest");
	else
		picture_choose_computation(picture, computation);
}

static bool
choose_named(Picture *picture, const Call *call, GError **error)
{
	bool is_path = call_option(call, "--path") != NULL;
	HloInstr *named = NULL;
	HloComputation *computation = NULL;
	if (call->n_args == 1 && !is_path)
		resolve_instr_or_computation(call->module, call->args[0], &named, &computation, NULL);
	if (computation) {
		choose_computation(picture, call, computation);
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
		return choose_path(picture, instrs, error);
	choose_neighbourhood(picture, instrs);
	return true;
}

static bool
add_overlay(Picture *picture, SceneSide side, const char *name, RevisionView *view, GError **error)
{
	if (!name)
		return true;
	if (!picture->overlay)
		picture->overlay = overlay_new();
	return overlay_fill(picture->overlay, name, view, picture->selections[side]->instrs, error);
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
draw_explanation(Picture *picture, const Call *call, GError **error)
{
	RevisionView *view = call->view;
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
		scene_add_note(picture->scene, "drawn as of revision %" PRId64 " (%s), where %%%s is %%%s",
		               as_of->number, as_of->pass, instr->name, why->subject->name);
	picture_choose_explanation(picture, why, topic);
	picture->revisions[SIDE_AFTER] = as_of;
	if (!overlay)
		overlay = topic == WHY_REPLICATION ? "replication" : "layout";
	g_autoptr(RevisionView) drawn = view_new(view->workspace, why->subject->computation->module, as_of);
	return add_overlay(picture, SIDE_AFTER, overlay, drawn, error);
}

static bool
choose_instrs(Picture *picture, const Call *call, const Trace *trace, GError **error)
{
	bool is_path = call_option(call, "--path");
	for (size_t i = 0; i < call->n_args && !is_path; i++)
		if (filter_is_term(call->args[i]))
			return choose_matches(picture, call, error);
	if (is_path || call->n_args > 0)
		return choose_named(picture, call, error);

	g_autoptr(GPtrArray) subjects = g_ptr_array_new();
	g_ptr_array_add(subjects, step_subject_in(trace, call->module));
	if (subjects->pdata[0])
		choose_neighbourhood(picture, subjects);
	else
		choose_computation(picture, call, call->module->entry);
	return true;
}

/* The paused pass, if the call is about the state shown. */
static const Trace *
trace_shown(const Call *call)
{
	return call->view->revision == workspace_current(call->workspace) ? stepped_trace(call->workspace)
	                                                                  : NULL;
}

static bool
find_opened(Picture *picture, const Call *call, GError **error)
{
	const char *list = call_option(call, "--open");
	g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
	for (char **name = names; *name; name++) {
		/* The page keeps its place through passes, which may remove some. */
		HloInstr *instr = resolve_instr(call->module, *name, out_sheet(call->out) ? NULL : error);
		if (instr)
			g_ptr_array_add(picture->opened, instr);
		else if (!out_sheet(call->out))
			return false;
	}
	return true;
}

static bool
draw_state(Picture *picture, const Call *call, GError **error)
{
	if (call_option(call, "--merged"))
		return hlo_fail(error, "--merged joins the two sides of a change; add --diff");
	if (call_option(call, "--open") && !find_opened(picture, call, error))
		return false;
	const Trace *trace = trace_shown(call);
	g_autofree char *position = workspace_position(call->workspace);
	if (!call->out || !out_sheet(call->out))
		scene_add_note(picture->scene, "%s", position);
	picture->revisions[SIDE_AFTER] = call->view->revision;
	bool drawn =
	    call_option(call, "--why")
	        ? draw_explanation(picture, call, error)
	        : choose_instrs(picture, call, trace, error) &&
	              add_overlay(picture, SIDE_AFTER, call_option(call, "--color"), call->view, error);
	if (drawn && trace)
		picture_add_step(picture, trace);
	return drawn;
}

static bool
names_revision(const char *word)
{
	return !filter_is_term(word) && !strchr(word, '%');
}

/* Adds the instructions that a picture of a change was asked to start from. */
static bool
add_named(GPtrArray *first, const ModulePair *pair, char *const *words, GError **error)
{
	g_autoptr(GPtrArray) terms = g_ptr_array_new();
	for (char *const *word = words; *word; word++) {
		if (filter_is_term(*word)) {
			g_ptr_array_add(terms, *word);
		} else if (!names_revision(*word)) {
			HloInstr *instr = resolve_instr(pair->after, *word, NULL);
			if (!instr && !(instr = resolve_instr(pair->before, *word, error)))
				return false;
			g_ptr_array_add(first, instr);
		}
	}
	g_autoptr(Filter) filter = filter_parse(NULL, (char **)terms->pdata, terms->len, error);
	if (filter && terms->len) {
		g_ptr_array_extend_and_steal(first, filter_select(filter, pair->after));
		g_ptr_array_extend_and_steal(first, filter_select(filter, pair->before));
	}
	return filter != NULL;
}

static bool
draw_change(Picture *picture, const Call *call, GError **error)
{
	Workspace *ws = call->workspace;
	g_autoptr(GPtrArray) revisions = g_ptr_array_new(), first = g_ptr_array_new();
	for (size_t i = 0; i < call->n_args; i++)
		if (names_revision(call->args[i]))
			g_ptr_array_add(revisions, call->args[i]);
	if (revisions->len > 2)
		return hlo_fail(error, "--diff compares at most two revisions; write instructions with a %%");
	if (call_option(call, "--path") || call_option(call, "--why") || call_option(call, "--open"))
		return hlo_fail(error, "--path, --why and --open draw one revision; leave out --diff");
	g_auto(ModulePair) pair = { 0 };
	if (!workspace_pair_at(ws, call->view->revision, (char **)revisions->pdata, revisions->len, &pair,
	                       error) ||
	    !add_named(first, &pair, call->args, error))
		return false;
	const Trace *trace = revisions->len == 0 ? trace_shown(call) : NULL;
	HloInstr *subject = step_subject_in(trace, pair.after);
	if (subject)
		g_ptr_array_add(first, subject);
	picture_choose_change(picture, &pair, first);
	picture->revisions[SIDE_BEFORE] = pair.before_revision;
	picture->revisions[SIDE_AFTER] = pair.after_revision;

	const char *overlay = call_option(call, "--color");
	g_autoptr(RevisionView) before = view_new(ws, pair.before, pair.before_revision);
	g_autoptr(RevisionView) after = view_new(ws, pair.after, pair.after_revision);
	if (!add_overlay(picture, SIDE_AFTER, overlay, after, error) ||
	    !add_overlay(picture, SIDE_BEFORE, overlay, before, error))
		return false;
	if (trace)
		picture_add_step(picture, trace);
	return true;
}

Picture *
picture_of_call(const Call *call, bool is_change, GError **error)
{
	SceneForm change_form = call_option(call, "--merged") ? SCENE_MERGED : SCENE_SIDE_BY_SIDE;
	g_autoptr(Picture) picture = picture_new(is_change ? change_form : SCENE_SINGLE);
	picture->expand = call_option(call, "--expand") != NULL;
	if (!call_option_int(call, "--limit", 1, MOST_NODES, &picture->limit, error) ||
	    !call_option_int(call, "--radius", 0, MOST_NODES, &picture->radius, error) ||
	    !(is_change ? draw_change : draw_state)(picture, call, error))
		return NULL;
	picture_build(picture);
	return g_steal_pointer(&picture);
}
