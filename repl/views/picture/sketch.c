#include "repl/views/picture/sketch.h"

#include "repl/model/words.h"
#include "viz/change.h"

enum { COMPUTATION_NODES = 250, NEIGHBOURHOOD_NODES = 60, CHANGE_NODES = 28, CHANGE_RADIUS = 1 };

Sketch *
sketch_new(void)
{
	Sketch *sketch = g_new(Sketch, 1);
	*sketch =
	    (Sketch){ .radius = -1, .marks = marks_new(), .notes = g_ptr_array_new_with_free_func(g_free) };
	return sketch;
}

void
sketch_free(Sketch *sketch)
{
	if (!sketch)
		return;
	scene_free(sketch->scene);
	for (Side side = 0; side < SIDE_COUNT; side++) {
		selection_free(sketch->selections[side]);
		g_free(sketch->side_titles[side]);
	}
	diff_free(sketch->diff);
	overlay_free(sketch->overlay);
	marks_free(sketch->marks);
	g_free(sketch->title);
	g_ptr_array_unref(sketch->notes);
	g_free(sketch);
}

void
sketch_note(Sketch *sketch, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_ptr_array_add(sketch->notes, g_strdup_vprintf(format, args));
	va_end(args);
}

static Selection *
start_selection(Sketch *sketch, Side side, HloModule *module, int64_t usual_limit)
{
	return sketch->selections[side] =
	           selection_new(module, (size_t)(sketch->limit ? sketch->limit : usual_limit));
}

static size_t
count_missing(const Selection *selection, const HloComputation *computation)
{
	size_t count = 0;
	HLO_EACH_INSTR (instr, computation)
		count += !selection_has(selection, instr) && !selection_folds(selection, instr);
	return count;
}

static void
open_bodies(Sketch *sketch, Selection *selection)
{
	if (!sketch->expand)
		return;
	if (!sketch->limit)
		selection->limit = COMPUTATION_NODES;
	selection->cut = false;
	selection_expand(selection);
	if (selection->cut)
		sketch_note(sketch,
		            "bodies that do not fit stay closed; raise --limit, or draw one by its name");
}

void
sketch_choose_computation(Sketch *sketch, const HloComputation *computation)
{
	Selection *selection = start_selection(sketch, SIDE_AFTER, computation->module, COMPUTATION_NODES);
	/* A part of a computation is better small and legible. */
	if (!sketch->limit && count_missing(selection, computation) > selection->limit)
		selection->limit = NEIGHBOURHOOD_NODES;
	selection_add_computation(selection, computation);
	sketch->title = g_strdup_printf("%%%s", computation->name);
	sketch->left_out = count_missing(selection, computation);
	if (sketch->left_out)
		sketch_note(sketch, "drawn from the root, with %s left out; name one, or raise --limit",
		            words_count((int64_t)sketch->left_out, "instruction").text);
	open_bodies(sketch, selection);
}

void
sketch_choose_around(Sketch *sketch, const GPtrArray *instrs, int64_t radius)
{
	const HloInstr *first = instrs->pdata[0];
	Selection *selection =
	    start_selection(sketch, SIDE_AFTER, first->computation->module, NEIGHBOURHOOD_NODES);
	for (size_t i = 0; i < instrs->len; i++)
		sketch->left_out += !selection_add(selection, instrs->pdata[i]);
	selection_grow(selection, (size_t)(sketch->radius < 0 ? radius : sketch->radius));
	if (sketch->left_out)
		sketch_note(sketch, "%s of them left out; raise --limit",
		            words_number((int64_t)sketch->left_out).text);
	else if (selection->cut)
		sketch_note(sketch, "context cut at %s; raise --limit",
		            words_count(selection->instrs->len, "instruction").text);
	open_bodies(sketch, selection);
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
	const Selection *after = sketch->selections[SIDE_AFTER];
	sketch->left_out = total - change_count_shown(diff, sketch->selections[SIDE_BEFORE], after);
	if (sketch->left_out)
		sketch_note(sketch, "%s of these %s", words_number((int64_t)sketch->left_out).text,
		            after->cut ? "left out; name one, or raise --limit"
		                       : "inside closed bodies; --expand opens those of fusions and loops");
}

void
sketch_choose_change(Sketch *sketch, const ModulePair *pair, const GPtrArray *first)
{
	Selection *before = start_selection(sketch, SIDE_BEFORE, pair->before, CHANGE_NODES);
	Selection *after = start_selection(sketch, SIDE_AFTER, pair->after, CHANGE_NODES);
	for (size_t i = 0; first && i < first->len; i++) {
		HloInstr *instr = first->pdata[i];
		selection_add(instr->computation->module == pair->after ? after : before, instr);
	}
	sketch->diff = diff_new(pair->before, pair->after);
	change_select(sketch->diff, before, after,
	              (size_t)(sketch->radius < 0 ? CHANGE_RADIUS : sketch->radius), sketch->expand);
	sketch->side_titles[SIDE_BEFORE] = g_strconcat("Before: ", pair->before_label, NULL);
	sketch->side_titles[SIDE_AFTER] = g_strconcat("After: ", pair->after_label, NULL);
	describe_change(sketch);
}

void
sketch_make_scene(Sketch *sketch, SceneForm form)
{
	Scene *scene = picture_scene(&(Picture){
	    .form = form,
	    .selections = { sketch->selections[SIDE_BEFORE], sketch->selections[SIDE_AFTER] },
	    .diff = sketch->diff,
	    .overlay = sketch->overlay,
	    .marks = sketch->marks,
	});
	scene->title = sketch->title;
	for (Side side = 0; side < SIDE_COUNT; side++)
		scene->side_titles[side] = sketch->side_titles[side];
	if (form == SCENE_MERGED)
		scene_add_note(scene, scene_text(scene, "%s. %s", sketch->side_titles[SIDE_BEFORE],
		                                 sketch->side_titles[SIDE_AFTER]));
	for (size_t i = 0; i < sketch->notes->len; i++)
		scene_add_note(scene, sketch->notes->pdata[i]);
	sketch->scene = scene;
}
