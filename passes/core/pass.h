/* A pass runs once, straight through, and leaves a trace that the shell plays back. */
#ifndef HLOSH_PASSES_CORE_PASS_H
#define HLOSH_PASSES_CORE_PASS_H

#include <jansson.h>

#include "passes/core/rewrite.h"

typedef struct {
	const char *name;  /* without dashes */
	const char *value; /* "N"; NULL for a flag */
	const char *help;
} PassOption;

typedef struct {
	const char *name, *summary;
	bool inexact; /* it can change a floating-point result, and is off unless asked for */
} PassRule;

/* Its result may depend only on the module's text and its inputs: never on ids, addresses or the order of
 * a hash table. */
struct Pass {
	const char *name; /* XLA's */
	const char *summary;
	const PassOption *options;   /* ends at a NULL name; may be NULL */
	const char *const *settings; /* the `:set` keys that it reads as inputs; ends at NULL; may be NULL */

	/* One of these two. `rule` is tried once on each instruction, in list order, so operands come first.
	 */
	bool (*rule)(Rewrite *rw, HloInstr *instr);
	bool (*run)(Rewrite *rw, GError **error);

	/* For a pass that is a table of rules; NULL past the last. */
	const PassRule *(*rule_at)(size_t position);

	/* Puts a step made by rewrite_event into words. */
	void (*describe)(const Trace *trace, const TraceStep *step, GString *out);

	/* For `:why not`: why an instruction of its result was not even a near miss. The caller frees it.
	 * The function, and what it gives, may be NULL. */
	char *(*explain)(const HloInstr *instr);

	/* What pictures say of an instruction at the trace's cursor; may be NULL. Instructions given the same
	 * `group` ("decided", "group 2") share a colour, and `text` goes on the node. False if there is
	 * nothing. */
	bool (*mark)(const Trace *trace, const HloInstr *instr, GString *group, GString *text);
};

/* All passes, by name; ends at NULL. */
const Pass *const *pass_all(void);

/* `-` and `_` are alike. The error suggests a name. */
const Pass *pass_find(const char *name, GError **error);

/* Runs it on a module without edits, and leaves the trace's cursor at the end. `inputs` is an object of
 * strings, its options and settings by name, or NULL. The module must verify, and
 * so must what the pass touched. On failure or Ctrl-C the module is as it was. */
Trace *pass_run(const Pass *pass, HloModule *module, json_t *inputs, GError **error);

#endif
