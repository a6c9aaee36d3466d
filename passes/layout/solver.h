/* The state of one run of layout assignment, and the parts that work on it. Private to passes/layout/.
 * docs/internals/layout.md gives the rules. */
#ifndef HLOSH_PASSES_LAYOUT_SOLVER_H
#define HLOSH_PASSES_LAYOUT_SOLVER_H

#include "passes/core/rewrite.h"
#include "passes/layout/record.h"

/* A layout that a rule asks for. It becomes a Constraint unless a stronger one is there. */
typedef struct {
	const HloLayout *layout;
	LayoutRule rule;
	StepNumber cause;
	const char *note;   /* stands for the "%s" of the rule's reason; may be NULL */
	int8_t below_round; /* how far its priority lies below the round's number */
	bool mandatory, lazy, locked, demoted;
} LayoutRequest;

typedef struct BufferPin BufferPin;
struct BufferPin {
	LogicalBuffer *buffer;
	LayoutRequest request;
	const BufferPin *next;
};

/* Each array holds all the instructions of one computation. */
typedef struct {
	HloInstr **listed;   /* as written; those from `first_new_id` on come last */
	HloInstr **post;     /* operands first, with the collectives of one channel drawn together */
	HloInstr **defaults; /* operands first, and what the root needs last */
	size_t n;
} InstrOrders;

/* Entry `i` of one of the arrays, in a loop over it. A later one is fetched meanwhile. */
static inline HloInstr *
orders_at(const InstrOrders *orders, HloInstr *const *order, size_t i)
{
	const char *later = (const char *)order[MIN(i + 12, orders->n - 1)];
	__builtin_prefetch(later);
	__builtin_prefetch(later + 64);
	return order[i];
}

/* What is known of one computation. */
typedef struct {
	HloComputation *computation;
	InstrOrders orders;
	const HloInstr *caller; /* its call, while or conditional, if it has one */
	bool has_orders;        /* some array of it has more than one possible order */

	Constraint **parameters, *result; /* the signature, by number and leaf */
	bool has_signature;
	const HloComputation *leader; /* whose result overrides this branch's */

	const BufferPin *pins;
	bool has_calls; /* a call, while or conditional */
	bool has_constrained_calls;
	bool has_channels;
	bool is_unsettled; /* round 1 may come out otherwise than round 0 */
} LayoutScope;

/* What is known of one instruction's operands. */
typedef struct {
	Constraint *arrays;    /* by position */
	Constraint **tuples;   /* by position and leaf; both levels may be NULL */
	const HloLayout *tied; /* if set, all operands of its rank have this order already */
	int64_t longest;       /* of a concatenate's operands along the joined dimension; 0 until asked */
	bool has_tuple;
} OperandLayouts;

/* An entry of the work list. Its constraint may change while it waits, and is NULL for the result. */
typedef struct {
	LayoutPlace place;
	const Constraint *constraint;
} WorkEntry;

typedef struct {
	Rewrite *rw;
	HloModule *module;
	LayoutRecord *record;
	Buffers *buffers;
	HloArena arena;
	GError *failure; /* the first; requests after it do no harm */
	bool for_cpu, for_gpu;
	int64_t capability;             /* the GPU's, or 0 for one without */
	const char *convolution_format; /* that is forced, or NULL */

	GPtrArray *computations;
	LayoutScope *scopes;      /* by computation id */
	OperandLayouts *operands; /* by instruction id */
	const HloInstr **twins;   /* by instruction id: the same instruction in the guide; NULL without one */
	HloModule *guide;

	int round;
	LayoutScope *scope;
	/* The work list, of WorkEntry. New entries wait in `queued`; then eager ones go on a stack, which is
	 * emptied before the queue of lazy ones. */
	GArray *queued, *eager, *lazy;
	guint n_lazy_taken;
	/* The entry being propagated. It becomes a step only if it leads to another. */
	LayoutPlace spreading;
	Constraint spread;
} LayoutSolver;

static inline void
enqueue(LayoutSolver *s, LayoutPlace place, const Constraint *constraint)
{
	g_array_append_vals(s->queued, &(WorkEntry){ place, constraint }, 1);
}

static inline LayoutScope *
scope_of(const LayoutSolver *s, const HloComputation *computation)
{
	return &s->scopes[computation->id];
}

static inline LayoutPlace
place_of_buffer(const LogicalBuffer *buffer)
{
	return (LayoutPlace){ buffer->creator, AT_BUFFER, buffer->leaf };
}

static inline LayoutPlace
place_of_operand(HloInstr *user, size_t position)
{
	return (LayoutPlace){ user, (int32_t)position, 0 };
}

static inline int8_t
priority_of(const LayoutSolver *s, const LayoutRequest *request)
{
	return (int8_t)(s->round - request->below_round);
}

/* orders.c */
/* From each computation that nobody calls, callees before callers. Fusion bodies are left out. */
GPtrArray *order_of_computations(const HloModule *module);
/* `marks` has room for twice the module's instruction ids. It starts as zeros, and serves all computations.
 */
InstrOrders order_instrs(const HloComputation *computation, uint32_t first_new_id, uint8_t *marks,
                         HloArena *arena);

/* events.c */
StepNumber solver_event(LayoutSolver *s, HloInstr *subject, StepNumber cause, LayoutEvent event);
/* A step that says what became of `request`. */
StepNumber solver_decision(LayoutSolver *s, LayoutPlace place, const LayoutRequest *request,
                           RequestOutcome outcome, StepNumber previous);
/* A step that only says that `request` holds at `place`, or stops there. */
StepNumber solver_mention(LayoutSolver *s, LayoutPlace place, LayoutRequest request, StepNumber previous);
/* A text that lasts as long as the trace. */
#define solver_note(s, ...) hlo_arena_printf(&rewrite_trace((s)->rw)->arena, __VA_ARGS__)
/* Fails the run with two steps that cannot both hold. */
void solver_clash(LayoutSolver *s, StepNumber held, StepNumber refused);

/* constraints.c. An operand's constraint has an entry for each leaf, and is NULL for an unconstrained tuple.
 */
Constraint *operand_constraint(const LayoutSolver *s, const HloInstr *user, size_t position);
void constrain_buffer(LayoutSolver *s, LogicalBuffer *buffer, LayoutRequest request);
void constrain_operand(LayoutSolver *s, LayoutPlace place, LayoutRequest request);
/* Mandatory requests, with a layout for each leaf. fix_instr also constrains the operands that must agree. */
void fix_operand(LayoutSolver *s, HloInstr *user, size_t position, const Constraint *leaves,
                 LayoutRequest why);
void fix_instr(LayoutSolver *s, HloInstr *instr, const Constraint *leaves, LayoutRequest why);
void fix_operand_as(LayoutSolver *s, HloInstr *user, size_t position, const HloShape *shape, LayoutRule rule);
Constraint *layouts_of_shape(LayoutSolver *s, const HloShape *shape);
void clear_constraints(LayoutSolver *s);

/* propagate.c */
void propagate_layouts(LayoutSolver *s);

/* fixed.c */
bool is_constrained_call(const HloInstr *instr);
void add_fixed_constraints(LayoutSolver *s);
void add_custom_call_constraints(LayoutSolver *s);

/* cpu.c */
void add_cpu_constraints(LayoutSolver *s);

/* These two serve the GPU too. */
void fix_row_major(LayoutSolver *s, HloInstr *instr, LayoutRule rule);
void constrain_joined_dim(LayoutSolver *s, HloInstr *collective, int64_t dim, LayoutRule rule);

/* gpu.c */

void add_gpu_constraints(LayoutSolver *s);

/* The layout that it prefers for its operand, given that order of its result; or NULL. */
const HloLayout *gpu_layout_before_reduce(const HloInstr *reduce, const HloLayout *result);

/* Puts each dimension of size 1 next to the neighbour that it has in the shape's written order. */
const HloLayout *gpu_with_unit_dims_kept(const HloShape *shape, const HloLayout *aligned);

/* signatures.c */
bool start_signatures(LayoutSolver *s, GError **error);
void set_signature(LayoutSolver *s, LayoutPlace place, LayoutRequest request);
Constraint *signature_at(const LayoutSolver *s, LayoutPlace place);
void record_signature(LayoutSolver *s);
void settle_aliases(LayoutSolver *s);
const HloLayout *without_memory_space(const HloLayout *layout);

/* channels.c */
bool read_channel_table(LayoutSolver *s, GError **error);
bool channel_binds(const LayoutSolver *s, const HloInstr *instr);
void constrain_channel_end(LayoutSolver *s, HloInstr *end);
void decide_channel(LayoutSolver *s, HloInstr *end);
/* A send decides its channel only after all else, if no recv has. */
void record_channels(LayoutSolver *s, const LayoutScope *scope, bool sends_too);

/* pins.c */
bool read_pins(LayoutSolver *s, GError **error);
void add_pin_constraints(LayoutSolver *s);

/* guide.c */
/* Types and dynamic sizes may differ. */
bool have_same_dims(const HloShape *a, const HloShape *b);
bool read_guide(LayoutSolver *s, GError **error);
/* The instruction of the guide whose shape `place` must have; NULL if the guide is silent. */
const HloInstr *guide_value(const LayoutSolver *s, LayoutPlace place);
const HloLayout *guide_layout(const LayoutSolver *s, LayoutPlace place);
/* Takes from the guide what the rules did not reach: first all that is not row-major, and later the rest. */
void follow_guide(LayoutSolver *s, bool row_major_too);

/* solve.c */
bool solve_layouts(LayoutSolver *s, GError **error);

/* convert.c: the copies, and the extractions and tuples around them. */
void prepare_copies(LayoutSolver *s);
/* `value` in the layouts `wanted`, where it has `has`; the new instructions go before `before`. */
typedef struct {
	HloInstr *value, *before;
	const Constraint *has, *wanted; /* by leaf */
	CopyPurpose purpose;
	LayoutPlace use;
	bool whole; /* one copy, even of a tuple */
} ConversionRequest;
bool needs_conversion(const ConversionRequest *request);
/* Converts the value, gives that to its use, and closes a step. In a branch, all uses get it. */
void convert_value(LayoutSolver *s, const ConversionRequest *request);
const HloShape *shape_with_layouts(const HloShape *shape, const Constraint *leaves);

/* write.c */
bool write_layouts(LayoutSolver *s, GError **error);

#endif
