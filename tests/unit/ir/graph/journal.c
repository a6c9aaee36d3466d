/* The journal, and how edits show in the saved text. */
#include "ir/graph/changes.h"
#include "ir/graph/edit.h"
#include "ir/graph/query.h"
#include "ir/text/read.h"
#include "tests/support/test.h"

static void
assert_saves_as(const HloModule *module, const char *expected)
{
	g_autofree char *saved = test_saved(module);
	g_assert_cmpstr(saved, ==, expected);
}

static HloInstr *
add_negate(HloInstr *operand, HloInstr *before)
{
	return hlo_add(
	    operand->computation, before,
	    &(HloNewInstr){
	        .op = HLO_NEGATE, .shape = operand->shape, HLO_OPERANDS(operand), .origin = operand });
}

TEST(journal, only_edited_lines_change)
{
	g_autoptr(HloModule) module =
	    test_module("// licence\r\nENTRY e {\r\n"
	                "\ta  = f32[] parameter(0) // kept\r\n"
	                "\t// about b\r\n\tb = f32[] abs(a)\r\n"
	                "\tc = f32[] add(b,b), metadata={ op_name='x' } // too\r\n}");
	HloInstr *b = test_instr(module, "b");
	hlo_replace_uses(b, add_negate(test_instr(module, "a"), b));
	hlo_remove(b);
	assert_saves_as(module, "// licence\r\nENTRY e {\r\n"
	                        "\ta  = f32[] parameter(0) // kept\r\n"
	                        "\tnegate = f32[] negate(a)\r\n"
	                        "\tROOT c = f32[] add(negate, negate), metadata={ op_name='x' } // too\r\n}");
}

TEST(journal, a_new_shape_reaches_signatures_and_operand_shapes)
{
	g_autoptr(HloModule) module =
	    test_module("ENTRY %e (a: f32[2]) -> () {\n  %a = f32[2] parameter(0)\n"
	                "  %b = f32[] reshape(f32[2] %a)\n  ROOT %c = ()  tuple()\n}\n");
	hlo_set_shape(test_instr(module, "a"), hlo_read_shape("f32[1]{0}", NULL));
	hlo_set_header_attr(module, HLO_ATTR_REPLICA_COUNT, hlo_attr_of_int(HLO_ATTR_REPLICA_COUNT, 2));
	assert_saves_as(module, "HloModule module_e, replica_count=2\n\n"
	                        "ENTRY %e (a: f32[1]) -> () {\n  %a = f32[1]{0} parameter(0)\n"
	                        "  %b = f32[] reshape(f32[1]{0} %a)\n  ROOT %c = ()  tuple()\n}\n");
}

TEST(journal, tuple_accesses_stay_compact_while_they_can)
{
	g_autoptr(HloModule) module =
	    test_module("ENTRY e {\n t = (f32[], f32[]) parameter(0)\n u = (f32[], f32[]) parameter(1)\n"
	                " a = f32[] add(t#0, t#1)\n ROOT b = f32[] add(a,  t#0)\n}\n");
	hlo_set_operand(test_instr(module, "t_1"), 0, test_instr(module, "u"));
	assert_saves_as(module,
	                "ENTRY e {\n t = (f32[], f32[]) parameter(0)\n u = (f32[], f32[]) parameter(1)\n"
	                " t_1 = f32[] get-tuple-element(u), index=1\n"
	                " a = f32[] add(t#0, t_1)\n ROOT b = f32[] add(a,  t#0)\n}\n");
}

TEST(journal, an_edited_async_body_is_written_out)
{
	g_autoptr(HloModule) module =
	    test_module("ENTRY e {\n a = f32[] parameter(0)\n"
	                " s = ((f32[]), f32[]) sqrt-start(a)\n d = f32[] sqrt-done(s)\n}\n");
	HloInstr *wrapped = test_instr(module, "sqrt");
	hlo_set_root(wrapped->computation, add_negate(wrapped, NULL));
	g_autofree char *saved = test_saved(module);
	assert_contains(saved, "async-start(a), calls=async_wrapped\n ROOT d = f32[] async-done(s)");
	g_autoptr(HloModule) again = test_module(saved);
	g_assert_cmpuint(again->n_instrs, ==, module->n_instrs);
}

TEST(journal, removal_passes_control_edges_on)
{
	g_autoptr(HloModule) module = test_module("ENTRY e { a = f32[] parameter(0)  b = f32[] abs(a)\n"
	                                          "c = f32[] abs(a), control-predecessors={b}\n"
	                                          "d = f32[] abs(a), control-predecessors={c} }");
	hlo_remove(test_instr(module, "c"));
	g_autofree char *saved = test_saved(module);
	assert_contains(saved, "d = f32[] abs(a), control-predecessors={b}");
}

TEST(journal, changes_are_net_and_know_their_lineage)
{
	g_autoptr(HloModule) module =
	    test_module("ENTRY e { a = f32[] parameter(0)  b = f32[] abs(a)  ROOT c = f32[] abs(b) }");
	HloInstr *a = test_instr(module, "a"), *b = test_instr(module, "b");
	HloInstr *passing = add_negate(a, b);
	hlo_replace_uses(b, passing);
	hlo_remove(b);
	HloNewInstr like = hlo_instr_like(passing);
	HloInstr *lasting = hlo_add(a->computation, passing, &like);
	hlo_replace_uses(passing, lasting);
	hlo_remove(passing);

	g_autoptr(GArray) changes = hlo_journal_changes(module, 0, hlo_journal_mark(module));
	const HloChange *change = (const void *)changes->data;
	g_assert_cmpuint(changes->len, ==, 3);
	g_assert_cmpint(change[0].kind, ==, HLO_CHANGED);
	g_assert_cmpstr(change[0].before, ==, "ROOT %c = f32[] abs(%b)");
	g_assert_cmpstr(change[0].after, ==, "ROOT %c = f32[] abs(%negate.1)");
	g_assert_true(change[1].kind == HLO_REMOVED && change[1].successor == lasting);
	g_assert_true(change[2].kind == HLO_ADDED && change[2].origin == a);
}

TEST(journal, positions_stay_ordered_under_crowded_insertion)
{
	g_autoptr(HloModule) module =
	    test_module("ENTRY e { a = f32[] parameter(0)  ROOT b = f32[] abs(a) }");
	HloInstr *a = test_instr(module, "a");
	for (int i = 0; i < 20000; i++)
		add_negate(a, i % 3 ? a->next : a->next->next);
	size_t out_of_order = 0;
	HLO_EACH_INSTR (instr, module->entry)
		out_of_order += instr->next && instr->next->position <= instr->position;
	g_assert_cmpuint(out_of_order, ==, 0);
}

static HloInstr *
pick(GRand *dice, const HloComputation *computation)
{
	HloInstr *instr = computation->first;
	for (int skip = g_rand_int_range(dice, 0, (int)computation->n_instrs); skip > 0; skip--)
		instr = instr->next;
	return instr;
}

static void
edit_at_random(GRand *dice, HloModule *module)
{
	HloComputation *computation = g_rand_boolean(dice) ? module->entry : module->first;
	HloInstr *a = pick(dice, computation), *b = pick(dice, computation);
	bool ordered = a->position < b->position;
	switch (g_rand_int_range(dice, 0, 7)) {
	case 0: hlo_replace_uses(a, add_negate(a, NULL)); break;
	case 1: add_negate(a, b); break;
	case 2: hlo_set_root(computation, a); break;
	case 3:
		if (ordered)
			hlo_add_control_edge(a, b);
		break;
	case 4:
		if (ordered && b->n_operands)
			hlo_set_operand(b, 0, a);
		break;
	case 5:
		if (a->n_called)
			hlo_set_called(a, 0, hlo_clone_computation(a->called[0], NULL));
		break;
	default:
		if (a->n_uses == 0 && !hlo_instr_is_root(a) && a->op != HLO_PARAMETER)
			hlo_remove(a);
	}
}

/* After every edit the kept text is the module, and every mark gives back the text that it had. */
TEST(journal, random_edits_print_true_and_go_back)
{
	const char *text = "f { x = f32[] parameter(0) y = f32[] abs(x) }\n"
	                   "ENTRY e (p: f32[]) -> f32[] {\n  p = f32[] parameter(0) // c\n  a = f32[] "
	                   "abs(f32[] p)  b = add(a, p)\n"
	                   "  c = f32[] call(b), to_apply=f\n  d = f32[] add(c, abs(a))}";
	g_autoptr(HloModule) module = test_module(text);
	for (guint32 seed = 0; seed < 30; seed++) {
		g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
		g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
		size_t marks[25];
		for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
			edit_at_random(dice, module);
			marks[i] = hlo_journal_mark(module);
			g_ptr_array_add(texts, test_saved(module));
			g_autoptr(HloModule) again = test_module(texts->pdata[i]);
			g_autofree char *expected = test_saved_modern(module);
			g_autofree char *actual = test_saved_modern(again);
			g_assert_cmpstr(actual, ==, expected);
		}
		for (int jump = 0; jump < 10; jump++) {
			int i = g_rand_int_range(dice, 0, G_N_ELEMENTS(marks));
			hlo_journal_seek(module, marks[i]);
			assert_saves_as(module, texts->pdata[i]);
		}
		hlo_journal_reset(module);
		assert_saves_as(module, text);
		g_assert_cmpstr(add_negate(module->entry->root, NULL)->name, ==, "negate");
		hlo_journal_reset(module);
	}
}
