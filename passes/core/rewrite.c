/* Runs a pass and records it. The pass edits the module through the journal, and closes a step whenever
 * the module is valid again; the step keeps the journal's position, with a rule, a subject and a reason.
 * So moving between steps is a seek in the journal, a rule that gives up takes back its edits by the same
 * seek, and so does a pass that fails. The pass itself never pauses. */
#include "passes/core/rewrite.h"

#include "ir/verify/verify.h"
#include "passes/core/pass.h"

struct Rewrite {
	Trace *trace;
	Effects *effects;
	TraceStep next; /* the rule, subject and cause of the step being made */
};

HloModule *
rewrite_module(const Rewrite *rw)
{
	return rw->trace->module;
}

Trace *
rewrite_trace(const Rewrite *rw)
{
	return rw->trace;
}

Effects *
rewrite_effects(const Rewrite *rw)
{
	return rw->effects;
}

void
rewrite_forget_effects(Rewrite *rw)
{
	g_clear_pointer(&rw->effects, effects_free);
	rw->effects = effects_new();
}

const char *
rewrite_input(const Rewrite *rw, const char *name)
{
	return json_string_value(json_object_get(rw->trace->inputs, name));
}

bool
rewrite_input_int(const Rewrite *rw, const char *name, int64_t least, int64_t most, int64_t *value,
                  GError **error)
{
	const char *text = rewrite_input(rw, name);
	if (text && !g_ascii_string_to_signed(text, 10, least, most, value, NULL))
		return hlo_fail(error, "%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
		                name, least, most, text);
	return true;
}

void
rewrite_begin(Rewrite *rw, const char *rule, HloInstr *subject)
{
	rw->next.rule = rule;
	rw->next.subject = subject;
	rw->next.computation = subject ? subject->computation : NULL;
}

void
rewrite_begin_computation(Rewrite *rw, const char *rule, HloComputation *subject)
{
	rewrite_begin(rw, rule, NULL);
	rw->next.computation = subject;
}

void
rewrite_because(Rewrite *rw, StepNumber cause)
{
	rw->next.cause = cause;
}

static inline StepNumber
add_step(Trace *trace, TraceStep step)
{
	if (trace->n_steps == trace->capacity) {
		trace->capacity = 2 * trace->capacity + 64;
		trace->steps = g_renew(TraceStep, trace->steps, trace->capacity);
	}
	step.mark = (uint32_t)hlo_journal_mark(trace->module);
	trace->steps[trace->n_steps] = step;
	return trace->cursor = ++trace->n_steps;
}

static TraceStep G_GNUC_PRINTF(2, 0) worded_step(Rewrite *rw, const char *why, va_list args)
{
	TraceStep step = rw->next;
	step.reason = hlo_arena_vprintf(&rw->trace->arena, why, args);
	rw->next.cause = 0;
	return step;
}

bool
rewrite_done(Rewrite *rw, const char *why, ...)
{
	va_list args;
	va_start(args, why);
	add_step(rw->trace, worded_step(rw, why, args));
	va_end(args);
	return true;
}

bool
rewrite_decline(Rewrite *rw, const char *why, ...)
{
	va_list args;
	va_start(args, why);
	TraceStep miss = worded_step(rw, why, args);
	va_end(args);
	trace_seek(rw->trace, rw->trace->n_steps);
	miss.mark = (uint32_t)hlo_journal_mark(rw->trace->module);
	g_array_append_val(rw->trace->declined, miss);
	return false;
}

StepNumber
rewrite_event(Rewrite *rw, const char *rule, HloInstr *subject, StepNumber cause, uint64_t detail)
{
	return add_step(rw->trace,
	                (TraceStep){ .rule = rule,
	                             .subject = subject,
	                             .computation = subject ? subject->computation : rw->next.computation,
	                             .cause = cause,
	                             .detail = detail });
}

void
rewrite_replace(Rewrite *rw, HloInstr *old, HloInstr *with)
{
	g_assert(old->computation->module == rewrite_module(rw) && old->op != HLO_PARAMETER);
	hlo_replace_uses(old, with);
	hlo_remove(old);
}

/* A removed instruction still leads on to those that followed it. */
static bool
sweep(Rewrite *rw, const Pass *pass, GError **error)
{
	HLO_EACH_COMPUTATION (computation, rewrite_module(rw)) {
		for (HloInstr *instr = computation->first; instr; instr = instr->next) {
			if (hlo_interrupted(error))
				return false;
			rewrite_begin(rw, pass->name, instr);
			if (hlo_instr_is_live(instr))
				pass->rule(rw, instr);
		}
	}
	return true;
}

static bool
run(Rewrite *rw, const Pass *pass, GError **error)
{
	rewrite_begin(rw, pass->name, NULL);
	rewrite_forget_effects(rw);
	if (!(pass->run ? pass->run(rw, error) : sweep(rw, pass, error)))
		return false;
	g_assert(hlo_journal_mark(rewrite_module(rw)) == trace_mark(rw->trace, rw->trace->n_steps));
	return true;
}

/* What the inner pass says of itself and of its near misses does not describe the outer one. */
bool
rewrite_run_pass(Rewrite *rw, const Pass *pass, GError **error)
{
	size_t summary_length = rw->trace->summary->len;
	guint n_declined = rw->trace->declined->len;
	bool ok = run(rw, pass, error);
	g_string_truncate(rw->trace->summary, summary_length);
	g_array_set_size(rw->trace->declined, n_declined);
	return ok;
}

void
rewrite_summary(Rewrite *rw, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	g_string_append_vprintf(rw->trace->summary, format, args);
	va_end(args);
}

Trace *
pass_run(const Pass *pass, HloModule *module, json_t *inputs, GError **error)
{
	g_assert(hlo_journal_mark(module) == 0);
	hlo_journal_reset(module);
	g_autoptr(Trace) trace = g_new0(Trace, 1);
	trace->pass = pass;
	trace->module = hlo_module_ref(module);
	trace->inputs = inputs ? json_incref(inputs) : json_object();
	trace->declined = g_array_new(FALSE, FALSE, sizeof(TraceStep));
	trace->summary = g_string_new(NULL);
	Rewrite rw = { .trace = trace };
	bool ok = run(&rw, pass, error);
	effects_free(rw.effects);
	g_autoptr(GError) fault = NULL;
	if (ok && (hlo_journal_mark(module) == 0 || hlo_verify_edits(module, 0, &fault)))
		return g_steal_pointer(&trace);
	hlo_journal_seek(module, 0);
	if (ok)
		hlo_set_error(
		    error,
		    "%s broke the module and was taken back: %s\nthis is a bug in hlosh; please report it, "
		    "with the module from :reduce :run %s",
		    pass->name, fault->message, pass->name);
	return NULL;
}
