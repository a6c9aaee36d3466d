/* What a JAX user writes to be rid of a clash. A remedy is tried by taking away the clashes that it mends,
 * and seeing whether any is left. */
#include "ir/graph/query.h"
#include "repl/model/buffers/copy_cause.h"
#include "repl/model/buffers/donating.h"
#include "repl/model/words.h"

enum { HARMLESS_BYTES = 16 };

static void
add_remedy(Explanation *why, const char *advice, const char *outcome)
{
	Remedy *remedy = remedy_new();
	remedy->advice = g_strdup(advice);
	remedy->outcome = g_strdup(outcome);
	g_ptr_array_add(why->remedies, remedy);
}

/* The halves of an asynchronous pair are one read. */
static const HloInstr *
reader_started(const BufferRead *read)
{
	const HloInstr *instr = read->at.instr;
	return instr->n_operands == 1 && hlo_instr_is_first_half(instr->operands[0]) ? instr->operands[0]
	                                                                             : instr;
}

/* It mends the first clash, and those of the same cause and read. */
static void
add_tried_remedy(Explanation *why, const GArray *clashes, const char *advice)
{
	const Clash *first = &g_array_index(clashes, Clash, 0), *left = NULL;
	for (guint i = clashes->len; i-- > 1;) {
		const Clash *clash = &g_array_index(clashes, Clash, i);
		bool is_same_read =
		    clash->read && first->read && reader_started(clash->read) == reader_started(first->read);
		if (clash->cause != first->cause || (first->cause == CLASH_READ_AFTER_WRITE && !is_same_read))
			left = clash;
	}
	add_remedy(why, advice,
	           left ? hlo_intern_printf("not enough alone, as %s", clash_words(left))
	                : "no other clash remains");
	((Remedy *)why->remedies->pdata[why->remedies->len - 1])->fields =
	    json_pack("{s:b}", "clash_remains", left != NULL);
}

/* A donated argument is copied out of its buffer, and the copy becomes an output that has another. */
static bool
is_paired_elsewhere(const AliasAnalysis *analysis, BufferValue *copy)
{
	const BufferValue *original = value_original(copy);
	for (guint leaf = 0; original->is_donated && leaf < analysis->donors->len; leaf++) {
		const BufferValue *output = value_resolved(analysis->outputs[leaf]);
		if (output && output->buffer == copy->buffer && analysis->donors->pdata[leaf] != original)
			return true;
	}
	return false;
}

/* A loop only reads a donated argument, and fills the output that takes its buffer. */
static bool
is_scanned_and_stacked(const Clash *clash)
{
	const BufferRead *read = clash->read;
	const HloInstr *loop = !read                       ? NULL
	                       : read->at.kind == ON_ENTRY ? read->at.instr
	                                                   : read->at.frame->caller;
	return value_original(clash->value)->is_donated && loop && loop->op == HLO_WHILE &&
	       !read->needs_own_buffer;
}

/* The read only copies the old value, for another update. */
static bool
is_updated_twice(const AliasAnalysis *analysis, const Clash *clash)
{
	const BufferValue *copy = clash->read && clash->read->at.kind == AT_INSTR
	                              ? aliases_copy_of(analysis, clash->read->at.instr)
	                              : NULL;
	return copy && copy->buffer->values[0] == copy && copy->buffer->n_values > 1;
}

static void
mend_late_read(RevisionView *view, const CopyCause *cause, const GArray *clashes, Explanation *why)
{
	const AliasAnalysis *analysis = view_buffers(view, NULL)->analysis;
	const Clash *clash = &g_array_index(clashes, Clash, 0);
	const BufferRead *moved = find_new_place(analysis, cause->value, clash);
	if (moved && moved->at.frame->outer)
		add_remedy(
		    why,
		    "keep each carry in its place, or unroll the loop so that a swap cancels out, as with "
		    "lax.scan(..., unroll=2)",
		    NULL);
	else if (moved || is_paired_elsewhere(analysis, cause->value))
		add_remedy(
		    why,
		    "JAX gives each output the first free donated argument of its shape and type: donate "
		    "all of that shape, and return them in the arguments' order",
		    NULL);
	else if (is_scanned_and_stacked(clash))
		add_remedy(
		    why,
		    "if a scan takes it as xs and returns it as ys, carry it instead and update it with "
		    ".at[i].set(); as xs, donation adds a copy",
		    NULL);
	else if (is_updated_twice(analysis, clash))
		add_tried_remedy(
		    why, clashes,
		    "two updates start from the same array; apply the second to the result of the first");
	else if (clash->firmness == FIRM_SAME)
		why->advice = g_strdup("one instruction needs the old value and the new at once, so no order "
		                       "of the work avoids the copy");
	else if (clash->firmness == FIRM_AFTER)
		add_tried_remedy(
		    why, clashes,
		    "use the updated array there instead of the old one, as in new[i] for cache[i]");
	else
		add_tried_remedy(
		    why, clashes,
		    "read the updated array there, or make the update use what was read; the order "
		    "of the lines does nothing");
	bool is_only_unordered = !cause->rules.by_schedule && !moved;
	for (guint i = 0; i < clashes->len; i++)
		is_only_unordered &= g_array_index(clashes, Clash, i).firmness == FIRM_UNORDERED;
	Backend backend = view_backend(view);
	if (is_only_unordered && why->remedies->len && (backend == BACKEND_CPU || backend == BACKEND_GPU))
		add_remedy(
		    why,
		    hlo_intern_printf("XLA_FLAGS=--xla_%s_copy_insertion_use_region_analysis=true lets XLA "
		                      "put the read first",
		                      backend_name(backend)),
		    NULL);
}

bool
add_copy_remedies(RevisionView *view, const CopyCause *cause, const GArray *clashes, Explanation *why,
                  GError **error)
{
	const Clash *clash = &g_array_index(clashes, Clash, 0);
	why->remedies = g_ptr_array_new_with_free_func((GDestroyNotify)remedy_free);
	if (clash->cause == CLASH_NOT_DONATED) {
		if (!try_donation(view, clash->value->at, cause->value->at.instr, why, error))
			return false;
		if (!clash->write)
			add_tried_remedy(why, clashes, "do not return it, since the caller has it already");
	} else if (cause->value->shape->bytes <= HARMLESS_BYTES) {
		why->advice = g_strdup("a copy this small, such as that of a loop's counter, is harmless");
	} else if (clash->cause == CLASH_CONSTANT) {
		add_tried_remedy(why, clashes,
		                 "compute it in the function, or pass it in as a donated argument");
	} else if (clash->cause == CLASH_SHARED &&
	           (clash->read->at.kind == ON_ENTRY || clash->read->at.frame->outer)) {
		why->advice = g_strdup(
		    "each place needs an array of its own, so the copy stays unless one of them is dropped");
	} else if (clash->cause == CLASH_SHARED) {
		add_tried_remedy(why, clashes, "return it once");
	} else {
		mend_late_read(view, cause, clashes, why);
	}
	return true;
}
