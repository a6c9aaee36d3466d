#include "passes/loops/rules.h"

enum { MOST_NAMED_ELEMENTS = 8 };

bool
require_movable_elements(Rewrite *rw, HloInstr *loop)
{
	if (!require_no_objection(rw, why_state_is_fixed(loop)))
		return false;
	const HloAttr *config = hlo_instr_attr(loop, HLO_ATTR_BACKEND_CONFIG);
	if (config && g_strstr_len(config->text.at, (gssize)config->text.n, "tuple_ind"))
		return rewrite_decline(rw, "its backend config names elements by their position");
	return true;
}

static char *
name_elements(const bool *marked, size_t size, size_t count)
{
	GString *text = g_string_new(count == 1 ? "element " : "elements ");
	size_t named = 0;
	for (size_t i = 0; i < size && named < MOST_NAMED_ELEMENTS; i++) {
		if (!marked[i])
			continue;
		if (named++)
			g_string_append(text, named == count ? " and " : ", ");
		g_string_append_printf(text, "%zu", i);
	}
	if (named < count)
		g_string_append_printf(text, " and %zu more", count - named);
	return g_string_free(text, FALSE);
}

char *
drop_elements(Rewrite *rw, HloInstr *loop, const bool *dropped)
{
	size_t size = state_size(loop), n_kept = 0;
	g_autofree size_t *kept = g_new(size_t, size);
	for (size_t i = 0; i < size; i++)
		if (!dropped[i])
			kept[n_kept++] = i;
	state_keep(rw, loop, kept, n_kept);
	return name_elements(dropped, size, size - n_kept);
}
