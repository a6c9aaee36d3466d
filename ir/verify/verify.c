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
		.checked = g_hash_table_new(NULL, NULL),
		.channels = g_hash_table_new(NULL, NULL),
	};
}

static void
verifier_clear(Verifier *verifier)
{
	g_array_unref(verifier->faults);
	g_hash_table_unref(verifier->checked);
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

/* Keeps the error of a check that failed as a fault, and hands on the check's result. */
static inline bool
note(Verifier *verifier, const HloInstr *instr, bool passed)
{
	if (passed)
		return true;
	HloFault fault = { .is_error = true, .instr = instr, .message = g_strdup(verifier->error->message) };
	g_array_append_val(verifier->faults, fault);
	g_clear_error(&verifier->error);
	return false;
}

static bool
is_sorted(HloInts ints)
{
	for (size_t i = 1; i < ints.n; i++)
		if (ints.at[i] < ints.at[i - 1])
			return false;
	return true;
}

static void
verify_instr(Verifier *verifier, const HloInstr *instr)
{
	GError **error = &verifier->error;
	bool well_shaped = note(verifier, instr, check_shape(instr, error));
	note(verifier, instr, check_attributes(verifier, instr, error));
	note(verifier, instr, check_sharding(verifier, instr, error));
	note(verifier, instr, check_pairing(verifier, instr, error));
	if (instr->n_called)
		note(verifier, instr, check_callees(verifier, instr, error));
	if (well_shaped && hlo_op_is(instr->op, HLO_OP_COLLECTIVE))
		note(verifier, instr, check_groups(verifier, instr, error));
	if (well_shaped && instr->op == HLO_SCATTER &&
	    !is_sorted(hlo_instr_ints(instr, HLO_ATTR_UPDATE_WINDOW_DIMS)))
		verifier_warn(verifier, instr,
		              "update_window_dims is not sorted; XLA's verifier refuses that, but the GPU's "
		              "layout normalization writes it");
	const char *flaw = well_shaped ? hlo_instr_flaw(instr) : NULL;
	if (flaw)
		verifier_warn(verifier, instr,
		              "%s; XLA's verifier lets this through, and passes leave it alone", flaw);
	else if (well_shaped && verifier->fused)
		note(verifier, instr, check_layouts(verifier, instr, error));
}

static void
verify_header(Verifier *verifier)
{
	note(verifier, NULL, check_entry_signature(verifier->module, &verifier->error));
	note(verifier, NULL, check_entry_aliases(verifier, &verifier->error));
	note(verifier, NULL, check_donors(verifier->module, &verifier->error));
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
				note(&verifier, instr, check_schedule(instr, &verifier.error));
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
	if (hlo_module_missing_part(module))
		return hlo_fail(
		    error,
		    "%s: %s\ncannot %s, since this is a fragment that lacks what its instructions need; "
		    ":find op=missing lists the gaps, and the whole module has none",
		    place, text, refused);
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

bool
hlo_verify_edits(const HloModule *module, size_t from, GError **error)
{
	g_autofree bool *new_signature = g_new0(bool, hlo_module_computation_ids(module));
	g_autoptr(GPtrArray) instrs = hlo_journal_touched(module, from, new_signature);
	/* Callers come after their callees, so the search begins at the first that has any. */
	const HloComputation *computation = module->first;
	while (computation && !(new_signature[computation->id] && computation->n_callers))
		computation = computation->next;
	for (; computation; computation = computation->next)
		HLO_EACH_INSTR (instr, computation)
			if (calls_any(instr, new_signature))
				g_ptr_array_add(instrs, instr);

	g_auto(Verifier) verifier = verifier_new(module);
	if (new_signature[module->entry->id])
		verify_header(&verifier);
	for (guint i = 0; i < instrs->len; i++)
		verify_instr(&verifier, instrs->pdata[i]);
	const HloFault *fault = first_error(verifier.faults);
	g_autofree char *text = fault ? hlo_fault_text(fault) : NULL;
	return !fault || hlo_fail(error, "%s", text);
}
