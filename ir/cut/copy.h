/* Copying instructions into a module that exists only to be printed. It borrows names, attributes and
 * literals from the original, and has no uses. Private to this folder. */
#ifndef HLOSH_IR_CUT_COPY_H
#define HLOSH_IR_CUT_COPY_H

#include "ir/graph/module.h"

typedef struct {
	HloModule *module;
	HloInstr **instrs;             /* by the original's id: what its users read, or NULL */
	HloComputation **computations; /* likewise */
} ModuleCopy;

ModuleCopy copy_new(const HloModule *original);
void copy_clear(ModuleCopy *copy);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ModuleCopy, copy_clear)

/* An empty one, at the end. A NULL name is chosen by copy_text. */
HloComputation *copy_computation(ModuleCopy *copy, const HloComputation *original, const char *name);

/* A new instruction without attributes, at the end. A parameter takes the next number. */
HloInstr *copy_add(HloComputation *computation, HloOpcode op, const HloShape *shape,
                   HloInstr *const *operands, size_t n_operands);

/* Its operands and callees must have copies. Control predecessors without one are dropped. */
HloInstr *copy_over(ModuleCopy *copy, const HloInstr *original, const char *name);

/* Passes each attribute through `filter`, which gives it, another, or NULL to drop it. */
HloAttrs copy_attrs(ModuleCopy *copy, HloAttrs attrs, const HloAttr *(*filter)(const HloAttr *));

/* Replaces or adds one attribute. */
void copy_set_attr(ModuleCopy *copy, HloAttrs *attrs, const HloAttr *attr);

/* Names what has no name, and prints the module. */
GBytes *copy_text(ModuleCopy *copy);

/* strip_config.c */

typedef struct {
	const HloAttr *kept; /* the instruction's own, one in the arena, or NULL */
	bool loses_meaning;
} StrippedConfig;

StrippedConfig strip_config(const HloInstr *instr, HloArena *arena);

#endif
