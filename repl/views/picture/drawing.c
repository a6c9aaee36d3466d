#include "repl/views/picture/drawing.h"

#include "repl/model/words.h"

enum { COMPUTATION_NODES = 250, NEIGHBOURHOOD_NODES = 60, CHANGE_NODES = 28, CHANGE_RADIUS = 1 };
enum { MOST_OPEN_NODES = 400, NODES_AROUND_COSTLY = 4 };

static Selection *
start_selection(Picture *picture, SceneSide side, HloModule *module, int64_t usual_limit)
{
	return picture->selections[side] =
	           selection_new(module, (size_t)(picture->limit ? picture->limit : usual_limit));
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
open_bodies(Picture *picture, Selection *selection)
{
	for (guint i = 0; i < picture->opened->len; i++)
		if (selection_has(selection, picture->opened->pdata[i]) &&
		    selection->instrs->len < MOST_OPEN_NODES)
			selection_open(selection, picture->opened->pdata[i], NEIGHBOURHOOD_NODES);
	if (!picture->expand)
		return;
	if (!picture->limit)
		selection->limit = COMPUTATION_NODES;
	selection->cut = false;
	selection_expand(selection);
	if (selection->cut)
		scene_add_note(picture->scene,
		               "bodies that do not fit stay closed; raise --limit, or draw one by its name");
}

void
picture_choose_computation(Picture *picture, const HloComputation *computation)
{
	Selection *selection = start_selection(picture, SIDE_AFTER, computation->module, COMPUTATION_NODES);
	/* A part of a computation is better small and legible. */
	if (!picture->limit && count_missing(selection, computation) > selection->limit)
		selection->limit = NEIGHBOURHOOD_NODES;
	selection_add_computation(selection, computation);
	picture->scene->title = scene_text(picture->scene, "%%%s", computation->name);
	picture->left_out = count_missing(selection, computation);
	if (picture->left_out)
		scene_add_note(picture->scene,
		               "drawn from the root, with %s left out; name one, or raise --limit",
		               words_count((int64_t)picture->left_out, "instruction").text);
	open_bodies(picture, selection);
}

static int
heavier_first(const void *left, const void *right)
{
	const WeighedInstr *a = left, *b = right;
	return (a->weight < b->weight) - (a->weight > b->weight);
}

bool
picture_fits_computation(const Picture *picture, const HloComputation *computation)
{
	Selection *selection = selection_new(computation->module, 0);
	size_t needed = count_missing(selection, computation);
	selection_free(selection);
	return needed <= (size_t)(picture->limit ? picture->limit : COMPUTATION_NODES);
}

void
picture_choose_heaviest(Picture *picture, const HloComputation *computation, GArray *weighed,
                        const char *adjective)
{
	Selection *selection = start_selection(picture, SIDE_AFTER, computation->module, NEIGHBOURHOOD_NODES);
	g_array_sort(weighed, heavier_first);
	size_t count = MIN(weighed->len, MAX(selection->limit / NODES_AROUND_COSTLY, 1));
	for (size_t i = 0; i < count; i++)
		selection_add(selection, (HloInstr *)g_array_index(weighed, WeighedInstr, i).instr);
	selection_grow(selection, picture->radius < 0 ? 1 : (size_t)picture->radius);
	picture->scene->title = scene_text(picture->scene, "The %zu %s instructions that %%%s runs", count,
	                                   adjective, computation->name);
	picture->left_out = count_missing(selection, computation);
	scene_add_note(picture->scene, "%s left out; name one, or raise --limit",
	               words_count((int64_t)picture->left_out, "instruction").text);
	open_bodies(picture, selection);
}

void
picture_choose_around(Picture *picture, const GPtrArray *instrs, int64_t radius)
{
	const HloInstr *first = instrs->pdata[0];
	Selection *selection =
	    start_selection(picture, SIDE_AFTER, first->computation->module, NEIGHBOURHOOD_NODES);
	for (size_t i = 0; i < instrs->len; i++)
		picture->left_out += !selection_add(selection, instrs->pdata[i]);
	selection_grow(selection, (size_t)(picture->radius < 0 ? radius : picture->radius));
	if (picture->left_out)
		scene_add_note(picture->scene, "%s of them left out; raise --limit",
		               words_number((int64_t)picture->left_out).text);
	else if (selection->cut)
		scene_add_note(picture->scene, "context cut at %s; raise --limit",
		               words_count(selection->instrs->len, "instruction").text);
	open_bodies(picture, selection);
}

static void
describe_change(Picture *picture)
{
	const Diff *diff = picture->diff;
	size_t total = diff_size(diff);
	if (total == 0) {
		picture->scene->title = "No instruction differs";
		return;
	}
	picture->scene->title = scene_text(
	    picture->scene, "%s added, %s removed, %s changed", words_number(diff->added->len).text,
	    words_number(diff->removed->len).text, words_number(diff->changed->len).text);
	const Selection *after = picture->selections[SIDE_AFTER];
	picture->left_out = total - change_count_shown(diff, picture->selections[SIDE_BEFORE], after);
	if (picture->left_out)
		scene_add_note(
		    picture->scene, "%s of these %s", words_number((int64_t)picture->left_out).text,
		    after->cut ? "left out; name one, or raise --limit"
		               : "inside closed bodies; --expand opens those of fusions and loops");
}

void
picture_choose_change(Picture *picture, const ModulePair *pair, const GPtrArray *first)
{
	Selection *before = start_selection(picture, SIDE_BEFORE, pair->before, CHANGE_NODES);
	Selection *after = start_selection(picture, SIDE_AFTER, pair->after, CHANGE_NODES);
	for (size_t i = 0; first && i < first->len; i++) {
		HloInstr *instr = first->pdata[i];
		selection_add(instr->computation->module == pair->after ? after : before, instr);
	}
	picture->diff = pair_diff(pair);
	change_select(picture->diff, before, after,
	              (size_t)(picture->radius < 0 ? CHANGE_RADIUS : picture->radius), picture->expand);
	Scene *scene = picture->scene;
	scene->side_titles[SIDE_BEFORE] = scene_text(scene, "Before: %s", pair->before_label);
	scene->side_titles[SIDE_AFTER] = scene_text(scene, "After: %s", pair->after_label);
	if (scene->form == SCENE_MERGED)
		scene_add_note(scene, "%s. %s", scene->side_titles[SIDE_BEFORE],
		               scene->side_titles[SIDE_AFTER]);
	describe_change(picture);
}
