/* Modules, computations and instructions. Read the fields freely; change them only through ir/graph/edit.h.
 *
 * Every module keeps these promises, even one that does not verify:
 * - Operands and control predecessors come before their users in a computation's list, and callees before
 *   their callers in the module's. So one sweep in list order sees every input first.
 * - An instruction has as many operands as the opcode table allows, and its required attributes.
 * - A computation has a root, and parameters numbered 0 to n-1.
 * Nothing else is certain until hlo_verify says so: an index or a dimension may be out of range. */
#ifndef HLOSH_IR_GRAPH_MODULE_H
#define HLOSH_IR_GRAPH_MODULE_H

#include "ir/base/error.h"
#include "ir/base/intern.h"
#include "ir/graph/opcode.h"
#include "ir/types/literal.h"

typedef struct HloModule HloModule;
typedef struct HloComputation HloComputation;
typedef struct HloInstr HloInstr;

/* Offsets into the module's source: leading blanks and comments, the element, the rest of its line.
 * All zero for what has no text of its own. */
typedef struct {
	uint32_t lead, start, end, stop;
} HloSpan;

typedef struct {
	HloInstr *user;
	uint32_t index; /* among the user's operands */
} HloUse;

typedef struct {
	HloInstr **predecessors, **successors;
	uint32_t n_predecessors, n_successors;
} HloControl;

/* Positions in HloInstr.called. A conditional's are its branches, the true one first. */
enum { HLO_WHILE_BODY, HLO_WHILE_CONDITION };
enum { HLO_SELECT_FUNCTION, HLO_SCATTER_FUNCTION };

/* How an instruction was written; for ir/text/. */
typedef enum {
	HLO_WRITTEN_ROOT = 1 << 0,
	HLO_WRITTEN_OPERAND_SHAPES = 1 << 1,
	HLO_WRITTEN_AS_ACCESS = 1 << 2,  /* a get-tuple-element that is only a `t#0` among operands */
	HLO_WRITTEN_WITH_SUGAR = 1 << 3, /* its text also stands for other instructions or computations */
} HloWritten;

/* What walks read most comes first. */
struct HloInstr {
	HloInstr *prev, *next;
	uint64_t position; /* rises along the list, with gaps */
	HloOpcode op;
	uint32_t id; /* dense: index arrays of hlo_module_instr_ids() entries with it */
	uint32_t n_operands, n_uses;
	const HloShape *shape;
	HloInstr **operands;
	HloUse *uses; /* one for each operand position that reads it; in list order until the first edit */
	HloAttrs attrs;
	HloComputation *computation;
	HloControl *control; /* may be NULL */
	uint32_t n_called;
	bool removed; /* not in its computation's list; still readable */
	bool pinned;  /* an unknown attribute names it, so it must stay */
	HloComputation **called;
	const char *name; /* unique in the computation; without `%` */
	union {
		int64_t parameter_number;
		const HloLiteral *literal;
	};

	/* For ir/ alone. */
	bool shape_edited;
	uint8_t written; /* HloWritten flags */
	uint32_t n_edits, uses_capacity;
	HloInstr *same_name; /* the one that had this name before it, in any computation */
	HloSpan span;
};

struct HloComputation {
	HloComputation *prev, *next;
	uint64_t position;
	HloInstr *first, *last;
	HloModule *module;
	const char *name;
	const char *thread; /* NULL for "main" */
	HloInstr *root;
	HloInstr **parameters; /* by number */
	uint32_t id;           /* dense, like an instruction's */
	uint32_t n_instrs, n_parameters;
	uint32_t n_callers; /* mentions in the `called` of instructions that are in the module */
	bool removed;
	bool pinned; /* an unknown attribute names it, so it must stay, with its signature */

	/* For ir/ alone. */
	bool async_sugar; /* the hidden body of an `OP-start` */
	bool has_signature;
	uint32_t parameters_capacity, n_edits;
	const HloShape *written_result;
	uint32_t n_written_parameters;
	HloSpan opening, closing;
};

typedef struct {
	int64_t file, function, line, end_line, column, end_column;
} HloFileLocation;

typedef struct {
	int64_t location, parent; /* the parent as printed: one too high */
} HloStackFrame;

/* The source location tables. Ids count from 1. */
typedef struct {
	bool present;
	const char **files, **functions;
	HloFileLocation *locations;
	HloStackFrame *frames;
	size_t n_files, n_functions, n_locations, n_frames;
} HloLocationTables;

/* The habits of the text that a module was read from, which edits follow. */
typedef struct {
	bool percent, operand_shapes, index_comments, signatures, crlf;
	HloText indent;
} HloStyle;

struct HloModule {
	HloComputation *first, *last;
	HloComputation *entry;
	const char *name;
	HloAttrs attrs; /* the header's */
	HloLocationTables tables;
	uint32_t n_computations, n_instrs; /* those not removed */

	const char *path;    /* what messages call the source */
	uint32_t first_line; /* of the source, in a file of several modules */
	GBytes *source;
	HloArena arena;

	/* For ir/ alone. */
	GBytes *scanned;      /* the source with log prefixes blanked */
	HloArena instr_arena; /* so that they lie side by side */
	HloInstr **instrs;    /* by id */
	uint8_t *opcodes;     /* likewise */
	uint32_t n_instr_ids, instr_ids_capacity;
	GPtrArray *computations; /* by id */
	HloTable instr_names, computation_names, name_counters;
	GArray *journal;
	size_t n_applied;
	uint32_t n_read_instrs, n_read_computations;
	uint32_t n_header_edits, references;
	uint32_t *line_starts, n_lines;
	bool lone; /* the source is one instruction */
	bool had_log_prefixes;
	HloStyle style;
	HloSpan header, tables_span;
	uint32_t trailer;
};

/* Walks over a large module mostly wait for memory. Instructions lie in the order in which they were read, so
 * this fetches one that the walk is likely to reach soon. */
static inline HloInstr *
hlo_instr_next(const HloInstr *instr)
{
	uintptr_t ahead = (uintptr_t)instr + 12 * sizeof *instr;
	__builtin_prefetch((const void *)ahead);        /* NOLINT(performance-no-int-to-ptr) */
	__builtin_prefetch((const void *)(ahead + 64)); /* NOLINT(performance-no-int-to-ptr) */
	return instr->next;
}

/* Loops. The body may not remove the element that it is given. */
#define HLO_EACH_COMPUTATION(c, module) for (HloComputation * (c) = (module)->first; (c); (c) = (c)->next)
#define HLO_EACH_INSTR(i, computation)                                                                       \
	for (HloInstr * (i) = (computation)->first; (i); (i) = hlo_instr_next(i))
#define HLO_EACH_INSTR_REVERSED(i, computation)                                                              \
	for (HloInstr * (i) = (computation)->last; (i); (i) = (i)->prev)

HloModule *hlo_module_ref(HloModule *module);
void hlo_module_unref(HloModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloModule, hlo_module_unref)

/* One more than the largest id, removed elements included. Edits raise it. */
static inline uint32_t
hlo_module_instr_ids(const HloModule *module)
{
	return module->n_instr_ids;
}

static inline uint32_t
hlo_module_computation_ids(const HloModule *module)
{
	return module->computations->len;
}

static inline HloInstr *
hlo_module_instr(const HloModule *module, uint32_t id)
{
	return module->instrs[id];
}

static inline bool
hlo_instr_is_live(const HloInstr *instr)
{
	return !instr->removed && !instr->computation->removed;
}

/* The live instructions of one opcode, or with one of some traits, by id rather than in list order. Far
 * quicker than a walk. `after` is NULL at first. */
HloInstr *hlo_module_next_of(const HloModule *module, HloOpcode op, const HloInstr *after);
HloInstr *hlo_module_next_with(const HloModule *module, HloOpTrait traits, const HloInstr *after);
#define HLO_EACH_OF(i, module, op) for (HloInstr * (i) = NULL; ((i) = hlo_module_next_of(module, op, i));)
#define HLO_EACH_WITH(i, module, traits)                                                                     \
	for (HloInstr * (i) = NULL; ((i) = hlo_module_next_with(module, traits, i));)

/* Lookups by name, of what is not removed. NULL if there is none. */
HloComputation *hlo_module_find_computation(const HloModule *module, const char *name);
HloInstr *hlo_computation_find(const HloComputation *computation, const char *name);

/* Names repeat across computations: these walk all instructions of one name, in no set order. */
HloInstr *hlo_module_first_named(const HloModule *module, const char *name);
HloInstr *hlo_instr_next_named(const HloInstr *instr);

/* Where an instruction stands in the module's source, counted from 1. False if it has no text there. */
bool hlo_instr_place(const HloInstr *instr, uint32_t *line, uint32_t *column);

/* That as "FILE:LINE:COLUMN", or else "FILE". `instr` may be NULL. The caller frees it. */
char *hlo_place_text(const HloModule *module, const HloInstr *instr);

#endif
