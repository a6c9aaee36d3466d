/* Replaces calls by their callees' instructions, as XLA's call inliner does. Callers come first, so each
 * instruction is copied straight to where it ends up. */
#include "passes/calls/inline.h"
#include "passes/core/pass.h"
#include "passes/core/replace.h"

/* A few lines of calls that each call twice can ask for any number. */
enum { MOST_INSTRUCTIONS = 2 * 1000 * 1000 };

static const char *
why_kept_as_call(const HloInstr *call)
{
	if (hlo_instr_attr(call, HLO_ATTR_BACKEND_CONFIG))
		return "it has a backend config, which would be lost";
	if (g_strcmp0(hlo_instr_frontend_attribute(call, "inlineable"), "false") == 0)
		return "it is marked inlineable=\"false\"";
	if (hlo_instr_frontend_attribute(call, "_xla_stream_annotation"))
		return "it names the stream that runs it";
	if (hlo_instr_frontend_attribute(call, "_xla_compute_type"))
		return "it names the processor that runs it";
	return NULL;
}

static bool
check_final_size(const HloModule *module, GError **error)
{
	g_autofree double *sizes = g_new0(double, hlo_module_computation_ids(module));
	g_autofree bool *absorbed = g_new0(bool, hlo_module_computation_ids(module));
	HLO_EACH_COMPUTATION (computation, module) {
		sizes[computation->id] = computation->n_instrs - computation->n_parameters;
		HLO_EACH_INSTR (instr, computation) {
			if (instr->op == HLO_FUSION || instr->op == HLO_ASYNC_START ||
			    (instr->op == HLO_CALL && !why_kept_as_call(instr))) {
				sizes[computation->id] += sizes[instr->called[0]->id];
				absorbed[instr->called[0]->id] = true;
			}
		}
	}
	double total = 0;
	HLO_EACH_COMPUTATION (computation, module)
		total += absorbed[computation->id] ? 0 : sizes[computation->id];
	if (total > MOST_INSTRUCTIONS)
		return hlo_fail(error,
		                "inlining would make about %.2g instructions, past the limit of 2 million; "
		                "mark some calls with frontend_attributes={inlineable=\"false\"}",
		                total);
	return true;
}

static bool
inline_call(Rewrite *rw, HloInstr *call, bool wrapped)
{
	HloComputation *callee = call->called[0];
	rewrite_begin(rw, "inline", call);
	const char *why = wrapped ? "it is the whole of an asynchronous operation" : why_kept_as_call(call);
	if (!require_no_objection(rw, why) || !require_inlinable(rw, call, callee))
		return false;
	inline_computation(call, callee);
	return rewrite_done(rw, "the instructions of %%%s take its place%s", callee->name,
	                    callee->removed ? ", and nothing else calls that" : "");
}

static bool
inline_calls(Rewrite *rw, GError **error)
{
	HloModule *module = rewrite_module(rw);
	if (!hlo_module_next_of(module, HLO_CALL, NULL))
		return true;
	if (!check_final_size(module, error))
		return false;
	g_autoptr(GHashTable) wrapped = g_hash_table_new(NULL, NULL);
	for (HloComputation *computation = module->last; computation; computation = computation->prev) {
		for (HloInstr *instr = computation->first; instr;) {
			if (hlo_interrupted(error))
				return false;
			if (instr->op == HLO_ASYNC_START)
				g_hash_table_add(wrapped, instr->called[0]);
			HloInstr *before = instr->prev;
			if (instr->op == HLO_CALL &&
			    inline_call(rw, instr, g_hash_table_contains(wrapped, computation)))
				instr = before ? before->next : computation->first;
			else
				instr = instr->next;
		}
	}
	return true;
}

const Pass pass_call_inliner = {
	.name = "call-inliner",
	.summary = "Replace calls by the instructions that they call",
	.run = inline_calls,
};
