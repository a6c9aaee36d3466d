/* What the reader makes of HLO text, seen through `--modern`. */
#include "ir/text/read.h"

#include "ir/graph/metadata.h"
#include "ir/graph/query.h"
#include "tests/support/test.h"

/* Wraps instructions in an entry that has a few values and a sum at hand. */
static char *
module_around(const char *instrs)
{
	return g_strconcat("HloModule m\n"
	                   "sum { p = f32[] parameter(0) q = f32[] parameter(1) ROOT s = f32[] add(p, q) }\n"
	                   "ENTRY e {\n"
	                   "  a = f32[4,4] parameter(0)\n"
	                   "  z = f32[] parameter(1)\n"
	                   "  c = pred[] parameter(2)\n"
	                   "  t = (f32[], (s32[], f32[2])) parameter(3)\n  ",
	                   instrs, "\n}\n", NULL);
}

/* The modern text holds `expected`, and reads back to itself. */
static void
assert_reads_as(const char *instrs, const char *expected)
{
	g_autofree char *text = module_around(instrs);
	g_autoptr(HloModule) module = test_module(text);
	g_autofree char *modern = test_saved_modern(module);
	assert_contains(modern, expected);
	g_autoptr(HloModule) again = test_module(modern);
	g_autofree char *modern_again = test_saved_modern(again);
	g_assert_cmpstr(modern_again, ==, modern);
}

static void
assert_all_read_as(const char *const (*cases)[2], size_t count)
{
	for (size_t i = 0; i < count; i++)
		assert_reads_as(cases[i][0], cases[i][1]);
}

TEST(read, attributes)
{
	static const char *const cases[][2] = {
		{ "x = f32[2,2] slice(a), slice={ [0:2] , [0:4:2] }", "slice={[0:2:1], [0:4:2]}" },
		{ "x = f32[7,3] pad(a, z), padding=1_2_0x0_-1", "padding=1_2x0_-1" },
		{ "x = f32[4,4] reduce-window(a, z), to_apply=sum, window={pad=0_0x0_1 size=1x2 stride=1x1}",
		  "window={size=1x2 pad=0_0x0_1}, to_apply=%sum" },
		{ "x = f32[4,4] convolution(a, a), dim_labels=bf_io->fb, operand_precision={HIGH,default}",
		  "dim_labels=bf_io->fb, operand_precision={high,default}" },
		{ "x = f32[] custom-call(), custom_call_target='a\\x41\\000\"', to_apply=sum",
		  "custom_call_target=\"aA\\000\\\"\", called_computations={%sum}" },
		{ "x = f32[] negate(z), frontend_attributes={b={\"k\":2}, a=\"1\"}",
		  "{a=\"1\",b={\"k\":2}}" },
		{ "x = f32[] negate(z), backend_config={\"u\": \"//}\"}, metadata={ op_name=\"n\",  "
		  "source_line=3 }",
		  "metadata={op_name=\"n\" source_line=3}, backend_config={\"u\": \"//}\"}" },
		{ "x = f32[] negate(z), control-predecessors={a, c}", "control-predecessors={%a, %c}" },
		{ "x=f32[] get-tuple-element(t), index =0", "%x = f32[] get-tuple-element(%t), index=0" },
	};
	assert_all_read_as(cases, G_N_ELEMENTS(cases));
}

TEST(read, sugar)
{
	static const char *const cases[][2] = {
		{ "x = f32[] negate(f32[] add(z, f32[] constant(2)))",
		  "%add.anon = f32[] add(%z, %constant.anon)" },
		{ "x = f32[2] add(t#1#1, t#1#1)",
		  "%t_1_1 = f32[2] get-tuple-element(%t_1), index=1\n  ROOT %x" },
		{ "x = f32[] call(z), to_apply={ z = f32[] parameter(0) }", "call(%z), to_apply=%_" },
		{ "x = add(a, a)", "%x = f32[4,4]" },
		{ "x = broadcast(z), dimensions={3}", "%x = f32[3] broadcast" },
		{ "b = ((f32[4,4]), f32[4,4], u32[]) reverse-start(a), dimensions={0}  d = f32[4,4] "
		  "reverse-done(b)",
		  "reverse-start(%a), dimensions={0}\n  ROOT %d = f32[4,4] reverse-done(%b)" },
		{ "x = f32[] call(), to_apply={ y = f32[] call(), to_apply={ k = f32[] constant(1) } }",
		  "%x = f32[] call(), to_apply=%_.1" },
		{ "k = token[] after-all()  x = (f32[4,4]{0,1}, u32[], token[]) send(a, k)",
		  "%x = (f32[4,4], u32[], token[]) send" },
		{ "k = f32[] after-all()", "%k = token[] after-all()" },
		{ "%token = token[] after-all()  __x = f32[] negate(z)",
		  "%token_ = token[] after-all()\n  ROOT %a_x" },
		{ "ROOT x = f32[] negate(y)  y = f32[] negate(z)", "%y = f32[] negate(%z)\n  ROOT %x" },
	};
	assert_all_read_as(cases, G_N_ELEMENTS(cases));
}

TEST(read, old_spellings)
{
	static const char *const cases[][2] = {
		{ "x = pred[] less-than-or-equal-to(z, z)", "compare(%z, %z), direction=LE" },
		{ "x = f32[] cross-replica-sum(z), replica_group_ids={0,1,0,1}, all_reduce_id=7, "
		  "barrier=\"b\"",
		  "all-reduce(%z), channel_id=7, replica_groups={{0,2},{1,3}}, to_apply=%_" },
		{ "x = f32[4,4] sort(a)", "sort(%a), dimensions={1}, to_apply=%_" },
		{ "x = f32[2] infeed()", "%infeed = (f32[2], token[]) infeed(%after-all)\n"
		                         "  ROOT %x = f32[2] get-tuple-element(%infeed), index=0" },
		{ "r = (f32[2], u32[]) recv(), channel_id=1  x = f32[2] recv-done((f32[2], u32[]) r), "
		  "channel_id=1",
		  "%recv-done = (f32[2], token[]) recv-done(%r), channel_id=1" },
		{ "x = () outfeed(z)", "%x = token[] outfeed(%z, %after-all)" },
		{ "k = token[] generate-token()", "after-all()" },
		{ "x = (f32[], (s32[], f32[2])) tuple-select(c, t, t)",
		  "conditional(%c, %t, %t), true_computation=%_," },
		{ "u = f32[1,4] slice(a), slice={[0:1], [0:4]}  x = f32[3,4] broadcast-dim-one(u)",
		  "%reshape = f32[4] reshape(%u)\n  ROOT %x = f32[3,4] broadcast(%reshape), dimensions={1}" },
		{ "x = f32[] custom-call(), custom_call_target=\"f\", opaque=\"o\", has_side_effect=true",
		  "custom_call_has_side_effect=true, backend_config=\"o\"" },
		{ "x = f32[] negate(z), frontend_attributes={a=b,c=\"{\"k\":\"v\"}\"}",
		  "{a=\"b\",c={\"k\":\"v\"}}" },
		{ "x = f32[] negate(z), metadata={op_name=\"n\" preserve_layout=true}, operation_queue_id=1",
		  "negate(%z), metadata={op_name=\"n\"}\n" },
		{ "x = (f32[], f32[], u32[]) copy-start(z), is_cross_program_prefetch=true",
		  "cross_program_prefetch_index=0" },
		{ "x = f32[] fusion:kLoop(z) # metadata=\n f (i: f32[]) -> f32[] { i = f32[] parameter(0) }",
		  "fusion(%z), kind=kLoop, calls=%f" },
	};
	assert_all_read_as(cases, G_N_ELEMENTS(cases));
}

TEST(read, modules_in_a_recovery_table_are_formatted_too)
{
	g_autoptr(HloModule) module =
	    test_module("HloModule m, origin_recovery_table={ {\"a\"}:{\"b\" {0}},\n"
	                "\"f {\n  x = f32[]  parameter(0) // old\n}\" {\"c\"} : {\"d\"} }\n"
	                "ENTRY e { b = () tuple() }");
	g_autofree char *modern = test_saved_modern(module);
	assert_contains(
	    modern,
	    "={\n  {\"a\"} : {\"b\" {0}}, \"f { x = f32[] parameter(0) }\"\n  {\"c\"} : {\"d\"}\n}\n");
}

TEST(read, comments_in_brackets_count_for_nothing)
{
	assert_reads_as("x = f32[] negate(z), metadata={op_name=\"n\" # [ \"\n // {\n }",
	                "metadata={op_name=\"n\"}");
	assert_reads_as("x = f32[] negate(z), metadata={ #\n n }", "metadata={ #n }");
}

TEST(read, the_unknown_is_carried_and_pinned)
{
	const char *instrs = "x = f32[] warp(z), via=%sum, after={%c}  y = f32[] negate(x), speed=[1, 2]";
	assert_reads_as(instrs, "warp(%z), via=%sum, after={%c}\n  ROOT %y = f32[] negate(%x), speed=[1, 2]");
	g_autofree char *text = module_around(instrs);
	g_autoptr(HloModule) module = test_module(text);
	g_assert_true(hlo_module_find_computation(module, "sum")->pinned);
	g_assert_true(test_instr(module, "c")->pinned);
	g_assert_false(test_instr(module, "a")->pinned);
	g_assert_true(hlo_instr_has_own_side_effect(test_instr(module, "y")));
}

TEST(read, an_unknown_attribute_pins_names_also_in_a_translated_spelling)
{
	g_autofree char *text = module_around("x = f32[] infeed(), after={%c}");
	g_autoptr(HloModule) module = test_module(text);
	g_assert_true(test_instr(module, "c")->pinned);
}

TEST(read, faults_name_their_place_and_cause)
{
	static const char *const cases[][2] = {
		{ "x = f32[] add(z z)", "test.hlo:8:19: expected ',' or ')', found 'z'\n"
		                        "    x = f32[] add(z z)\n"
		                        "                    ^" },
		{ "long = f32[] negate(z)  x = f32[] negate(lnog)",
		  "%lnog is not defined in this computation; did you mean '%long'?" },
		{ "z = f32[] constant(1)", "test.hlo:8:3: %z is defined twice" },
		{ "x = f32[] negate(y)  y = f32[] negate(x)", "%x depends on itself" },
		{ "x = f32[] negate(z), control-predecessors={x}", "%x depends on itself" },
		{ "x = f32[] call(), to_apply=e", "%e calls itself" },
		{ "x = f32[] call(), to_apply=sun", "no computation is named %sun; did you mean '%sum'?" },
		{ "x = f32[] add(z)", "add takes 2 operands, not 1" },
		{ "x = f32[] get-tuple-element(t)", "needs the attribute index=" },
		{ "x = f32[] while(z), body=sum", "needs the attribute condition=" },
		{ "x = f32[] conditional(c, z, z), false_computation=sum", "an operand for each branch" },
		{ "x = f32[] get-tuple-element(t), index=0, index=0", "index is given twice" },
		{ "x = f32[] negate(s32[] z)", "%z is f32[], not s32[]" },
		{ "x = f32[] negate(s32[] y)\n y = f32[] negate(z)", "%y is f32[], not s32[]" },
		{ "x = f32[] parameter(5)", "leaves a gap" },
		{ "x = f32[] parameter(3)", "%t is parameter 3 already" },
		{ "x = reshape(a)", "expected the result's shape" },
		{ "x = f32[] negate(t#2)", "has no element 2" },
		{ "ROOT x = f32[] negate(z)  ROOT y = f32[] negate(z)", "a second ROOT" },
		{ "x = f32[] sqrt-start(z)", "an asynchronous start has the shape" },
		{ "x = f32[] negate(z), metadata={op_name=\"cut", "this string never ends" },
		{ "/* x", "this comment never ends" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text = module_around(cases[i][0]);
		g_autofree char *message = test_read_error(text);
		assert_contains(message, cases[i][1]);
	}
}

TEST(read, other_formats_are_named)
{
	static const char *const cases[][2] = {
		{ "", "holds no HLO" },
		{ " // nothing\n", "holds no HLO" },
		{ "module @jit_f attributes {} {\n func.func @main() }", "is MLIR or StableHLO" },
		{ "#loc = loc(unknown)\nmodule @m {}", "is MLIR or StableHLO" },
		{ "ML\xefR\x01", "bytecode" },
		{ "hlo_module {\n name: \"m\"\n}", "is a proto in text format" },
		{ "\x0a\x05jit_f\x12\x04main", "is not text" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *message = test_read_error(cases[i][0]);
		assert_contains(message, cases[i][1]);
	}
}

TEST(read, a_cut_anywhere_in_a_computation_is_refused)
{
	g_autofree char *text =
	    module_around("x = f32[2]{0:T(2)} custom-call(t#1#1), custom_call_target=\"f\", window={size=2}, "
	                  "sharding={devices=[2]<=[2]}, backend_config={\"a\":1} /* c */");
	const char *entry = strstr(text, "ENTRY");
	for (char *cut = strrchr(text, '}'); cut > entry; cut--) {
		*cut = '\0';
		g_autofree char *message = test_read_error(text);
		assert_contains(message, "test.hlo:");
	}
}

TEST(read, nesting_past_the_limit_is_refused)
{
	static const char *const pieces[] = { "(", "negate(", "f32[] call(), to_apply={ x = " };
	for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
		g_autoptr(GString) text = g_string_new("ENTRY e { x = ");
		for (int depth = 0; depth < 100000; depth++)
			g_string_append(text, pieces[i]);
		g_autofree char *message = test_read_error(text->str);
		assert_contains(message, "nested more than 200 levels");
	}

	g_autoptr(GString) calls = g_string_new("c0 { x = f32[] constant(0) }\n");
	g_autoptr(GString) doubling = g_string_new("ENTRY e { t0 = () tuple()\n");
	for (int i = 1; i <= HLO_MAX_CALL_DEPTH + 1; i++) {
		g_string_append_printf(calls, "c%d { x = f32[] call(), to_apply=c%d }\n", i, i - 1);
		g_string_append_printf(doubling, "t%d = tuple(t%d, t%d)\n", i, i - 1, i - 1);
	}
	g_autofree char *too_deep = test_read_error(calls->str);
	g_autofree char *too_wide = test_read_error(doubling->str);
	assert_contains(too_deep, "calls are nested more than");
	assert_contains(too_wide, "cannot work out this shape");
}

TEST(read, files_as_people_save_them)
{
	const char *clean = "HloModule m\nENTRY e {\n  a = f32[] parameter(0),\n    "
	                    "backend_config={\"k\":1}\n  ROOT b = f32[] negate(a)\n}\n";
	static const char *const line_ends[] = { "\r\n", "\n\n\t",
		                                 "\nI0312 09:15:02.123456   4711 pass.cc:88] ",
		                                 "\n2023-03-12 09:15:02.123456: I a/pass.cc:88] ",
		                                 "\n# remark\n" };
	g_autoptr(HloModule) module = test_module(clean);
	g_autofree char *expected = test_saved_modern(module);
	for (size_t i = 0; i < G_N_ELEMENTS(line_ends); i++) {
		g_autoptr(GString) text = g_string_new(clean);
		g_string_replace(g_string_prepend(text, "\xef\xbb\xbf\n"), "\n", line_ends[i], 0);
		g_autoptr(HloModule) variant = test_module(text->str);
		g_autofree char *modern = test_saved_modern(variant);
		g_autofree char *saved = test_saved(variant);
		g_assert_cmpstr(modern, ==, expected);
		g_assert_cmpstr(saved, ==, text->str);
	}
}

TEST(read, several_modules)
{
	const char *parts[] = { "ENTRY e { a = f32[] constant(1) }\n// -----\n",
		                "\nENTRY e { a = f32[] constant(2) }\n\n",
		                "HloModule third\nENTRY e {\n a = f32[] constant(3) }\n", NULL };
	g_autofree char *text = g_strjoinv("", (char **)parts);
	g_autoptr(GBytes) bytes = hlo_bytes_of(hlo_text(text));
	g_autoptr(GPtrArray) modules = hlo_read_modules(bytes, "m.hlo", NULL);
	g_assert_cmpuint(modules->len, ==, 3);
	for (size_t i = 0; i < modules->len; i++) {
		g_autofree char *saved = test_saved(modules->pdata[i]);
		g_assert_cmpstr(saved, ==, parts[i]);
	}
	uint32_t line = 0, column = 0;
	g_assert_true(hlo_instr_place(test_instr(modules->pdata[2], "a"), &line, &column));
	g_assert_cmpuint(line, ==, 8);
	g_assert_cmpuint(column, ==, 2);
}

TEST(read, a_lone_instruction)
{
	g_autoptr(HloModule) module = test_module("f32[2] add(f32[2] %a, f32[2] b)");
	g_autofree char *modern = test_saved_modern(module);
	assert_contains(modern, "(a: f32[2], b: f32[2]) -> f32[2] {");
	assert_contains(modern, "ROOT %add = f32[2] add(%a, %b)");
	g_autofree char *message = test_read_error("%x = f32[2] add(%a, %b)");
	assert_contains(message, "write its shape before it");
}

TEST(read, source_lines_in_both_forms)
{
	g_autoptr(HloModule) module = test_module(
	    "HloModule m\nFileNames\n1 \"train.py\"\nFunctionNames\n1 \"main\"\n2 \"loss\"\nFileLocations\n"
	    "1 {file_name_id=1 function_name_id=1 line=40 end_line=40 column=2 end_column=9}\n"
	    "2 {file_name_id=1 function_name_id=2 line=12 end_line=12 column=9 end_column=11}\nStackFrames\n"
	    "1 {file_location_id=1 parent_frame_id=1}\n2 {file_location_id=2 parent_frame_id=2}\n"
	    "ENTRY e { a = f32[] parameter(0), metadata={op_name=\"n\" stack_frame_id=2}\n"
	    "b = f32[] negate(a), metadata={source_file=\"old.py\" source_line=7}\n"
	    "c = f32[] negate(a), metadata={stack_frame_id=9} }");
	HloMetadata framed = hlo_instr_metadata(test_instr(module, "a"));
	g_assert_cmpstr(framed.op_name, ==, "n");
	g_assert_cmpstr(framed.source.function, ==, "loss");
	HloSourceLine line;
	int64_t caller = hlo_module_frame(module, framed.frame, &line);
	g_assert_cmpint(hlo_module_frame(module, caller, &line), ==, 0);
	g_assert_cmpint(line.line, ==, 40);
	g_assert_cmpstr(hlo_instr_metadata(test_instr(module, "b")).source.file, ==, "old.py");
	g_assert_null(hlo_instr_metadata(test_instr(module, "c")).source.file);
}
