#include "ir/verify/verify.h"

#include "passes/core/pass.h"
#include "tests/support/random_program.h"
#include "tests/support/test.h"

typedef struct {
	const char *header;   /* what follows the module's name */
	const char *body;     /* the rest of the entry */
	const char *expected; /* a part of the only fault, or NULL for none */
} Case;

static const char module_format[] =
    "HloModule m%s\n"
    "add { a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = f32[] add(a, b) }\n"
    "same { ROOT a = f32[4,2] parameter(0), sharding={replicated} }\n"
    "stop { a = f32[4,2] parameter(0) ROOT r = pred[] constant(false) }\n"
    "away { ROOT a = f32[4,2] parameter(0) }, execution_thread=\"host\"\n"
    "two { a = f32[4,2] parameter(0) dead = f32[4,2] abs(a) ROOT r = f32[4,2] negate(a) }\n"
    "ENTRY main {\n"
    "  x = f32[4,2] parameter(0)  col = f32[4,2]{0,1} parameter(1)  tok = token[] after-all()\n"
    "  %s\n"
    "}\n";

#define REDUCE "r = f32[4,2] all-reduce(x), to_apply=add, "
#define GATHER "r = f32[8,2] all-gather(x), dimensions={0}, "
#define PERMUTE "r = f32[4,2] collective-permute(x), source_target_pairs="
#define COPY_START "s = (f32[4,2], f32[4,2], u32[]) copy-start(x)  "
#define SEND "s = (f32[4,2], u32[], token[]) send(x, tok), channel_id=1  "

static const Case accepted[] = {
	{ "", "r = bf16[4,2] add(x, col)", NULL },
	{ "", "r = f32[<=4,2] copy(x)", NULL },
	{ "", REDUCE "replica_groups={{0},{2,1}}", NULL },
	{ "", GATHER "replica_groups={{0},{1}}, channel_id=1", NULL },
	{ ", num_partitions=2", GATHER "replica_groups={{0}}, channel_id=1", NULL },
	{ "", COPY_START "t = tuple(s)  g = get-tuple-element(t), index=0  r = f32[4,2] copy-done(g)", NULL },
	{ "",
	  "s = ((), (), u32[]) async-start(), calls=away  u = ((f32[4,2]), (), u32[]) async-update(s, x)"
	  "  r = f32[4,2] async-done(u)",
	  NULL },
	{ "",
	  "s = ((f32[4,2]), f32[4,2]) call-start(x), async_execution_thread=\"host\", to_apply=same"
	  "  r = f32[4,2] call-done(s)",
	  NULL },
	{ "", "s = ((f32[4,2]), f32[4,2]) call-start(x), to_apply=away  r = f32[4,2] call-done(s)", NULL },
	{ "", "r = f32[4,2] fusion(x, col), kind=kLoop, calls=same", NULL },
	{ "", "r = token[] outfeed(x, tok), sharding={{devices=[2,1]<=[2]}, {replicated}}", NULL },
};

static const Case errors[] = {
	{ "", "r = (f32[4,2], bf16[4,2]) tuple(x, x)",
	  "result: expected f32[4,2] at index {1}, found bf16[4,2]" },
	{ "", "r = f32[?] parameter(2)", "a size or a bound for each dimension" },
	{ "", "r = token[] outfeed(x, x)", "operand 1 (%x): expected token[]" },
	{ "", "r = pred[4,2] compare(x, x), direction=LT, type=SIGNED", "expected FLOAT or TOTALORDER" },
	{ "", "r = f32[4,2] call(x), to_apply=same, is_composite=true", "a composite.name" },
	{ "", "r = f32[8] custom-call(x), custom_call_target=\"f\", output_to_operand_aliasing={{}: (0, {})}",
	  "like the operand that it overwrites" },
	{ "", "r = f32[4,2] call(x), to_apply=away", "expected \"main\", found \"host\"" },
	{ "", "r = f32[4,2] copy(x), sharding={devices=[2]<=[2]}", "a tile count for each dimension" },
	{ "", "r = f32[4,2] while(x), condition=stop, body=same, sharding={maximal device=0}", "like %r" },
	{ "", REDUCE "replica_groups={{0,1},{1,2}}", "each id from 0 to 3 once" },
	{ ", replica_count=4", REDUCE "replica_groups={{0,1}}", "the 4 ids that the header gives" },
	{ "", REDUCE "replica_groups={{0,1}}, use_global_device_ids=true", "channel_id: expected one" },
	{ "", GATHER "replica_groups={{0,1},{2}}", "groups of one size" },
	{ "", GATHER "replica_groups=[1,4]<=[4]",
	  "pieces: expected 4, one for each device of a group, found 2" },
	{ "", PERMUTE "{{0,1},{2,1}}", "1 to be the target of at most 1" },
	{ ", replica_count=2", PERMUTE "{{0,2}}", "ids below the header's 2" },
	{ "", COPY_START, "users: expected one copy-done, found 0" },
	{ "", "r = f32[4,2] all-reduce-done(x)", "expected all-reduce-start, found parameter" },
	{ "", SEND "r = token[] send-done(s), channel_id=2", "channel_id: expected the same as on %s" },
	{ "", "s = ((), f32[4,2]) async-start(), calls=same  r = f32[4,2] async-done(s)",
	  "parameters of %same" },
	{ "", "s = ((f32[4,2]), f32[4,2]) async-start(x), calls=two  r = f32[4,2] async-done(s)",
	  "one operation" },
	{ ", entry_computation_layout={(f32[4,2], f32[4,2])->f32[]}", "", "root of %main: expected f32[]" },
	{ ", input_output_alias={ {1}: (0, {}) }", "r = tuple(x)",
	  "expected an index into (f32[4,2]), found {1}" },
	{ ", input_output_alias={ {0}: (0, {}), {1}: (0, {}) }", "r = tuple(x, x)",
	  "parameter 0 at {} once" },
	{ ", buffer_donor={ (2, {}) }", "", "parameter numbers below 2" },
	{ ", is_scheduled=true", "a = f32[4,2] abs(b)  b = f32[4,2] abs(x)", "expected it after %b" },
};

static const Case warnings[] = {
	{ "", "r = f32[] frobnicate(x), how=1", "unknown opcode 'frobnicate'" },
	{ "", "r = f32[4,2] abs(x), speed=9", "unknown attribute 'speed'" },
	{ ", mood=good", "", "unknown attribute 'mood'" },
	{ "", "r = f32[4,2] fusion(x), kind=kLoop, calls=two", "unused inside the fusion %r" },
	{ "",
	  SEND "d = token[] send-done(s), channel_id=1  v = (f32[], u32[], token[]) recv(tok), channel_id=1"
	       "  r = (f32[], token[]) recv-done(v), channel_id=1",
	  "data on channel 1: expected f32[4,2]" },
};

static const Case layout_errors[] = {
	{ "", "r = f32[4,2] add(x, col)", "layout of %col: expected {1,0}, like the result, found {0,1}" },
	{ "", "r = (f32[4,2], f32[4,2]) tuple(x, col)", "layout of %r at index {1}: expected {0,1}" },
	{ "", "r = f32[2,4] transpose(x), dimensions={1,0}", "so that the transpose moves no data" },
	{ "", "r = f32[4,3,2] broadcast(col), dimensions={0,2}", "without the added dimensions" },
	{ "", "r = f32[4,2] call(col), to_apply=same", "like the operand that it receives" },
	{ "", "r = token[] outfeed(col, tok), outfeed_shape=f32[4,2]{1,0}", "as outfeed_shape says" },
	{ "", "r = f32[9] bitcast(x)", "the operand's 32 bytes" },
	{ "", REDUCE "channel_id=1  q = f32[4,2]{0,1} all-reduce(col), to_apply=add, channel_id=1",
	  "on channel 1" },
	{ ", entry_computation_layout={(f32[4,2]{0,1}, f32[4,2])->token[]}", "",
	  "layout of %x: expected {0,1}" },
};

static void
check_cases(const Case *cases, size_t count, HloVerifyScope scope, bool are_errors)
{
	for (size_t i = 0; i < count; i++) {
		g_autofree char *text = g_strdup_printf(module_format, cases[i].header, cases[i].body);
		g_autoptr(HloModule) module = test_module(text);
		g_autoptr(GArray) faults = hlo_verify(module, scope, NULL);
		const char *message = faults->len ? g_array_index(faults, HloFault, 0).message : NULL;
		if (!cases[i].expected) {
			g_assert_cmpstr(message, ==, NULL);
			continue;
		}
		assert_contains(message, cases[i].expected);
		g_assert_cmpuint(faults->len, ==, 1);
		g_assert_cmpuint(hlo_count_errors(faults), ==, are_errors);
	}
}

TEST(verify, accepts_what_is_only_unusual)
{
	check_cases(accepted, G_N_ELEMENTS(accepted), HLO_VERIFY_BASICS, false);
}

TEST(verify, finds_errors)
{
	check_cases(errors, G_N_ELEMENTS(errors), HLO_VERIFY_BASICS, true);
}

TEST(verify, warns)
{
	check_cases(warnings, G_N_ELEMENTS(warnings), HLO_VERIFY_BASICS, false);
}

TEST(verify, finds_layouts_that_disagree)
{
	check_cases(layout_errors, G_N_ELEMENTS(layout_errors), HLO_VERIFY_LAYOUTS, true);
}

TEST(verify, accepts_random_programs)
{
	for (guint32 seed = 0; seed < 20; seed++) {
		g_autofree char *text = random_program(seed);
		g_autoptr(HloModule) module = test_module(text);
		g_autoptr(GError) error = NULL;
		hlo_require_valid(module, "test", &error);
		g_assert_no_error(error);
	}
}

static bool
widen_negation(Rewrite *rw, HloInstr *instr)
{
	if (instr->op != HLO_NEGATE || instr->shape->type == HLO_F64_TYPE)
		return false;
	hlo_set_shape(instr, hlo_shape_with_type(instr->shape, HLO_F64_TYPE));
	return rewrite_done(rw, "right on its own, but not for the caller");
}

TEST(verify, takes_back_a_pass_that_breaks_a_caller)
{
	g_autofree char *text = g_strdup_printf(module_format, "", "r = f32[4,2] call(x), to_apply=two");
	g_autoptr(HloModule) module = test_module(text);
	g_autoptr(GError) error = NULL;
	g_assert_null(pass_run(&(Pass){ .name = "widen", .rule = widen_negation }, module, NULL, &error));
	assert_contains(error->message,
	                "widen broke the module and was taken back: %r: result: expected f64[4,2]");
	g_autofree char *saved = test_saved(module);
	g_assert_cmpstr(saved, ==, text);
}

static bool
drop_done(Rewrite *rw, HloInstr *instr)
{
	if (instr->op != HLO_COPY_DONE)
		return false;
	rewrite_replace(rw, instr, instr->operands[0]->operands[0]);
	return rewrite_done(rw, "leaves its start unfinished");
}

static bool
read_past_start(Rewrite *rw, HloInstr *instr)
{
	if (instr->op != HLO_TUPLE || instr->n_operands == 0)
		return false;
	hlo_set_shape(instr, hlo_shape_tuple(NULL, 0));
	hlo_set_operands(instr, NULL, 0);
	return rewrite_done(rw, "leaves a start that it carried unfinished");
}

TEST(verify, takes_back_a_pass_that_strands_a_start)
{
	const char *text = "ENTRY e {\n"
	                   "  x = f32[] parameter(0)\n"
	                   "  carried = (f32[], f32[], u32[]) copy-start(x)\n"
	                   "  state = ((f32[], f32[], u32[])) tuple(carried)\n"
	                   "  start = (f32[], f32[], u32[]) copy-start(x)\n"
	                   "  ROOT done = f32[] copy-done(start)\n"
	                   "}\n";
	const Pass passes[] = { { .name = "start", .rule = drop_done },
		                { .name = "carried", .rule = read_past_start } };
	for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
		g_autoptr(HloModule) module = test_module(text);
		g_autoptr(GError) error = NULL;
		g_assert_null(pass_run(&passes[i], module, NULL, &error));
		g_autofree char *fault =
		    g_strdup_printf("%%%s: users: expected one copy-done", passes[i].name);
		assert_contains(error->message, fault);
	}
}
