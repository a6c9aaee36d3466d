#include "passes/buffers/donation.h"

#include "ir/graph/query.h"

void
donation_free(Donation *donation)
{
	g_ptr_array_unref(donation->freed);
	aliases_free(donation->analysis);
	g_free(donation);
}

static const void *
pairing_key(const BufferValue *value, bool by_size)
{
	const int64_t size[] = { hlo_shape_padded_bytes(value->shape),
		                 value->shape->layout->extras.memory_space };
	return by_size ? hlo_intern_bytes(size, sizeof size) : value->shape->plain;
}

/* Each free output takes the first free argument of its shape and type. XLA then pairs what is left by size.
 */
static void
pair_with_outputs(AliasAnalysis *analysis, const GPtrArray *arguments, bool by_size)
{
	g_autoptr(GHashTable) waiting = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
	for (guint i = 0; i < arguments->len; i++) {
		BufferValue *argument = arguments->pdata[i];
		const void *key = pairing_key(argument, by_size);
		if (!g_hash_table_contains(waiting, key))
			g_hash_table_insert(waiting, (void *)key, g_queue_new());
		if (!argument->is_donated)
			g_queue_push_tail(g_hash_table_lookup(waiting, key), argument);
	}
	for (guint leaf = 0; leaf < analysis->donors->len; leaf++) {
		const BufferValue *output =
		    analysis->donors->pdata[leaf] ? NULL : value_resolved(analysis->outputs[leaf]);
		GQueue *fitting = output ? g_hash_table_lookup(waiting, pairing_key(output, by_size)) : NULL;
		BufferValue *argument = fitting ? g_queue_pop_head(fitting) : NULL;
		if (argument && !argument->is_donated)
			aliases_donate(analysis, argument, leaf);
	}
}

static bool
is_donated_anew(const SharedBuffer *buffer, GHashTable *arguments)
{
	return buffer->values[0]->is_donated && g_hash_table_contains(arguments, buffer->values[0]);
}

static void
free_copies(Donation *donation, GHashTable *anew, ClashRules rules)
{
	AliasAnalysis *analysis = donation->analysis;
	for (guint n_before = G_MAXUINT; n_before != donation->freed->len && !hlo_interrupted(NULL);) {
		n_before = donation->freed->len;
		for (guint i = 0; i < analysis->values->len; i++) {
			BufferValue *copy = analysis->values->pdata[i];
			if (copy->same_as || !copy_is_plain(copy) || copy->next_instance ||
			    aliases_copy_of(analysis, copy->at.instr) != copy ||
			    !(is_donated_anew(value_resolved(copy->source)->buffer, anew) ||
			      is_donated_anew(copy->buffer, anew)))
				continue;
			g_autoptr(GArray) clashes = clashes_without(analysis, &copy, 1, rules);
			if (clashes->len)
				continue;
			aliases_remove_copy(analysis, copy);
			g_ptr_array_add(donation->freed, copy);
		}
	}
}

static void
add_buffer_donors(GArray *arguments, const HloModule *module)
{
	const HloComputation *entry = module->entry;
	const HloAttr *header = hlo_attrs_find(module->attrs, HLO_ATTR_BUFFER_DONOR);
	for (size_t i = 0; header && i < header->aliases.n; i++) {
		const HloAlias *donor = &header->aliases.at[i];
		HloLeaf argument = { donor->operand >= 0 && donor->operand < entry->n_parameters
			                 ? entry->parameters[donor->operand]
			                 : NULL,
			             0 };
		if (argument.instr && hlo_shape_at(argument.instr->shape, donor->index, &argument.leaf))
			g_array_append_val(arguments, argument);
	}
}

Donation *
donation_new(const HloModule *module, const GArray *arguments, ClashRules rules, GError **error)
{
	g_autoptr(GArray) leaves = g_array_copy((GArray *)arguments);
	g_autoptr(GHashTable) shapes = g_hash_table_new(NULL, NULL), anew = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < arguments->len; i++) {
		HloLeaf argument = g_array_index(arguments, HloLeaf, i);
		g_hash_table_add(shapes, (void *)hlo_shape_leaf(argument.instr->shape, argument.leaf)->plain);
	}
	if (!hlo_module_is_scheduled(module))
		add_buffer_donors(leaves, module);
	AliasAnalysis *analysis = aliases_new_untying(module, shapes, leaves, error);
	if (!analysis)
		return NULL;
	g_autoptr(Donation) donation =
	    g_memdup2(&(Donation){ analysis, .freed = g_ptr_array_new() }, sizeof(Donation));
	g_autoptr(GPtrArray) donated = g_ptr_array_new();
	for (guint i = 0; i < leaves->len; i++) {
		BufferValue *argument = aliases_value_at(analysis, g_array_index(leaves, HloLeaf, i));
		if (argument && !argument->is_donated && g_hash_table_add(anew, argument))
			g_ptr_array_add(donated, argument);
	}
	g_ptr_array_sort(donated, values_by_number);
	pair_with_outputs(analysis, donated, false);
	pair_with_outputs(analysis, donated, true);
	rules.stops_at_first = true;
	if (arguments->len)
		free_copies(donation, anew, rules);
	for (guint i = 0; i < arguments->len; i++) {
		const BufferValue *argument =
		    aliases_value_at(analysis, g_array_index(arguments, HloLeaf, i));
		donation->n_unpaired += argument && !argument->is_donated;
		g_autoptr(GArray) clashes = argument && argument->is_donated && !donation->clashes
		                                ? clashes_in(analysis, argument->buffer, rules)
		                                : NULL;
		if (clashes && clashes->len) {
			donation->clashes = true;
			donation->clash = g_array_index(clashes, Clash, 0);
		}
	}
	return hlo_interrupted(error) ? NULL : g_steal_pointer(&donation);
}
