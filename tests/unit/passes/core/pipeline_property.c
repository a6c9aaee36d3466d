/* Random pipelines of all passes, on random programs with loops, calls, fusions and tuples. */
#include "tests/support/builder.h"
#include "tests/support/meaning.h"
#include "tests/support/pass_test.h"

enum { N_PROGRAMS = 40, PASSES_A_PIPELINE = 6, N_VALUES = 16, N_CARRIED = 4 };

#define VECTOR "s32[2]"
#define PAIR "(" VECTOR ", " VECTOR ")"
#define STATE "(s32[], " VECTOR ", " VECTOR ", " PAIR ")"

/* A computation being written. Its vectors are named v0, v1 and so on. */
typedef struct {
	Builder *program;
	GString *text;
	int n_values, depth;
} Scope;

static void grow(Scope *scope, int count);

static int
roll(const Scope *scope, int count)
{
	return (int)builder_roll(scope->program, count);
}

/* Favours the latest, so that most values are read. */
static int
pick(const Scope *scope)
{
	return scope->n_values - 1 - roll(scope, roll(scope, 2) ? scope->n_values : MIN(scope->n_values, 2));
}

static void G_GNUC_PRINTF(2, 3) add_line(Scope *scope, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_string_append_vprintf(scope->text, format, args);
	va_end(args);
	g_string_append_c(scope->text, '\n');
}

static Scope
open_scope(const Scope *outer)
{
	return (Scope){ outer->program, g_string_new(NULL), 0, outer->depth + 1 };
}

/* Writes it into the program as "c" and the number that this gives. */
static int
close_scope(Scope *scope)
{
	int number = scope->program->n_built++;
	g_string_append_printf(scope->program->text, "c%d {\n%s}\n", number, scope->text->str);
	g_string_free(scope->text, TRUE);
	return number;
}

static int
write_function(const Scope *outer, bool fused)
{
	Scope scope = open_scope(outer);
	add_line(&scope, "v0 = " VECTOR " parameter(0)\nv1 = " VECTOR " parameter(1)");
	scope.n_values = 2;
	if (fused)
		add_line(&scope, "v%d = " VECTOR " subtract(v0, v1)", scope.n_values++);
	else
		grow(&scope, 3);
	add_line(&scope, "ROOT r = " PAIR " tuple(v%d, v%d)", scope.n_values - 1, pick(&scope));
	return close_scope(&scope);
}

static void
unpack_state(Scope *scope, const char *state)
{
	int first = scope->n_values;
	add_line(scope, "pair%d = " PAIR " get-tuple-element(%s), index=3", first, state);
	for (int i = 0; i < 2; i++)
		add_line(scope, "v%d = " VECTOR " get-tuple-element(%s), index=%d", scope->n_values++, state,
		         i + 1);
	for (int i = 0; i < 2; i++)
		add_line(scope, "v%d = " VECTOR " get-tuple-element(pair%d), index=%d", scope->n_values++,
		         first, i);
}

static void
pack_state(Scope *scope, const char *name, const char *counter, const int *values)
{
	add_line(scope, "inner%d = " PAIR " tuple(v%d, v%d)", scope->n_values, values[2], values[3]);
	add_line(scope, "%s = " STATE " tuple(%s, v%d, v%d, inner%d)", name, counter, values[0], values[1],
	         scope->n_values);
}

static int
write_body(const Scope *outer)
{
	Scope scope = open_scope(outer);
	add_line(&scope, "s = " STATE " parameter(0)\ni = s32[] get-tuple-element(s), index=0");
	add_line(&scope, "one = s32[] constant(1)\nj = s32[] add(i, one)");
	unpack_state(&scope, "s");
	grow(&scope, 5);
	int next[N_CARRIED];
	for (int i = 0; i < N_CARRIED; i++)
		next[i] = roll(&scope, 2) ? i : pick(&scope);
	pack_state(&scope, "ROOT r", "j", next);
	return close_scope(&scope);
}

static int
write_condition(const Scope *outer)
{
	Scope scope = open_scope(outer);
	add_line(&scope, "s = " STATE " parameter(0)\ni = s32[] get-tuple-element(s), index=0");
	/* Behind a barrier, the trip count is unknown. */
	add_line(&scope, "bound = s32[] constant(%d)\nhidden = s32[] opt-barrier(bound)", roll(&scope, 5));
	add_line(&scope, "ROOT r = pred[] compare(i, %s), direction=LT",
	         roll(&scope, 3) ? "bound" : "hidden");
	return close_scope(&scope);
}

/* Sometimes two loops in a row, which share their body and condition. */
static void
add_loops(Scope *scope)
{
	int body = write_body(scope), condition = write_condition(scope);
	for (int count = roll(scope, 4) ? 1 : 2; count > 0; count--) {
		int at = scope->n_values, first[N_CARRIED];
		for (int i = 0; i < N_CARRIED; i++)
			first[i] = pick(scope);
		g_autofree char *zero = g_strdup_printf("zero%d", at);
		g_autofree char *state = g_strdup_printf("state%d", at);
		g_autofree char *loop = g_strdup_printf("loop%d", at);
		add_line(scope, "%s = s32[] constant(0)", zero);
		pack_state(scope, state, zero, first);
		add_line(scope, "%s = " STATE " while(%s), condition=c%d, body=c%d", loop, state, condition,
		         body);
		unpack_state(scope, loop);
	}
}

static void
add_value(Scope *scope)
{
	static const char *const binary[] = { "add", "multiply", "subtract", "maximum" };
	int a = pick(scope), b = pick(scope), at = scope->n_values;
	int kind = roll(scope, scope->depth < 2 ? 10 : 8);
	if (kind == 9) {
		add_loops(scope);
		return;
	}
	scope->n_values++;
	if (kind == 0) {
		add_line(scope, "v%d = " VECTOR " constant({%d, 1})", at, roll(scope, 2));
	} else if (kind == 1) {
		add_line(scope, "v%d = " VECTOR " all-reduce(v%d), replica_groups={{0,1}}, to_apply=sum", at,
		         a);
	} else if (kind < 6) {
		add_line(scope, "v%d = " VECTOR " %s(v%d, v%d)", at, binary[kind - 2], a, b);
	} else {
		if (kind == 6)
			add_line(scope, "t%d = " PAIR " tuple(v%d, v%d)", at, a, b);
		else if (kind == 7)
			add_line(scope, "t%d = " PAIR " fusion(v%d, v%d), kind=kLoop, calls=c%d", at, a, b,
			         write_function(scope, true));
		else
			add_line(scope, "t%d = " PAIR " call(v%d, v%d), to_apply=c%d", at, a, b,
			         write_function(scope, false));
		add_line(scope, "v%d = " VECTOR " get-tuple-element(t%d), index=%d", at, at, roll(scope, 2));
	}
}

static void
grow(Scope *scope, int count)
{
	for (int goal = scope->n_values + count; scope->n_values < goal;)
		add_value(scope);
}

static char *
random_program(Builder *program)
{
	g_autoptr(GString) text =
	    g_string_new("v0 = " VECTOR " parameter(0)\nv1 = " VECTOR " parameter(1)\n");
	Scope entry = { program, text, 2, 0 };
	grow(&entry, N_VALUES / 2);
	add_loops(&entry);
	grow(&entry, 2);
	add_line(&entry, "ROOT r = tuple(v%d, v%d, v%d)", pick(&entry), entry.n_values - 3,
	         entry.n_values - 5);
	return g_strdup_printf(
	    "HloModule random, replica_count=2\n"
	    "sum {\nx = s32[] parameter(0)\ny = s32[] parameter(1)\nROOT r = s32[] add(x, y)\n}\n"
	    "%sENTRY main {\n%s}\n",
	    program->text->str, text->str);
}

static void
run_pipeline(guint32 seed, GHashTable *rules)
{
	int64_t n_passes = 0;
	while (pass_all()[n_passes])
		n_passes++;
	g_auto(Builder) program = builder_new(seed);
	g_autofree char *text = random_program(&program);
	for (int i = 0; i < PASSES_A_PIPELINE; i++) {
		const Pass *pass = pass_all()[builder_roll(&program, n_passes)];
		g_test_message("seed %u: %s", seed, pass->name);
		g_autoptr(HloModule) module = test_module(text);
		g_autoptr(GError) error = NULL;
		g_autoptr(Trace) trace = pass_run(pass, module, NULL, &error);
		g_assert_no_error(error);
		assert_steps_keep_meaning(trace);
		for (StepNumber number = 1; number <= trace->n_steps; number++)
			g_hash_table_add(rules, g_strdup(trace_step(trace, number)->rule));
		trace_seek(trace, trace->n_steps);
		g_free(text);
		text = test_saved(module);
	}
}

TEST(pipelines, keep_the_meaning_after_every_step)
{
	static const char *const wanted[] = {
		"unused",           "unused-output", "same-value",   "same-operand",
		"element-of-tuple", "inline",        "fold",         "hoist",
		"never-runs",       "runs-once",     "nested-tuple", "unused-element",
		"repeated-element",
	};
	g_autoptr(GHashTable) rules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint32 seed = 0; seed < (g_test_slow() ? 25 : 1) * N_PROGRAMS; seed++)
		run_pipeline(seed, rules);
	for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
		g_assert_cmpstr(g_hash_table_lookup(rules, wanted[i]), ==, wanted[i]);
}
