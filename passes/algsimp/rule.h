/* What the rules of algsimp are written with. */
#ifndef HLOSH_PASSES_ALGSIMP_RULE_H
#define HLOSH_PASSES_ALGSIMP_RULE_H

#include "passes/core/pass.h"
#include "passes/core/replace.h"

typedef struct {
	Rewrite *rw;
	char **only, **skipped; /* the rules that the options name */
	const char *held_back;  /* why the current rule may not rewrite, even if it matches; or NULL */
} Simplifier;

/* A rule sees only instructions that are used and have static shapes. */
typedef struct {
	PassRule about;
	HloOpcode ops[8]; /* those that it looks at; ends at HLO_UNKNOWN */
	bool (*apply)(Simplifier *s, HloInstr *instr);
} AlgsimpRule;

/* Rows of a table: the name, the summary, the function, and then the opcodes. */
#define EXACT_RULE(name, summary, apply, ...)                                                                \
	{                                                                                                    \
		{ name, summary, false }, { __VA_ARGS__ }, apply                                             \
	}
#define INEXACT_RULE(name, summary, apply, ...)                                                              \
	{                                                                                                    \
		{ name, summary, true }, { __VA_ARGS__ }, apply                                              \
	}

/* The operand, if it has that opcode and may be looked through. */
HloInstr *operand_of_kind(Simplifier *s, const HloInstr *instr, size_t index, HloOpcode op);

/* The constant scalar, or splat, that fills `value` through broadcasts and reshapes; or NULL. */
const HloLiteral *splat_of(const HloInstr *value);
/* Every element is this number. Zeros of the two signs differ. */
bool is_filled_with(const HloInstr *value, double number);

/* These end a rule: they replace `instr` by an existing value, or by a new instruction that takes its
 * shape, sharding and source line. They decline if it cannot be replaced. */
bool become(Simplifier *s, HloInstr *instr, HloInstr *with, const char *why, ...) G_GNUC_PRINTF(4, 5);
bool become_new(Simplifier *s, HloInstr *instr, HloNewInstr what, const char *why, ...) G_GNUC_PRINTF(4, 5);

/* Ends a rule by applying the opcode of `instr`, without attributes, to the operand of `inner`. */
bool skip_inner(Simplifier *s, HloInstr *instr, const HloInstr *inner, const char *why);

/* Parts for become_new, placed before `instr`. */
HloInstr *add_part(HloInstr *instr, HloNewInstr what);
HloNewInstr filled_with(HloInstr *instr, double number);
HloNewInstr broadcast_of(HloInstr *const *operand, HloInts dimensions);
HloNewInstr with_ints(HloOpcode op, HloInstr *const *operand, HloAttrKey key, HloInts values);

static inline bool
has_sign_and_zero(HloType type)
{
	return type != HLO_F8E8M0FNU_TYPE;
}

static inline HloInts
dimensions_of(const HloInstr *instr)
{
	return hlo_instr_ints(instr, HLO_ATTR_DIMENSIONS);
}

#endif
