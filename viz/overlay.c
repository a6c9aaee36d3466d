#include "viz/overlay.h"

struct Overlay {
	GHashTable *values;
	GPtrArray *categories; /* those that have a hue, from TINT_BLUE on */
	GStringChunk *strings;
};

enum { N_HUES = TINT_RED - TINT_BLUE + 1 };

Overlay *
overlay_new(void)
{
	Overlay *overlay = g_new(Overlay, 1);
	*overlay = (Overlay){
		.values = g_hash_table_new_full(NULL, NULL, NULL, g_free),
		.categories = g_ptr_array_new_with_free_func(g_free),
		.strings = g_string_chunk_new(1024),
	};
	return overlay;
}

void
overlay_free(Overlay *overlay)
{
	if (!overlay)
		return;
	g_hash_table_unref(overlay->values);
	g_ptr_array_unref(overlay->categories);
	g_string_chunk_free(overlay->strings);
	g_free(overlay);
}

void
overlay_put(Overlay *overlay, const HloInstr *instr, OverlayValue value)
{
	value.category = g_string_chunk_insert_const(overlay->strings, value.category);
	if (value.text)
		value.text = g_string_chunk_insert_const(overlay->strings, value.text);
	g_hash_table_insert(overlay->values, (void *)instr, g_memdup2(&value, sizeof value));
}

void
overlay_put_category(Overlay *overlay, const HloInstr *instr, const char *category, const char *text)
{
	guint hue;
	if (!g_ptr_array_find_with_equal_func(overlay->categories, category, g_str_equal, &hue)) {
		hue = overlay->categories->len;
		if (hue == N_HUES) {
			overlay_put(overlay, instr, (OverlayValue){ TINT_GREY, "other", text });
			return;
		}
		g_ptr_array_add(overlay->categories, g_strdup(category));
	}
	overlay_put(overlay, instr, (OverlayValue){ TINT_BLUE + hue, category, text });
}

const OverlayValue *
overlay_find(const Overlay *overlay, const HloInstr *instr)
{
	return g_hash_table_lookup(overlay->values, instr);
}

Marks *
marks_new(void)
{
	Marks *marks = g_new(Marks, 1);
	*marks = (Marks){
		.notes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
		.links = g_array_new(false, false, sizeof(MarkLink)),
	};
	return marks;
}

void
marks_free(Marks *marks)
{
	if (!marks)
		return;
	g_hash_table_unref(marks->notes);
	g_array_unref(marks->links);
	g_free(marks);
}

void
marks_add(Marks *marks, const HloInstr *instr, const char *note)
{
	const char *earlier = g_hash_table_lookup(marks->notes, instr);
	char *lines = g_strconcat(earlier ? earlier : "", note, "\n", NULL);
	g_hash_table_insert(marks->notes, (void *)instr, lines);
}

void
marks_link(Marks *marks, const HloInstr *from, const HloInstr *to)
{
	g_array_append_val(marks->links, ((MarkLink){ from, to }));
}
