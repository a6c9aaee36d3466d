/* After the pass, a random module gives the same result with its buffers really shared as it did on values.
 * The machine here shares by rules of its own, so a fault of the analysis does not hide itself. */
#include "ir/graph/query.h"
#include "passes/buffers/clash.h"
#include "tests/support/pass_test.h"
#include "tests/support/test.h"

enum { WIDTH = 4, STATE = 3, TRIPS = 3, N_SEEDS = 300, N_ORDERS = 4 };

#define ARRAY "u32[4]{0}"
#define TRIPLE "(" ARRAY ", " ARRAY ", " ARRAY ")"

typedef struct {
	GRand *dice;
	GString *callees;
	int n_computations;
} RandomModule;

static int write_callee(RandomModule *random, int depth);

static int
pick(RandomModule *random, int count)
{
	return g_rand_int_range(random->dice, 0, count);
}

static void
write_triple(RandomModule *random, GString *text, const char *name, int n_values)
{
	g_string_append_printf(text, "  %s = " TRIPLE " tuple(", name);
	for (int i = 0; i < STATE; i++)
		g_string_append_printf(text, "v%d%s", pick(random, 3) ? pick(random, n_values) : i,
		                       i + 1 < STATE ? ", " : ")\n");
}

static void
write_elements(GString *text, const char *tuple, int first)
{
	for (int i = 0; i < STATE; i++)
		g_string_append_printf(text, "  v%d = " ARRAY " get-tuple-element(%s), index=%d\n", first + i,
		                       tuple, i);
}

static void
write_control_flow(RandomModule *random, GString *text, int n, int depth)
{
	g_autofree char *start = g_strdup_printf("t%d", n), *other = g_strdup_printf("u%d", n),
	                *result = g_strdup_printf("r%d", n);
	write_triple(random, text, start, n);
	int callee = write_callee(random, depth - 1);
	if (pick(random, 2)) {
		g_string_append_printf(text, "  %s = " TRIPLE " while(%s), condition=go, body=c%d\n", result,
		                       start, callee);
	} else {
		write_triple(random, text, other, n);
		g_string_append_printf(text, "  which%d = pred[] constant(%s)\n", n,
		                       pick(random, 2) ? "true" : "false");
		g_string_append_printf(
		    text,
		    "  %s = " TRIPLE
		    " conditional(which%d, %s, %s), true_computation=c%d, false_computation=c%d\n",
		    result, n, start, other, callee, write_callee(random, depth - 1));
	}
	write_elements(text, result, n);
}

/* v0 to v2 are there already. */
static void
write_work(RandomModule *random, GString *text, int depth)
{
	int n = STATE;
	for (int steps = pick(random, 6); steps > 0; steps--, n++) {
		int a = pick(random, n), b = pick(random, n), kind = pick(random, depth ? 8 : 6);
		if (kind == 0)
			g_string_append_printf(text, "  v%d = " ARRAY " add(v%d, v%d)\n", n, a, b);
		else if (kind == 1)
			g_string_append_printf(text, "  v%d = " ARRAY " reverse(v%d), dimensions={0}\n", n,
			                       a);
		else if (kind == 2)
			g_string_append_printf(text, "  v%d = " ARRAY " constant({%d, 50, 600, 7000})\n", n,
			                       a);
		else if (kind == 3)
			g_string_append_printf(text, "  v%d = " ARRAY " copy(v%d)\n", n, a);
		else if (kind < 6)
			g_string_append_printf(text,
			                       "  s%1$d = u32[2]{0} slice(v%3$d), slice={[0:2]}\n  i%1$d = "
			                       "u32[] constant(1)\n  v%1$d = " ARRAY
			                       " dynamic-update-slice(v%2$d, s%1$d, i%1$d)\n",
			                       n, a, b);
		else
			write_control_flow(random, text, n, depth);
		n += kind < 6 ? 0 : STATE - 1;
	}
	write_triple(random, text, "ROOT out", n);
	g_string_append(text, "}\n");
}

static int
write_callee(RandomModule *random, int depth)
{
	int number = random->n_computations++;
	g_autoptr(GString) text = g_string_new(NULL);
	g_string_printf(text, "c%d {\n  state = " TRIPLE " parameter(0)\n", number);
	write_elements(text, "state", 0);
	write_work(random, text, depth);
	g_string_append(random->callees, text->str);
	return number;
}

static char *
random_module(GRand *dice)
{
	g_autoptr(GString) callees = g_string_new("go {\n  state = " TRIPLE
	                                          " parameter(0)\n  ROOT yes = pred[] constant(true)\n}\n"),
	                   entry = g_string_new("ENTRY main {\n");
	RandomModule random = { dice, callees, 0 };
	for (int i = 0; i < STATE; i++)
		g_string_append_printf(entry, "  v%1$d = " ARRAY " parameter(%1$d)\n", i);
	write_work(&random, entry, 2);
	static const char *const donations[] = { "", ", input_output_alias={ {0}: (0, {}) }",
		                                 ", input_output_alias={ {0}: (1, {}), {2}: (0, {}) }" };
	return g_strconcat("HloModule random", donations[pick(&random, 3)], "\n", callees->str, entry->str,
	                   NULL);
}

/* Every leaf of every instruction has a cell, and sharing joins cells. Every loop makes TRIPS trips. */
typedef struct {
	uint32_t elements[WIDTH];
	size_t joined_to; /* 0 if it is its own */
} MachineCell;

typedef struct {
	MachineCell *cells;
	GRand *dice;
	bool is_joining; /* nothing is computed, and what would be passed on is joined */
} SharingMachine;

static MachineCell *
cell_of(const SharingMachine *machine, const HloInstr *instr, size_t leaf)
{
	MachineCell *cell = &machine->cells[1 + STATE * (size_t)instr->id + leaf];
	while (cell->joined_to)
		cell = &machine->cells[cell->joined_to];
	return cell;
}

static void
pass_leaf(const SharingMachine *machine, const HloInstr *to, size_t to_leaf, const HloInstr *from,
          size_t from_leaf)
{
	MachineCell *target = cell_of(machine, to, to_leaf), *source = cell_of(machine, from, from_leaf);
	if (target != source && machine->is_joining)
		target->joined_to = (size_t)(source - machine->cells);
	memmove(target->elements, source->elements, sizeof target->elements);
}

static void
pass_leaves(const SharingMachine *machine, const HloInstr *to, const HloInstr *from)
{
	for (size_t leaf = 0; leaf < to->shape->n_leaves; leaf++)
		pass_leaf(machine, to, leaf, from, leaf);
}

static void run_computation(const SharingMachine *machine, const HloComputation *computation);

static void
run_callee(const SharingMachine *machine, const HloInstr *caller, size_t callee, const HloInstr *given)
{
	pass_leaves(machine, caller->called[callee]->parameters[0], given);
	run_computation(machine, caller->called[callee]);
	pass_leaves(machine, caller, caller->called[callee]->root);
}

/* Element by element, so that an operand in the result's own cell is spoiled as it would be on a device. */
static void
compute(const SharingMachine *machine, const HloInstr *instr)
{
	uint32_t *result = cell_of(machine, instr, 0)->elements;
	const uint32_t *a = cell_of(machine, instr->operands[0], 0)->elements,
	               *b = cell_of(machine, instr->operands[instr->n_operands > 1], 0)->elements;
	for (size_t i = 0; i < WIDTH; i++) {
		if (instr->op == HLO_DYNAMIC_UPDATE_SLICE)
			result[i] = i == 1 || i == 2 ? b[i - 1] : a[i];
		else
			result[i] = instr->op == HLO_ADD ? a[i] + b[i]
			                                 : a[instr->op == HLO_REVERSE ? WIDTH - 1 - i : i];
	}
}

static void
run_instr(const SharingMachine *machine, const HloInstr *instr)
{
	if (instr->op == HLO_TUPLE) {
		for (size_t i = 0; i < instr->n_operands; i++)
			pass_leaf(machine, instr, i, instr->operands[i], 0);
	} else if (instr->op == HLO_GET_TUPLE_ELEMENT) {
		pass_leaf(machine, instr, 0, instr->operands[0],
		          (size_t)hlo_instr_attr(instr, HLO_ATTR_INDEX)->integer);
	} else if (instr->op == HLO_WHILE) {
		pass_leaves(machine, instr, instr->operands[0]);
		for (int trip = 0; trip < TRIPS; trip++)
			run_callee(machine, instr, HLO_WHILE_BODY, instr);
	} else if (instr->op == HLO_CONDITIONAL) {
		for (size_t k = 0; k < instr->n_called; k++)
			if (machine->is_joining || k == !cell_of(machine, instr->operands[0], 0)->elements[0])
				run_callee(machine, instr, k, instr->operands[k + 1]);
	} else if (instr->op == HLO_DYNAMIC_UPDATE_SLICE && machine->is_joining) {
		pass_leaves(machine, instr, instr->operands[0]);
	} else if (instr->n_operands) {
		compute(machine, instr);
	}
}

/* In any order that operands and control edges allow. */
static void
run_computation(const SharingMachine *machine, const HloComputation *computation)
{
	g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
	while (g_hash_table_size(done) < computation->n_instrs) {
		HLO_EACH_INSTR (instr, computation) {
			bool is_ready = g_rand_boolean(machine->dice);
			for (size_t i = 0; i < hlo_instr_n_inputs(instr); i++)
				is_ready &= g_hash_table_contains(done, hlo_instr_input(instr, i));
			if (is_ready && g_hash_table_add(done, instr))
				run_instr(machine, instr);
		}
	}
}

static void
fill_inputs(const SharingMachine *machine, const HloModule *module)
{
	HLO_EACH_OF (constant, module, HLO_CONSTANT)
		memcpy(cell_of(machine, constant, 0)->elements, constant->literal->data,
		       (size_t)constant->shape->bytes);
	for (size_t k = 0; k < STATE; k++)
		for (size_t i = 0; i < WIDTH; i++)
			cell_of(machine, module->entry->parameters[k], 0)->elements[i] =
			    (uint32_t)(1000003 * (k * WIDTH + i + 1));
}

/* The outputs, and the arguments that are not donated, as they are after the run. */
static char *
run_module(const HloModule *module, GRand *dice, bool shares)
{
	g_autofree MachineCell *cells = g_new0(MachineCell, 1 + STATE * (size_t)hlo_module_instr_ids(module));
	SharingMachine machine = { cells, dice, true };
	const HloComputation *entry = module->entry;
	const HloAttr *header = hlo_attrs_find(module->attrs, HLO_ATTR_INPUT_OUTPUT_ALIAS);
	bool is_donated[STATE] = { false };
	if (shares)
		run_computation(&machine, entry);
	for (size_t i = 0; header && i < header->aliases.n; i++) {
		is_donated[header->aliases.at[i].operand] = true;
		if (shares)
			pass_leaf(&machine, entry->root, (size_t)header->aliases.at[i].output.at[0],
			          entry->parameters[header->aliases.at[i].operand], 0);
	}
	machine.is_joining = false;
	fill_inputs(&machine, module);
	run_computation(&machine, entry);
	GString *text = g_string_new(NULL);
	for (size_t k = 0; k < STATE; k++)
		for (size_t i = 0; i < WIDTH; i++)
			g_string_append_printf(
			    text, "%u/%u ", cell_of(&machine, entry->root, k)->elements[i],
			    is_donated[k] ? 0 : cell_of(&machine, entry->parameters[k], 0)->elements[i]);
	return g_string_free(text, FALSE);
}

TEST(copy_insertion, shared_buffers_give_what_values_do)
{
	int n_spoiled = 0;
	for (guint32 seed = 0; seed < N_SEEDS; seed++) {
		g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
		g_autofree char *text = random_module(dice);
		g_autoptr(HloModule) before = test_module(text);
		g_autofree char *expected = run_module(before, dice, false),
		                *unprotected = run_module(before, dice, true);
		n_spoiled += !g_str_equal(expected, unprotected);
		g_autoptr(Trace) trace = test_run_pass("copy-insertion", text);
		for (int order = 0; order < N_ORDERS; order++) {
			g_autofree char *found = run_module(trace->module, dice, true);
			if (!g_str_equal(found, expected))
				g_error("seed %u gives another result:\n%s", seed, test_saved(trace->module));
		}
		g_autoptr(AliasAnalysis) analysis = aliases_new(trace->module, NULL);
		g_autoptr(GArray) clashes = clashes_of_module(analysis, (ClashRules){ 0 });
		if (clashes->len)
			g_error("seed %u: %s\n%s", seed, clash_words(&g_array_index(clashes, Clash, 0)),
			        test_saved(trace->module));
	}
	g_assert_cmpint(n_spoiled, >, N_SEEDS / 3);
}

/* How many of its copies are needed. */
static int
compare_causes(const HloModule *module, guint32 seed)
{
	int n_needed = 0;
	g_autoptr(AliasAnalysis) analysis = aliases_new(module, NULL);
	for (guint i = 0; i < analysis->values->len; i++) {
		BufferValue *copy = analysis->values->pdata[i];
		for (int by_schedule = 0; copy->source && by_schedule < 2; by_schedule++) {
			g_autoptr(GArray) all = clashes_without(analysis, &copy, 1,
			                                        (ClashRules){ .by_schedule = by_schedule }),
			                  first = clashes_without(analysis, &copy, 1,
			                                          (ClashRules){ .by_schedule = by_schedule,
			                                                        .stops_at_first = true });
			if (!all->len != !first->len ||
			    (all->len &&
			     g_array_index(all, Clash, 0).cause != g_array_index(first, Clash, 0).cause))
				g_error("seed %u: %s has two causes\n%s", seed, value_label(copy),
				        test_saved(module));
			n_needed += all->len > 0;
		}
	}
	return n_needed;
}

/* :copies stops at the first clash, and :why copy finds them all. */
TEST(copy_insertion, the_first_clash_has_the_cause_of_the_most_telling)
{
	int n_needed = 0;
	for (guint32 seed = 0; seed < N_SEEDS; seed++) {
		g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
		g_autofree char *text = random_module(dice);
		g_autoptr(HloModule) before = test_module(text);
		g_autoptr(Trace) trace = test_run_pass("copy-insertion", text);
		n_needed += compare_causes(before, seed) + compare_causes(trace->module, seed);
	}
	g_assert_cmpint(n_needed, >, N_SEEDS);
}
