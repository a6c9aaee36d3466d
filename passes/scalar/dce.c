/* Dead code elimination, after XLA's HloDCE. Walks backwards, users before operands and callers before
 * callees, so one sweep leaves nothing dead. */
#include "passes/core/pass.h"
#include "passes/core/replace.h"
#include "passes/scalar/fusion_trim.h"

static bool
is_unread(const HloInstr *instr)
{
	return instr->n_uses == 0 && !hlo_instr_is_root(instr) && instr->op != HLO_PARAMETER;
}

/* A start without its done is not valid, so the parts go in one step. */
static bool
remove_async(Rewrite *rw, HloInstr *done)
{
	HloInstr *part = done;
	hlo_remove(done);
	while (!hlo_op_is(part->op, HLO_OP_STARTS)) {
		part = part->operands[0];
		if (!is_async_part(part) || !is_unread(part) || why_must_stay(part))
			return rewrite_decline(rw, "it finishes %%%s, which must stay", part->name);
		hlo_remove(part);
	}
	return rewrite_done(rw, "nothing reads it, so %%%s need not start", part->name);
}

static bool
remove_instr(Rewrite *rw, HloInstr *instr)
{
	rewrite_begin(rw, "unused", instr);
	if (!require_pure(rw, instr))
		return false;
	if (hlo_op_is(instr->op, HLO_OP_FINISHES))
		return remove_async(rw, instr);
	hlo_remove(instr);
	return rewrite_done(rw, "nothing reads it, and it has no side effect");
}

/* An unread `Sharding` call still tells sharding propagation about its operand. */
static bool
is_bare_annotation(const HloInstr *instr)
{
	return instr->n_operands == 1 && is_unread(instr) && hlo_instr_is_custom_call(instr, "Sharding");
}

/* They go only if the value has no other use. */
static void
remove_annotations(Rewrite *rw, const HloInstr *value)
{
	size_t count = 0;
	for (size_t i = 0; i < value->n_uses; i++)
		count += is_bare_annotation(value->uses[i].user);
	if (count == 0)
		return;
	bool stays = count < value->n_uses || hlo_instr_is_root(value) || value->op == HLO_PARAMETER;
	g_autoptr(GPtrArray) users = hlo_instr_users(value);
	for (guint i = 0; i < users->len; i++) {
		if (!stays) {
			remove_instr(rw, users->pdata[i]);
		} else if (is_bare_annotation(users->pdata[i])) {
			rewrite_begin(rw, "unused", users->pdata[i]);
			rewrite_decline(rw, "it gives a sharding to %%%s, which stays", value->name);
		}
	}
}

/* `swept` is by computation id. */
static bool
sweep(Rewrite *rw, HloComputation *computation, bool *swept, GError **error)
{
	swept[computation->id] = true;
	bool annotated = false;
	for (HloInstr *instr = computation->last; instr; instr = instr->prev) {
		if (instr->removed)
			continue;
		if (hlo_interrupted(error))
			return false;
		if (annotated)
			remove_annotations(rw, instr);
		if (is_unread(instr) && is_bare_annotation(instr))
			annotated = true;
		else if (is_unread(instr) && remove_instr(rw, instr))
			continue;
		if (!is_narrowable_fusion(instr))
			continue;
		/* The body is swept at once, since what it no longer reads may be dead in the caller. */
		fusion_trim_outputs(rw, instr);
		if (!sweep(rw, instr->called[0], swept, error))
			return false;
		fusion_trim_operands(rw, instr);
	}
	return true;
}

static bool
remove_computation(Rewrite *rw, HloComputation *computation)
{
	if (computation->n_callers || computation == computation->module->entry)
		return false;
	rewrite_begin_computation(rw, "uncalled", computation);
	if (computation->pinned)
		return rewrite_decline(rw, "an attribute that hlosh does not know names it");
	hlo_remove_computation(computation);
	return rewrite_done(rw, "nothing calls this computation");
}

static bool
eliminate_dead_code(Rewrite *rw, GError **error)
{
	HloModule *module = rewrite_module(rw);
	g_autofree bool *swept = g_new0(bool, hlo_module_computation_ids(module));
	for (HloComputation *computation = module->last; computation; computation = computation->prev)
		if (!remove_computation(rw, computation) && !swept[computation->id] &&
		    !sweep(rw, computation, swept, error))
			return false;
	return true;
}

static char *
explain(const HloInstr *instr)
{
	if (hlo_instr_is_root(instr))
		return g_strdup_printf("it is the result of %%%s", instr->computation->name);
	g_autoptr(GPtrArray) users = hlo_instr_users(instr);
	if (users->len == 0)
		return g_strdup_printf("it is part of the signature of %%%s", instr->computation->name);
	const HloInstr *first = users->pdata[0];
	if (users->len == 1)
		return g_strdup_printf("%%%s reads it", first->name);
	return g_strdup_printf("%%%s and %u more read it", first->name, users->len - 1);
}

const Pass pass_dce = {
	.name = "dce",
	.summary = "Remove instructions that nothing reads, and computations that nothing calls",
	.run = eliminate_dead_code,
	.explain = explain,
};
