/* The state of one run of layout assignment, and the parts that work on it. Private to passes/layout/.
 * docs/layout-rules.md gives the rules. */
#ifndef HLOSH_PASSES_LAYOUT_SOLVER_H
#define HLOSH_PASSES_LAYOUT_SOLVER_H

#include "passes/core/rewrite.h"
#include "passes/layout/record.h"

typedef struct {
	const HloLayout *layout;
	LayoutRule rule;
	StepNumber cause;
	const char *note;   /* stands for the "%s" of the rule's reason; may be NULL */
	int8_t below_round; /* how far its priority lies below the round's number */
	bool hard, lazy, locked, demoted;
} Offer;

typedef struct BufferPin BufferPin;
struct BufferPin {
	Buffer *buffer;
	Offer offer;
	const BufferPin *next;
};

/* Each array holds all the instructions of one computation. */
typedef struct {
	HloInstr **listed;   /* as written; those from `first_new_id` on come last */
	HloInstr **post;     /* operands first, with the collectives of one channel drawn together */
	HloInstr **defaults; /* operands first, and what the root needs last */
	size_t n;
} InstrOrders;

/* What is known of one computation. */
typedef struct {
	HloComputation *computation;
	InstrOrders orders;
	const HloInstr *caller; /* its call, while or conditional, if it has one */
	bool has_orders;        /* some array of it has more than one */

	Constraint **parameters, *result; /* the signature, by number and leaf */
	bool has_signature;
	const HloComputation *leader; /* whose result overrides this branch's */

	const BufferPin *pins;
	HloInstr **bound; /* in listed order, those that may bring a fixed constraint */
	size_t n_bound;
	bool has_constrained_calls;
	bool has_channels;
	bool is_unsettled; /* round 1 may come out otherwise than round 0 */
} Scope;

/* What is known of one instruction's operands. */
typedef struct {
	Constraint *arrays;    /* by position */
	Constraint **tuples;   /* by position and leaf; both levels may be NULL */
	const HloLayout *tied; /* every operand of its rank has this order, so siblings need no offers */
	int64_t longest;       /* of a concatenate's operands along the joined dimension; 0 until asked */
	bool has_tuple;
} Operands;

/* It names a constraint, which may change while it waits; NULL for the result. */
typedef struct {
	Place place;
	const Constraint *constraint;
} Work;

typedef struct {
	Rewrite *rw;
	HloModule *module;
	LayoutRecord *record;
	Buffers *buffers;
	HloArena arena;
	GError *failure; /* the first; offers go on harmlessly after it */
	bool for_cpu;

	GPtrArray *computations;
	Scope *scopes;          /* by computation id */
	Operands *operands;     /* by instruction id */
	const HloInstr **twins; /* by instruction id: the same instruction in the guide; NULL without one */
	HloModule *guide;

	int round;
	Scope *scope;
	/* The work list, of Work. New entries wait in `queued`; then eager ones go on a stack, which is
	 * emptied before the queue of lazy ones. */
	GArray *queued, *eager, *lazy;
	guint n_lazy_taken;
	/* The entry being spread. It becomes a step only if it leads to one. */
	Place spreading;
	Constraint spread;

	guint n_closed; /* conversions that have their step */
} Solver;

static inline void
enqueue(Solver *s, Place place, const Constraint *constraint)
{
	g_array_append_vals(s->queued, &(Work){ place, constraint }, 1);
}

static inline Scope *
scope_of(const Solver *s, const HloComputation *computation)
{
	return &s->scopes[computation->id];
}

static inline Place
place_of_buffer(const Buffer *buffer)
{
	return (Place){ buffer->creator, AT_BUFFER, buffer->leaf };
}

static inline Place
place_of_operand(HloInstr *user, size_t position)
{
	return (Place){ user, (int32_t)position, 0 };
}

static inline int8_t
priority_of(const Solver *s, const Offer *offer)
{
	return (int8_t)(s->round - offer->below_round);
}

/* orders.c */
/* From each computation that nobody calls, callees before callers. Fusion bodies are left out. */
GPtrArray *order_of_computations(const HloModule *module);
/* `marks` has room for twice the module's instruction ids. It starts as zeros, and serves all computations.
 */
InstrOrders order_instrs(const HloComputation *computation, uint32_t first_new_id, uint8_t *marks,
                         HloArena *arena);

/* events.c */
StepNumber solver_event(Solver *s, HloInstr *subject, StepNumber cause, LayoutEvent event);
/* A step that says what became of `offer`. */
StepNumber solver_decision(Solver *s, Place place, const Offer *offer, Outcome outcome, StepNumber rival);
/* A step that only says that `offer` stands at `place`, or stops there. */
StepNumber solver_mention(Solver *s, Place place, Offer offer, StepNumber rival);
/* A text that lasts as long as the trace. */
#define solver_note(s, ...) hlo_arena_printf(&rewrite_trace((s)->rw)->arena, __VA_ARGS__)
/* Fails the run with two steps that cannot both hold. */
void solver_clash(Solver *s, StepNumber held, StepNumber refused);

/* offers.c. An operand's constraint has an entry for each leaf, and is NULL for an unconstrained tuple. */
Constraint *operand_constraint(const Solver *s, const HloInstr *user, size_t position);
void offer_to_buffer(Solver *s, Buffer *buffer, Offer offer);
void offer_to_operand(Solver *s, Place place, Offer offer);
/* Hard offers from a layout for each leaf. Pinning an instruction reaches the operands that must agree. */
void fix_operand(Solver *s, HloInstr *user, size_t position, const Constraint *leaves, Offer why);
void fix_instr(Solver *s, HloInstr *instr, const Constraint *leaves, Offer why);
Constraint *choices_of_shape(Solver *s, const HloShape *shape);
void clear_constraints(Solver *s);

/* propagate.c */
void propagate_layouts(Solver *s);

/* fixed.c */
bool may_bring_constraint(const Solver *s, const HloInstr *instr);
bool is_constrained_call(const HloInstr *instr);
void add_fixed_constraints(Solver *s);
void add_custom_call_constraints(Solver *s);

/* cpu.c */
void add_cpu_constraints(Solver *s);

/* signatures.c */
bool start_signatures(Solver *s, GError **error);
void set_choice(Solver *s, Place place, Offer offer);
Constraint *choice_at(const Solver *s, Place place);
void record_signature(Solver *s);
void settle_aliases(Solver *s);
const HloLayout *without_memory_space(const HloLayout *layout);

/* channels.c */
bool read_channel_table(Solver *s, GError **error);
bool channel_binds(const Solver *s, const HloInstr *instr);
void constrain_channel_end(Solver *s, HloInstr *end);
void decide_channel(Solver *s, HloInstr *end);
void record_channels(Solver *s);
void record_lone_sends(Solver *s);

/* pins.c */
bool read_pins(Solver *s, GError **error);
void add_pin_constraints(Solver *s);

/* guide.c */
bool read_guide(Solver *s, GError **error);
/* The instruction of the guide whose shape `place` must have; NULL if the guide is silent. */
const HloInstr *guide_value(const Solver *s, Place place);
const HloLayout *guide_layout(const Solver *s, Place place);
/* Takes from the guide what the rules did not reach: first all that is not row-major, and later the rest. */
void follow_guide(Solver *s, bool row_major_too);

/* solve.c */
bool solve_layouts(Solver *s, GError **error);

/* convert.c: the copies, and the extractions and tuples around them. */
void prepare_copies(Solver *s);
/* `value` in the layouts `wanted`, where it has `has`; the new instructions go before `before`. */
typedef struct {
	HloInstr *value, *before;
	const Constraint *has, *wanted; /* by leaf */
	CopyPurpose purpose;
	Place use;
} ConversionRequest;
bool needs_conversion(const ConversionRequest *request);
HloInstr *convert_value(Solver *s, const ConversionRequest *request);
/* Closes the step of the conversions made since the last such step. */
void close_conversion(Solver *s);
const HloShape *shape_with_choices(const HloShape *shape, const Constraint *leaves);

/* write.c */
bool write_layouts(Solver *s, GError **error);

#endif
