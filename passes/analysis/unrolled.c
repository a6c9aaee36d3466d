/* Tracing a loop gives the same operation, of one shape and from one call stack, once for each iteration. So
 * operations that occur equally often, and many times, are taken to be one loop's body. */
#include "passes/analysis/unrolled.h"

enum { LEAST_REPEATS = 100, LARGE_CONSTANT_BYTES = 1 << 20 };

/* It is hashed as bytes. */
typedef struct {
	const HloComputation *computation;
	const HloFrame *stack;
	const char *primitive;
	const HloShape *shape;
	int64_t op;
} RepeatKey;

typedef struct {
	const HloInstr *first;
	const HloFrame *stack;
	int64_t count;
} Repeat;

static void
count_repeats(const HloComputation *computation, const HloProvenances *all, HloArena *arena,
              GPtrArray *repeats)
{
	g_auto(HloTable) known = { 0 };
	HLO_EACH_INSTR (instr, computation) {
		HloProvenance source = hlo_provenance(all, instr);
		if (!source.stack || source.basis != HLO_FROM_ITSELF || hlo_instr_only_names(instr))
			continue;
		RepeatKey key = { computation, source.stack, source.primitive, instr->shape->plain,
			          instr->op };
		HloSlot *slot = hlo_table_claim(&known, arena, (HloText){ (const char *)&key, sizeof key });
		Repeat *repeat =
		    slot->value ? slot->value
		                : hlo_arena_copy(arena, &(Repeat){ instr, source.stack, 0 }, sizeof(Repeat));
		slot->value = repeat;
		if (++repeat->count == LEAST_REPEATS)
			g_ptr_array_add(repeats, repeat);
	}
}

static int
fewest_first(const void *left, const void *right)
{
	const Repeat *a = *(Repeat *const *)left, *b = *(Repeat *const *)right;
	return (a->count > b->count) - (a->count < b->count);
}

static const HloFrame *
common_caller(const HloFrame *a, const HloFrame *b)
{
	g_autoptr(GHashTable) frames = g_hash_table_new(NULL, NULL);
	for (; a; a = a->user)
		g_hash_table_add(frames, (void *)a);
	while (b && !g_hash_table_contains(frames, b))
		b = b->user;
	return b;
}

/* Takes the first of the repeats, and those that occur a multiple of as often: a line of an old dump, which
 * has no columns, may hold one operation twice. */
static UnrolledLoop
take_loop(GPtrArray *repeats)
{
	const Repeat *first = repeats->pdata[0];
	UnrolledLoop loop = { .around = hlo_frame_lead(first->stack)->user, .repeats = first->count };
	g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
	guint n_left = 0, busiest = 0;
	for (guint i = 0; i < repeats->len; i++) {
		const Repeat *repeat = repeats->pdata[i];
		if (repeat->count % loop.repeats != 0) {
			repeats->pdata[n_left++] = repeats->pdata[i];
			continue;
		}
		const HloFrame *lead = hlo_frame_lead(repeat->stack);
		guint on_line =
		    GPOINTER_TO_UINT(g_hash_table_lookup(lines, lead->label)) + (guint)repeat->count;
		g_hash_table_insert(lines, (void *)lead->label, GUINT_TO_POINTER(on_line));
		loop.instr = on_line > busiest ? repeat->first : loop.instr;
		busiest = MAX(busiest, on_line);
		loop.around = common_caller(loop.around, lead->user);
		loop.n_instrs += repeat->count;
	}
	g_ptr_array_set_size(repeats, (int)n_left);
	loop.n_lines = g_hash_table_size(lines);
	return loop;
}

static int
largest_loop_first(const void *left, const void *right)
{
	const UnrolledLoop *a = left, *b = right;
	return (a->n_instrs < b->n_instrs) - (a->n_instrs > b->n_instrs);
}

GArray *
find_unrolled_loops(const HloModule *module, const HloProvenances *all)
{
	g_auto(HloArena) arena = { 0 };
	g_autoptr(GPtrArray) repeats = g_ptr_array_new();
	HLO_EACH_COMPUTATION (computation, module)
		count_repeats(computation, all, &arena, repeats);
	g_ptr_array_sort(repeats, fewest_first);
	GArray *loops = g_array_new(FALSE, FALSE, sizeof(UnrolledLoop));
	while (repeats->len) {
		UnrolledLoop loop = take_loop(repeats);
		g_array_append_val(loops, loop);
	}
	g_array_sort(loops, largest_loop_first);
	return loops;
}

static int
largest_first(const void *left, const void *right)
{
	int64_t a = (*(HloInstr *const *)left)->shape->bytes, b = (*(HloInstr *const *)right)->shape->bytes;
	return (a < b) - (a > b);
}

GPtrArray *
find_large_constants(const HloModule *module)
{
	GPtrArray *constants = g_ptr_array_new();
	HLO_EACH_OF (constant, module, HLO_CONSTANT)
		if (constant->shape->bytes >= LARGE_CONSTANT_BYTES)
			g_ptr_array_add(constants, constant);
	g_ptr_array_sort(constants, largest_first);
	return constants;
}
