/* The program as scripts see it: arguments, streams and exit status. */
#include "tests/shell/run.h"

#define MODULE "examples/train_step.hlo"

TEST(command_line, loading_prints_nothing)
{
	g_auto(Run) run = run_hlosh(MODULE, NULL);
	g_assert_cmpint(run.status, ==, 0);
	g_assert_cmpstr(run.out, ==, "");
	g_assert_cmpstr(run.err, ==, "");
}

TEST(command_line, saves_the_bytes_that_it_read)
{
	static const char text[] =
	    "\xef\xbb\xbfHloModule m\r\n\r\nENTRY e {\r\n\tx = f32[] parameter(0) // \xff\033\r\n}";
	run_write("m.hlo", text);
	g_auto(Run) from_file = run_hlosh("m.hlo", "-c", ":save -", NULL);
	g_assert_cmpstr(from_file.out, ==, text);
	g_auto(Run) from_input = run_sh("gzip -c m.hlo | hlosh - -c ':save -'");
	g_assert_cmpstr(from_input.out, ==, text);
}

TEST(command_line, a_failure_stops_the_commands)
{
	g_auto(Run) run = run_hlosh("-c", ":echo one", "-c", ":load missing.hlo", "-c", ":echo two", NULL);
	g_assert_cmpint(run.status, ==, 1);
	g_assert_cmpstr(run.out, ==, "one\n");
	assert_contains(run.err, "missing.hlo");
}

TEST(command_line, a_pipe_carries_on_but_fails_at_the_end)
{
	g_auto(Run) run = run_sh("printf ':nope\\n:echo a\\tb' | hlosh");
	g_assert_cmpint(run.status, ==, 1);
	g_assert_cmpstr(run.out, ==, "a b\n");
}

TEST(command_line, reads_a_pipe_after_commands_only_with_i)
{
	g_auto(Run) without = run_sh("echo :echo piped | hlosh -c ':echo given'");
	g_assert_cmpstr(without.out, ==, "given\n");
	g_auto(Run) with = run_sh("echo :echo piped | hlosh -i -c ':echo given'");
	g_assert_cmpstr(with.out, ==, "given\npiped\n");
}

TEST(command_line, wrong_use_exits_with_2)
{
	static const char *const lines[] = {
		"hlosh --nope",
		"hlosh -c",
		"hlosh --passes=dce",
		"hlosh --passes=dec m.hlo",
		"hlosh --resume --session h.db",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
		g_auto(Run) run = run_sh(lines[i]);
		g_assert_cmpint(run.status, ==, 2);
		g_assert_cmpstr(run.out, ==, "");
		assert_contains(run.err, "error: ");
	}
}

TEST(command_line, passes_print_only_the_module)
{
	g_auto(Run) typed = run_hlosh(MODULE, "-c", ":run dce,cse", "-c", ":save typed.hlo", NULL);
	g_autofree char *expected = run_read("typed.hlo");
	g_assert_cmpint(typed.status, ==, 0);
	g_assert_null(strstr(expected, "%worst"));

	g_auto(Run) printed = run_hlosh(MODULE, "--passes=dce,cse", NULL);
	g_assert_cmpstr(printed.out, ==, expected);

	g_auto(Run) written = run_hlosh("--passes", "dce,cse", MODULE, "-o", "out.hlo", NULL);
	g_autofree char *file = run_read("out.hlo");
	g_assert_cmpstr(written.out, ==, "");
	g_assert_cmpstr(file, ==, expected);
}

TEST(command_line, passes_are_kept_in_a_session)
{
	g_auto(Run) first = run_hlosh(MODULE, "--passes=dce", "--session", "h.db", NULL);
	g_auto(Run) second = run_hlosh("--session", "h.db", "-c", ":save -", NULL);
	g_assert_cmpint(second.status, ==, 0);
	g_assert_cmpstr(second.out, ==, first.out);
}

TEST(command_line, lists_passes_and_versions)
{
	g_auto(Run) passes = run_hlosh("--list-passes", NULL);
	assert_contains(passes.out, "\ndce\n");
	g_auto(Run) version = run_hlosh("--version", NULL);
	assert_contains(version.out, "hlosh " PACKAGE_VERSION "\n");
	assert_contains(version.out, "\nSQLite 3.");
}

TEST(command_line, json_answers_a_failure_too)
{
	g_auto(Run) run = run_hlosh("--json", "-c", ":load \xff.hlo", NULL);
	json_auto_t *answer = run_last_json(&run);
	g_assert_cmpint(run.status, ==, 1);
	g_assert_cmpstr(json_string_value(json_object_get(answer, "command")), ==, "load");
	g_assert_true(json_is_false(json_object_get(answer, "ok")));
	assert_contains(json_string_value(json_object_get(answer, "error")), ".hlo");
}

TEST(command_line, work_is_part_of_the_whole_time)
{
	g_auto(Run) run = run_hlosh("--json", "-c", ":load " MODULE, NULL);
	json_auto_t *answer = run_last_json(&run);
	double work = json_number_value(json_object_get(answer, "work_ms"));
	g_assert_cmpfloat(work, >, 0);
	g_assert_cmpfloat(work, <, json_number_value(json_object_get(answer, "ms")));
}

TEST(command_line, scripts_as_people_save_them)
{
	run_write("s.hlorc", "\xef\xbb\xbf# note\r\n\r\n\t:echo\tone \r\nENTRY e {\r\n x = f32[] "
	                     "parameter(0)\r\n}\r\necho two");
	g_auto(Run) run = run_hlosh("s.hlorc", NULL);
	g_assert_cmpstr(run.err, ==, "");
	g_assert_cmpstr(run.out, ==, "one\nmodule_e: 1 computation, 1 instruction\ntwo\n");

	g_auto(Run) wide = run_sh("printf '\\377\\376:\\0e\\0' > wide.hlorc; hlosh wide.hlorc");
	g_assert_cmpint(wide.status, ==, 1);
	assert_contains(wide.err, "UTF-16");

	run_write("cr.hlorc", "# note\r:echo one\r");
	g_auto(Run) one_line = run_hlosh("cr.hlorc", NULL);
	g_assert_cmpint(one_line.status, ==, 1);
	assert_contains(one_line.err, "cr.hlorc:1: a line ends in a lone CR");
}

TEST(command_line, endless_input_is_refused)
{
	g_auto(Run) run = run_sh("hlosh < /dev/zero");
	g_assert_cmpint(run.status, ==, 1);
	assert_contains(run.err, "NUL");
}

TEST(command_line, only_a_terminal_reads_the_rc_file_or_keeps_state)
{
	run_write(".hlorc", ":echo from the rc file\n");
	g_auto(Run) run = run_sh("echo :load " MODULE " | hlosh > /dev/null; echo | hlosh; test ! -e .local");
	g_assert_cmpint(run.status, ==, 0);
	g_assert_cmpstr(run.out, ==, "");
}

TEST(command_line, a_full_output_is_an_error)
{
	g_auto(Run) run = run_sh("printf ':echo a\\n:echo b > after\\n' | hlosh > /dev/full");
	g_autofree char *after = run_read("after");
	g_assert_cmpint(run.status, ==, 1);
	assert_contains(run.err, "cannot write to standard output");
	g_assert_null(after);
}

TEST(command_line, a_failed_save_keeps_the_old_file)
{
	run_write("out.hlo", "old");
	g_auto(Run) run = run_sh("ulimit -f 1; hlosh " MODULE " -c ':save out.hlo'; ls out*");
	g_autofree char *contents = run_read("out.hlo");
	assert_contains(run.err, "cannot write out.hlo: File too large");
	g_assert_cmpstr(contents, ==, "old");
	g_assert_cmpstr(run.out, ==, "out.hlo\n");
}

TEST(command_line, saving_keeps_links_pipes_and_privacy)
{
	run_write("private", "old");
	g_auto(Run) run = run_sh("ln -s private link; mkfifo fifo; cat fifo > copy &"
	                         "hlosh " MODULE " -c ':save link' -c ':save fifo' > /dev/null; wait;"
	                         "cmp private " MODULE " && cmp copy " MODULE
	                         " && stat -c '%F %a' private && test -L link -a -p fifo");
	g_assert_cmpint(run.status, ==, 0);
	g_assert_cmpstr(run.out, ==, "regular file 600\n");
}

TEST(command_line, the_tour_plays)
{
	g_auto(Run) run = run_hlosh(MODULE, "examples/tour.hlorc", NULL);
	g_assert_cmpstr(run.err, ==, "");
	g_assert_cmpint(run.status, ==, 0);
}
