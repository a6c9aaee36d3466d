#include "passes/scalar/fusion_trim.h"

#include "passes/analysis/equivalence.h"

bool
is_narrowable_fusion(const HloInstr *instr)
{
	if (instr->op != HLO_FUSION)
		return false;
	const HloComputation *home = instr->computation, *body = instr->called[0];
	bool alone = home->n_callers && home->n_instrs == home->n_parameters + 1;
	return !alone && body->n_callers == 1 && body != body->module->entry &&
	       body->n_parameters == instr->n_operands;
}

static bool
require_free_signature(Rewrite *rw, const HloInstr *fusion)
{
	const HloAttr *aliasing = hlo_instr_attr(fusion, HLO_ATTR_OUTPUT_TO_OPERAND_ALIASING);
	if (hlo_instr_is_opaque(fusion) || fusion->called[0]->pinned)
		return rewrite_decline(rw, "an attribute that hlosh does not know may rely on its signature");
	if (hlo_instr_int(fusion, HLO_ATTR_KIND, 0) == HLO_FUSION_CUSTOM)
		return rewrite_decline(rw, "a backend relies on the signature of a custom fusion");
	if (aliasing && !aliasing->is_default)
		return rewrite_decline(rw, "its outputs alias its operands by position");
	return true;
}

/* Marks the outputs that are read, and counts them; 0 if a user takes the tuple whole. */
static size_t
find_read_outputs(const HloInstr *fusion, bool *read)
{
	size_t count = 0;
	for (size_t i = 0; i < fusion->n_uses; i++) {
		const HloInstr *user = fusion->uses[i].user;
		if (user->op != HLO_GET_TUPLE_ELEMENT || why_must_stay(user))
			return 0;
		int64_t index = hlo_instr_int(user, HLO_ATTR_INDEX, 0);
		count += !read[index];
		read[index] = true;
	}
	return count;
}

static void
keep_one_output(Rewrite *rw, HloInstr *fusion)
{
	HloInstr *root = fusion->called[0]->root;
	g_autoptr(GPtrArray) users = hlo_instr_users(fusion);
	int64_t index = hlo_instr_int(users->pdata[0], HLO_ATTR_INDEX, 0);
	hlo_set_root(root->computation, root->operands[index]);
	hlo_remove(root);
	hlo_set_shape(fusion, fusion->shape->elements[index]);
	for (guint i = 0; i < users->len; i++)
		rewrite_replace(rw, users->pdata[i], fusion);
}

static void
keep_outputs(HloInstr *fusion, const bool *read)
{
	HloInstr *root = fusion->called[0]->root;
	g_autofree int64_t *new_index = g_new(int64_t, root->n_operands);
	g_autofree HloInstr **outputs = g_new(HloInstr *, root->n_operands);
	g_autofree const HloShape **inner = g_new(const HloShape *, root->n_operands);
	g_autofree const HloShape **outer = g_new(const HloShape *, root->n_operands);
	size_t count = 0;
	for (size_t i = 0; i < root->n_operands; i++) {
		new_index[i] = (int64_t)count;
		outputs[count] = root->operands[i];
		inner[count] = root->shape->elements[i];
		outer[count] = fusion->shape->elements[i];
		count += read[i];
	}
	hlo_set_operands(root, outputs, count);
	hlo_set_shape(root, hlo_shape_tuple(inner, count));
	hlo_set_shape(fusion, hlo_shape_tuple(outer, count));
	for (size_t i = 0; i < fusion->n_uses; i++) {
		HloInstr *user = fusion->uses[i].user;
		int64_t index = new_index[hlo_instr_int(user, HLO_ATTR_INDEX, 0)];
		hlo_set_attr(user, HLO_ATTR_INDEX, hlo_attr_of_int(HLO_ATTR_INDEX, index));
	}
}

static bool
has_sharded_user(const HloInstr *instr)
{
	for (size_t i = 0; i < instr->n_uses; i++)
		if (hlo_instr_sharding(instr->uses[i].user))
			return true;
	return false;
}

bool
fusion_trim_outputs(Rewrite *rw, HloInstr *fusion)
{
	const HloInstr *root = fusion->called[0]->root;
	if (root->op != HLO_TUPLE || root->n_uses || hlo_instr_is_root(fusion))
		return false;
	size_t n_outputs = root->n_operands;
	g_autofree bool *read = g_new0(bool, n_outputs + 1);
	size_t n_read = find_read_outputs(fusion, read);
	if (n_read == 0 || n_read == n_outputs)
		return false;

	rewrite_begin(rw, "unused-output", fusion);
	if (!require_no_objection(rw, why_must_stay(fusion)) ||
	    !require_no_objection(rw, why_must_stay(root)))
		return false;
	if (hlo_instr_sharding(fusion) || hlo_instr_sharding(root) ||
	    (n_read == 1 && has_sharded_user(fusion)))
		return rewrite_decline(rw, "its outputs have shardings");
	/* An effect could not leave the body, and a body may hold nothing that its root does not need. */
	if (!require_free_signature(rw, fusion) || !require_pure(rw, fusion))
		return false;
	if (n_read == 1)
		keep_one_output(rw, fusion);
	else
		keep_outputs(fusion, read);
	return rewrite_done(rw, "nothing reads %zu of its %zu outputs", n_outputs - n_read, n_outputs);
}

static bool
is_needed(const HloInstr *parameter)
{
	return parameter->n_uses || hlo_instr_is_root(parameter) || why_must_stay(parameter);
}

static void
drop_unread_operands(HloInstr *fusion)
{
	g_autoptr(GPtrArray) operands = g_ptr_array_new();
	for (size_t i = 0; i < fusion->n_operands; i++) {
		HloInstr *parameter = fusion->called[0]->parameters[i];
		if (is_needed(parameter)) {
			hlo_set_parameter_number(parameter, operands->len);
			g_ptr_array_add(operands, fusion->operands[i]);
		} else {
			hlo_remove(parameter);
		}
	}
	hlo_set_operands(fusion, (HloInstr **)operands->pdata, operands->len);
}

bool
fusion_trim_operands(Rewrite *rw, HloInstr *fusion)
{
	size_t n_operands = fusion->n_operands, n_unread = 0;
	for (size_t i = 0; i < n_operands; i++)
		n_unread += !is_needed(fusion->called[0]->parameters[i]);
	if (n_unread == 0)
		return false;
	rewrite_begin(rw, "unused-operand", fusion);
	if (!require_free_signature(rw, fusion))
		return false;
	drop_unread_operands(fusion);
	return rewrite_done(rw, "its body does not read %zu of its %zu operands", n_unread, n_operands);
}

bool
fusion_share_operands(Rewrite *rw, HloInstr *fusion)
{
	HloInstr *const *parameters = fusion->called[0]->parameters;
	rewrite_begin(rw, "same-operand", fusion);
	g_autoptr(GHashTable) firsts = NULL;
	size_t n_shared = 0;
	for (size_t i = 0; i < fusion->n_operands; i++) {
		if (fusion->operands[i]->n_uses < 2)
			continue;
		firsts = firsts ? firsts : g_hash_table_new(NULL, NULL);
		HloInstr *first = g_hash_table_lookup(firsts, fusion->operands[i]),
		         *parameter = parameters[i];
		if (!first) {
			g_hash_table_insert(firsts, fusion->operands[i], parameter);
		} else if (parameter->n_uses && !why_must_stay(parameter) &&
		           same_placement(first, parameter)) {
			hlo_replace_uses(parameter, first);
			n_shared++;
		}
	}
	if (n_shared == 0 || !require_free_signature(rw, fusion))
		return false;
	drop_unread_operands(fusion);
	return rewrite_done(rw, "%zu of its operands repeat an earlier one", n_shared);
}
