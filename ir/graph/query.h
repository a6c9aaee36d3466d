/* Small questions about instructions and modules. */
#ifndef HLOSH_IR_GRAPH_QUERY_H
#define HLOSH_IR_GRAPH_QUERY_H

#include "ir/graph/module.h"

static inline const HloAttr *
hlo_instr_attr(const HloInstr *instr, HloAttrKey key)
{
	return hlo_attrs_find(instr->attrs, key);
}

/* An INT, BOOL or ENUM attribute. */
static inline int64_t
hlo_instr_int(const HloInstr *instr, HloAttrKey key, int64_t absent)
{
	const HloAttr *attr = hlo_instr_attr(instr, key);
	return attr ? attr->integer : absent;
}

/* A BOOL attribute that is false when absent. */
static inline bool
hlo_instr_flag(const HloInstr *instr, HloAttrKey key)
{
	return hlo_instr_int(instr, key, 0) != 0;
}

/* Any attribute held in `ints`; empty when absent. */
static inline HloInts
hlo_instr_ints(const HloInstr *instr, HloAttrKey key)
{
	const HloAttr *attr = hlo_instr_attr(instr, key);
	return attr ? attr->ints : (HloInts){ 0 };
}

static inline const HloSharding *
hlo_instr_sharding(const HloInstr *instr)
{
	const HloAttr *attr = hlo_instr_attr(instr, HLO_ATTR_SHARDING);
	return attr ? attr->sharding : NULL;
}

static inline bool
hlo_instr_is_root(const HloInstr *instr)
{
	return instr->computation->root == instr;
}

/* A parameter of the entry. */
static inline bool
hlo_instr_is_argument(const HloInstr *instr)
{
	return instr->op == HLO_PARAMETER && instr->computation == instr->computation->module->entry;
}

/* A copy, or the first half of an asynchronous one. */
static inline bool
hlo_instr_is_copy(const HloInstr *instr)
{
	return instr->op == HLO_COPY || instr->op == HLO_COPY_START;
}

static inline bool
hlo_instr_has_control_edges(const HloInstr *instr)
{
	return instr->control && (instr->control->n_predecessors || instr->control->n_successors);
}

/* What must come before an instruction: its operands, then its control predecessors. */
static inline size_t
hlo_instr_n_inputs(const HloInstr *instr)
{
	return (size_t)instr->n_operands + (instr->control ? instr->control->n_predecessors : 0);
}

static inline HloInstr *
hlo_instr_input(const HloInstr *instr, size_t i)
{
	return i < instr->n_operands ? instr->operands[i]
	                             : instr->control->predecessors[i - instr->n_operands];
}

/* Another instruction must finish what it does: a start, an update, a send or a recv. */
static inline bool
hlo_instr_is_first_half(const HloInstr *instr)
{
	HloOpcode op = instr->op;
	return hlo_op_is(op, HLO_OP_STARTS) || op == HLO_ASYNC_UPDATE || op == HLO_SEND || op == HLO_RECV;
}

/* For g_ptr_array_sort and qsort: list order, across computations too. */
int hlo_instr_compare_order(const void *a, const void *b);

/* The spelling of the opcode, also of an unknown one. */
const char *hlo_instr_opcode_name(const HloInstr *instr);

/* For the parts of an async pair, the spelling that names what they wrap, "reduce-scatter-start"; otherwise
 * NULL. */
const char *hlo_instr_short_async_name(const HloInstr *instr);

bool hlo_instr_is_custom_call(const HloInstr *instr, const char *target);

/* The value of one of its frontend attributes, or NULL. */
const char *hlo_instr_frontend_attribute(const HloInstr *instr, const char *key);

/* The opcode's trait, less a bitcast-convert between widths. Constants, rng and fusions are not. */
bool hlo_instr_is_elementwise(const HloInstr *instr);

/* The opcode of a placeholder for what a paste leaves out. It is an unknown one, so it is opaque. */
#define HLO_MISSING_OPCODE "missing"

bool hlo_instr_is_missing(const HloInstr *instr);

/* The first such placeholder, which makes the module a fragment; or NULL. */
const HloInstr *hlo_module_missing_part(const HloModule *module);

/* It has an unknown opcode or attribute, or a flaw, so nothing may be assumed about it. */
bool hlo_instr_is_opaque(const HloInstr *instr);

/* Leaves out what its called computations do. Opaque instructions have one. */
bool hlo_instr_has_own_side_effect(const HloInstr *instr);

/* The same opcode and attributes, by meaning, and for constants the same value. Ignores shapes, operands,
 * callees, shardings, frontend attributes and what only annotates. They may be of different modules. */
bool hlo_instr_same_operation(const HloInstr *a, const HloInstr *b);
uint64_t hlo_instr_operation_hash(const HloInstr *instr);

/* Metadata, origin and statistics: they never change what an instruction computes. */
bool hlo_attr_only_annotates(HloAttrKey key);

/* Each user once, in list order. */
GPtrArray *hlo_instr_users(const HloInstr *instr);

/* Header attributes. The counts are 0 where the header is silent. */
bool hlo_module_is_scheduled(const HloModule *module);
int64_t hlo_module_replica_count(const HloModule *module);
int64_t hlo_module_partition_count(const HloModule *module);

/* A computation's parameter and root shapes. `parameters` is NULL if they are past a tuple's limits. */
HloSignature hlo_computation_signature(const HloComputation *computation);

/* The header's entry_computation_layout, or else the entry's signature. */
HloSignature hlo_module_entry_layout(const HloModule *module);

/* Gather and scatter describe the same thing under different names: an array, indices into it, and a stack of
 * windows, which gather reads and scatter writes. */
typedef struct {
	HloAttrKey window;         /* the stack's dimensions that run inside a window */
	HloAttrKey collapsed;      /* the array's dimensions that a window lacks */
	HloAttrKey index_map;      /* the array's dimension for each entry of an index */
	HloAttrKey array_batching; /* the array's dimensions that pair off with ... */
	HloAttrKey index_batching; /* ... these of the indices */
} HloIndexingKeys;

const HloIndexingKeys *hlo_indexing_keys(const HloInstr *gather_or_scatter);

/* Whether `a` and `b`, numbers of any one type, compare as the HloDirection says. */
#define HLO_COMPARES(direction, a, b)                                                                        \
	((direction) == HLO_EQ   ? (a) == (b)                                                                \
	 : (direction) == HLO_NE ? (a) != (b)                                                                \
	 : (direction) == HLO_LT ? (a) < (b)                                                                 \
	 : (direction) == HLO_LE ? (a) <= (b)                                                                \
	 : (direction) == HLO_GT ? (a) > (b)                                                                 \
	                         : (a) >= (b))

#endif
