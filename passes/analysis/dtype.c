/* Once one value is wide, JAX promotes all that meets it, so a program is full of converts that are effects
 * and not the cause. A promotion is known by its place: its convert has the very line and columns of the
 * operation that it serves, and that operation has another operand which had the type already. The search
 * goes back from the subject through values of its type, and at a promotion it follows only that other
 * operand. It ends at arguments, at other converts, and at constants that forced a promotion. A constant that
 * forced none is a Python scalar, which takes the type of what it meets. */
#include "passes/analysis/dtype.h"

#include "ir/graph/query.h"

/* Each costs a walk over the graph. */
enum { MOST_ENTRIES = 32, MOST_RESHAPES = 8 };

typedef struct {
	const ValueGraph *graph;
	const HloProvenances *all;
	const Costs *costs;
	HloType type;
	bool *varies; /* by node: through values of the type, it depends on more than constants */
	GArray *entries;
} DtypeSearch;

static bool
has_type(const DtypeSearch *search, const ValueNode *node)
{
	return value_shape(node)->type == search->type;
}

/* In a function that is called from several lines, the context says from which. */
static HloProvenance
source_of(const DtypeSearch *search, const ValueNode *node)
{
	HloProvenance source = hlo_provenance(search->all, node->leaf.instr);
	for (const ValueContext *context = node->context; !source.stack && context->caller;
	     context = context->outer) {
		source = hlo_provenance(search->all, context->caller);
		source.basis = HLO_FROM_CALLER;
	}
	return source;
}

static const HloFrame *
own_frame(const DtypeSearch *search, const HloInstr *instr)
{
	HloProvenance source = hlo_provenance(search->all, instr);
	return source.basis == HLO_FROM_ITSELF ? source.stack : NULL;
}

static bool
only_rearranges(const HloInstr *instr)
{
	return instr->op == HLO_BROADCAST || instr->op == HLO_RESHAPE || instr->op == HLO_TRANSPOSE;
}

/* The operand as it was before the operation broadcast it. */
static const ValueNode *
as_given(const DtypeSearch *search, const ValueNode *operand, const HloFrame *frame)
{
	for (int i = 0; i < MOST_RESHAPES && operand->inputs && !operand->inputs->next; i++) {
		const HloFrame *own = own_frame(search, operand->leaf.instr);
		if (!operand->passes_on && !(only_rearranges(operand->leaf.instr) && (!own || own == frame)))
			break;
		operand = operand->inputs->data;
	}
	return operand;
}

static bool
changes_type(const ValueNode *node)
{
	const HloInstr *instr = node->leaf.instr;
	return instr->op == HLO_CONVERT && instr->operands[0]->shape->type != instr->shape->type;
}

static bool
is_compilers(const DtypeSearch *search, const HloInstr *convert)
{
	return hlo_source_kinds(search->all).lines && !hlo_instr_metadata(convert).op_name;
}

static bool
is_promoted_for(const DtypeSearch *search, const ValueNode *given, const ValueNode *operation)
{
	const HloInstr *convert = given->leaf.instr;
	return changes_type(given) && given->context == operation->context &&
	       !is_compilers(search, convert) &&
	       own_frame(search, convert) == own_frame(search, operation->leaf.instr);
}

/* The convert of an operand that was promoted to match the others, or NULL. */
static const HloInstr *
promotion_at(const DtypeSearch *search, const ValueNode *node)
{
	const HloInstr *instr = node->leaf.instr, *promoted = NULL;
	if (node->passes_on || !(hlo_instr_is_elementwise(instr) ||
	                         IS_ONE_OF(instr->op, HLO_DOT, HLO_CONVOLUTION, HLO_CONCATENATE,
	                                   HLO_DYNAMIC_UPDATE_SLICE, HLO_PAD)))
		return NULL;
	bool has_other = false, other_varies = false;
	for (const GSList *item = node->inputs; item; item = item->next) {
		const ValueNode *given = as_given(search, item->data, own_frame(search, instr));
		if (!has_type(search, given))
			continue;
		bool is_promoted = is_promoted_for(search, given, node);
		promoted = is_promoted ? given->leaf.instr : promoted;
		has_other |= !is_promoted;
		other_varies |= !is_promoted && search->varies[given->number];
	}
	/* Even a Python float turns integers into floats, so there the constant is not to blame. */
	bool same_kind =
	    promoted && hlo_types[promoted->operands[0]->shape->type].kind == hlo_types[search->type].kind;
	return has_other && (same_kind || other_varies) ? promoted : NULL;
}

static bool
has_input_of_type(const DtypeSearch *search, const ValueNode *node)
{
	for (const GSList *item = node->inputs; item; item = item->next)
		if (has_type(search, item->data))
			return true;
	return false;
}

/* The type begins there, and not with a constant. */
static bool
is_start(const DtypeSearch *search, const ValueNode *node)
{
	return has_type(search, node) && !has_input_of_type(search, node) &&
	       !IS_ONE_OF(node->leaf.instr->op, HLO_CONSTANT, HLO_IOTA);
}

/* Appends to `nodes` all of the type that follow from those in it, the nearest first. `seen` goes by node. */
static void
spread(const DtypeSearch *search, GPtrArray *nodes, bool *seen)
{
	for (guint i = 0; i < nodes->len; i++) {
		const ValueNode *node = nodes->pdata[i];
		seen[node->number] = true;
		for (const GSList *item = node->users; item; item = item->next) {
			ValueNode *user = item->data;
			if (!seen[user->number] && has_type(search, user))
				g_ptr_array_add(nodes, user);
			seen[user->number] |= has_type(search, user);
		}
	}
}

static void
add_consequence(const DtypeSearch *search, DtypeEntry *entry, const ValueNode *node)
{
	const HloInstr *instr = node->leaf.instr;
	if (node->passes_on)
		return;
	if (!entry->promoter && (entry->promoted = promotion_at(search, node))) {
		entry->promoter = instr;
		entry->promoter_source = source_of(search, node);
	}
	if (!entry->source.stack && !only_rearranges(instr) && instr->op != HLO_CONSTANT)
		entry->source = source_of(search, node);
	/* XLA does not store a broadcast. */
	if (instr->op == HLO_BROADCAST || instr->op == HLO_CONSTANT)
		return;
	entry->n_values++;
	entry->bytes = figure_capped(entry->bytes + (double)value_shape(node)->bytes * node->context->runs);
	if (node->leaf.leaf == 0)
		entry->flops = figure_capped(
		    entry->flops + costs_of_instr(search->costs, instr).of[COST_FLOPS] * node->context->runs);
}

static bool
is_listed(const DtypeSearch *search, const DtypeEntry *entry)
{
	for (guint i = 0; i < search->entries->len; i++) {
		DtypeEntry *known = &g_array_index(search->entries, DtypeEntry, i);
		bool same_line = entry->source.stack &&
		                 hlo_provenance_line(known->source) == hlo_provenance_line(entry->source);
		if (known->cause != entry->cause ||
		    (known->instr != entry->instr && (entry->cause == DTYPE_ARGUMENT || !same_line)))
			continue;
		*known = entry->flops + entry->bytes > known->flops + known->bytes ? *entry : *known;
		return true;
	}
	return false;
}

/* The consequences are counted from `first`, since a constant may also serve lines that it did not widen. */
static void
add_entry(DtypeSearch *search, DtypeCause cause, const ValueNode *node, const ValueNode *first)
{
	DtypeEntry entry = { cause, node->leaf.instr, node->leaf, .certain = true };
	if (cause != DTYPE_SCALAR && (own_frame(search, entry.instr) || cause >= DTYPE_CAST))
		entry.source = source_of(search, node);
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();
	g_autofree bool *seen = g_new0(bool, search->graph->nodes->len);
	g_ptr_array_add(nodes, (void *)first);
	spread(search, nodes, seen);
	for (guint i = 0; i < nodes->len; i++)
		add_consequence(search, &entry, nodes->pdata[i]);
	if (cause == DTYPE_ARGUMENT && entry.promoter)
		entry.source = entry.promoter_source;
	const HloFrame *frame = hlo_frame_lead(entry.source.stack);
	entry.certain = cause != DTYPE_SCALAR || (frame && frame->at.end_column);
	if (!is_listed(search, &entry))
		g_array_append_val(search->entries, entry);
}

/* Of an array that is computed from constants alone, the earliest part that has a line. */
static const ValueNode *
seed_of(const DtypeSearch *search, const ValueNode *node)
{
	const ValueNode *seed = node;
	for (guint steps = 0; node && steps < search->graph->nodes->len; steps++) {
		const ValueNode *largest = NULL;
		for (const GSList *item = node->inputs; item; item = item->next)
			if (has_type(search, item->data) &&
			    (!largest || value_shape(item->data)->count > value_shape(largest)->count))
				largest = item->data;
		node = largest;
		seed = node && !node->passes_on && own_frame(search, node->leaf.instr) ? node : seed;
	}
	return seed;
}

static DtypeCause
cause_of_start(const DtypeSearch *search, const ValueNode *node)
{
	const HloInstr *instr = node->leaf.instr;
	if (instr->op == HLO_PARAMETER)
		return DTYPE_ARGUMENT;
	if (instr->op == HLO_CONVERT)
		return is_compilers(search, instr) ? DTYPE_COMPILER : DTYPE_CAST;
	return DTYPE_OPERATION;
}

/* An end of the search: `node` gave the type to `first`. */
typedef struct {
	DtypeCause cause;
	const ValueNode *node, *first;
} DtypeEnd;

static void
follow_inputs(const DtypeSearch *search, const ValueNode *node, GPtrArray *queue, bool *seen, GArray *ends)
{
	bool promotes = promotion_at(search, node) != NULL;
	for (const GSList *item = node->inputs; item; item = item->next) {
		const ValueNode *input = item->data,
		                *given = promotes
		                             ? as_given(search, input, own_frame(search, node->leaf.instr))
		                             : input;
		if (!has_type(search, input) || (promotes && is_promoted_for(search, given, node)))
			continue;
		if (promotes && !search->varies[input->number]) {
			bool is_scalar = value_shape(given)->rank == 0;
			g_array_append_vals(ends,
			                    &(DtypeEnd){ is_scalar ? DTYPE_SCALAR : DTYPE_CONSTANT,
			                                 is_scalar ? given : seed_of(search, given), node },
			                    1);
		} else if (search->varies[input->number] && !seen[input->number]) {
			seen[input->number] = true;
			g_ptr_array_add(queue, (void *)input);
		}
	}
}

/* Of DtypeEnd, the nearest to the subject first. */
static GArray *
search_back(const DtypeSearch *search)
{
	GArray *ends = g_array_new(FALSE, FALSE, sizeof(DtypeEnd));
	const ValueNode *subject = search->graph->subject;
	g_autoptr(GPtrArray) queue = g_ptr_array_new();
	g_autofree bool *seen = g_new0(bool, search->graph->nodes->len);
	g_ptr_array_add(queue, (void *)subject);
	for (guint i = 0; i < queue->len; i++) {
		const ValueNode *node = queue->pdata[i];
		if (is_start(search, node))
			g_array_append_vals(ends, &(DtypeEnd){ cause_of_start(search, node), node, node }, 1);
		follow_inputs(search, node, queue, seen, ends);
	}
	if (ends->len == 0)
		g_array_append_vals(
		    ends, &(DtypeEnd){ DTYPE_CONSTANT, seed_of(search, subject), seed_of(search, subject) },
		    1);
	return ends;
}

static int
most_consequences_first(const void *left, const void *right)
{
	const DtypeEntry *a = left, *b = right;
	if (a->flops != b->flops)
		return a->flops < b->flops ? 1 : -1;
	return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

GArray *
dtype_entries(const ValueGraph *graph, const HloProvenances *all, const Costs *costs)
{
	g_autofree bool *varies = g_new0(bool, graph->nodes->len);
	DtypeSearch search = { graph,  all,
		               costs,  value_shape(graph->subject)->type,
		               varies, g_array_new(FALSE, FALSE, sizeof(DtypeEntry)) };
	g_autoptr(GPtrArray) starts = g_ptr_array_new();
	for (guint i = 0; i < graph->nodes->len; i++)
		if (is_start(&search, graph->nodes->pdata[i]))
			g_ptr_array_add(starts, graph->nodes->pdata[i]);
	spread(&search, starts, varies);
	g_autoptr(GArray) ends = search_back(&search);
	/* The furthest are the likeliest to have started it. */
	for (guint i = ends->len; i-- > 0 && ends->len - i <= MOST_ENTRIES && !hlo_interrupted(NULL);) {
		const DtypeEnd *end = &g_array_index(ends, DtypeEnd, i);
		add_entry(&search, end->cause, end->node, end->first);
	}
	g_array_sort(search.entries, most_consequences_first);
	return search.entries;
}
