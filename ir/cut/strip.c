#include "ir/cut/strip.h"

#include "ir/cut/copy.h"
#include "ir/graph/query.h"
#include "ir/text/read.h"

/* `metadata={...}` inside a sharding, but for the kind that says how an unreduced value is reduced. */
#define INNER_METADATA                                                                                       \
	",?\\s*metadata=(?!\\{op_type=\"sdy::reduction_op\" op_name=\"\\w+\"\\})"                            \
	"(\\{(?:[^{}\"]++|\"(?:\\\\.|[^\"\\\\])*+\"|(?1))*+\\})"

static const HloAttr *
without_inner_metadata(const HloAttr *attr)
{
	g_autoptr(GString) text = g_string_new(NULL);
	hlo_attr_append_value(text, attr);
	if (!strstr(text->str, "metadata="))
		return attr;
	g_autoptr(GRegex) regex = g_regex_new(INNER_METADATA, G_REGEX_RAW, 0, NULL);
	g_autofree char *bare = g_regex_replace_literal(regex, text->str, -1, 0, "", 0, NULL);
	return bare ? hlo_read_attr(attr->key, bare, NULL) : NULL;
}

static const HloAttr *
stripped(const HloAttr *attr)
{
	switch (attr->key) {
	case HLO_ATTR_BACKEND_CONFIG: /* comes back in part */
	case HLO_ATTR_ORIGIN_RECOVERY_TABLE:
	case HLO_ATTR_DEBUG_ATTRIBUTES: return NULL;
	case HLO_ATTR_SHARDING:
	case HLO_ATTR_DOMAIN: return without_inner_metadata(attr);
	default: return hlo_attr_only_annotates(attr->key) ? NULL : attr;
	}
}

GBytes *
hlo_module_stripped_text(const HloModule *module)
{
	g_auto(ModuleCopy) copy = copy_new(module);
	copy.module->name = "module";
	copy.module->attrs = copy_attrs(&copy, module->attrs, stripped);
	HLO_EACH_COMPUTATION (original, module) {
		HloComputation *computation =
		    copy_computation(&copy, original, original->pinned ? original->name : NULL);
		HLO_EACH_INSTR (instr, original) {
			HloInstr *renamed = copy_over(&copy, instr, instr->pinned ? instr->name : NULL);
			renamed->attrs = copy_attrs(&copy, renamed->attrs, stripped);
			const HloAttr *config = strip_config(instr, &copy.module->arena).kept;
			if (config)
				copy_set_attr(&copy, &renamed->attrs, config);
		}
		computation->root = copy.instrs[original->root->id];
	}
	copy.module->entry = copy.computations[module->entry->id];
	return copy_text(&copy);
}

GPtrArray *
hlo_module_opaque_calls(const HloModule *module)
{
	g_auto(HloArena) arena = { 0 };
	GPtrArray *calls = g_ptr_array_new();
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (strip_config(instr, &arena).loses_meaning)
				g_ptr_array_add(calls, instr);
	return calls;
}
