/* The one door for changes. Each is written to the module's journal, which can take it back and redo it.
 * Edits keep the list orders of ir/graph/module.h, moving operands or callees forward where they must.
 * Misuse, such as a cycle or removing what is still read, is our own bug and asserts. */
#ifndef HLOSH_IR_GRAPH_EDIT_H
#define HLOSH_IR_GRAPH_EDIT_H

#include "ir/graph/module.h"

/* What to add. The arrays are copied. */
typedef struct {
	HloOpcode op;
	const char *name; /* made unique in the module; NULL means the opcode's */
	const HloShape *shape;
	HloInstr *const *operands;
	size_t n_operands;
	HloAttrs attrs; /* NULL entries are skipped; a KEPT one must be of this module */
	HloComputation *const *called;
	size_t n_called;
	int64_t parameter_number;
	const HloLiteral *literal; /* in the module's arena */
	const HloInstr *origin;    /* what it is a clone of or stands in for, for lineage; may be NULL */
} HloNewInstr;

/* In an HloNewInstr: `HLO_OPERANDS(a, b), HLO_WITH_ATTRS(hlo_attr_of_int(HLO_ATTR_INDEX, 2))`. */
#define HLO_OPERANDS(...)                                                                                    \
	.operands = (HloInstr *[]){ __VA_ARGS__ }, .n_operands = G_N_ELEMENTS(((HloInstr *[]){ __VA_ARGS__ }))
#define HLO_WITH_ATTRS(...)                                                                                  \
	.attrs = { (const HloAttr *[]){ __VA_ARGS__ }, G_N_ELEMENTS(((const HloAttr *[]){ __VA_ARGS__ })) }

/* Describes a clone, control edges aside. Change what differs, then add it. */
HloNewInstr hlo_instr_like(const HloInstr *instr);

/* Adds it before `before`, or at the end if that is NULL; but in any case after its operands. */
HloInstr *hlo_add(HloComputation *computation, HloInstr *before, const HloNewInstr *what);

/* It must have no uses and not be the root. Its control predecessors pass to its control successors.
 * After removing a parameter, renumber the later ones. */
void hlo_remove(HloInstr *instr);

void hlo_set_operand(HloInstr *user, size_t index, HloInstr *value);
void hlo_set_operands(HloInstr *user, HloInstr *const *operands, size_t count);
void hlo_set_shape(HloInstr *instr, const HloShape *shape);
void hlo_set_called(HloInstr *instr, size_t index, HloComputation *callee);
void hlo_set_parameter_number(HloInstr *parameter, int64_t number);
void hlo_set_control_predecessors(HloInstr *instr, HloInstr *const *predecessors, size_t count);
void hlo_add_control_edge(HloInstr *predecessor, HloInstr *successor);
void hlo_set_root(HloComputation *computation, HloInstr *root);

/* Sets, or with NULL drops, the attribute of that key. */
void hlo_set_attr(HloInstr *instr, HloAttrKey key, const HloAttr *attr);
void hlo_set_header_attr(HloModule *module, HloAttrKey key, const HloAttr *attr);

/* Points the users of `old` other than `with` itself, and the root if `old` is the root, at `with`.
 * Records for lineage that `with` took its place. `old` stays. */
void hlo_replace_uses(HloInstr *old, HloInstr *with);

/* An empty computation, which needs instructions and a root. It goes before `before` and shares its thread.
 */
HloComputation *hlo_add_computation(HloComputation *before, const char *name);

/* A copy, placed after the original and calling the same callees. A NULL name means "NAME.clone". */
HloComputation *hlo_clone_computation(HloComputation *original, const char *name);

/* It must have no callers and not be the entry. */
void hlo_remove_computation(HloComputation *computation);

/* A mark is the number of edits in force. Seeking back takes edits back; seeking forward redoes them, until
 * a new edit drops those beyond the mark. Pointers to instructions stay valid throughout. */
size_t hlo_journal_mark(const HloModule *module);
void hlo_journal_seek(HloModule *module, size_t mark);

/* Takes back all edits and forgets them, so that ids, fresh names and the order of uses are as when the
 * module was read. Pointers to what the edits had added become invalid. */
void hlo_journal_reset(HloModule *module);

#endif
