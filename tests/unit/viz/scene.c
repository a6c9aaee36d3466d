#include "tests/support/test.h"
#include "viz/picture.h"

static const char folding[] = "HloModule m\n"
                              "ENTRY main {\n"
                              "  t = (f32[4], f32[1024,1024]) parameter(0)\n"
                              "  small = f32[4] get-tuple-element(t), index=0\n"
                              "  large = f32[1024,1024] get-tuple-element(t), index=1\n"
                              "  half = f32[] constant(0.5)\n"
                              "  halves = f32[4] broadcast(half), dimensions={}\n"
                              "  scaled = f32[4] multiply(small, halves)\n"
                              "  turned = f32[1024,1024]{0,1} copy(large), control-predecessors={scaled}\n"
                              "  less = f32[4] subtract(scaled, small)\n"
                              "  ROOT both = (f32[4], f32[1024,1024]) tuple(less, turned)\n"
                              "}\n";

static const char looping[] =
    "HloModule m\n"
    "body {\n  s = s32[] parameter(0)\n  ROOT next = s32[] add(s, s)\n}\n"
    "test {\n  c = s32[] parameter(0)\n  ROOT go = pred[] compare(c, c), direction=LT\n}\n"
    "ENTRY main {\n"
    "  start = s32[] parameter(0)\n"
    "  ROOT loop = s32[] while(start), condition=test, body=body\n"
    "}\n";

/* Takes over the selection. */
static Picture *
picture_of(Selection *selection, Overlay *overlay)
{
	Picture *picture = picture_new(SCENE_SINGLE);
	picture->selections[SIDE_AFTER] = selection;
	picture->overlay = overlay;
	picture_build(picture);
	return picture;
}

static Selection *
whole_entry(HloModule *module, size_t limit)
{
	Selection *selection = selection_new(module, limit);
	selection_add_computation(selection, module->entry);
	return selection;
}

static const SceneNode *
find_node(const Scene *scene, const char *name)
{
	for (size_t i = 0; i < scene->nodes->len; i++) {
		const HloInstr *instr = scene_later_box(scene->nodes->pdata[i])->instr;
		if (instr && g_str_equal(instr->name, name))
			return scene->nodes->pdata[i];
	}
	return NULL;
}

static const SceneEdge *
find_edge(const Scene *scene, const char *from, const char *to)
{
	for (size_t i = 0; i < scene->edges->len; i++) {
		const SceneEdge *edge = scene->edges->pdata[i];
		if (edge->from == find_node(scene, from) && edge->to == find_node(scene, to))
			return edge;
	}
	return NULL;
}

static bool
box_says(const NodeBox *box, const char *text)
{
	for (const SceneLine *line = box->lines; line; line = line->next)
		if (g_str_equal(line->text, text))
			return true;
	return false;
}

static bool
scene_says(const Scene *scene, const char *text)
{
	for (size_t i = 0; i < scene->nodes->len; i++)
		if (box_says(scene_later_box(scene->nodes->pdata[i]), text))
			return true;
	return false;
}

/* x0 is a parameter, and each later one negates the one before. The root reads the first and the last. */
static HloModule *
chain_module(size_t length, size_t edited)
{
	g_autoptr(GString) text = g_string_new("HloModule m\nENTRY main {\n  x0 = f32[] parameter(0)\n");
	for (size_t i = 1; i < length; i++)
		g_string_append_printf(text, "  x%zu = f32[] %s(x%zu)\n", i, i == edited ? "abs" : "negate",
		                       i - 1);
	g_string_append_printf(text, "  ROOT sum = f32[] add(x0, x%zu)\n}\n", length - 1);
	return test_module(text->str);
}

TEST(scene, constants_elements_and_broadcasts_fold)
{
	g_autoptr(HloModule) module = test_module(folding);
	g_autoptr(Picture) picture = picture_of(whole_entry(module, 100), NULL);
	const Scene *scene = picture->scene;
	g_assert_cmpuint(scene->nodes->len, ==, 5);
	g_assert_true(scene_says(scene, "0: %t#0"));
	g_assert_true(scene_says(scene, "1: broadcast 0.5"));
	g_assert_true(scene_says(scene, "{1,0} → {0,1}"));
}

TEST(scene, a_chosen_constant_is_not_folded)
{
	g_autoptr(HloModule) module = test_module(folding);
	Selection *selection = selection_new(module, 100);
	selection_add(selection, test_instr(module, "half"));
	selection_grow(selection, 1);
	g_autoptr(Picture) picture = picture_of(selection, NULL);
	const Scene *scene = picture->scene;
	g_assert_nonnull(find_edge(scene, "half", "scaled"));
	g_assert_null(find_node(scene, "less"));
	g_assert_true(scene_says(scene, "2 users"));
}

TEST(scene, edges_carry_order_bytes_and_control)
{
	g_autoptr(HloModule) module = test_module(folding);
	g_autoptr(Picture) picture = picture_of(whole_entry(module, 100), NULL);
	const Scene *scene = picture->scene;
	g_assert_cmpstr(find_edge(scene, "turned", "both")->labels[SIDE_AFTER], ==, "1");
	g_assert_cmpstr(find_edge(scene, "t", "less")->labels[SIDE_AFTER], ==, "");
	g_assert_cmpint(find_edge(scene, "t", "turned")->bytes, ==, 4 << 20);
	g_assert_cmpint(find_edge(scene, "scaled", "turned")->kind, ==, EDGE_CONTROL);
}

TEST(scene, bodies_are_closed_until_expanded)
{
	g_autoptr(HloModule) module = test_module(looping);
	g_autoptr(Picture) plain = picture_of(whole_entry(module, 100), NULL);
	const Scene *closed = plain->scene;
	g_assert_true(scene_says(closed, "► 4 inside %body"));
	g_assert_nonnull(find_edge(closed, "start", "loop"));

	Selection *selection = whole_entry(module, 100);
	selection_expand(selection);
	g_autoptr(Picture) expanded = picture_of(selection, NULL);
	const Scene *open = expanded->scene;
	g_assert_cmpstr(find_node(open, "next")->cluster->titles[SIDE_AFTER], ==, "loop body %body");
	g_assert_nonnull(find_edge(open, "start", "s"));
	g_assert_nonnull(find_edge(open, "next", "loop"));
}

TEST(scene, a_large_computation_is_cut_at_the_limit)
{
	g_autoptr(HloModule) module = chain_module(5000, 0);
	Selection *selection = whole_entry(module, 20);
	g_assert_true(selection->cut);
	g_assert_cmpuint(selection->instrs->len, ==, 20);
	g_autoptr(Picture) picture = picture_of(selection, NULL);
	const Scene *scene = picture->scene;
	g_assert_true(scene_says(scene, "1 operand"));
}

TEST(scene, a_long_edge_becomes_two_stubs)
{
	g_autoptr(HloModule) module = chain_module(40, 0);
	g_autoptr(Picture) picture = picture_of(whole_entry(module, 100), NULL);
	const Scene *scene = picture->scene;
	g_assert_null(find_edge(scene, "x0", "sum"));
	g_assert_true(scene_says(scene, "1 more operand"));
	g_assert_true(scene_says(scene, "1 more user"));
}

TEST(scene, a_change_shows_with_a_little_context)
{
	g_autoptr(HloModule) earlier = chain_module(5000, 0), later = chain_module(5000, 2500);
	g_autoptr(Picture) picture = picture_new(SCENE_MERGED);
	const Diff *diff = picture->diff = diff_new(earlier, later);
	Selection *before = picture->selections[SIDE_BEFORE] = selection_new(earlier, 30);
	Selection *after = picture->selections[SIDE_AFTER] = selection_new(later, 30);
	change_select(diff, before, after, 1, false);
	g_assert_cmpuint(after->instrs->len, <=, 4);
	g_assert_cmpuint(change_count_shown(diff, before, after), ==,
	                 diff->added->len + diff->removed->len + diff->changed->len);

	picture_build(picture);
	const Scene *scene = picture->scene;
	const SceneNode *unchanged = find_node(scene, "x2499");
	g_assert_true(box_says(&unchanged->boxes[SIDE_BEFORE], "%x2499"));
	g_assert_true(box_says(&unchanged->boxes[SIDE_AFTER], "%x2499"));
	g_assert_cmpint(unchanged->boxes[SIDE_AFTER].look.fill, ==, TINT_NONE);
	g_assert_cmpint(find_node(scene, "x2500")->boxes[SIDE_AFTER].look.fill, !=, TINT_NONE);
}

TEST(scene, an_overlay_has_words_and_a_legend)
{
	g_autoptr(HloModule) module = chain_module(10, 0);
	Selection *selection = whole_entry(module, 100);
	Overlay *overlay = overlay_new();
	HLO_EACH_INSTR (instr, module->entry)
		overlay_put(overlay, instr, (OverlayValue){ TINT_BY_CATEGORY, instr->name, "in words" });
	g_autoptr(Picture) picture = picture_of(selection, overlay);
	const Scene *scene = picture->scene;
	g_assert_true(box_says(scene_later_box(find_node(scene, "sum")), "in words"));
	g_assert_cmpuint(scene->legend->len, ==, 7);
	g_assert_cmpstr(g_array_index(scene->legend, LegendEntry, 6).text, ==, "other");
}
