#include "repl/sketch.h"

#include "repl/words.h"
#include "viz/change.h"

enum { MOST_NODES = 3000, COMPUTATION_NODES = 250, NEIGHBOURHOOD_NODES = 60, CHANGE_NODES = 30 };
enum { NEIGHBOURHOOD_RADIUS = 3, CHANGE_RADIUS = 1 };

const CommandOption sketch_options[] = {
	{ "-o", "FILE", "write it there; the ending picks dot, svg, png or pdf" },
	{ "--radius", "N", "how many edges of context to draw" },
	{ "--limit", "N", "draw at most so many instructions" },
	{ "--expand", NULL, "open fusions, calls, loops and branches" },
	{ "--diff", NULL, "draw what changed between two revisions, side by side" },
	{ "--merged", NULL, "with --diff, draw one graph" },
	{ NULL },
};

static bool
start_selection(Sketch *sketch, Side side, HloModule *module, const Call *call, int64_t limit, GError **error)
{
	if (!call_option_int(call, "--limit", 1, MOST_NODES, &limit, error))
		return false;
	sketch->selections[side] = selection_new(module, (size_t)limit);
	return true;
}

static bool
read_radius(const Call *call, int64_t *radius, GError **error)
{
	return call_option_int(call, "--radius", 0, MOST_NODES, radius, error);
}

static size_t
count_missing(const Selection *selection, const HloComputation *computation)
{
	size_t count = 0;
	HLO_EACH_INSTR (instr, computation)
		count += !selection_has(selection, instr) && !selection_folds(selection, instr);
	return count;
}

static bool
select_computation(Sketch *sketch, const Call *call, const HloComputation *computation, GError **error)
{
	if (!start_selection(sketch, SIDE_AFTER, call->module, call, COMPUTATION_NODES, error))
		return false;
	Selection *selection = sketch->selections[SIDE_AFTER];
	/* A part of a computation is better small and legible. */
	if (!call_option(call, "--limit") && count_missing(selection, computation) > selection->limit)
		selection->limit = NEIGHBOURHOOD_NODES;
	selection_add_computation(selection, computation);
	sketch->title = g_strdup_printf("%%%s", computation->name);
	sketch->left_out = count_missing(selection, computation);
	if (sketch->left_out)
		g_ptr_array_add(
		    sketch->notes,
		    g_strdup_printf("drawn from the root; %s left out (name one, or raise --limit)",
		                    words_count((int64_t)sketch->left_out, "instruction").text));
	selection->cut = false;
	return true;
}

static bool
select_neighbourhood(Sketch *sketch, const Call *call, GError **error)
{
	int64_t radius = NEIGHBOURHOOD_RADIUS;
	if (!read_radius(call, &radius, error) ||
	    !start_selection(sketch, SIDE_AFTER, call->module, call, NEIGHBOURHOOD_NODES, error))
		return false;
	Selection *selection = sketch->selections[SIDE_AFTER];
	for (size_t i = 0; i < call->n_args; i++) {
		HloInstr *instr = resolve_instr(call->module, call->args[i], error);
		if (!instr)
			return false;
		selection_add(selection, instr);
		marks_add(sketch->marks, instr, NULL);
	}
	selection_grow(selection, (size_t)radius);
	const HloInstr *first = selection->instrs->pdata[0];
	sketch->title = g_strdup_printf("Around %%%s in %%%s", first->name, first->computation->name);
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
select_state(Sketch *sketch, Shell *shell, const Call *call, GError **error)
{
	if (call_option(call, "--merged"))
		return hlo_fail(error, "--merged joins the two sides of a change; add --diff");
	g_ptr_array_add(sketch->notes, workspace_position(shell_workspace(shell)));
	const HloComputation *computation = call->module->entry;
	if (call->n_args > 0)
		computation = call->n_args == 1 ? named_computation(call->module, call->args[0]) : NULL;
	if (computation ? !select_computation(sketch, call, computation, error)
	                : !select_neighbourhood(sketch, call, error))
		return false;

	Selection *selection = sketch->selections[SIDE_AFTER];
	if (call_option(call, "--expand"))
		selection_expand(selection);
	if (selection->cut)
		g_ptr_array_add(sketch->notes,
		                g_strdup_printf("cut to %s; raise --limit for more",
		                                words_count(selection->instrs->len, "instruction").text));
	return true;
}

static void
describe_change(Sketch *sketch)
{
	const Diff *diff = sketch->diff;
	size_t total = diff->added->len + diff->removed->len + diff->changed->len;
	if (total == 0) {
		sketch->title = g_strdup("No instruction differs");
		return;
	}
	sketch->title =
	    g_strdup_printf("%s added, %s removed, %s changed", words_number(diff->added->len).text,
	                    words_number(diff->removed->len).text, words_number(diff->changed->len).text);
	sketch->left_out =
	    total - change_count_shown(diff, sketch->selections[SIDE_BEFORE], sketch->selections[SIDE_AFTER]);
	if (sketch->left_out)
		g_ptr_array_add(sketch->notes, g_strdup_printf("%s of these left out (%s)",
		                                               words_number((int64_t)sketch->left_out).text,
		                                               sketch->selections[SIDE_AFTER]->cut
		                                                   ? "name one, or raise --limit"
		                                                   : "inside what is drawn closed"));
}

static bool
select_change(Sketch *sketch, Shell *shell, const Call *call, ModulePair *pair, GError **error)
{
	g_autoptr(GPtrArray) revisions = g_ptr_array_new(), names = g_ptr_array_new();
	for (size_t i = 0; i < call->n_args; i++)
		g_ptr_array_add(strchr(call->args[i], '%') ? names : revisions, call->args[i]);
	if (revisions->len > 2)
		return hlo_fail(error, "--diff compares at most two revisions; write instructions with a %%");
	int64_t radius = CHANGE_RADIUS;
	if (!read_radius(call, &radius, error) ||
	    !workspace_pair(shell_workspace(shell), (char **)revisions->pdata, revisions->len, pair, error) ||
	    !start_selection(sketch, SIDE_BEFORE, pair->before, call, CHANGE_NODES, error) ||
	    !start_selection(sketch, SIDE_AFTER, pair->after, call, CHANGE_NODES, error))
		return false;
	for (size_t i = 0; i < names->len; i++) {
		HloInstr *instr = resolve_instr(pair->after, names->pdata[i], NULL);
		Side side = scene_later_side(instr);
		if (!instr && !(instr = resolve_instr(pair->before, names->pdata[i], error)))
			return false;
		selection_add(sketch->selections[side], instr);
	}
	sketch->diff = diff_new(pair->before, pair->after);
	change_select(sketch->diff, sketch->selections[SIDE_BEFORE], sketch->selections[SIDE_AFTER],
	              (size_t)radius, call_option(call, "--expand") != NULL);
	describe_change(sketch);
	return true;
}

static void
build_scene(Sketch *sketch, SceneForm form, const ModulePair *pair)
{
	Scene *scene = picture_scene(&(Picture){
	    .form = form,
	    .selections = { sketch->selections[SIDE_BEFORE], sketch->selections[SIDE_AFTER] },
	    .diff = sketch->diff,
	    .overlay = sketch->overlay,
	    .marks = sketch->marks,
	});
	scene->title = sketch->title;
	if (form == SCENE_MERGED)
		scene_add_note(scene,
		               scene_text(scene, "from %s to %s", pair->before_label, pair->after_label));
	if (form != SCENE_SINGLE) {
		scene->side_titles[SIDE_BEFORE] = scene_text(scene, "Before: %s", pair->before_label);
		scene->side_titles[SIDE_AFTER] = scene_text(scene, "After: %s", pair->after_label);
	}
	for (size_t i = 0; i < sketch->notes->len; i++)
		scene_add_note(scene, sketch->notes->pdata[i]);
	sketch->scene = scene;
}

Sketch *
sketch_of_call(Shell *shell, const Call *call, GError **error)
{
	g_autoptr(Sketch) sketch = g_new0(Sketch, 1);
	sketch->marks = marks_new();
	sketch->notes = g_ptr_array_new_with_free_func(g_free);
	g_auto(ModulePair) pair = { 0 };
	SceneForm form = SCENE_SINGLE;
	if (call_option(call, "--diff"))
		form = call_option(call, "--merged") ? SCENE_MERGED : SCENE_SIDE_BY_SIDE;
	if (form == SCENE_SINGLE ? !select_state(sketch, shell, call, error)
	                         : !select_change(sketch, shell, call, &pair, error))
		return NULL;
	build_scene(sketch, form, &pair);
	return g_steal_pointer(&sketch);
}

void
sketch_free(Sketch *sketch)
{
	if (!sketch)
		return;
	scene_free(sketch->scene);
	for (Side side = 0; side < SIDE_COUNT; side++)
		selection_free(sketch->selections[side]);
	diff_free(sketch->diff);
	overlay_free(sketch->overlay);
	marks_free(sketch->marks);
	g_free(sketch->title);
	g_ptr_array_unref(sketch->notes);
	g_free(sketch);
}
