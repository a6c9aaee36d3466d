/* What the parts of the module reader share. Private to ir/text/. */
#ifndef HLOSH_IR_TEXT_READER_H
#define HLOSH_IR_TEXT_READER_H

#include "ir/graph/graph.h"
#include "ir/graph/query.h"
#include "ir/text/scanner.h"

/* A name that is looked up once all that it may name has been read. */
typedef struct {
	HloInstr *instr;
	uint32_t position; /* among its inputs, or its callees */
	HloText name;
	const HloShape *shape; /* written before an operand, or NULL */
} NameReference;

static const uint32_t AS_CONTROL = UINT32_MAX; /* the position of a control predecessor */

/* The computation being read. Inline computations nest. */
typedef struct {
	HloComputation *computation;
	uint32_t first_id;      /* of its instructions */
	size_t first_reference; /* in ModuleReader.inputs */
	size_t n_parameters;
	GHashTable *accesses; /* the get-tuple-elements that `t#0` has made */
	bool has_async_sugar;
} ReaderScope;

typedef struct {
	Scanner s;
	HloModule *module;
	const char *base; /* where the module's source starts */
	ReaderScope *scope;
	bool synthesizing; /* what is being read gets no span: it is generated, or part of another element's
	                      text */
	bool seen_instr, seen_operand; /* the first of each sets the module's HloStyle */
	bool seen_access, seen_unknown_attr;

	GArray *inputs, *callees;                  /* of NameReference */
	GPtrArray *unnamed, *unnamed_computations; /* they get fresh names once all written ones are known */
	GPtrArray *callers;
	GPtrArray *operands, *attrs; /* stacks, shared by nested instructions */
} ModuleReader;

/* An instruction while it is read. Its operands and attributes are the tops of the reader's stacks. */
typedef struct {
	HloInstr *instr;
	HloInstr *wrapped;   /* what an `OP-start` stands around */
	HloOpcode continued; /* the OP of an `OP-update` or `OP-done` */
	HloText opcode;
	bool body_follows;  /* an old fusion */
	bool lacks_operand; /* one is not defined yet */
	size_t first_operand, first_attr;
} PendingInstr;

/* read_computation.c */
HloComputation *read_computation(ModuleReader *r, const char *lead);
/* A body in braces, where a name could stand. */
HloComputation *read_inline_computation(ModuleReader *r);
/* Instructions without a computation around them. */
HloComputation *read_lone_instrs(ModuleReader *r);
HloSpan reader_span(ModuleReader *r, const char *lead, const char *start);
bool reader_at_computation(const ModuleReader *r);

/* read_instr.c */
/* `start` is its first token, past the blanks at the cursor. */
bool read_instr(ModuleReader *r, const char *start);
HloInstr *reader_find(const ModuleReader *r, HloText name);
/* Adds an instruction that has no text, to be named after `stem`. */
HloInstr *reader_synthesize(ModuleReader *r, HloOpcode op, const HloShape *shape, HloInstr *operand,
                            const char *stem);
void reader_name_later(ModuleReader *r, HloInstr *instr, const char *stem);
/* Moves the pending operands and attributes from the stacks to its instruction. */
void pending_commit(ModuleReader *r, PendingInstr *pending);
bool reader_shapes_agree(const HloShape *written, const HloInstr *instr);
bool reader_check_operand_shape(ModuleReader *r, const NameReference *reference, const HloInstr *operand);
bool reader_check_operand_count(ModuleReader *r, const HloInstr *instr, const char *where);

/* read_attrs.c */
bool read_attrs(ModuleReader *r, PendingInstr *pending);
bool read_header_attrs(ModuleReader *r);
const HloAttr *pending_attr(const ModuleReader *r, const PendingInstr *pending, HloAttrKey key);
/* Moves the stack of attributes, from `first` on, to the module. */
HloAttrs reader_pop_attrs(ModuleReader *r, size_t first);
void reader_set_callee(ModuleReader *r, HloInstr *instr, size_t position, HloComputation *callee);
bool reader_check_attrs(ModuleReader *r, const HloInstr *instr, const char *where);

/* read_async.c */
void async_read_opcode(ModuleReader *r, PendingInstr *pending);
/* Moves OP's own attributes from a committed `OP-start` to the instruction that it wraps. */
void async_split_attrs(ModuleReader *r, const PendingInstr *pending);
bool async_finish_bodies(ModuleReader *r);
/* What an `OP-start` calls runs on its thread, whichever one the text names. */
void async_assign_threads(HloModule *module);

/* read_legacy.c: old spellings. Each does nothing to a modern instruction. */
bool legacy_read_opcode(ModuleReader *r, PendingInstr *pending);
HloText legacy_key(HloText key);
/* Reads the value if the key is one that changed its meaning. The scanner tells of a fault. */
bool legacy_take_attr(ModuleReader *r, PendingInstr *pending, HloText key);
bool legacy_complete(ModuleReader *r, PendingInstr *pending);

/* read_link.c */
bool link_computation(ModuleReader *r);
bool link_module(ModuleReader *r);
/* Where errors about an instruction point. */
const char *reader_place(const ModuleReader *r, const HloInstr *instr);

/* read_tables.c */
bool read_tables(Scanner *s, HloArena *arena, HloLocationTables *tables);

/* input.c */
/* The text with log prefixes made blank, so offsets hold in both. Counts its lines too. */
GBytes *input_without_log_prefixes(GBytes *text, size_t *n_lines);
/* Fails if the text is recognisably something other than HLO. */
bool input_may_be_hlo(HloText text, const char *path, GError **error);

#endif
