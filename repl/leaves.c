#include "repl/leaves.h"

#include "ir/layout_words.h"
#include "ir/text/read.h"

char *
words_leaf_index(const HloShape *shape, size_t leaf)
{
	GString *text = g_string_new(NULL);
	hlo_leaf_index_append(text, shape, leaf);
	return g_string_free(text, FALSE);
}

bool
resolve_leaves(const HloModule *module, const char *word, LeafChoice *choice, GError **error)
{
	size_t length = strcspn(word, "{");
	g_autofree char *name = g_strndup(word, length);
	choice->instr = resolve_instr(module, name, error);
	if (!choice->instr)
		return false;
	const HloAttr *index = hlo_read_attr(HLO_ATTR_DIMENSIONS, word[length] ? word + length : "{}", NULL);
	const HloShape *part = index ? hlo_shape_at(choice->instr->shape, index->ints, &choice->first) : NULL;
	if (!part)
		return hlo_fail(error, "%s has no element %s; :layout %s lists its leaves", name,
		                word + length, name);
	choice->count = part->n_leaves;
	return true;
}

const HloLayout *
parse_layout(const char *word, size_t rank, GError **error)
{
	if (g_str_equal(word, "row-major"))
		return hlo_layout_row_major(rank);
	if (g_str_equal(word, "column-major"))
		return hlo_layout_column_major(rank);
	if (word[0] == '{')
		return hlo_read_layout(word, error);
	hlo_set_error(error, "'%s' is no layout; write one like {0,1}, or row-major or column-major", word);
	return NULL;
}
