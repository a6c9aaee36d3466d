#include "passes/buffers/copy_site.h"

#include "ir/graph/query.h"

void
copy_site_clear(CopySite *site)
{
	g_clear_pointer(&site->leaves, g_ptr_array_unref);
}

/* Gives the tuple put together again from its leaves. */
static HloInstr *
take_apart(HloInstr *value, HloInstr *before, GPtrArray *leaves)
{
	if (!hlo_shape_is_tuple(value->shape)) {
		g_ptr_array_add(leaves, value);
		return value;
	}
	g_autofree HloInstr **elements = g_new(HloInstr *, value->shape->n_elements);
	for (size_t i = 0; i < value->shape->n_elements; i++) {
		HloNewInstr element = { HLO_GET_TUPLE_ELEMENT, .shape = value->shape->elements[i],
			                HLO_OPERANDS(value),
			                HLO_WITH_ATTRS(hlo_attr_of_int(HLO_ATTR_INDEX, (int64_t)i)) };
		elements[i] = take_apart(hlo_add(value->computation, before, &element), before, leaves);
	}
	return hlo_add(value->computation, before,
	               &(HloNewInstr){ HLO_TUPLE, .shape = value->shape, .operands = elements,
	                               .n_operands = value->shape->n_elements });
}

static HloInstr *
add_copy(HloInstr *value, HloInstr *before)
{
	return hlo_add(value->computation, before,
	               &(HloNewInstr){ HLO_COPY, .shape = value->shape, HLO_OPERANDS(value) });
}

/* Gives what the site now reads. */
static HloInstr *
redirect(CopySite *site)
{
	HloInstr *value = site->value, *before = site->reach == FOR_OPERAND ? site->user
	                                         : site->reach == FOR_ROOT  ? NULL
	                                                                    : value->next;
	size_t n_uses = site->reach == FOR_ALL_USERS ? value->n_uses : 0;
	g_autofree HloUse *uses = g_memdup2(value->uses, n_uses * sizeof *uses);
	HloInstr *with = site->leaves ? take_apart(value, before, site->leaves) : add_copy(value, before);
	for (size_t i = n_uses; i-- > 0;)
		hlo_set_operand(uses[i].user, uses[i].index, with);
	if (site->reach == FOR_OPERAND)
		hlo_set_operand(site->user, site->operand, with);
	else if (hlo_instr_is_root(value))
		hlo_set_root(value->computation, with);
	return with;
}

HloInstr *
copy_site_add(CopySite *site, size_t leaf)
{
	if (!site->leaves && site->reach != FOR_ALL_USERS)
		site->value = site->reach == FOR_ROOT ? site->value->computation->root
		                                      : site->user->operands[site->operand];
	if (!hlo_shape_is_tuple(site->value->shape))
		return redirect(site);
	if (!site->leaves) {
		site->leaves = g_ptr_array_new();
		redirect(site);
	}
	return redirect(&(CopySite){ FOR_ALL_USERS, .value = site->leaves->pdata[leaf] });
}
