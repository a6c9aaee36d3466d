/* Random loops that join their pieces: concat motion fires on most, and every step keeps the meaning. */
#include "tests/support/builder.h"
#include "tests/support/meaning.h"
#include "tests/support/pass_test.h"

enum { MOST_PIECES = 4, N_LOOPS = 30 };

typedef struct {
	Built at[MOST_PIECES];
} Pieces;

typedef struct {
	Builder *b;
	size_t count, dim;
	bool equal; /* the pieces have one shape */
	Built scalar, total;
	Pieces state;
} Loop;

static const Sizes SCALAR = { 0 };

static Built
less_its_sum(Loop *loop, Built piece, size_t dim)
{
	Builder *b = loop->b;
	Built sum = builder_add(b, sizes_without(piece.sizes, dim),
	                        "reduce(v%d, v%d), dimensions={%zu}, to_apply=sum", piece.number,
	                        loop->scalar.number, dim);
	Built spread = builder_add(b, piece.sizes, "broadcast(v%d), dimensions={%s}", sum.number,
	                           builder_list(b, dimensions_but(piece.sizes.rank, dim)));
	return builder_add(b, piece.sizes, "subtract(v%d, v%d)", piece.number, spread.number);
}

typedef struct {
	int64_t kind;
	size_t dim;
	Built shared;
} Work;

static Built
work_on_piece(Loop *loop, Work work, Built piece, size_t position)
{
	Builder *b = loop->b;
	int x = piece.number, scalar = loop->scalar.number;
	switch (work.kind) {
	case 0: return builder_add(b, piece.sizes, "add(v%d, v%d)", x, loop->state.at[position].number);
	case 1:
		return builder_add(b, piece.sizes, "multiply(v%d, v%d)", x,
		                   loop->equal ? work.shared.number : x);
	case 2: return builder_add(b, piece.sizes, "clamp(v%d, v%d, limit)", scalar, x);
	case 3: return builder_add(b, piece.sizes, "all-reduce(v%d), to_apply=sum", x);
	case 4:
		return builder_add(b, piece.sizes,
		                   "custom-call(v%d), custom_call_target=\"Sharding\", sharding={replicated}",
		                   x);
	case 5: return less_its_sum(loop, piece, work.dim);
	case 6:
		x = builder_add(b, sizes_with(piece.sizes, work.dim, 1), "reshape(v%d)", x).number;
		x = builder_add(b, sizes_with(piece.sizes, work.dim, 1), "negate(v%d)", x).number;
		return builder_add(b, piece.sizes, "reshape(v%d)", x);
	default:
		scalar = work.kind == 7 ? scalar : builder_add(b, SCALAR, "constant(3)").number;
		scalar = builder_add(b, piece.sizes, "broadcast(v%d), dimensions={}", scalar).number;
		return builder_add(b, piece.sizes, "xor(v%d, v%d)", x, scalar);
	}
}

static Pieces
work_on_pieces(Loop *loop, Pieces pieces)
{
	Builder *b = loop->b;
	Sizes sizes = pieces.at[0].sizes;
	for (int64_t rounds = builder_roll(b, 4); rounds > 0; rounds--) {
		Work work = { .kind = builder_roll(b, 9) };
		work.dim = (size_t)builder_roll(b, (int64_t)sizes.rank);
		work.shared = builder_add(b, sizes, "iota(), iota_dimension=%zu", work.dim);
		for (size_t i = 0; i < loop->count; i++)
			pieces.at[i] = work_on_piece(loop, work, pieces.at[i], i);
		if (builder_roll(b, 3))
			continue;
		Built seen = pieces.at[builder_roll(b, (int64_t)loop->count)];
		loop->total =
		    builder_add(b, SCALAR, "reduce(v%d, v%d), dimensions={%s}, to_apply=sum", seen.number,
		                loop->total.number, builder_list(b, dimensions_but(sizes.rank, sizes.rank)));
	}
	return pieces;
}

/* Joins them, or stacks them on a new dimension; mixes the whole; and cuts it up again. */
static Pieces
join_and_split(Loop *loop, Pieces pieces)
{
	Builder *b = loop->b;
	bool stacked = loop->equal && builder_roll(b, 3) == 0;
	g_autoptr(GString) names = g_string_new(NULL);
	int64_t length = 0;
	for (size_t i = 0; i < loop->count; i++) {
		if (stacked)
			pieces.at[i] = builder_add(b, sizes_with(pieces.at[i].sizes, loop->dim, 1),
			                           "reshape(v%d)", pieces.at[i].number);
		g_string_append_printf(names, "%sv%d", i ? ", " : "", pieces.at[i].number);
		length += pieces.at[i].sizes.at[loop->dim];
	}
	Sizes sizes = pieces.at[0].sizes;
	sizes.at[loop->dim] = length;
	Built whole = builder_add(b, sizes, "concatenate(%s), dimensions={%zu}", names->str, loop->dim);
	whole = builder_add(b, sizes, "reverse(v%d), dimensions={%zu}", whole.number, loop->dim);
	for (size_t i = loop->count; i-- > 0;) {
		int64_t limit = length;
		length -= pieces.at[i].sizes.at[loop->dim];
		pieces.at[i] = builder_slice(b, whole, loop->dim, length, limit);
		if (stacked)
			pieces.at[i] =
			    builder_add(b, loop->state.at[i].sizes, "reshape(v%d)", pieces.at[i].number);
	}
	return pieces;
}

static void
close_with_tuple(Loop *loop, const char *name, const char *counter, Pieces pieces)
{
	g_string_append_printf(loop->b->text, "  %s = tuple(%s, v%d", name, counter, loop->total.number);
	for (size_t i = 0; i < loop->count; i++)
		g_string_append_printf(loop->b->text, ", v%d", pieces.at[i].number);
	g_string_append(loop->b->text, ")\n");
}

static void
write_loop(Builder *b)
{
	Loop loop = { .b = b, .count = 2 + (size_t)builder_roll(b, MOST_PIECES - 1) };
	loop.equal = builder_roll(b, 3);
	Sizes sizes = { .rank = 1 + (size_t)builder_roll(b, 3) };
	for (size_t d = 0; d < sizes.rank; d++)
		sizes.at[d] = 1 + builder_roll(b, 3);
	loop.dim = (size_t)builder_roll(b, (int64_t)sizes.rank);
	g_autoptr(GString) state = g_string_new("(s32[], s32[]");
	for (size_t i = 0; i < loop.count; i++) {
		sizes.at[loop.dim] = loop.equal ? sizes.at[loop.dim] : 1 + builder_roll(b, 3);
		loop.state.at[i].sizes = sizes;
		g_string_append_printf(state, ", s32[%s]", builder_list(b, sizes));
	}

	g_string_append_printf(
	    b->text,
	    "HloModule random, replica_count=2\n"
	    "sum { p = s32[] parameter(0) q = s32[] parameter(1) s = add(p, q) }\n"
	    "more { s = %s) parameter(0) m = compare(s#0, s32[] constant(3)), direction=LT }\n"
	    "body {\n  s = %s) parameter(0)\n  limit = s32[] constant(50)\n"
	    "  i = get-tuple-element(s), index=0\n  next = add(i, s32[] constant(1))\n",
	    state->str, state->str);
	loop.scalar = builder_add(b, SCALAR, "negate(i)");
	loop.total = builder_add(b, SCALAR, "get-tuple-element(s), index=1");
	for (size_t i = 0; i < loop.count; i++)
		loop.state.at[i] =
		    builder_add(b, loop.state.at[i].sizes, "get-tuple-element(s), index=%zu", i + 2);
	close_with_tuple(&loop, "out", "next",
	                 work_on_pieces(&loop, join_and_split(&loop, work_on_pieces(&loop, loop.state))));

	g_string_append(b->text, "}\nENTRY main {\n  zero = s32[] constant(0)\n");
	loop.total = builder_add(b, SCALAR, "constant(1)");
	for (size_t i = 0; i < loop.count; i++)
		loop.state.at[i] = builder_add(b, loop.state.at[i].sizes, "parameter(%zu)", i);
	close_with_tuple(&loop, "first", "zero", loop.state);
	g_string_append(b->text, "  loop = while(first), condition=more, body=body\n}\n");
}

TEST(concat_property, fires_on_most_and_keeps_the_meaning)
{
	guint32 n_moved = 0, n_loops = (g_test_slow() ? 25 : 1) * N_LOOPS;
	for (guint32 seed = 0; seed < n_loops; seed++) {
		g_auto(Builder) b = builder_new(seed);
		write_loop(&b);
		g_autoptr(Trace) trace = test_run_pass("while-loop-concat-code-motion", b.text->str);
		assert_steps_keep_meaning(trace);
		bool joins = false;
		HLO_EACH_INSTR (instr, hlo_module_find_computation(trace->module, "body"))
			joins |= instr->op == HLO_CONCATENATE;
		n_moved += !joins;
	}
	g_assert_cmpuint(n_moved, >, n_loops * 3 / 4);
}
