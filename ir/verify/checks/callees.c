/* What a called computation must be, beyond its signature. */
#include "ir/verify/checks/checks.h"

/* A callee that names no thread takes its caller's. */
static bool
check_threads(const HloInstr *instr, GError **error)
{
	const char *expected = instr->computation->thread ? instr->computation->thread : "main";
	for (size_t i = 0; i < instr->n_called; i++)
		if (instr->called[i]->thread && strcmp(instr->called[i]->thread, expected) != 0)
			return hlo_fail(error, "execution_thread of %%%s: expected \"%s\", found \"%s\"",
			                instr->called[i]->name, expected, instr->called[i]->thread);
	return true;
}

static bool
check_fusion_body(Verifier *verifier, const HloInstr *fusion, GError **error)
{
	const HloComputation *body = fusion->called[0];
	if (body == verifier->module->entry)
		return hlo_fail(error, "calls: expected a computation of its own, found the entry");
	HLO_EACH_INSTR (instr, body)
		if (instr->n_uses == 0 && instr != body->root && instr->op != HLO_PARAMETER)
			verifier_warn(verifier, instr, "unused inside the fusion %%%s, which XLA refuses",
			              fusion->name);
	return true;
}

static bool
check_async_body(const HloInstr *start, GError **error)
{
	const HloComputation *body = start->called[0];
	uint32_t n_operations = body->n_instrs - body->n_parameters;
	return n_operations <= 1 || hlo_instr_frontend_attribute(start, "_collectives_group") ||
	       hlo_fail(error, "%%%s: expected parameters and one operation, found %u operations", body->name,
	                n_operations);
}

/* Only an asynchronous call may change the thread. */
bool
check_callees(Verifier *verifier, const HloInstr *instr, GError **error)
{
	switch (instr->op) {
	case HLO_ASYNC_UPDATE:
	case HLO_ASYNC_DONE: return true;
	case HLO_ASYNC_START: return check_async_body(instr, error);
	case HLO_FUSION: return check_threads(instr, error) && check_fusion_body(verifier, instr, error);
	default: return check_threads(instr, error);
	}
}
