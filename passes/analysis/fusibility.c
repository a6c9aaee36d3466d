#include "passes/analysis/fusibility.h"

#include "ir/graph/call_graph.h"
#include "ir/graph/label.h"
#include "ir/graph/query.h"
#include "ir/library/calls.h"
#include "passes/analysis/storage.h"

enum {
	MOST_CONCATENATED = 8,
	LONGEST_MINOR_CONCATENATION = 127,
	MOST_REDUCES = 5,
	LARGEST_FUSED_VECTOR = 16 * 1024 - 1
};

const char *
fusion_never(const HloInstr *instr)
{
	const HloLibraryCall *call = hlo_library_call(instr);
	if (instr->op == HLO_CUSTOM_CALL)
		return call ? hlo_intern_printf("is %s, which XLA cannot open", call->words)
		            : "is a custom call, which XLA cannot open";
	if (instr->op == HLO_FUSION && hlo_instr_int(instr, HLO_ATTR_KIND, 0) == HLO_FUSION_CUSTOM)
		return "is a kCustom fusion, whose contents an emitter of its own chose";
	if (hlo_op_is(instr->op, HLO_OP_COLLECTIVE))
		return "is a collective";
	if (hlo_op_is(instr->op, HLO_OP_STARTS | HLO_OP_FINISHES))
		return "is half of an asynchronous pair";
	if (is_control_flow(instr))
		return "is control flow";
	return hlo_instr_has_own_side_effect(instr) ? "has a side effect" : NULL;
}

static bool
passes_on(const HloInstr *instr)
{
	return instr->op == HLO_BITCAST || instr->op == HLO_GET_TUPLE_ELEMENT;
}

GPtrArray *
fusion_users(const HloInstr *producer)
{
	GPtrArray *users = g_ptr_array_new();
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_ptr_array_add(names, (void *)producer);
	for (guint i = 0; i < names->len; i++) {
		const HloInstr *name = names->pdata[i];
		for (size_t k = 0; k < name->n_uses; k++)
			if (g_hash_table_add(seen, name->uses[k].user))
				g_ptr_array_add(passes_on(name->uses[k].user) ? names : users,
				                name->uses[k].user);
	}
	g_ptr_array_sort(users, hlo_instr_compare_order);
	return users;
}

FusionPair
fusion_pair(const HloInstr *producer, const HloInstr *consumer)
{
	FusionPair pair = { producer, consumer, producer, consumer, fusion_users(producer) };
	for (size_t i = 0; i < consumer->n_operands; i++) {
		const HloInstr *source = consumer->operands[i];
		size_t result = 0;
		for (; source != producer && passes_on(source); source = source->operands[0])
			result = (size_t)hlo_instr_int(source, HLO_ATTR_INDEX, 0);
		if (source != producer)
			continue;
		if (producer->op == HLO_FUSION && result < storage_n_results(producer->called[0]))
			pair.value = storage_result(producer->called[0], result);
		const HloComputation *body = consumer->op == HLO_FUSION ? consumer->called[0] : NULL;
		if (body && i < body->n_parameters && body->parameters[i]->n_uses)
			pair.reader = body->parameters[i]->uses[0].user;
		break;
	}
	return pair;
}

static bool
reuses_elements(const HloInstr *instr)
{
	return IS_ONE_OF(instr->op, HLO_DOT, HLO_CONVOLUTION, HLO_GATHER, HLO_REDUCE_WINDOW) ||
	       (instr->op == HLO_BROADCAST && instr->shape->count > instr->operands[0]->shape->count);
}

const HloInstr *
fusion_reuser(const FusionPair *pair)
{
	if (pair->reader == pair->consumer)
		return reuses_elements(pair->reader) ? pair->reader : NULL;
	g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
	for (const HloInstr *instr = pair->reader; instr; instr = instr->next) {
		bool depends = instr == pair->reader;
		for (size_t i = 0; i < instr->n_operands; i++)
			depends |= g_hash_table_contains(reached, instr->operands[i]);
		if (depends && reuses_elements(instr))
			return instr;
		if (depends)
			g_hash_table_add(reached, (void *)instr);
	}
	return NULL;
}

const HloInstr *
fusion_cycle_through(const FusionPair *pair)
{
	/* From each instruction that depends on the producer to what is unfusible on the way there, or NULL.
	 */
	g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
	g_hash_table_insert(reached, (void *)pair->producer, NULL);
	for (const HloInstr *instr = pair->producer->next; instr; instr = instr->next) {
		bool depends = false;
		void *unfusible = NULL, *found;
		for (size_t i = 0; i < instr->n_operands; i++) {
			if (g_hash_table_lookup_extended(reached, instr->operands[i], NULL, &found)) {
				depends = true;
				unfusible = unfusible ? unfusible : found;
			}
		}
		if (instr == pair->consumer)
			return unfusible;
		if (depends)
			g_hash_table_insert(reached, (void *)instr,
			                    unfusible || !fusion_never(instr) ? unfusible : (void *)instr);
	}
	return NULL;
}

static bool
cpu_fuses_into_loop(const HloInstr *instr)
{
	return hlo_instr_is_elementwise(instr) ||
	       IS_ONE_OF(instr->op, HLO_BITCAST, HLO_BROADCAST, HLO_CONCATENATE, HLO_DYNAMIC_SLICE,
	                 HLO_DYNAMIC_UPDATE_SLICE, HLO_GATHER, HLO_IOTA, HLO_PAD, HLO_REDUCE, HLO_RESHAPE,
	                 HLO_REVERSE, HLO_SLICE, HLO_TRANSPOSE);
}

static bool
cpu_absorbs(const HloInstr *consumer)
{
	if (consumer->op == HLO_FUSION)
		return hlo_instr_int(consumer, HLO_ATTR_KIND, 0) == HLO_FUSION_LOOP &&
		       cpu_fuses_into_loop(storage_result(consumer->called[0], 0));
	return cpu_fuses_into_loop(consumer) ||
	       (consumer->op == HLO_DOT && consumer->shape->rank <= 1 &&
	        MIN(consumer->operands[0]->shape->bytes, consumer->operands[1]->shape->bytes) <=
	            LARGEST_FUSED_VECTOR);
}

static bool
is_expensive(const HloInstr *instr)
{
	bool is_float = hlo_type_is_float(instr->shape->type),
	     is_complex = hlo_type_is_complex(instr->shape->type);
	if (IS_ONE_OF(instr->op, HLO_SINE, HLO_COSINE))
		return is_complex;
	if (IS_ONE_OF(instr->op, HLO_DIVIDE, HLO_REMAINDER))
		return is_float || is_complex;
	if (instr->op == HLO_CONVERT)
		return instr->shape->type == HLO_BF16_TYPE && instr->operands[0]->shape->type == HLO_F32_TYPE;
	return IS_ONE_OF(instr->op, HLO_REDUCE, HLO_GATHER, HLO_POWER, HLO_ATAN2) ||
	       hlo_op_is(instr->op, HLO_OP_TRANSCENDENTAL);
}

static bool
is_wide_concatenation(const HloInstr *instr)
{
	const HloShape *shape = instr->shape;
	HloInts along = hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS);
	return instr->op == HLO_CONCATENATE &&
	       (instr->n_operands > MOST_CONCATENATED ||
	        (shape->rank > 1 && along.n && along.at[0] == shape->layout->order[0] &&
	         shape->dims[along.at[0]] > LONGEST_MINOR_CONCATENATION));
}

/* A user that would keep it stored, if computing it again reads more than its result holds. */
static const HloInstr *
forbids_duplication(const FusionPair *pair)
{
	int64_t n_large = 0, bytes = 0;
	for (size_t i = 0; i < pair->value->n_operands; i++) {
		const HloInstr *operand = pair->value->operands[i];
		bool is_large = !IS_ONE_OF(operand->op, HLO_BROADCAST, HLO_IOTA) && operand->shape->count > 1;
		n_large += is_large;
		bytes = saturating_sum(bytes, is_large ? operand->shape->bytes : 0);
	}
	for (guint i = 0; n_large > 1 && bytes > pair->value->shape->bytes && i < pair->users->len; i++)
		if (pair->users->pdata[i] != pair->consumer && !cpu_absorbs(pair->users->pdata[i]))
			return pair->users->pdata[i];
	return NULL;
}

static size_t
count_reduces(const HloInstr *consumer)
{
	size_t count = 0;
	for (const HloInstr *instr = consumer->op == HLO_FUSION ? consumer->called[0]->first : NULL; instr;
	     instr = instr->next)
		count += instr->op == HLO_REDUCE;
	return count;
}

const char *
cpu_fusion_refusal(const FusionPair *pair)
{
	const HloInstr *value = pair->value, *keeper = forbids_duplication(pair),
	               *reuser = fusion_reuser(pair);
	const char *operation = hlo_instr_opcode_name(value);
	if (value->op == HLO_CONSTANT)
		return value->shape->rank ? "it fuses no constant that is not a scalar" : NULL;
	if (!cpu_fuses_into_loop(value))
		return hlo_intern_printf("it fuses no %s into a loop", operation);
	if (keeper)
		return hlo_intern_printf("%s needs the %s stored, and computing it again would read more "
		                         "than reading the result does",
		                         hlo_instr_label(keeper), operation);
	if (is_wide_concatenation(value) || is_wide_concatenation(pair->reader))
		return "it fuses no concatenate of more than 8 operands, or along a minor dimension of 128 "
		       "or more";
	if (is_expensive(value) && reuser)
		return hlo_intern_printf(
		    "%s is expensive, and the %s %s would compute each element many times", operation,
		    hlo_instr_opcode_name(reuser), hlo_instr_label(reuser));
	if (is_expensive(value) && pair->users->len > 1)
		return hlo_intern_printf(
		    "%s is expensive, and has other users, so it would be computed twice", operation);
	if (hlo_instr_is_root(pair->producer))
		return "it never fuses the root of a computation into a user";
	if (value->op == HLO_REDUCE && count_reduces(pair->consumer) > MOST_REDUCES)
		return "it adds no reduce to a fusion that holds more than five";
	if (cpu_absorbs(pair->consumer))
		return NULL;
	const HloInstr *consumer =
	    pair->consumer->op == HLO_FUSION ? storage_result(pair->consumer->called[0], 0) : pair->consumer;
	return hlo_intern_printf("it fuses nothing into %s %s", consumer->op == HLO_DOT ? "so large a" : "a",
	                         hlo_instr_opcode_name(consumer));
}
