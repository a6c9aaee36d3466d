#include "ir/graph/label.h"

#include "ir/graph/query.h"
#include "ir/types/layout_words.h"

const char *
hlo_instr_label(const HloInstr *instr)
{
	const HloModule *module = instr->computation->module;
	const HloInstr *first = hlo_module_first_named(module, instr->name);
	bool alone = !first || (first == instr && !hlo_instr_next_named(instr));
	if (alone || instr->computation == module->entry)
		return hlo_intern_printf("%%%s", instr->name);
	return hlo_intern_printf("%s:%%%s", instr->computation->name, instr->name);
}

json_t *
json_of_text(const char *text)
{
	if (!text)
		return json_null();
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	return json_string_nocheck(valid);
}

json_t *
json_of_instr(const HloInstr *instr)
{
	if (!instr)
		return json_null();
	return json_pack("{s:s, s:s, s:s}", "computation", instr->computation->name, "instruction",
	                 instr->name, "opcode", hlo_instr_opcode_name(instr));
}

json_t *
json_of_instrs(HloInstr *const *instrs, size_t count)
{
	json_t *list = json_array();
	for (size_t i = 0; i < count; i++)
		json_array_append_new(list, json_of_instr(instrs[i]));
	return list;
}

json_t *
json_of_ints(HloInts ints)
{
	json_t *list = json_array();
	for (size_t i = 0; i < ints.n; i++)
		json_array_append_new(list, json_integer(ints.at[i]));
	return list;
}

const char *
hlo_leaf_label(const HloInstr *instr, size_t leaf)
{
	g_autoptr(GString) label = g_string_new(hlo_instr_label(instr));
	hlo_leaf_index_append(label, instr->shape, leaf);
	return hlo_intern_printf("%s", label->str);
}

json_t *
json_of_index(const HloShape *shape, size_t leaf)
{
	int64_t path[HLO_MAX_NESTING];
	return json_of_ints((HloInts){ path, hlo_shape_leaf_index(shape, leaf, path) });
}
