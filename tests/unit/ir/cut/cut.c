/* Properties of extracting, stripping and reducing, on random programs. */
#include "ir/cut/extract.h"
#include "ir/cut/strip.h"
#include "ir/eval/check/check.h"
#include "ir/graph/query.h"
#include "ir/text/read.h"
#include "ir/verify/verify.h"
#include "passes/reduce/reduce.h"
#include "tests/support/random_program.h"
#include "tests/support/test.h"

enum { N_SEEDS = 6 };

static HloModule *
random_module(guint32 seed)
{
	g_autofree char *text = random_program(seed);
	return test_module(text);
}

static void
assert_valid(const HloModule *module)
{
	g_autoptr(GError) error = NULL;
	g_assert_nonnull(module);
	hlo_require_valid(module, "test", &error);
	g_assert_no_error(error);
}

/* Each parameter's value follows from its name, so that two modules can be given the same. */
static HloEvaluation *
evaluate_by_names(const HloModule *module, const HloInstr *target)
{
	g_auto(HloArena) arena = { 0 };
	g_autoptr(GPtrArray) arguments = hlo_value_list_new();
	for (size_t i = 0; i < module->entry->n_parameters; i++) {
		const HloInstr *parameter = module->entry->parameters[i];
		double number = g_str_hash(parameter->name) % 100;
		g_ptr_array_add(arguments,
		                hlo_value_of_literal(hlo_literal_filled(&arena, parameter->shape, number)));
	}
	g_autoptr(GError) error = NULL;
	HloEvalOptions options = { .arguments = (HloValue **)arguments->pdata, .target = target };
	HloEvaluation *evaluation = hlo_evaluate(module, &options, &error);
	g_assert_no_error(error);
	return evaluation;
}

TEST(cut, an_extracted_instruction_has_its_old_value)
{
	for (guint32 seed = 0; seed < N_SEEDS; seed++) {
		g_autoptr(HloModule) module = random_module(seed);
		HloDevices devices;
		g_assert_true(hlo_module_devices(module, 0, 0, &devices, NULL));
		HLO_EACH_INSTR (instr, module->entry) {
			g_autoptr(HloModule) part =
			    hlo_extract_instr(instr, &(HloExtraction){ "part", &devices, INT64_MAX }, NULL);
			assert_valid(part);
			g_autoptr(HloEvaluation) old = evaluate_by_names(module, hlo_extracted_value(instr));
			g_autoptr(HloEvaluation) new = evaluate_by_names(part, NULL);
			g_assert_cmpuint(new->results->len, ==, old->results->len);
			for (guint device = 0; device < old->results->len; device++)
				g_assert_true(hlo_value_identical(old->results->pdata[device],
				                                  new->results->pdata[device]));
		}
	}
}

TEST(cut, any_instruction_at_any_height_verifies)
{
	for (guint32 seed = 0; seed < N_SEEDS; seed++) {
		g_autoptr(HloModule) module = random_module(seed);
		for (uint32_t id = 0; id < hlo_module_instr_ids(module); id++) {
			const HloInstr *instr = hlo_module_instr(module, id);
			g_autoptr(HloModule) part =
			    hlo_extract_instr(instr, &(HloExtraction){ "part", NULL, id % 3 }, NULL);
			assert_valid(part);
			g_assert_true(part->entry->root->shape == hlo_extracted_value(instr)->shape);
		}
	}
}

TEST(cut, stripping_keeps_the_meaning)
{
	for (guint32 seed = 0; seed < N_SEEDS; seed++) {
		g_autoptr(HloModule) module = random_module(seed);
		g_autoptr(GBytes) text = hlo_module_stripped_text(module);
		g_autoptr(HloModule) stripped = hlo_read_module(text, "stripped", NULL);
		assert_valid(stripped);
		HloCheck check = hlo_check_modules(module, stripped, NULL, NULL, NULL, NULL);
		g_assert_cmpint(check.verdict, !=, HLO_DIFFERENT);
		g_assert_cmpuint(check.n_trials, >, 0);
	}
}

typedef struct {
	const HloInstr *needed;
	size_t tests_left;
} Need;

static bool
still_has_it(const HloModule *candidate, void *data, bool *fails, GError **error)
{
	Need *need = data;
	assert_valid(candidate);
	const HloComputation *computation =
	    hlo_module_find_computation(candidate, need->needed->computation->name);
	const HloInstr *instr = computation ? hlo_computation_find(computation, need->needed->name) : NULL;
	*fails = instr && instr->op == need->needed->op;
	return need->tests_left-- > 0 || hlo_fail(error, "stopped");
}

static HloModule *
reduced_to(const HloInstr *needed, size_t most_tests, bool finishes)
{
	Reduction reduction = { .best = hlo_module_ref(needed->computation->module) };
	g_assert_cmpint(reduce_module(&reduction, still_has_it, &(Need){ needed, most_tests }, NULL), ==,
	                finishes);
	return reduction.best;
}

TEST(cut, reducing_leaves_what_the_test_needs)
{
	for (guint32 seed = 0; seed < N_SEEDS; seed++) {
		g_autoptr(HloModule) module = random_module(seed);
		for (uint32_t id = seed; id < hlo_module_instr_ids(module); id += 17) {
			const HloInstr *needed = hlo_module_instr(module, id);
			if (needed->n_called || needed->n_operands != 2)
				continue;
			g_autoptr(HloModule) best = reduced_to(needed, SIZE_MAX, true);
			g_assert_cmpuint(best->n_instrs, <=, 3);
		}
	}
}

TEST(cut, a_stopped_reduction_keeps_its_best)
{
	g_autoptr(HloModule) module = random_module(0);
	g_autoptr(HloModule) best = reduced_to(module->entry->root->operands[0], 4, false);
	assert_valid(best);
	g_assert_cmpuint(best->n_instrs, <, module->n_instrs);
}
