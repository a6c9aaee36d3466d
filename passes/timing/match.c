/* Whether a profile is of a given module. */
#include "ir/graph/label.h"
#include "ir/graph/query.h"
#include "passes/analysis/kernels.h"
#include "passes/timing/timing.h"

/* "dot f32[8,8] of (f32[8,4], f32[4,8])". Interned. */
static const char *
describe(const HloInstr *instr)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_string_printf(text, "%s %s of (", hlo_instr_opcode_name(instr),
	                hlo_shape_text(instr->shape->plain));
	for (size_t i = 0; i < instr->n_operands; i++)
		g_string_append_printf(text, "%s%s", i ? ", " : "",
		                       hlo_shape_text(instr->operands[i]->shape->plain));
	g_string_append_c(text, ')');
	if (instr->op == HLO_FUSION && kernel_contents(instr))
		g_string_append_printf(text, " with %s", kernel_contents(instr));
	return hlo_intern_string(hlo_text(text->str));
}

static bool
check_names(const ProfiledProgram *program, GHashTable *ours, GHashTable *theirs, GError **error)
{
	const char *first = NULL;
	guint n_missing = 0;
	for (guint i = 0; i < program->names->len; i++) {
		const char *name = program->names->pdata[i];
		const HloInstr *our = g_hash_table_lookup(ours, name),
		               *their = theirs ? g_hash_table_lookup(theirs, name) : NULL;
		if (our && their && describe(our) != describe(their))
			return hlo_fail(error, "%%%s is %.200s here, and %.200s there", name, describe(our),
			                describe(their));
		if (!our && (theirs ? their != NULL : !g_str_has_prefix(name, "command_buffer")) &&
		    !n_missing++)
			first = name;
	}
	return !n_missing ||
	       hlo_fail(error, "the module lacks %u of the %u instructions that it timed, first %%%s",
	                n_missing, program->names->len, first);
}

bool
timing_check_match(const ProfiledProgram *program, const HloModule *ran, const HloModule *module,
                   GError **error)
{
	g_autoptr(GHashTable) ours = timing_index_names(module),
	                      theirs = ran ? timing_index_names(ran) : NULL;
	if (!check_names(program, ours, theirs, error))
		return false;
	g_autoptr(GPtrArray) kernels = launches_in_order(module);
	for (guint i = 0; ran && i < kernels->len; i++) {
		const HloInstr *kernel = kernels->pdata[i];
		if (!g_hash_table_contains(theirs, kernel->name))
			return hlo_fail(error, "the program that ran has no %%%s", kernel->name);
	}
	return true;
}
