/* The bookkeeping beneath the reader and the journal: lists, uses and names. Private to ir/. */
#ifndef HLOSH_IR_GRAPH_GRAPH_H
#define HLOSH_IR_GRAPH_GRAPH_H

#include "ir/graph/edit.h"
#include "ir/graph/module.h"

HloModule *graph_new_module(void);

/* Each has an id, and is in no list yet. */
HloComputation *graph_new_computation(HloModule *module);
HloInstr *graph_new_instr(HloComputation *computation, HloOpcode op);

/* A copy of `operands`, with room for the bookkeeping of their uses. */
HloInstr **graph_new_operands(HloModule *module, HloInstr *const *operands, size_t count);

/* Gives it exactly this name, or a free one made from `wanted`: "add.3" may become "add.7". */
void graph_name_instr(HloInstr *instr, HloText name);
void graph_name_instr_freshly(HloInstr *instr, const char *wanted);
void graph_name_computation(HloComputation *computation, HloText name);
void graph_name_computation_freshly(HloComputation *computation, const char *wanted);

/* The lists alone. A NULL `before` is the end. */
void graph_insert_instr(HloInstr *instr, HloInstr *before);
void graph_unlink_instr(HloInstr *instr);
void graph_insert_computation(HloComputation *computation, HloComputation *before);
void graph_unlink_computation(HloComputation *computation);

/* The back edges: uses, control successors, caller counts and parameter numbers. `on` adds or removes them.
 */
void graph_connect_operand(HloInstr *user, size_t index, bool on);
void graph_connect_operands(HloInstr *user, bool on);
void graph_connect_control(HloInstr *instr, bool on);
void graph_connect_callees(HloInstr *instr, bool on);
void graph_connect_parameter(HloInstr *instr, bool on);

/* Builds the uses of a whole computation anew, in list order. */
void graph_rebuild_uses(HloComputation *computation);

/* Makes it if there is none. */
HloControl *graph_control(HloInstr *instr);

/* A copy of `attrs` without NULLs, with `attr` in the place of `key`. */
HloAttrs graph_attrs_with(HloModule *module, HloAttrs attrs, HloAttrKey key, const HloAttr *attr);

/* journal.c */

typedef enum {
	EDIT_PRESENCE, /* adds or removes an instruction */
	EDIT_PLACE,
	EDIT_OPERAND,
	EDIT_OPERANDS,
	EDIT_SHAPE,
	EDIT_ATTRS,
	EDIT_CALLEE,
	EDIT_CONTROL,
	EDIT_PARAMETER_NUMBER,
	EDIT_ROOT,
	/* From here on, edits leave every instruction as it is. */
	EDIT_SUCCESSION, /* changes nothing: notes that `related` took over from `instr` */
	EDIT_COMPUTATION_PRESENCE,
	EDIT_COMPUTATION_PLACE,
	EDIT_HEADER,
} JournalEditKind;

/* An edit holds the value that the module does not. Doing and undoing are then the same: a swap. */
typedef struct {
	JournalEditKind kind;
	uint32_t number; /* an index, or the length of the array in `value` */
	union {
		HloInstr *instr;
		HloComputation *computation;
	};
	HloInstr *related; /* an added instruction's origin, a successor, or the root before `instr` */
	union {
		HloInstr *instr; /* for a place: what follows */
		HloInstr **instrs;
		HloComputation *computation;
		const HloShape *shape;
		const HloAttr *const *attrs;
		int64_t number;
	} value;
} JournalEdit;

/* Drops what could be redone, then applies and records the edit. */
void journal_add(HloModule *module, JournalEdit edit);

static inline const JournalEdit *
journal_edit(const HloModule *module, size_t position)
{
	return &g_array_index(module->journal, JournalEdit, position);
}

#endif
