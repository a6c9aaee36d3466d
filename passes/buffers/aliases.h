/* Which values must share a buffer, and where each is written and read. Each call site is followed on its
 * own; fusions and reducers are not entered. A snapshot, which takes modules that do not verify.
 * docs/internals/buffers.md has the rules. */
#ifndef HLOSH_PASSES_BUFFERS_ALIASES_H
#define HLOSH_PASSES_BUFFERS_ALIASES_H

#include "ir/graph/leaf.h"

/* One run of a computation, from one call site. */
typedef struct BufferFrame BufferFrame;
struct BufferFrame {
	const BufferFrame *outer; /* NULL for the entry */
	const HloInstr *caller;
	const HloComputation *computation;
	uint32_t depth;
	bool is_in_branch; /* it, or a frame around it, is a branch */
};

typedef enum {
	AT_START, /* of the frame */
	ON_ENTRY, /* of a loop or a conditional, before its callees */
	AT_INSTR, /* after any callees */
	AT_END,
} RunPointKind;

/* A point in a run of the module. */
typedef struct {
	const BufferFrame *frame;
	const HloInstr *instr;
	uint32_t time; /* in the order of the text, with each callee laid out before its caller */
	RunPointKind kind;
} RunPoint;

typedef struct BufferRead BufferRead;
struct BufferRead {
	RunPoint at;
	uint32_t operand;
	uint32_t leaf;         /* of that operand, or at an end of the root */
	bool needs_own_buffer; /* it is a leaf of the entry's result, or one that a loop or branch merges */
	BufferRead *next;
	BufferRead *next_place; /* the next that needs a buffer of its own */
};

typedef enum {
	VALUE_WRITTEN,
	VALUE_ARGUMENT,
	VALUE_CONSTANT,
	VALUE_MERGED, /* a loop's state or a conditional's result, which is in place already */
} BufferValueKind;

typedef struct SharedBuffer SharedBuffer;

typedef struct BufferValue BufferValue;
struct BufferValue {
	HloLeaf at;
	const HloShape *shape;
	RunPoint made;
	BufferValueKind kind;
	uint32_t number;     /* rises with the time of its making */
	uint32_t held_until; /* XLA keeps the operands of a conditional to its end, read or not */
	bool is_donated;
	BufferRead *reads, *last_read;
	BufferRead *places, *last_place; /* those of its reads that need a buffer of their own */
	const BufferRead *latest_read;   /* in time, whether or not it still stands */
	BufferValue *source;             /* what it is a copy of, or NULL */
	BufferValue *same_as; /* it proved to be that one under another name, so it is no value; or NULL */
	SharedBuffer *buffer;
	BufferValue *next_instance; /* of the same leaf, from another call site */
	BufferValue *tied_to;       /* private */
};

struct SharedBuffer {
	BufferValue **values; /* by number */
	uint32_t n_values, capacity;
	uint32_t n_outputs;
	BufferValue *read_only; /* a constant or an argument that is not donated, or NULL */
};

typedef struct BufferOrder BufferOrder;

typedef struct {
	const HloModule *module;
	GPtrArray *values; /* by number */
	RunPoint *points;  /* of each instruction, by time */
	uint32_t n_points;
	BufferValue **outputs; /* for each leaf of the entry's root */
	GPtrArray *donors;     /* likewise: the argument whose buffer it takes, or NULL */

	/* Private. */
	BufferValue ***first_leaves; /* by instruction id */
	BufferValue **last_made;     /* likewise: the head of its instances */
	BufferOrder *order;
	HloArena arena;
} AliasAnalysis;

/* Fails on Ctrl-C, or past the limit on arrays. */
AliasAnalysis *aliases_new(const HloModule *module, GError **error);

/* The same, but an argument whose plain shape is in the set is not tied to an output, whatever the header
 * says. Those that it would have been join `untied`, as HloLeaf. */
AliasAnalysis *aliases_new_untying(const HloModule *module, GHashTable *shapes, GArray *untied,
                                   GError **error);

void aliases_free(AliasAnalysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AliasAnalysis, aliases_free)

static inline BufferValue *
value_resolved(BufferValue *value)
{
	while (value && value->same_as)
		value = value->same_as;
	return value;
}

static inline bool
value_is_read_only(const BufferValue *value)
{
	return value->kind == VALUE_CONSTANT || (value->kind == VALUE_ARGUMENT && !value->is_donated);
}

/* "%x{1}". Interned. */
const char *value_label(const BufferValue *value);

/* Sorts a GPtrArray of them. */
int values_by_number(const void *left, const void *right);

/* How many of its values have a lower number. */
uint32_t buffer_position(const SharedBuffer *buffer, uint32_t number);

/* It still happens: it is not that of a copy which was taken away. */
bool aliases_read_stands(const AliasAnalysis *analysis, const BufferRead *read);

/* The value there at the first call site. NULL for a token, and inside a fusion or what never runs. */
BufferValue *aliases_value_at(const AliasAnalysis *analysis, HloLeaf leaf);

/* The loop or conditional merges that leaf, rather than passing one value on. */
bool aliases_merges(const AliasAnalysis *analysis, HloLeaf leaf);

/* What a copy, a copy-start or a fusion that only copies makes, at any one call site; otherwise NULL. */
BufferValue *aliases_copy_of(const AliasAnalysis *analysis, const HloInstr *instr);

/* From now on the readers of the copy read its source. The module is not edited. */
void aliases_remove_copy(AliasAnalysis *analysis, BufferValue *copy);

/* From now on the argument shares a buffer with that leaf of the result. */
void aliases_donate(AliasAnalysis *analysis, BufferValue *argument, size_t output);

#endif
