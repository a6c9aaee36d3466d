/* The journal's records. Private to ir/. */
#ifndef HLOSH_IR_GRAPH_JOURNAL_H
#define HLOSH_IR_GRAPH_JOURNAL_H

#include "ir/graph/edit.h"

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
} EditKind;

/* An edit holds the value that the module does not. Doing and undoing are then the same: a swap. */
typedef struct {
	EditKind kind;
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
} Edit;

/* Drops what could be redone, then applies and records the edit. */
void journal_add(HloModule *module, Edit edit);

static inline const Edit *
journal_edit(const HloModule *module, size_t position)
{
	return &g_array_index(module->journal, Edit, position);
}

#endif
