/* After any sequence of commands, each state saves to the bytes that it had when it was made. */
#include "ir/text/read.h"
#include "tests/support/history_test.h"

enum { SEEDS = 12, MOVES = 250 };

/* What the test expects of a revision, kept apart from the history. */
typedef struct {
	GPtrArray *texts; /* after 0, 1, ... steps */
	guint parent, redo, cursor;
	bool is_pass, aborted;
} Expected;

typedef struct {
	GRand *random;
	char *path; /* NULL in memory */
	Workspace *ws;
	GArray *revisions; /* of Expected; the first entry is unused */
	guint current;
} Model;

static Expected *
expected(const Model *model, guint number)
{
	return &g_array_index(model->revisions, Expected, number);
}

static const char *
expected_text(const Model *model, guint number)
{
	return expected(model, number)->texts->pdata[expected(model, number)->cursor];
}

static guint
below(const Model *model, guint limit)
{
	return (guint)g_rand_int_range(model->random, 0, (gint32)limit);
}

static void
expect_visit(Model *model, guint number)
{
	model->current = number;
	for (; expected(model, number)->parent; number = expected(model, number)->parent) {
		expected(model, number)->aborted = false;
		expected(model, expected(model, number)->parent)->redo = number;
	}
}

static void
expect_revision(Model *model, GPtrArray *texts, bool is_pass)
{
	Expected revision = {
		.texts = texts, .parent = model->current, .cursor = texts->len - 1, .is_pass = is_pass
	};
	g_array_append_val(model->revisions, revision);
	expect_visit(model, model->revisions->len - 1);
}

static void
expect_text(Model *model, const char *text)
{
	GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(texts, g_strdup(text));
	expect_revision(model, texts, false);
}

static void
run(Model *model)
{
	static const char *const passes[] = { "dce", "cse", "tuple-simplifier" };
	Trace *trace = test_run(model->ws, passes[below(model, G_N_ELEMENTS(passes))]);
	GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
	for (StepNumber cursor = 0; cursor <= trace->n_steps; cursor++) {
		trace_seek(trace, cursor);
		g_ptr_array_add(texts, test_saved(trace->module));
	}
	g_assert_cmpstr(texts->pdata[0], ==, expected_text(model, model->current));
	expect_revision(model, texts, true);
}

static void
edit(Model *model)
{
	g_autoptr(GString) text = g_string_new(expected_text(model, model->current));
	g_autofree char *lines =
	    g_strdup_printf("  p.%1$u = f32[] constant(%1$u)\n  q.%1$u = f32[] constant(%1$u)\n  ROOT",
	                    model->revisions->len);
	g_string_replace(text, "  ROOT", lines, 1);
	g_autoptr(GBytes) bytes = hlo_bytes_of(hlo_text(text->str));
	g_assert_true(workspace_commit(model->ws, bytes, "edit", NULL, NULL));
	expect_text(model, text->str);
}

static void
step_or_back(Model *model)
{
	Expected *current = expected(model, model->current);
	guint cursor = below(model, current->texts->len);
	g_assert_cmpint(workspace_seek(model->ws, MIN(cursor, current->cursor), cursor, NULL), ==,
	                current->is_pass);
	current->cursor = cursor;
}

static void
go(Model *model, int64_t number)
{
	if (!number)
		return;
	g_assert_true(workspace_goto(model->ws, test_revision(model->ws, 1, number), NULL));
	expect_visit(model, (guint)number);
}

static void
undo(Model *model)
{
	go(model, expected(model, model->current)->parent);
}

static void
redo(Model *model)
{
	go(model, expected(model, model->current)->redo);
}

static void
jump(Model *model)
{
	go(model, 1 + below(model, model->revisions->len - 1));
}

static void
abort_pass(Model *model)
{
	Expected *current = expected(model, model->current);
	bool waiting = current->cursor + 1 < current->texts->len;
	g_assert_cmpint(workspace_abort(model->ws, NULL), ==, waiting);
	if (!waiting)
		return;
	current->aborted = true;
	model->current = current->parent;
	expected(model, model->current)->redo = 0;
	for (guint number = 1; number < model->revisions->len; number++)
		if (expected(model, number)->parent == model->current && !expected(model, number)->aborted)
			expected(model, model->current)->redo = number;
}

static void
reopen(Model *model)
{
	if (!model->path)
		return;
	workspace_close(model->ws);
	model->ws = test_workspace(model->path);
}

static void
check_revision(const Model *model, guint number)
{
	g_autoptr(HloModule) module = workspace_read(model->ws, test_revision(model->ws, 1, number), NULL);
	g_autofree char *saved = test_saved(module);
	g_assert_cmpstr(saved, ==, expected_text(model, number));
}

static void
check_current(const Model *model)
{
	const Revision *current = workspace_current(model->ws);
	g_assert_cmpint(current->number, ==, model->current);
	g_assert_cmpint(current->redo, ==, expected(model, model->current)->redo);
	/* Not always, so that moves also follow one another without the module catching up. */
	if (below(model, 2)) {
		g_autofree char *shown = test_shown(model->ws);
		g_assert_cmpstr(shown, ==, expected_text(model, model->current));
	}
}

static void
play(guint32 seed, char *path)
{
	static void (*const moves[])(Model *) = { run,  run,  edit, step_or_back, step_or_back, step_or_back,
		                                  undo, redo, jump, abort_pass,   reopen };
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autoptr(GArray) revisions = g_array_new(FALSE, TRUE, sizeof(Expected));
	Model model = { random, path, test_workspace(path), g_array_set_size(revisions, 1), 0 };
	test_load(model.ws, test_untidy_module);
	expect_text(&model, test_untidy_module);

	for (int i = 0; i < MOVES && !g_test_failed(); i++) {
		moves[below(&model, G_N_ELEMENTS(moves))](&model);
		check_current(&model);
		check_revision(&model, 1 + below(&model, revisions->len - 1));
	}
	reopen(&model);
	for (guint number = 1; number < revisions->len; number++) {
		check_revision(&model, number);
		g_ptr_array_unref(expected(&model, number)->texts);
	}
	workspace_close(model.ws);
}

TEST(history, every_state_keeps_its_bytes)
{
	for (guint32 seed = 1; seed <= SEEDS && !g_test_failed(); seed++) {
		g_test_message("seed %u", seed);
		g_autofree char *path = seed % 4 ? g_strdup_printf("%s/%u.db", test_folder(), seed) : NULL;
		play(seed, path);
	}
}
