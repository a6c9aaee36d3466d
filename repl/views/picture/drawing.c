#include "repl/views/picture/drawing.h"

#include "repl/model/words.h"
#include "viz/change.h"

enum { COMPUTATION_NODES = 250, NEIGHBOURHOOD_NODES = 60, CHANGE_NODES = 28, CHANGE_RADIUS = 1 };

Drawing *
drawing_new(void)
{
	Drawing *drawing = g_new(Drawing, 1);
	*drawing =
	    (Drawing){ .radius = -1, .marks = marks_new(), .notes = g_ptr_array_new_with_free_func(g_free) };
	return drawing;
}

void
drawing_free(Drawing *drawing)
{
	if (!drawing)
		return;
	scene_free(drawing->scene);
	for (Side side = 0; side < SIDE_COUNT; side++) {
		selection_free(drawing->selections[side]);
		g_free(drawing->side_titles[side]);
	}
	diff_free(drawing->diff);
	overlay_free(drawing->overlay);
	marks_free(drawing->marks);
	g_free(drawing->title);
	g_ptr_array_unref(drawing->notes);
	g_free(drawing);
}

void
drawing_note(Drawing *drawing, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_ptr_array_add(drawing->notes, g_strdup_vprintf(format, args));
	va_end(args);
}

static Selection *
start_selection(Drawing *drawing, Side side, HloModule *module, int64_t usual_limit)
{
	return drawing->selections[side] =
	           selection_new(module, (size_t)(drawing->limit ? drawing->limit : usual_limit));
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
open_bodies(Drawing *drawing, Selection *selection)
{
	if (!drawing->expand)
		return;
	if (!drawing->limit)
		selection->limit = COMPUTATION_NODES;
	selection->cut = false;
	selection_expand(selection);
	if (selection->cut)
		drawing_note(drawing,
		             "bodies that do not fit stay closed; raise --limit, or draw one by its name");
}

void
drawing_choose_computation(Drawing *drawing, const HloComputation *computation)
{
	Selection *selection = start_selection(drawing, SIDE_AFTER, computation->module, COMPUTATION_NODES);
	/* A part of a computation is better small and legible. */
	if (!drawing->limit && count_missing(selection, computation) > selection->limit)
		selection->limit = NEIGHBOURHOOD_NODES;
	selection_add_computation(selection, computation);
	drawing->title = g_strdup_printf("%%%s", computation->name);
	drawing->left_out = count_missing(selection, computation);
	if (drawing->left_out)
		drawing_note(drawing, "drawn from the root, with %s left out; name one, or raise --limit",
		             words_count((int64_t)drawing->left_out, "instruction").text);
	open_bodies(drawing, selection);
}

void
drawing_choose_around(Drawing *drawing, const GPtrArray *instrs, int64_t radius)
{
	const HloInstr *first = instrs->pdata[0];
	Selection *selection =
	    start_selection(drawing, SIDE_AFTER, first->computation->module, NEIGHBOURHOOD_NODES);
	for (size_t i = 0; i < instrs->len; i++)
		drawing->left_out += !selection_add(selection, instrs->pdata[i]);
	selection_grow(selection, (size_t)(drawing->radius < 0 ? radius : drawing->radius));
	if (drawing->left_out)
		drawing_note(drawing, "%s of them left out; raise --limit",
		             words_number((int64_t)drawing->left_out).text);
	else if (selection->cut)
		drawing_note(drawing, "context cut at %s; raise --limit",
		             words_count(selection->instrs->len, "instruction").text);
	open_bodies(drawing, selection);
}

static void
describe_change(Drawing *drawing)
{
	const Diff *diff = drawing->diff;
	size_t total = diff->added->len + diff->removed->len + diff->changed->len;
	if (total == 0) {
		drawing->title = g_strdup("No instruction differs");
		return;
	}
	drawing->title =
	    g_strdup_printf("%s added, %s removed, %s changed", words_number(diff->added->len).text,
	                    words_number(diff->removed->len).text, words_number(diff->changed->len).text);
	const Selection *after = drawing->selections[SIDE_AFTER];
	drawing->left_out = total - change_count_shown(diff, drawing->selections[SIDE_BEFORE], after);
	if (drawing->left_out)
		drawing_note(drawing, "%s of these %s", words_number((int64_t)drawing->left_out).text,
		             after->cut ? "left out; name one, or raise --limit"
		                        : "inside closed bodies; --expand opens those of fusions and loops");
}

void
drawing_choose_change(Drawing *drawing, const ModulePair *pair, const GPtrArray *first)
{
	Selection *before = start_selection(drawing, SIDE_BEFORE, pair->before, CHANGE_NODES);
	Selection *after = start_selection(drawing, SIDE_AFTER, pair->after, CHANGE_NODES);
	for (size_t i = 0; first && i < first->len; i++) {
		HloInstr *instr = first->pdata[i];
		selection_add(instr->computation->module == pair->after ? after : before, instr);
	}
	drawing->diff = diff_new(pair->before, pair->after);
	change_select(drawing->diff, before, after,
	              (size_t)(drawing->radius < 0 ? CHANGE_RADIUS : drawing->radius), drawing->expand);
	drawing->side_titles[SIDE_BEFORE] = g_strconcat("Before: ", pair->before_label, NULL);
	drawing->side_titles[SIDE_AFTER] = g_strconcat("After: ", pair->after_label, NULL);
	describe_change(drawing);
}

void
drawing_make_scene(Drawing *drawing, SceneForm form)
{
	Scene *scene = picture_scene(&(Picture){
	    .form = form,
	    .selections = { drawing->selections[SIDE_BEFORE], drawing->selections[SIDE_AFTER] },
	    .diff = drawing->diff,
	    .overlay = drawing->overlay,
	    .marks = drawing->marks,
	});
	scene->title = drawing->title;
	for (Side side = 0; side < SIDE_COUNT; side++)
		scene->side_titles[side] = drawing->side_titles[side];
	if (form == SCENE_MERGED)
		scene_add_note(scene, scene_text(scene, "%s. %s", drawing->side_titles[SIDE_BEFORE],
		                                 drawing->side_titles[SIDE_AFTER]));
	for (size_t i = 0; i < drawing->notes->len; i++)
		scene_add_note(scene, drawing->notes->pdata[i]);
	drawing->scene = scene;
}
