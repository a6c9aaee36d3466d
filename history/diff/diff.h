/* What differs between two modules, instruction by instruction. Names and order are no difference. */
#ifndef HLOSH_HISTORY_DIFF_DIFF_H
#define HLOSH_HISTORY_DIFF_DIFF_H

#include "history/match/match.h"

/* How an instruction differs from its counterpart. These combine. */
typedef enum {
	DIFF_OPCODE = 1 << 0,
	DIFF_SHAPE = 1 << 1,
	DIFF_LAYOUT = 1 << 2,
	DIFF_SHARDING = 1 << 3,
	DIFF_OPERAND = 1 << 4,
	DIFF_ATTRIBUTE = 1 << 5, /* also a constant's value and a parameter's number; never metadata */
	DIFF_CALLEE = 1 << 6,
	DIFF_CONTROL = 1 << 7,
	DIFF_ROOT = 1 << 8,   /* it became the root, or ceased to be */
	DIFF_FUSED = 1 << 9,  /* moved into a fusion */
	DIFF_MOVED = 1 << 10, /* to some other computation */
	DIFF_ANY = (DIFF_MOVED << 1) - 1,
} DiffHow;

typedef struct {
	Matching *matching;
	GPtrArray *added;   /* instructions of `after`, in list order */
	GPtrArray *removed; /* of `before` */
	GPtrArray *changed; /* of `after`; matching_other gives what each was */
	uint16_t *how;      /* DiffHow, by the id of an instruction of `after`; 0 unless changed */
	bool header_changed;
} Diff;

/* The modules are as for matching_new. */
Diff *diff_new(HloModule *before, HloModule *after);

/* For modules that may come from two compilations, where a name that both have may mean another instruction.
 * It matches them with names and without, and keeps the smaller difference. */
Diff *diff_new_of_runs(HloModule *before, HloModule *after);
void diff_free(Diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

/* How many instructions were added, removed or changed. */
size_t diff_size(const Diff *diff);
bool diff_is_empty(const Diff *diff);

/* For an instruction of either module; 0 if it is the same in both, or only in one. */
unsigned diff_how(const Diff *diff, const HloInstr *instr);

/* The fewest instructions of `after` that must move for the rest to be in the order of their counterparts;
 * in list order. Empty unless both modules are scheduled. The caller frees it. */
GPtrArray *matching_rescheduled(const Matching *matching);

/* DIFF_SHAPE, DIFF_LAYOUT or 0. */
unsigned diff_shapes(const HloShape *before, const HloShape *after);

/* One flag's word: "layout". */
const char *diff_how_name(DiffHow flag);

/* "layout, operand" */
void diff_how_append(GString *out, unsigned how);

/* Marks a longest subsequence of `values` that rises. The caller frees it. */
bool *longest_rising_subsequence(const uint64_t *values, size_t count);

#endif
