#include "ir/base/child.h"

#include "tests/support/test.h"

enum { PATIENCE_MS = 60000, MIB = 1 << 20 };

static Child *
finished(const char *line, ChildRole role, GBytes *input, int64_t deadline_ms)
{
	Child *child = child_start((const char *[]){ "sh", "-c", line, NULL }, role, NULL);
	g_assert_true(child_wait(child, input, deadline_ms, NULL));
	return child;
}

static GBytes *
more_than_a_pipe_holds(void)
{
	return g_bytes_new_take(g_strnfill(3 * MIB, 'x'), 3 * MIB);
}

TEST(child, both_pipes_flow_while_it_is_fed)
{
	g_autoptr(GBytes) input = more_than_a_pipe_holds();
	g_autoptr(Child) child = finished("tee /dev/stderr; echo end >&2", CHILD_WORKER, input, PATIENCE_MS);
	g_assert_cmpint(child->status, ==, 0);
	g_assert_cmpmem(child->output->str, child->output->len, g_bytes_get_data(input, NULL), 3 * MIB);
	g_assert_cmpuint(child->log->len, ==, MIB);
	g_assert_true(g_str_has_suffix(child->log->str, "xend\n"));
}

TEST(child, it_need_not_read_its_input)
{
	g_autoptr(GBytes) input = more_than_a_pipe_holds();
	g_autoptr(Child) child = finished("echo a; echo b >&2; exit 3", CHILD_LOGGED, input, PATIENCE_MS);
	g_autofree char *end = child_describe_end(child);
	g_assert_cmpstr(end, ==, "exit status 3");
	g_assert_cmpstr(child->log->str, ==, "a\nb\n");
}

TEST(child, what_it_leaves_running_is_not_waited_for)
{
	g_autoptr(Child) child = finished("yes >&2 & echo done", CHILD_WORKER, NULL, PATIENCE_MS);
	g_assert_false(child->timed_out);
	g_assert_cmpstr(child->output->str, ==, "done\n");
}

TEST(child, the_deadline_ends_a_silent_one_and_an_endless_talker)
{
	static const char *const lines[] = { "sleep 600", "exec >&- 2>&-; sleep 600", "yes" };
	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
		g_autoptr(Child) child = finished(lines[i], CHILD_LOGGED, NULL, 20);
		g_autofree char *end = child_describe_end(child);
		g_assert_true(child->timed_out);
		g_assert_cmpstr(end, ==, "signal 9 (Killed)");
	}
}

TEST(child, an_interrupt_ends_a_worker)
{
	g_autoptr(Child) child = child_start((const char *[]){ "sleep", "600", NULL }, CHILD_WORKER, NULL);
	g_autoptr(GError) error = NULL;
	hlo_set_interrupted(true);
	g_assert_false(child_wait(child, NULL, PATIENCE_MS, &error));
	hlo_set_interrupted(false);
	g_assert_error(error, HLO_ERROR, HLO_ERROR_INTERRUPTED);
	g_assert_false(child->timed_out);
	g_assert_cmpint(child->pid, ==, 0);
}
