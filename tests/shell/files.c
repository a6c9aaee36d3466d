/* Writing never loses a file, and a path means what the user meant. */
#include <unistd.h>

#include "tests/shell/dialogue.h"

#define MODULE "examples/train_step.hlo"
#define TINY "HloModule tiny\nENTRY e {\n  x = f32[] parameter(0)\n}\n"

static void
assert_prints(const char *line, const char *expected)
{
	g_auto(Run) run = run_sh(line);
	g_assert_cmpstr(run.err, ==, "");
	g_assert_cmpstr(run.out, ==, expected);
	g_assert_cmpint(run.status, ==, 0);
}

static void
assert_kept(const char *file, const char *line, const char *reason)
{
	g_autofree char *script =
	    g_strdup_printf("cp %s before; %s; status=$?; cmp %s before && exit $status", file, line, file);
	g_auto(Run) run = run_sh(script);
	g_assert_cmpstr(run.out, ==, "");
	assert_contains(run.err, reason);
	g_assert_cmpint(run.status, ==, 1);
}

TEST(files, every_writer_spares_what_is_protected_unless_forced)
{
	static const struct {
		const char *make, *name, *reason;
	} files[] = {
		{ "hlosh " MODULE " --session h.db", "h.db", "belongs to a history" },
		{ "cp tests/data/history-with-wal.db* .", "history-with-wal.db", "belongs to a history" },
		{ "cp tests/data/history-with-wal.db* .", "history-with-wal.db-wal", "belongs to a history" },
		{ "cp " MODULE " module_0007.jit_f.before_optimizations.txt",
		  "module_0007.jit_f.before_optimizations.txt", "of a dump" },
		{ "echo ir > 17.module_0007.jit_f.ir-no-opt.ll", "17.module_0007.jit_f.ir-no-opt.ll",
		  "of a dump" },
		{ "cat tiny tiny > two", "two", "several modules" },
		{ "cat tiny tiny | gzip > two.gz", "two.gz", "several modules" },
		{ "cat tiny tiny | head -n 7 > broken", "broken", "several modules" },
	};
	/* Each writes through a link, which has the ending that it needs. */
	static const char *const writers[] = { ":save l.hlo",   ":export l.hlorc",  ":report l.html",
		                               ":dot -o l.dot", ":memory -o l.dot", ":eval -o l.npy" };
	run_write("tiny", TINY);
	for (size_t f = 0; f < G_N_ELEMENTS(files); f++) {
		for (size_t w = 0; w < G_N_ELEMENTS(writers); w++) {
			const char *name = files[f].name;
			g_autofree char *make =
			    g_strdup_printf("rm -f %s; %s; ln -sf %s %s", name, files[f].make, name,
			                    strrchr(writers[w], ' '));
			g_autofree char *plain = g_strdup_printf("hlosh tiny -c '%s'", writers[w]);
			g_autofree char *forced = g_strdup_printf(
			    "hlosh tiny -c '%s --force' > /dev/null && ! cmp -s %s before", writers[w], name);
			assert_prints(make, "");
			assert_kept(name, plain, files[f].reason);
			assert_prints(forced, "");
		}
	}
}

TEST(files, a_redirect_cannot_be_forced_but_the_output_option_can)
{
	run_write("two", TINY TINY);
	assert_kept("two", "hlosh " MODULE " -c ':save other --force > two'", "or remove it first");
	assert_kept("two", "hlosh two -o two", "replace it with --force");
	assert_prints("hlosh two -o two --force; cat two", TINY);
}

TEST(files, an_open_history_is_never_replaced)
{
	assert_prints("hlosh " MODULE " --session h.db; ln h.db hard", "");
	static const char *const lines[] = {
		"hlosh --session h.db -c ':save h.db --force'",
		"hlosh --session h.db -c ':export hard --force'",
		"hlosh --session h.db -c ':save h.db-journal --force'",
		"hlosh --session h.db -c ':log > h.db'",
		"hlosh --session h.db -c ':save /dev/fd/7 --force' 7>> h.db",
		"hlosh --session new.db -c ':echo lost > new.db'",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
		assert_kept("h.db", lines[i], "belongs to an open history");

	Dialogue other = dialogue_on_pipes("exec hlosh --session h.db -i -c ':echo ready'");
	g_free(dialogue_hear(&other, "ready\n"));
	assert_kept("h.db", "hlosh " MODULE " -o h.db --force", "belongs to an open history");
	g_assert_cmpint(dialogue_end(&other, NULL), ==, 0);
}

TEST(files, an_input_is_replaced_only_by_a_module)
{
	run_write("s.hlorc", ":export s.hlorc\n");
	assert_prints("cp " MODULE " m.hlo; mkdir sub; hlosh m.hlo --session h.db", "");
	assert_kept("m.hlo", "hlosh m.hlo -c ':list > ./m.hlo'", "was loaded");
	assert_kept("m.hlo", "hlosh -c ':load m.hlo > m.hlo'", "was loaded");
	assert_kept("m.hlo", "hlosh m.hlo " MODULE " -c ':export m.hlo'", "was loaded");
	assert_kept("m.hlo", "hlosh m.hlo -c ':save m.hlo --strip'", "was loaded");
	assert_kept("m.hlo", "(cd sub; hlosh --session ../h.db -c ':list > ../m.hlo')", "was loaded");
	assert_kept("m.hlo", "hlosh - -c ':list > m.hlo' < m.hlo", "standard input");
	assert_kept("s.hlorc", "hlosh m.hlo s.hlorc", "a script that is running");
	assert_prints("hlosh m.hlo --passes=dce > tidy; hlosh m.hlo --passes=dce -o m.hlo; cmp tidy m.hlo",
	              "");
}

TEST(files, a_stream_is_added_to)
{
	run_write("tiny", TINY);
	static const char *const lines[] = {
		"hlosh tiny -o /dev/stdout >> log",       "hlosh tiny -o /dev/stderr 2>> log",
		"hlosh tiny -o /dev/fd/5 5>> log",        "hlosh tiny -o log >> log",
		"hlosh tiny -o /dev/stdout | cat >> log", "hlosh tiny -c ':save - > /dev/stdout' >> log",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
		g_autofree char *line = g_strdup_printf("echo old > log; %s; cat log", lines[i]);
		assert_prints(line, "old\n" TINY);
	}
	assert_prints("(echo a; hlosh tiny -o /dev/stdout; echo b) > log; cat log", "a\n" TINY "b\n");
}

TEST(files, links_and_modes_stay)
{
	run_write("tiny", TINY);
	assert_prints("mkdir d; ln -s new d/link; hlosh tiny -o d/link; test -L d/link && cat d/new", TINY);
	assert_prints("chmod 664 d/new; umask 077; hlosh tiny -o d/link; stat -c %a d/new; ls -A d",
	              "664\nlink\nnew\n");
	assert_prints("umask 027; hlosh tiny -o fresh; stat -c %a fresh", "640\n");
}

TEST(files, the_owner_stays)
{
	g_auto(Run) can = run_sh("touch theirs && chown 1:2 theirs && setpriv --bounding-set -chown true");
	if (geteuid() != 0 || can.status != 0) {
		g_test_skip("cannot make a file of another user");
		return;
	}
	run_write("tiny", TINY);
	assert_prints("hlosh " MODULE " -o theirs; cmp theirs " MODULE "; stat -c %u:%g theirs", "1:2\n");
	assert_prints("setpriv --bounding-set -chown hlosh tiny -o theirs; stat -c %u:%g theirs; cat theirs",
	              "1:2\n" TINY);
	assert_kept("theirs", "(ulimit -f 1; setpriv --bounding-set -chown hlosh " MODULE " -o theirs)",
	            "File too large");
}

TEST(files, gz_is_compressed)
{
	assert_prints("hlosh " MODULE " -o m.gz; gzip -dc m.gz | cmp - " MODULE, "");
	assert_prints(
	    "hlosh -c ':echo a > a.gz' -c '# nothing' -c ':set pager off > empty.gz'; gzip -dc a.gz empty.gz",
	    "a\n");
	assert_prints("hlosh m.gz -c ':export s.hlorc.gz' > /dev/null; gzip -t s.hlorc.gz; hlosh s.hlorc.gz",
	              "train_step: 5 computations, 49 instructions\n");
}

TEST(files, nothing_after_a_gzip_member_is_dropped)
{
	run_write("tiny", TINY);
	assert_prints("gzip -k tiny; (cat tiny.gz tiny.gz; printf '\\0\\0\\n') | hlosh -c ':load -'",
	              "tiny: 1 computation, 1 instruction\ntiny-2: 1 computation, 1 instruction\n");
	assert_kept("tiny", "cat tiny.gz tiny > mixed.gz; hlosh mixed.gz",
	            "mixed.gz: 52 bytes that are not gzip follow");
	assert_kept("tiny", "head -c 40 tiny.gz | hlosh -", "cut off or damaged");
}

TEST(files, a_tilde_is_home_in_every_path)
{
	run_write(
	    "two.hlo",
	    "ENTRY e {\n a = f32[] parameter(0)\n b = f32[] parameter(1)\n ROOT c = f32[] add(a, b)\n}\n");
	run_write("one.hlo", "ENTRY e {\n ROOT a = f32[] constant(1.5)\n}\n");
	assert_prints("mkdir d; cd d; hlosh '~/one.hlo' --session=~/h.db --output=~/copy.hlo -c ':eval "
	              "-o=~/a.npy >~/said'"
	              " && test -s ../h.db -a -s ../copy.hlo -a -s ../said"
	              " && hlosh -c ':load ~/two.hlo > /dev/null' -c ':eval --args=~/a.npy,~/a.npy' | grep "
	              "-c 'f32\\[\\] 3$' && ls -A",
	              "1\n");
	assert_prints("HOME=\"/a 'b\" hlosh -c \":echo ~ ~/'c d' '~/e' \\\\~/f 'g,~/h' @~1 ~no-such-user/i\"",
	              "/a 'b /a 'b/c d ~/e ~/f g,~/h @~1 ~no-such-user/i\n");
	assert_prints("test \"$(hlosh -c ':echo ~root/x')\" = ~root/x", "");
}

TEST(files, a_session_path_goes_through_links_as_the_system_does)
{
	assert_prints("mkdir -p real/deep; ln -s real/deep link; cd link; hlosh ~/" MODULE
	              " --session ../s.db;"
	              "cd; hlosh --session link/../s.db -c :modules; find . -name s.db",
	              "* train_step  revision 1 of 1, 49 instructions\n./real/s.db\n");
}

TEST(files, resume_ignores_a_relative_state_folder_and_names_a_free_history)
{
	assert_prints("mkdir -p .local/state/hlosh; cd .local/state/hlosh; hlosh ~/" MODULE
	              " --session old.db;"
	              "cp old.db new.db; touch -d yesterday old.db",
	              "");
	Dialogue first = dialogue_on_pipes("XDG_STATE_HOME=relative exec hlosh --resume -i -c :modules");
	g_autofree char *heard = dialogue_hear(&first, "49 instructions\n");
	g_assert_nonnull(heard);
	g_auto(Run) second = run_hlosh("--resume", NULL);
	g_assert_cmpint(second.status, ==, 1);
	g_assert_true(g_regex_match_simple("new.db, is in use .* --session '.*/old.db'\n", second.err, 0, 0));
	g_assert_cmpint(dialogue_end(&first, NULL), ==, 0);
}

TEST(files, reading_the_open_history_keeps_its_lock_and_a_copy_is_whole)
{
	Dialogue first = dialogue_on_pipes("exec hlosh --session h.db -i " MODULE);
	dialogue_say(&first,
	             ":run cse\n:load h.db\n:replay h.db\n:eval --args h.db\n:save h.db\n:echo ready\n");
	g_autofree char *heard = dialogue_hear(&first, "ready\n");
	assert_contains(heard, "open it with hlosh --session");
	assert_kept("h.db", "hlosh --session h.db -c ':run dce'", "is open in another hlosh");
	assert_prints("cp h.db copy.db; hlosh --session copy.db -c :modules",
	              "* train_step  revision 2 of 2, 48 instructions\n");
	dialogue_end(&first, NULL);
}

TEST(files, a_module_cut_before_its_entry_gets_a_warning)
{
	g_auto(Run) cut = run_sh("printf 'HloModule m\\n%%sum (a: f32[]) -> f32[] {\\n ROOT %%a = f32[] "
	                         "parameter(0)\\n}\\n' | hlosh -");
	g_assert_cmpint(cut.status, ==, 0);
	assert_contains(cut.err, "ends before the ENTRY of m");
	assert_prints("printf 'HloModule m\\nsum {\\n ROOT a = f32[] parameter(0)\\n}\\n' | hlosh - " MODULE,
	              "");
}

TEST(files, stripping_a_kernel_says_that_the_module_cannot_run)
{
	run_write("k.hlo", "k = f32[] custom-call(), custom_call_target=\"t\", "
	                   "backend_config={\"body\":\"L2hvbWUvay5weQ==\"}");
	g_auto(Run) run = run_hlosh("k.hlo", "--json", "-c", ":save s.hlo --strip", NULL);
	assert_contains(run.err, "can no longer run");
	assert_contains(run.out, "\"instruction\":\"k\"");
}
