/* The shell on a pseudo-terminal. */
#include <signal.h>
#include <termios.h>
#include <unistd.h>

#include "tests/shell/dialogue.h"

#define ON_EXAMPLE "hlosh examples/train_step.hlo"
#define PLAIN "exec env NO_COLOR=1 "
#define PROMPT "hlosh train_step@1> "
#define CTRL_C "\003"
#define CTRL_D "\004"
#define CTRL_R "\022"
#define CTRL_U "\025"
#define CTRL_Z "\032"
#define CTRL_BACKSLASH "\034"
#define UP "\033[A"
#define PASTED(text) "\033[200~" text "\033[201~"

/* What it said on the way is dropped. */
static void
expect(Dialogue *shell, const char *text)
{
	g_autofree char *heard = dialogue_hear(shell, text);
	if (!heard)
		assert_contains(shell->heard->str, text);
}

static void
type(Dialogue *shell, const char *keys, const char *expected)
{
	dialogue_say(shell, keys);
	expect(shell, expected);
}

/* Runs a line that ends at the prompt `next`, and checks its answer on the way. */
static void
enter(Dialogue *shell, const char *keys, const char *answer, const char *next)
{
	type(shell, keys, answer);
	expect(shell, next);
}

static Dialogue
open_shell(const char *line, const char *prompt)
{
	Dialogue shell = dialogue_on_terminal(line);
	expect(&shell, prompt);
	return shell;
}

static void
leave(Dialogue *shell)
{
	dialogue_say(shell, CTRL_D);
	g_assert_cmpint(dialogue_end(shell, NULL), ==, 0);
}

TEST(terminal, the_prompt_follows_the_revision)
{
	Dialogue shell = open_shell(PLAIN "hlosh", "hlosh> ");
	enter(&shell, ":load examples/train_step.hlo\n", "5 computations", PROMPT);
	type(&shell, ":step dce\n", "hlosh train_step@2 dce 1/");
	type(&shell, ":continue\n", "hlosh train_step@2> ");
	enter(&shell, ":nope\n", "error: ", "hlosh train_step@2> ");
	leave(&shell);
}

TEST(terminal, tab_completes)
{
	static const char *const cases[][2] = {
		{ ":modu", ":modules " },
		{ "modu", "modules " },
		{ ":assert cou", ":assert count " },
		{ ":save x --mod", "--modern " },
		{ ":run dce,tuple-s", "dce,tuple-simplifier " },
		{ ":list cond", ":list condition " },
		{ ":show %trai", "%trained " },
		{ "%aver", "%averaged " },
		{ ":edit %trai", "%trained " },
		{ ":show body:%local", "body:%local_grad " },
		{ ":find op=all-to", "op=all-to-all " },
		{ ":use tr", ":use train_step " },
		{ ":set pager of", ":set pager off " },
		{ ":load examples/train_s", "examples/train_step.hlo " },
		{ ":stats > examples/tou", "> examples/tour.hlorc " },
	};
	Dialogue shell = open_shell(PLAIN ON_EXAMPLE, PROMPT);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		dialogue_say(&shell, cases[i][0]);
		type(&shell, "\t", cases[i][1]);
		dialogue_say(&shell, CTRL_U);
	}
	enter(&shell, ":echo exampl\t.\n", "exampl.\r\n", PROMPT);
	leave(&shell);
}

TEST(terminal, tab_inserts_what_matches_share_and_then_lists_them_all)
{
	run_write("m.hlo", "ENTRY e {\n  value_b = f32[] constant(1)\n  value_c = f32[] constant(2)\n"
	                   "  value_a = f32[] constant(3)\n}\n");
	Dialogue shell = open_shell(PLAIN "hlosh m.hlo", "@1> ");
	type(&shell, ":show %v\t", "alue_");
	type(&shell, "\t\t", "%value_a  %value_b  %value_c");
	dialogue_say(&shell, CTRL_U);
	leave(&shell);
}

TEST(terminal, tab_lists_a_hundred_matches_and_counts_the_rest)
{
	g_autoptr(GString) module = g_string_new("ENTRY e {\n");
	for (int i = 100; i < 350; i++)
		g_string_append_printf(module, "  v%d = f32[] constant(1)\n", i);
	run_write("m.hlo", g_string_append(module, "}\n")->str);
	Dialogue shell = open_shell(PLAIN "hlosh m.hlo", "@1> ");
	dialogue_say(&shell, ":show %v\t\t");
	g_autofree char *list = dialogue_hear(&shell, "and 150 others");
	g_assert_nonnull(list);
	assert_contains(list, "%v199");
	g_assert_null(strstr(list, "%v200"));
	expect(&shell, "@1> :show %v");
	dialogue_say(&shell, CTRL_U);
	leave(&shell);
}

TEST(terminal, tab_quotes_a_path_with_a_space)
{
	run_write("two words.hlo", "f32[] constant(1)\n");
	Dialogue shell = open_shell(PLAIN "hlosh", "hlosh> ");
	enter(&shell, ":load two\t\n", "1 instruction", "@1> ");
	leave(&shell);
}

TEST(terminal, ctrl_c_drops_a_line_a_search_and_a_paste)
{
	Dialogue shell = open_shell(PLAIN ON_EXAMPLE, PROMPT);
	type(&shell, ":quit", ":quit");
	/* Readline's leaving paste mode returns the cursor, so a later mark would overwrite the prompt. */
	enter(&shell, CTRL_C, "^C\r\n\033[?2004l", PROMPT);
	type(&shell, CTRL_R, "reverse-i-search");
	enter(&shell, CTRL_C, "^C", PROMPT);
	type(&shell, "HloModule half\n", "...> ");
	type(&shell, CTRL_C, PROMPT);
	enter(&shell, ":echo 'al'ive\n", "alive\r\n", PROMPT);
	leave(&shell);
}

TEST(terminal, ctrl_c_stops_a_running_command)
{
	/* The script is a pipe that the shell itself holds open, so it never ends. */
	Dialogue shell = open_shell(
	    "mkfifo endless; exec 3<> endless; echo \":echo 'be'gun\" >&3;" PLAIN ON_EXAMPLE, PROMPT);
	type(&shell, ":replay endless\n", "begun");
	enter(&shell, CTRL_C, "interrupted", PROMPT);
	enter(&shell, ":modules\n", "revision 1 of 1", PROMPT);
	leave(&shell);
}

TEST(terminal, ctrl_c_stops_a_python_that_hangs)
{
	run_write("slow", "#!/bin/sh\necho begun >/proc/$PPID/fd/1\nexec sleep 600\n");
	Dialogue shell = open_shell("chmod +x slow; export HLOSH_PYTHON=./slow;" PLAIN ON_EXAMPLE, PROMPT);
	type(&shell, ":xla compile\n", "begun");
	enter(&shell, CTRL_C, "interrupted", PROMPT);
	enter(&shell, ":modules\n", "revision 1 of 1", PROMPT);
	leave(&shell);
}

/* Which of its two forms `:load` gives depends on the clock, and both say this. */
TEST(terminal, loading_leads_to_the_findings)
{
	Dialogue shell = open_shell(PLAIN "hlosh", "hlosh> ");
	enter(&shell, ":load examples/decode/dump\n", "worth a look", "> ");
	leave(&shell);
}

TEST(terminal, a_message_can_be_pasted)
{
	Dialogue shell = open_shell(PLAIN ON_EXAMPLE, PROMPT);
	type(&shell, ":explain\n", "end with Ctrl-D");
	enter(&shell, "Out of memory allocating 2048 bytes.\n" CTRL_D, "no room for 2 KiB more", PROMPT);
	leave(&shell);
}

TEST(terminal, a_long_table_is_cut_unless_it_goes_to_a_pipe)
{
#define COUNTING                                                                                             \
	":sql WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 20000) SELECT i FROM n"
	Dialogue shell = open_shell(PLAIN "PAGER=cat " ON_EXAMPLE, PROMPT);
	enter(&shell, COUNTING "\n", "and 19,900 more", PROMPT);
	leave(&shell);
	g_auto(Run) run = run_sh("hlosh examples/train_step.hlo -c '" COUNTING "' | grep -c '^ *[0-9]*$'");
	g_assert_cmpstr(run.out, ==, "20000\n");
}

TEST(terminal, pasted_hlo_loads)
{
	Dialogue shell = open_shell(PLAIN "hlosh", "hlosh> ");
	enter(&shell, PASTED("HloModule one\n\nENTRY e {\n\tx = f32[] parameter(0)\n}\n") "\n",
	      "one: 1 computation", "hlosh one@1> ");
	enter(&shell, PASTED(":echo 'fir'st\n:echo 'sec'ond") "\n", "first\r\nsecond\r\n", "hlosh one@1> ");
	enter(&shell, "%y = f32[2] negate(f32[2] %x)\n", "2 instructions", "@1> ");
	leave(&shell);
}

TEST(terminal, hlo_typed_line_by_line_loads)
{
	static const char *const lines[] = {
		"HloModule two\n",
		"\n",
		"f {\n",
		"a = f32[] constant(1)\n",
		"}\n",
		"\n",
		"ENTRY e {\n",
		"x = f32[] call(), to_apply=f\n",
	};
	Dialogue shell = open_shell(PLAIN "hlosh", "hlosh> ");
	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
		type(&shell, lines[i], "...> ");
	enter(&shell, "}\n", "two: 2 computations", "hlosh two@1> ");
	leave(&shell);
}

TEST(terminal, lines_and_history_outlast_the_run)
{
	Dialogue first = open_shell(PLAIN ON_EXAMPLE, PROMPT);
	type(&first, ":run dce\n", "hlosh train_step@2> ");
	enter(&first, PASTED(":echo 'a'1\n:echo 'b'2") "\n", "b2", "@2> ");
	leave(&first);

	Dialogue second = open_shell(PLAIN "hlosh --resume", "hlosh train_step@2> ");
	enter(&second, UP "\n", "a1\r\nb2\r\n", "@2> ");
	leave(&second);
}

TEST(terminal, a_hang_up_loses_nothing)
{
	Dialogue shell = open_shell(PLAIN ON_EXAMPLE " --session h.db", PROMPT);
	type(&shell, ":run dce\n", "hlosh train_step@2> ");
	kill(shell.pid, SIGHUP);
	g_assert_cmpint(dialogue_end(&shell, NULL), ==, 0);
	g_auto(Run) run = run_hlosh("--session", "h.db", "-c", ":modules", NULL);
	assert_contains(run.out, "revision 2 of 2");
}

static char *
all_output(const char *line)
{
	Dialogue program = dialogue_on_terminal(line);
	GString *output = g_string_new(NULL);
	g_assert_cmpint(dialogue_end(&program, output), ==, 0);
	return g_string_free(output, false);
}

TEST(terminal, colour_can_be_turned_off)
{
	g_autofree char *colored = all_output(ON_EXAMPLE " -c :modules");
	g_autofree char *by_variable = all_output(PLAIN ON_EXAMPLE " -c :modules");
	g_autofree char *by_setting = all_output(ON_EXAMPLE " -c ':set color off' -c :modules");
	g_autofree char *redirected = all_output(ON_EXAMPLE " -c ':modules > list'; cat list");
	assert_contains(colored, "\033[36m");
	g_assert_null(strchr(by_variable, '\033'));
	g_assert_cmpstr(by_setting, ==, by_variable);
	g_assert_cmpstr(redirected, ==, by_variable);
}

TEST(terminal, text_from_a_module_is_not_obeyed)
{
	run_write("m.hlo",
	          "ENTRY e { // \033]0;title\007 \xc2\x9b \xff caf\xc3\xa9\n x = f32[] parameter(0)\n}\n");
	g_autofree char *output = all_output("hlosh m.hlo -c ':save -'");
	assert_contains(output, "\\x1b]0;title\\x07 \\xc2\\x9b \\xff caf\xc3\xa9");
}

TEST(terminal, long_output_goes_to_the_pager)
{
	Dialogue shell = open_shell(PLAIN "PAGER='sed s/^/paged:/' " ON_EXAMPLE, PROMPT);
	enter(&shell, ":save -\n", "paged:HloModule", PROMPT);
	dialogue_say(&shell, ":modules\n:set pager off\n:save -\n");
	g_autofree char *unpaged = dialogue_hear(&shell, "ROOT %result");
	g_assert_true(unpaged && !strstr(unpaged, "paged:"));
	expect(&shell, PROMPT);
	leave(&shell);
}

TEST(terminal, a_failing_pager_loses_no_output)
{
	static const char *const pagers[] = { "./missing", "false", "'cat >/dev/null; exit 2'", "'kill $$'" };
	for (size_t i = 0; i < G_N_ELEMENTS(pagers); i++) {
		g_autofree char *line = g_strdup_printf(PLAIN "PAGER=%s " ON_EXAMPLE, pagers[i]);
		Dialogue shell = open_shell(line, PROMPT);
		enter(&shell, ":save -\n", "ROOT %result", PROMPT);
		leave(&shell);
	}
}

TEST(terminal, less_is_told_of_colours_whatever_its_options)
{
	Dialogue own = open_shell(PLAIN "LESS=-i PAGER='echo \"[$LESS]\"' " ON_EXAMPLE, PROMPT);
	enter(&own, ":save -\n", "[-R -i]", PROMPT);
	enter(&own, ":save -\n", "[-R -i]", PROMPT);
	leave(&own);
	Dialogue usual = open_shell("unset LESS;" PLAIN "PAGER='echo \"[$LESS]\"' " ON_EXAMPLE, PROMPT);
	enter(&usual, ":save -\n", "[-R -FX]", PROMPT);
	leave(&usual);
}

/* Like vi and less, it takes both keys calmly. It ends after a line, and changes the file if it has one. */
static void
write_calm_program(void)
{
	run_write("calm", "trap '' INT QUIT; echo waiting; read line </dev/tty; [ $# = 0 ] || sed -i "
	                  "'s/(.*)/(7)/' \"$1\"\n");
}

TEST(terminal, ctrl_c_in_the_pager_is_the_pagers)
{
	write_calm_program();
	Dialogue shell = open_shell(PLAIN "PAGER='sh calm' " ON_EXAMPLE, PROMPT);
	type(&shell, PASTED(":save -\n:echo 'sec'ond") "\n", "waiting");
	type(&shell, CTRL_C, "^C");
	type(&shell, CTRL_BACKSLASH, "^\\");
	enter(&shell, "\n", "second", PROMPT);
	leave(&shell);
}

TEST(terminal, a_pager_ended_by_ctrl_c_has_not_failed)
{
	run_write("brittle", "echo waiting; read line </dev/tty\n");
	Dialogue shell = open_shell(PLAIN "PAGER='sh brittle' " ON_EXAMPLE, PROMPT);
	type(&shell, ":save -\n", "waiting");
	dialogue_say(&shell, CTRL_C);
	g_autofree char *heard = dialogue_hear(&shell, PROMPT);
	g_assert_true(heard && !strstr(heard, "HloModule"));
	leave(&shell);
}

TEST(terminal, ctrl_c_in_the_editor_is_the_editors)
{
	write_calm_program();
	Dialogue shell = open_shell(PLAIN "VISUAL='sh calm' EDITOR=false " ON_EXAMPLE, PROMPT);
	type(&shell, ":edit %rate\n", "waiting");
	type(&shell, CTRL_C, "^C");
	enter(&shell, "\n", "edited (revision 2)", "@2> ");
	enter(&shell, ":show %rate\n", "constant(7)", "@2> ");
	leave(&shell);
}

static void
assert_drafts(const char *expected)
{
	g_auto(Run) drafts = run_sh("cat hlosh-*.hlo | grep -o 'constant(.*)'");
	g_assert_cmpstr(drafts.out, ==, expected);
}

static void
save_draft(void)
{
	g_auto(Run) saved = run_sh("sed -i 's/(.*)/(7)/' hlosh-*.hlo");
	g_assert_cmpint(saved.status, ==, 0);
}

#define HASTY_EDITOR PLAIN "TMPDIR=\"$PWD\" EDITOR=true " ON_EXAMPLE

TEST(terminal, what_is_saved_after_the_editor_returned_is_taken_next_time)
{
	Dialogue shell = open_shell(HASTY_EDITOR, PROMPT);
	enter(&shell, ":edit %rate\n", "the editor returned without saving a change to /", PROMPT);
	save_draft();
	enter(&shell, ":edit %rate\n", "edited (revision 2)", "@2> ");
	enter(&shell, ":show %rate\n", "constant(7)", "@2> ");
	enter(&shell, ":edit %rate\n", "code --wait", "@2> ");
	leave(&shell);
	assert_drafts("");
}

TEST(terminal, what_is_saved_after_the_editor_returned_outlasts_the_shell)
{
	Dialogue shell = open_shell(HASTY_EDITOR, PROMPT);
	enter(&shell, ":edit %rate\n", "nothing changed", PROMPT);
	save_draft();
	leave(&shell);
	assert_drafts("constant(7)\n");
}

TEST(terminal, a_script_leaves_the_file_to_an_editor_that_returned)
{
	run_write("m.hlo", "ENTRY e {\n  c = f32[] constant(1)\n}\n");
	g_auto(Run) run = run_sh("TMPDIR=\"$PWD\" EDITOR='echo screen' hlosh m.hlo -c ':edit %c'");
	g_assert_cmpstr(run.out, ==, "nothing changed\n");
	assert_contains(run.err, "code --wait");
	assert_drafts("constant(1)\n");
}

static bool
reads_lines(const Dialogue *shell)
{
	struct termios modes;
	return tcgetattr(shell->to, &modes) == 0 && (modes.c_lflag & ICANON);
}

TEST(terminal, a_killed_editor_leaves_the_terminal_as_it_was)
{
	Dialogue shell = dialogue_on_terminal("EDITOR='stty raw; kill -9 $$; :' " ON_EXAMPLE
	                                      " -c :edit; echo over; read line");
	expect(&shell, "over");
	g_assert_true(reads_lines(&shell));
	dialogue_say(&shell, "\n");
	g_assert_cmpint(dialogue_end(&shell, NULL), ==, 0);
}

TEST(terminal, the_prompt_works_after_a_stop_and_fg)
{
	/* With -m, sh does job control. Like any shell, it resumes the job with the terminal in line mode. */
	Dialogue shell = open_shell("set -m; NO_COLOR=1 " ON_EXAMPLE
	                            "; for stop in 1 2; do echo paused; read line; stty sane; fg; done; true",
	                            PROMPT);
	type(&shell, ":mod", ":mod");
	type(&shell, CTRL_Z, "paused");
	g_assert_true(reads_lines(&shell));
	type(&shell, "\n", PROMPT ":mod");
	type(&shell, "u\t", "ules ");

	kill(-tcgetpgrp(shell.to), SIGSTOP);
	expect(&shell, "paused");
	type(&shell, "\n", PROMPT ":modules ");
	g_assert_false(reads_lines(&shell));
	enter(&shell, "\n", "revision 1 of 1", PROMPT);
	leave(&shell);
}

TEST(terminal, progress_shows_unless_the_output_is_piped)
{
	/* The first run outlasts the delay before progress shows. */
	run_write("slow", "[ -e begun ] || { touch begun; sleep 0.5; }; ! grep -q negate \"$1\"\n");
	run_write("m.hlo", "ENTRY e {\n  c = f32[] constant(1)\n  n = f32[] negate(c)\n}\n");
	g_autofree char *alone = all_output("hlosh m.hlo -c ':reduce --exec sh slow'");
	g_autofree char *piped = all_output("rm begun; hlosh m.hlo -c ':reduce --exec sh slow' | cat");
	assert_contains(alone, "\033[K");
	assert_contains(piped, "instruction");
	g_assert_null(strstr(piped, "\033[K"));
}

TEST(terminal, only_the_home_rc_file_runs)
{
	run_write(".hlorc", ":echo from home\n");
	run_write("work/.hlorc", ":echo from the working folder\n");
	g_autofree char *usual = all_output("cd work; hlosh -i -c :quit");
	g_autofree char *skipped = all_output("cd work; hlosh -i -c :quit --no-rc");
	g_assert_cmpstr(usual, ==, "from home\r\n");
	g_assert_cmpstr(skipped, ==, "");
}

TEST(terminal, the_shell_starts_after_a_piped_module)
{
	Dialogue shell = open_shell("cat examples/train_step.hlo | NO_COLOR=1 hlosh -", PROMPT);
	enter(&shell, ":modules\n", "revision 1 of 1", PROMPT);
	leave(&shell);
}

TEST(terminal, a_pasted_message_loads_whatever_stands_around_its_hlo)
{
	Dialogue shell = open_shell(PLAIN "hlosh", "hlosh> ");
	enter(&shell,
	      PASTED("help, this is slow:\n> HloModule asked\n> ENTRY e {\n>  x = f32[] parameter(0)\n> "
	             "}\nwhy?") "\n",
	      "skipped 2 lines", "hlosh asked@1> ");
	leave(&shell);
}
