/* Where in the user's program each instruction comes from: its line, its scope and its phase. A snapshot:
 * make a new one after edits. Takes modules that do not verify. docs/internals/source.md has the rules. */
#ifndef HLOSH_IR_SOURCE_PROVENANCE_H
#define HLOSH_IR_SOURCE_PROVENANCE_H

#include "ir/graph/call_graph.h"
#include "ir/source/frames.h"
#include "ir/source/scope.h"

/* Whose metadata it has. All but its own are inferred. */
typedef enum {
	HLO_FROM_NOWHERE,
	HLO_FROM_ITSELF,
	HLO_FROM_CONTENTS, /* what it fuses or calls */
	HLO_FROM_REPLACED, /* what a pass made it from, which only a history knows */
	HLO_FROM_USER,
	HLO_FROM_OPERAND,
	HLO_FROM_CALLER,
} HloBasis;

/* All that it points to is interned, so it outlasts the module. What is unknown is NULL. */
typedef struct {
	const HloFrame *stack; /* the innermost frame */
	const char *scope, *primitive;
	const char *donor; /* the name of the instruction that it is inferred from */
	HloPhase phase;
	HloBasis basis;
} HloProvenance;

static inline bool
hlo_provenance_is_inferred(HloProvenance provenance)
{
	return provenance.basis > HLO_FROM_ITSELF;
}

/* "model.py:14", or NULL. */
static inline const char *
hlo_provenance_line(HloProvenance provenance)
{
	return provenance.stack ? hlo_frame_lead(provenance.stack)->label : NULL;
}

/* What the metadata of a module holds at all. */
typedef struct {
	bool user_lines, lines, scopes, phases;
	bool scopes_are_functions; /* it names no scope, so the user's functions stand in */
} HloSourceKinds;

typedef struct HloProvenances HloProvenances;

/* The call graph is only borrowed for this call. */
HloProvenances *hlo_provenances_new(const HloModule *module, const CallGraph *calls);
void hlo_provenances_free(HloProvenances *all);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloProvenances, hlo_provenances_free)

HloSourceKinds hlo_source_kinds(const HloProvenances *all);

/* In a computation that is called from several places, it has only what they all agree on. */
HloProvenance hlo_provenance(const HloProvenances *all, const HloInstr *instr);

/* The same for each of those places, which are at least one. `share` gets its part of the runs. */
size_t hlo_provenance_count(const HloProvenances *all, const HloInstr *instr);
HloProvenance hlo_provenance_at(const HloProvenances *all, const HloInstr *instr, size_t place,
                                double *share);

/* A parameter, a tuple or one of its elements: it only names a value, so it gets no line from others. */
static inline bool
hlo_instr_only_names(const HloInstr *instr)
{
	return instr->op == HLO_PARAMETER || instr->op == HLO_TUPLE || instr->op == HLO_GET_TUPLE_ELEMENT;
}

#endif
