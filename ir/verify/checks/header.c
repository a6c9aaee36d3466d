/* The module's header against its entry computation. */
#include "ir/verify/checks/checks.h"

bool
check_entry_signature(const HloModule *module, GError **error)
{
	const HloAttr *attr = hlo_attrs_find(module->attrs, HLO_ATTR_ENTRY_COMPUTATION_LAYOUT);
	if (!attr)
		return true;
	bool valid = expect_signature(module->entry, attr->signature, 0, error);
	if (!valid)
		g_prefix_error(error, "by %s, ", hlo_attr_name(attr));
	return valid;
}

const HloShape *
aliased_part(const HloShape *shape, HloInts index, HloAttrKey key, GError **error)
{
	const HloShape *part = hlo_shape_at(shape, index, NULL);
	if (!part) {
		g_autoptr(GString) text = g_string_new(NULL);
		hlo_ints_append(text, index, ",");
		hlo_set_error(error, "%s: expected an index into %s, found {%s}", hlo_attr_info[key].name,
		              hlo_shape_brief(shape), text->str);
	}
	return part;
}

static const HloShape *
parameter_part(const HloComputation *entry, const HloAlias *alias, HloAttrKey key, GError **error)
{
	if ((uint64_t)alias->operand < entry->n_parameters)
		return aliased_part(entry->parameters[alias->operand]->shape, alias->index, key, error);
	hlo_set_error(error, "%s: expected parameter numbers below %u, found %" PRId64,
	              hlo_attr_info[key].name, entry->n_parameters, alias->operand);
	return NULL;
}

static HloAliases
aliases_of(const HloModule *module, HloAttrKey key)
{
	const HloAttr *attr = hlo_attrs_find(module->attrs, key);
	return attr ? attr->aliases : (HloAliases){ 0 };
}

/* Adds "parameter 1 at {0}" to the set; fails if it was there. */
static bool
claim_part(GHashTable *claimed, const char *whole, HloInts index, GError **error)
{
	GString *part = g_string_new(whole);
	hlo_ints_append(g_string_append(part, " at {"), index, ",");
	char *text = g_string_free(g_string_append_c(part, '}'), false);
	return g_hash_table_add(claimed, text) ||
	       hlo_fail(error, "input_output_alias: expected %s once, found it twice", text);
}

bool
check_entry_aliases(Verifier *verifier, GError **error)
{
	const HloModule *module = verifier->module;
	const HloAttrKey key = HLO_ATTR_INPUT_OUTPUT_ALIAS;
	HloAliases aliases = aliases_of(module, key);
	g_autoptr(GHashTable) claimed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (size_t i = 0; i < aliases.n; i++) {
		const HloAlias *alias = &aliases.at[i];
		const HloShape *input = parameter_part(module->entry, alias, key, error);
		const HloShape *output =
		    input ? aliased_part(module->entry->root->shape, alias->output, key, error) : NULL;
		g_autofree char *parameter = g_strdup_printf("parameter %" PRId64, alias->operand);
		if (!output || !claim_part(claimed, parameter, alias->index, error) ||
		    !claim_part(claimed, "the result", alias->output, error))
			return false;
		/* Sizes are the backend's business, so XLA's verifier lets them differ. */
		if (input->bytes != output->bytes)
			verifier_warn(verifier, NULL,
			              "input_output_alias: expected a result as large as %s of %s, found %s",
			              hlo_shape_brief(input), parameter, hlo_shape_brief(output));
	}
	return true;
}

bool
check_donors(const HloModule *module, GError **error)
{
	HloAliases donors = aliases_of(module, HLO_ATTR_BUFFER_DONOR);
	for (size_t i = 0; i < donors.n; i++)
		if (!parameter_part(module->entry, &donors.at[i], HLO_ATTR_BUFFER_DONOR, error))
			return false;
	return true;
}
