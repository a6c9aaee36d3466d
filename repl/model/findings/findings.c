#include "repl/model/findings/topics.h"

#include "repl/model/source/counterpart.h"

#include <math.h>

/* A finding is small unless it reaches both. */
static const struct {
	const char *name;
	double least_size, least_share;
} kinds[N_FINDING_KINDS] = {
	[FINDING_DONATION] = { "donation", 256 * KIB, 0.05 },
	[FINDING_LOOP_COPY] = { "loop-copy", 16 * MIB, 0.05 },
	[FINDING_PEAK] = { "peak", 256 * MIB, 0.5 },
	[FINDING_CHECKPOINT] = { "checkpoint", 16 * MIB, 0.1 },
	[FINDING_INVOLUNTARY] = { "involuntary", 64 * KIB, 0.01 },
	[FINDING_REDUNDANT] = { "redundant", 256 * KIB, 0.01 },
	[FINDING_INVARIANT] = { "invariant", 256 * KIB, 0.05 },
	[FINDING_REPLICATED] = { "replicated", 256 * MIB, 0.1 },
	[FINDING_PADDING] = { "padding", 16 * MIB, 0.1 },
	[FINDING_SLOW] = { "slow", 1e8, 0.15 },
	[FINDING_DTYPE] = { "dtype", 1e6, 0.2 },
	[FINDING_CONSTANT] = { "constant", 4 * MIB, 0 },
	[FINDING_UNROLLED] = { "unrolled", 1000, 0.5 },
	[FINDING_RECOMPILED] = { "recompiled", 3, 0 },
	[FINDING_VERIFIER] = { "verifier", 1, 0 },
};

const char *
finding_kind_name(FindingKind kind)
{
	return kinds[kind].name;
}

/* A finding, and the size of the repeat that it is worded after. */
typedef struct {
	Finding finding;
	double largest;
} MergedFinding;

static void
finding_free(void *data)
{
	g_ptr_array_unref(((Finding *)data)->instrs);
	g_free(data);
}

void
findings_add(Findings *all, Finding draft, const HloInstr *instr)
{
	if (instr && !draft.source)
		draft.source = words_source(view_provenance(all->view, instr));
	/* Without a line, repeats are known by their shape. Whether a line is inferred makes no difference.
	 */
	const char *place = draft.source                              ? draft.source
	                    : instr && draft.kind != FINDING_VERIFIER ? hlo_shape_text(instr->shape->plain)
	                                                              : "",
	           *mark = strstr(place, " (inferred)");
	const char *key = hlo_intern_printf("%d %.*s", draft.kind,
	                                    (int)(mark ? (size_t)(mark - place) : strlen(place)), place);
	MergedFinding *merged = g_hash_table_lookup(all->by_key, key);
	if (!merged) {
		merged = g_new(MergedFinding, 1);
		*merged = (MergedFinding){
			{ draft.kind, .unit = draft.unit, .is_small = true, .instrs = g_ptr_array_new() }, -1
		};
		g_hash_table_insert(all->by_key, (void *)key, merged);
		g_ptr_array_add(all->list, merged);
	}
	Finding *finding = &merged->finding;
	if (draft.size > merged->largest) {
		merged->largest = draft.size;
		finding->text = draft.text;
		finding->source = draft.source;
		finding->command = draft.command;
	}
	finding->size = figure_capped(finding->size + draft.size);
	finding->share += isfinite(draft.share) ? draft.share : 0;
	finding->time += draft.time;
	finding->is_small &= draft.is_small;
	finding->n_repeats++;
	if (instr)
		g_ptr_array_add(finding->instrs, (void *)instr);
}

void
findings_pass_over(Findings *all, FindingKind first, FindingKind last, GError *cause)
{
	for (FindingKind kind = first; kind <= last && cause; kind++)
		all->unsought[kind] = hlo_error_line(cause);
	g_clear_error(&cause);
}

const char *
command_on(const char *command, const HloInstr *instr)
{
	return hlo_intern_printf("%s %s", command, hlo_instr_label(instr));
}

static int
largest_first(const void *left, const void *right)
{
	const Finding *a = *(Finding *const *)left, *b = *(Finding *const *)right;
	return a->is_small != b->is_small ? a->is_small - b->is_small
	                                  : (a->share < b->share) - (a->share > b->share);
}

static void
rank(Findings *all)
{
	const Timing *timing = view_timing(all->view);
	for (guint i = 0; i < all->list->len; i++) {
		Finding *finding = all->list->pdata[i];
		/* What was measured says more than what was counted, but not about memory. */
		if (finding->time > 0)
			finding->share = fmax(finding->time / timing->sum,
			                      finding->kind == FINDING_DONATION ? finding->share : 0);
		finding->share = fmin(finding->share, 1);
		finding->is_small |= finding->size < kinds[finding->kind].least_size ||
		                     finding->share < kinds[finding->kind].least_share;
		all->n_left_out += finding->is_small && !all->wants_small;
	}
	g_ptr_array_sort(all->list, largest_first);
	g_ptr_array_set_size(all->list, (int)(all->list->len - all->n_left_out));
}

bool
ask_findings(RevisionView *view, bool wants_small, Findings *answer, GError **error)
{
	*answer = (Findings){ view, g_ptr_array_new_with_free_func(finding_free), .wants_small = wants_small,
		              .by_key = g_hash_table_new(NULL, NULL) };
	g_autoptr(RevisionView) first = view->revision ? view_of_first(view, NULL) : NULL;
	void (*const topics[])(Findings *) = { find_in_copies, find_in_collectives, find_replicated,
		                               find_on_device };
	for (size_t i = 0; i < G_N_ELEMENTS(topics) && !hlo_interrupted(NULL); i++)
		topics[i](answer);
	if (!hlo_interrupted(NULL))
		find_in_memory(answer, first ? first : view);
	if (!hlo_interrupted(NULL))
		find_in_program(answer, first ? first : view);
	rank(answer);
	return !hlo_interrupted(error);
}

void
findings_clear(Findings *answer)
{
	g_clear_pointer(&answer->list, g_ptr_array_unref);
	g_clear_pointer(&answer->by_key, g_hash_table_unref);
}
