/* Shrinks a module by delta debugging. A move, such as cutting or bypassing an instruction, has many
 * sites. It is tried at all of them at once, then at halves, quarters and so on down to single sites, and
 * a candidate is kept if it is smaller, verifies and still fails the test. So a module whose failure needs
 * only a few instructions loses most of the others in the first few tests. The moves repeat until none is
 * kept. */
#include "passes/reduce/reduce.h"

#include "ir/graph/edit.h"
#include "ir/verify/verify.h"
#include "passes/reduce/moves.h"

typedef struct {
	Reduction *reduction;
	ReduceTest *test;
	void *data;
} ReduceSearch;

static size_t
count_operands(const HloModule *module)
{
	size_t count = 0;
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			count += instr->n_operands;
	return count;
}

/* Only smaller modules are kept, which is why the search ends. */
static bool
is_smaller(const HloModule *a, const HloModule *b)
{
	return a->n_instrs != b->n_instrs ? a->n_instrs < b->n_instrs : count_operands(a) < count_operands(b);
}

static GArray *
find_sites(const Move *move, const HloModule *module)
{
	GArray *sites = g_array_new(false, false, sizeof(MoveSite));
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			move->find(instr, sites);
	return sites;
}

/* NULL unless the move gives a smaller module that verifies. */
static HloModule *
make_candidate(HloModule *module, const Move *move, const MoveSite *sites, size_t count)
{
	g_auto(HloCutPlan) plan = hlo_cut_plan_new(module);
	for (size_t i = count; i-- > 0;)
		move->apply(sites[i], &plan);
	g_autoptr(HloModule) candidate = hlo_rebuild(&plan, module->name, NULL);
	if (hlo_journal_mark(module) > 0)
		hlo_journal_reset(module);
	bool usable =
	    candidate && is_smaller(candidate, module) && hlo_require_valid(candidate, "test", NULL);
	return usable ? g_steal_pointer(&candidate) : NULL;
}

static bool
try_candidate(const ReduceSearch *search, HloModule *candidate, GError **error)
{
	Reduction *reduction = search->reduction;
	bool fails = false;
	if (!search->test(candidate, search->data, &fails, error))
		return false;
	reduction->n_tests++;
	if (fails) {
		hlo_module_unref(reduction->best);
		reduction->best = hlo_module_ref(candidate);
		reduction->n_kept++;
	}
	return true;
}

/* From the end, since a kept move leaves the sites before it much as they were. */
static bool
sweep(const ReduceSearch *search, const Move *move, size_t chunk, GError **error)
{
	Reduction *reduction = search->reduction;
	g_autoptr(GArray) sites = find_sites(move, reduction->best);
	for (size_t end = sites->len; end > 0; end = MIN(end, sites->len)) {
		size_t count = MIN(chunk, end);
		end -= count;
		g_autofree char *what = g_strdup_printf("reducing: %u instructions left; tests so far",
		                                        reduction->best->n_instrs);
		hlo_progress(what, reduction->n_tests, 0);
		g_autoptr(HloModule) candidate =
		    make_candidate(reduction->best, move, &g_array_index(sites, MoveSite, end), count);
		if (hlo_interrupted(error) || (candidate && !try_candidate(search, candidate, error)))
			return false;
		if (reduction->best == candidate) {
			g_array_unref(sites);
			sites = find_sites(move, candidate);
		}
	}
	return true;
}

static bool
exhaust_move(const ReduceSearch *search, const Move *move, GError **error)
{
	for (size_t chunk = move->one_at_a_time ? 1 : SIZE_MAX;; chunk = (chunk + 1) / 2) {
		g_autoptr(GArray) sites = find_sites(move, search->reduction->best);
		chunk = MIN(chunk, sites->len);
		if (!sweep(search, move, chunk, error))
			return false;
		if (chunk <= 1)
			return true;
	}
}

bool
reduce_module(Reduction *reduction, ReduceTest *test, void *data, GError **error)
{
	ReduceSearch search = { reduction, test, data };
	size_t kept_before;
	do {
		kept_before = reduction->n_kept;
		for (const Move *move = reduce_moves; move->find; move++)
			if (!exhaust_move(&search, move, error))
				return false;
	} while (reduction->n_kept != kept_before);
	return true;
}
