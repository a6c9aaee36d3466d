/* The verifier looks at each instruction once, and at its operands and callees only by their shapes. The
 * main check infers the shape that the instruction should have and compares it with the written one
 * (infer/); the others cover what shapes do not say (checks/). A fault does not stop the sweep, so one run
 * lists them all. After a pass, only what its edits touched is checked again. */
#include "ir/verify/verify.h"

#include "ir/graph/changes.h"
#include "ir/graph/flaw.h"
#include "ir/verify/checks/checks.h"

static void
fault_clear(void *fault)
{
	g_free(((HloFault *)fault)->message);
}

static Verifier
verifier_new(const HloModule *module)
{
	GArray *faults = g_array_new(false, false, sizeof(HloFault));
	g_array_set_clear_func(faults, fault_clear);
	return (Verifier){
		.module = module,
		.faults = faults,
		.checked_groups = g_hash_table_new(NULL, NULL),
		.checked_shardings = g_hash_table_new(NULL, NULL),
		.channels = g_hash_table_new(NULL, NULL),
	};
}

static void
verifier_clear(Verifier *verifier)
{
	g_array_unref(verifier->faults);
	g_hash_table_unref(verifier->checked_groups);
	g_hash_table_unref(verifier->checked_shardings);
	g_hash_table_unref(verifier->channels);
	g_free(verifier->fused);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Verifier, verifier_clear)

void
verifier_warn(Verifier *verifier, const HloInstr *instr, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	HloFault fault = { .instr = instr, .message = g_strdup_vprintf(format, args) };
	va_end(args);
	g_array_append_val(verifier->faults, fault);
}

const HloInstr *
verifier_first_on_channel(Verifier *verifier, const HloInstr *instr)
{
	void *channel = (void *)hlo_instr_attr(instr, HLO_ATTR_CHANNEL_ID)->canonical;
	if (!g_hash_table_contains(verifier->channels, channel))
		g_hash_table_insert(verifier->channels, channel, (void *)instr);
	return g_hash_table_lookup(verifier->channels, channel);
}

static void
add_error(Verifier *verifier, const HloInstr *instr, GError *error)
{
	HloFault fault = { .is_error = true, .instr = instr, .message = g_strdup(error->message) };
	g_array_append_val(verifier->faults, fault);
	g_error_free(error);
}

static inline bool
apply(Verifier *verifier, InstrCheck *check, const HloInstr *instr)
{
	GError *error = NULL;
	bool passed = check(verifier, instr, &error);
	if (!passed)
		add_error(verifier, instr, error);
	return passed;
}

static void
verify_instr(Verifier *verifier, const HloInstr *instr)
{
	bool well_shaped = apply(verifier, check_shape, instr);
	apply(verifier, check_attributes, instr);
	apply(verifier, check_sharding, instr);
	apply(verifier, check_pairing, instr);
	if (instr->n_called)
		apply(verifier, check_callees, instr);
	if (well_shaped && hlo_op_is(instr->op, HLO_OP_COLLECTIVE))
		apply(verifier, check_groups, instr);
	const char *flaw = well_shaped ? hlo_instr_flaw(instr) : NULL;
	if (flaw)
		verifier_warn(verifier, instr,
		              "%s; XLA's verifier lets this through, and passes leave it alone", flaw);
	else if (well_shaped && verifier->fused)
		apply(verifier, check_layouts, instr);
}

static void
verify_header(Verifier *verifier)
{
	HeaderCheck *checks[] = { check_entry_signature, check_entry_aliases, check_donors };
	for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
		GError *error = NULL;
		if (!checks[i](verifier, &error))
			add_error(verifier, NULL, error);
	}
	HloAttrs attrs = verifier->module->attrs;
	for (size_t i = 0; i < attrs.n; i++)
		if (attrs.at[i]->key == HLO_ATTR_UNKNOWN)
			verifier_warn(verifier, NULL, "unknown attribute '%s', kept as text",
			              hlo_attr_name(attrs.at[i]));
}

GArray *
hlo_verify(const HloModule *module, HloVerifyScope scope, GError **error)
{
	g_auto(Verifier) verifier = verifier_new(module);
	bool scheduled = hlo_module_is_scheduled(module);
	if (scope == HLO_VERIFY_LAYOUTS) {
		verifier.fused = g_new0(bool, hlo_module_computation_ids(module));
		HLO_EACH_OF (fusion, module, HLO_FUSION)
			verifier.fused[fusion->called[0]->id] = true;
	}
	verify_header(&verifier);
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			if (hlo_interrupted(error))
				return NULL;
			verify_instr(&verifier, instr);
			if (scheduled)
				apply(&verifier, check_schedule, instr);
		}
	}
	return g_array_ref(verifier.faults);
}

size_t
hlo_count_errors(const GArray *faults)
{
	size_t count = 0;
	for (guint i = 0; i < faults->len; i++)
		count += g_array_index(faults, HloFault, i).is_error;
	return count;
}

static const HloFault *
first_error(const GArray *faults)
{
	for (guint i = 0; i < faults->len; i++)
		if (g_array_index(faults, HloFault, i).is_error)
			return &g_array_index(faults, HloFault, i);
	return NULL;
}

char *
hlo_fault_place(const HloModule *module, const HloFault *fault)
{
	return hlo_place_text(module, fault->instr);
}

char *
hlo_fault_text(const HloFault *fault)
{
	if (!fault->instr)
		return g_strdup_printf("header: %s", fault->message);
	return g_strdup_printf("%%%s: %s", fault->instr->name, fault->message);
}

bool
hlo_require_valid(const HloModule *module, const char *refused, GError **error)
{
	g_autoptr(GArray) faults = hlo_verify(module, HLO_VERIFY_BASICS, error);
	const HloFault *fault = faults ? first_error(faults) : NULL;
	if (!fault)
		return faults != NULL;
	g_autofree char *place = hlo_fault_place(module, fault), *text = hlo_fault_text(fault);
	return hlo_fail(
	    error, "%s: %s\ncannot %s while the module has errors; :verify lists them, and :edit mends them",
	    place, text, refused);
}

static bool
calls_any(const HloInstr *instr, const bool *computations)
{
	for (size_t i = 0; i < instr->n_called; i++)
		if (computations[instr->called[i]->id])
			return true;
	return false;
}

static void
add_callers(const HloModule *module, const GPtrArray *callees, GPtrArray *instrs)
{
	g_autofree bool *listed = g_new0(bool, hlo_module_computation_ids(module));
	bool any = false;
	for (guint i = 0; i < callees->len; i++) {
		const HloComputation *callee = callees->pdata[i];
		listed[callee->id] = true;
		any |= callee->n_callers > 0;
	}
	if (!any)
		return;
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (calls_any(instr, listed))
				g_ptr_array_add(instrs, instr);
}

bool
hlo_verify_edits(const HloModule *module, size_t from, GError **error)
{
	g_autoptr(GPtrArray) instrs = g_ptr_array_new(), new_signatures = g_ptr_array_new();
	hlo_journal_touched(module, from, instrs, new_signatures);
	add_callers(module, new_signatures, instrs);

	g_auto(Verifier) verifier = verifier_new(module);
	if (g_ptr_array_find(new_signatures, module->entry, NULL))
		verify_header(&verifier);
	for (guint i = 0; i < instrs->len; i++)
		verify_instr(&verifier, instrs->pdata[i]);
	const HloFault *fault = first_error(verifier.faults);
	g_autofree char *text = fault ? hlo_fault_text(fault) : NULL;
	return !fault || hlo_fail(error, "%s", text);
}
