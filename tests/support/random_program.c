#include "tests/support/random_program.h"

#include <stdbool.h>

enum { MOST_DEVICES = 12, DEEPEST = 2, ENTRY_LENGTH = 20, CALLEE_LENGTH = 4 };

#define LOOP_STATE "(u32[], u32[], u32[2], u32[2])"

typedef struct {
	GRand *dice;
	int replicas, partitions;
	GString *computations;
	int n_computations;
} Program;

/* A computation being written. Its values are v0, v1, ... */
typedef struct {
	Program *program;
	GString *text;
	int n_values, depth;
	bool in_step; /* all devices run it together, so it may hold collectives */
} Body;

static int
roll(const Body *body, int sides)
{
	return g_rand_int_range(body->program->dice, 0, sides);
}

#define PICK(body, choices) (choices)[roll(body, G_N_ELEMENTS(choices))]

static int
any_value(const Body *body)
{
	return roll(body, body->n_values);
}

/* Adds a line. In it, `@` is the number of the next value, which keeps helpers' names apart, and each `$` is
 * the name of an earlier value, picked anew. */
G_GNUC_PRINTF(2, 3)
static void
line(Body *body, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_autofree char *text = g_strdup_vprintf(format, args);
	va_end(args);
	g_string_append(body->text, "  ");
	for (const char *c = text; *c; c++) {
		if (*c == '@')
			g_string_append_printf(body->text, "%d", body->n_values);
		else if (*c == '$')
			g_string_append_printf(body->text, "v%d", any_value(body));
		else
			g_string_append_c(body->text, *c);
	}
	g_string_append_c(body->text, '\n');
}

static int
any_divisor(const Body *body, int number)
{
	int divisor = 1 + roll(body, number);
	while (number % divisor != 0)
		divisor++;
	return divisor;
}

/* 0 to count-1; half the time in a random order. */
static void
deal_ids(const Body *body, int *ids, int count)
{
	bool shuffles = roll(body, 2);
	for (int i = 0; i < count; i++) {
		int other = shuffles ? roll(body, i + 1) : i;
		ids[i] = other == i ? i : ids[other];
		ids[other] = i;
	}
}

/* What a collective's numbers stand for. */
typedef struct {
	const char *attributes;
	int n_ids, devices_per_id;
} Mode;

static Mode
any_mode(const Body *body, bool has_global_ids)
{
	int replicas = body->program->replicas, partitions = body->program->partitions;
	if (partitions == 1 || roll(body, 3) == 0)
		return (Mode){ "", replicas, 1 };
	if (!has_global_ids)
		return (Mode){ "channel_id=1, ", partitions, 1 };
	if (roll(body, 3) == 0)
		return (Mode){ "channel_id=1, ", replicas, partitions };
	return (Mode){ "channel_id=1, use_global_device_ids=true, ", replicas * partitions, 1 };
}

/* Groups of `size` ids, but for the last, which takes what is left. */
static char *
groups_of(const Body *body, Mode mode, int size)
{
	int ids[MOST_DEVICES];
	deal_ids(body, ids, mode.n_ids);
	GString *text = g_string_new(mode.attributes);
	g_string_append(text, "replica_groups={{");
	for (int i = 0; i < mode.n_ids; i++)
		g_string_append_printf(text, "%s%d", i == 0 ? "" : i % size ? "," : "},{", ids[i]);
	return g_string_free(g_string_append(text, "}}"), FALSE);
}

static void
add_all_reduce(Body *body)
{
	static const char *const reducers[] = { "add", "add", "maximum", "and", "xor" };
	Mode mode = any_mode(body, true);
	g_autofree char *groups =
	    groups_of(body, mode, roll(body, 3) ? any_divisor(body, mode.n_ids) : 1 + roll(body, mode.n_ids));
	const char *reducer = PICK(body, reducers);
	switch (roll(body, 5)) {
	case 0:
		line(body, "t@ = (u32[2], u32[2], u32[2]) all-reduce($, $, $), %s, to_apply=%s", groups,
		     reducer);
		line(body, "v@ = u32[2] get-tuple-element(t@), index=%d", roll(body, 3));
		break;
	case 1:
		line(body, "t@ = u32[2] all-reduce-start($), %s, to_apply=%s", groups, reducer);
		line(body, "v@ = u32[2] all-reduce-done(t@)");
		break;
	default: line(body, "v@ = u32[2] all-reduce($), %s, to_apply=%s", groups, reducer);
	}
}

static void
add_slice_of_wide(Body *body, int width)
{
	int start = roll(body, width - 1);
	line(body, "v@ = u32[2] slice(wide@), slice={[%d:%d]}", start, start + 2);
}

static void
add_all_gather(Body *body)
{
	Mode mode = any_mode(body, true);
	int size = any_divisor(body, mode.n_ids), width = 2 * size * mode.devices_per_id;
	g_autofree char *groups = groups_of(body, mode, size);
	line(body, "wide@ = u32[%d] all-gather($), %s, dimensions={0}", width, groups);
	add_slice_of_wide(body, width);
}

/* "$, $, $" */
static char *
some_values(int count)
{
	GString *list = g_string_new("$");
	for (int i = 1; i < count; i++)
		g_string_append(list, ", $");
	return g_string_free(list, FALSE);
}

static char *
tuple_shape(int count)
{
	GString *shape = g_string_new("(u32[2]");
	for (int i = 1; i < count; i++)
		g_string_append(shape, ", u32[2]");
	return g_string_free(g_string_append_c(shape, ')'), FALSE);
}

static void
add_reduce_scatter(Body *body)
{
	Mode mode = any_mode(body, true);
	int size = any_divisor(body, mode.n_ids), n_pieces = size * mode.devices_per_id;
	g_autofree char *groups = groups_of(body, mode, size), *pieces = some_values(n_pieces);
	line(body, "t@ = u32[%d] concatenate(%s), dimensions={0}", 2 * n_pieces, pieces);
	line(body, "v@ = u32[2] reduce-scatter(t@), %s, dimensions={0}, to_apply=add", groups);
}

static void
add_all_to_all(Body *body)
{
	Mode mode = any_mode(body, false);
	int size = any_divisor(body, mode.n_ids);
	g_autofree char *groups = groups_of(body, mode, size), *pieces = some_values(size),
	                *shape = tuple_shape(size);
	if (roll(body, 2)) {
		line(body, "t@ = %s all-to-all(%s), %s", shape, pieces, groups);
		line(body, "v@ = u32[2] get-tuple-element(t@), index=%d", roll(body, size));
		return;
	}
	line(body, "t@ = u32[%d] concatenate(%s), dimensions={0}", 2 * size, pieces);
	line(body, "wide@ = u32[%d] all-to-all(t@), %s, dimensions={0}", 2 * size, groups);
	add_slice_of_wide(body, 2 * size);
}

static void
add_broadcast(Body *body)
{
	Mode mode = any_mode(body, false);
	g_autofree char *groups = groups_of(body, mode, any_divisor(body, mode.n_ids));
	line(body, "v@ = u32[2] collective-broadcast($), %s", groups);
}

static void
add_permute(Body *body)
{
	Mode mode = any_mode(body, false);
	int ids[MOST_DEVICES], shift = roll(body, mode.n_ids), n_pairs = mode.n_ids - roll(body, 2);
	deal_ids(body, ids, mode.n_ids);
	g_autoptr(GString) pairs = g_string_new(NULL);
	for (int i = 0; i < n_pairs; i++)
		g_string_append_printf(pairs, "%s{%d,%d}", i ? "," : "", i, ids[(i + shift) % mode.n_ids]);
	line(body, "v@ = u32[2] collective-permute($), %ssource_target_pairs={%s}", mode.attributes,
	     pairs->str);
}

static void
add_arithmetic(Body *body)
{
	static const char *const ops[] = { "add", "subtract", "multiply", "xor", "and", "minimum" };
	line(body, "v@ = u32[2] %s($, $)", PICK(body, ops));
}

static void
add_constant(Body *body)
{
	int first = roll(body, 9);
	line(body, "v@ = u32[2] constant({%d, %d})", first, roll(body, 9));
}

/* A function of a device id, as a mesh coordinate is. */
static void
add_coordinate(Body *body)
{
	static const char *const ops[] = { "divide", "remainder", "shift-right-logical", "and", "maximum" };
	line(body, "id@ = u32[] %s-id()", roll(body, 2) ? "replica" : "partition");
	if (roll(body, 3) == 0) {
		int middle = roll(body, 2);
		line(body, "table@ = u32[5] constant({1, %d, 1, %d, 1})", middle, roll(body, 2));
		line(body, "v@ = u32[2] dynamic-slice(table@, id@), dynamic_slice_sizes={2}");
		return;
	}
	line(body, "by@ = u32[] constant(%d)", 1 + roll(body, 3));
	line(body, "t@ = u32[] %s(id@, by@)", PICK(body, ops));
	line(body, "v@ = u32[2] broadcast(t@), dimensions={}");
}

/* Defines `choice@`, a u32[] from 0 to 3. True if it is surely the same on all devices. */
static bool
add_choice(Body *body)
{
	if (roll(body, 2)) {
		line(body, "choice@ = u32[] constant(%d)", roll(body, 4));
		return true;
	}
	line(body, "first@ = u32[1] slice($), slice={[0:1]}");
	line(body, "scalar@ = u32[] reshape(first@)");
	line(body, "mask@ = u32[] constant(%d)", 1 + roll(body, 3));
	line(body, "choice@ = u32[] and(scalar@, mask@)");
	return false;
}

static void add_values(Body *body, int count);

static Body
begin_callee(const Body *caller, bool in_step)
{
	return (Body){ caller->program, g_string_new(NULL), 0, caller->depth + 1,
		       caller->in_step && in_step };
}

/* Gives the number in its name. */
static int
end_callee(Body *callee)
{
	Program *program = callee->program;
	g_autofree char *text = g_string_free(callee->text, FALSE);
	g_string_append_printf(program->computations, "f%d {\n%s}\n", program->n_computations, text);
	return program->n_computations++;
}

static int
add_function(const Body *caller, bool in_step)
{
	Body callee = begin_callee(caller, in_step);
	line(&callee, "v@ = u32[2] parameter(0)");
	callee.n_values++;
	add_values(&callee, CALLEE_LENGTH - 1);
	return end_callee(&callee);
}

/* Twice, so that the callee has two callers. */
static void
add_calls(Body *body)
{
	int function = add_function(body, true);
	line(body, "v@ = u32[2] call($), to_apply=f%d", function);
	body->n_values++;
	line(body, "v@ = u32[2] call($), to_apply=f%d", function);
}

static void
add_conditional(Body *body)
{
	bool in_step = add_choice(body);
	int first = add_function(body, in_step), second = add_function(body, in_step);
	line(body, "branch@ = s32[] convert(choice@)");
	line(body, "v@ = u32[2] conditional(branch@, $, $), branch_computations={f%d, f%d}", first, second);
}

static void
add_loop(Body *body)
{
	Body step = begin_callee(body, add_choice(body));
	line(&step, "state = " LOOP_STATE " parameter(0)");
	line(&step, "done = u32[] get-tuple-element(state), index=0");
	line(&step, "trips = u32[] get-tuple-element(state), index=1");
	for (; step.n_values < 2; step.n_values++)
		line(&step, "v@ = u32[2] get-tuple-element(state), index=%d", 2 + step.n_values);
	add_values(&step, CALLEE_LENGTH);
	line(&step, "one = u32[] constant(1)");
	line(&step, "next = u32[] add(done, one)");
	line(&step, "ROOT out = " LOOP_STATE " tuple(next, trips, $, $)");
	int step_number = end_callee(&step);

	Body test = begin_callee(body, false);
	line(&test, "state = " LOOP_STATE " parameter(0)");
	line(&test, "done = u32[] get-tuple-element(state), index=0");
	line(&test, "trips = u32[] get-tuple-element(state), index=1");
	line(&test, "ROOT more = pred[] compare(done, trips), direction=LT");

	line(body, "zero@ = u32[] constant(0)");
	line(body, "start@ = " LOOP_STATE " tuple(zero@, choice@, $, $)");
	line(body, "t@ = " LOOP_STATE " while(start@), condition=f%d, body=f%d", end_callee(&test),
	     step_number);
	line(body, "v@ = u32[2] get-tuple-element(t@), index=%d", 2 + roll(body, 2));
}

typedef struct {
	void (*add)(Body *body);
	bool communicates, nests;
} Maker;

static void
add_values(Body *body, int count)
{
	static const Maker makers[] = {
		{ .add = add_arithmetic },
		{ .add = add_arithmetic },
		{ .add = add_constant },
		{ .add = add_coordinate },
		{ .add = add_coordinate },
		{ .add = add_all_reduce, .communicates = true },
		{ .add = add_all_reduce, .communicates = true },
		{ .add = add_all_reduce, .communicates = true },
		{ .add = add_all_gather, .communicates = true },
		{ .add = add_reduce_scatter, .communicates = true },
		{ .add = add_all_to_all, .communicates = true },
		{ .add = add_broadcast, .communicates = true },
		{ .add = add_permute, .communicates = true },
		{ .add = add_calls, .nests = true },
		{ .add = add_conditional, .nests = true },
		{ .add = add_loop, .nests = true },
	};
	while (count > 0) {
		const Maker *maker = &PICK(body, makers);
		if ((maker->communicates && !body->in_step) || (maker->nests && body->depth == DEEPEST))
			continue;
		maker->add(body);
		body->n_values++;
		count--;
	}
}

static void
add_parameters(Body *entry)
{
	int partitions = entry->program->partitions;
	g_autofree char *tiled =
	    partitions % 2 ? g_strdup("")
	                   : g_strdup_printf(", sharding={devices=[2,%d]<=[%d] last_tile_dim_replicate}",
	                                     partitions / 2, partitions);
	const char *annotations[] = { "", ", parameter_replication={true}", ", sharding={replicated}", tiled,
		                      ", sharding={replicated}, parameter_replication={true}" };
	for (; entry->n_values < 3; entry->n_values++)
		line(entry, "v@ = u32[2] parameter(@)%s", PICK(entry, annotations));
}

char *
random_program(guint32 seed)
{
	static const int grids[][2] = { { 4, 1 }, { 6, 1 }, { 1, 4 }, { 1, 8 },
		                        { 2, 2 }, { 3, 2 }, { 2, 3 }, { 3, 4 } };
	static const char *const reducers[] = { "add", "maximum", "and", "xor" };
	g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
	g_autoptr(GString) text = g_string_new(NULL);
	Program program = { .dice = dice, .computations = g_string_new(NULL) };
	Body entry = { .program = &program, .text = text, .in_step = true };
	const int *grid = PICK(&entry, grids);
	program.replicas = grid[0];
	program.partitions = grid[1];

	GString *module = program.computations;
	g_string_printf(module, "HloModule random%u, replica_count=%d, num_partitions=%d\n", seed, grid[0],
	                grid[1]);
	for (size_t i = 0; i < G_N_ELEMENTS(reducers); i++)
		g_string_append_printf(module,
		                       "%s {\n  x = u32[] parameter(0)\n  y = u32[] parameter(1)\n  ROOT r = "
		                       "u32[] %s(x, y)\n}\n",
		                       reducers[i], reducers[i]);
	add_parameters(&entry);
	add_values(&entry, ENTRY_LENGTH);
	g_autofree char *shape = tuple_shape(entry.n_values);
	g_string_append_printf(module, "ENTRY main {\n%s  ROOT all = %s tuple(v0", text->str, shape);
	for (int i = 1; i < entry.n_values; i++)
		g_string_append_printf(module, ", v%d", i);
	return g_string_free(g_string_append(module, ")\n}\n"), FALSE);
}
