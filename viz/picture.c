#include "viz/picture.h"

enum { N_HUES = TINT_RED - TINT_BLUE + 1 };

struct Overlay {
	GHashTable *values;
	const char *categories[N_HUES]; /* those that have a hue, from TINT_BLUE on */
};

Overlay *
overlay_new(void)
{
	Overlay *overlay = g_new0(Overlay, 1);
	overlay->values = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return overlay;
}

void
overlay_free(Overlay *overlay)
{
	g_hash_table_unref(overlay->values);
	g_free(overlay);
}

static OverlayValue
with_hue(Overlay *overlay, OverlayValue value)
{
	for (size_t hue = 0; hue < N_HUES; hue++) {
		if (!overlay->categories[hue])
			overlay->categories[hue] = value.category;
		if (overlay->categories[hue] == value.category)
			return (OverlayValue){ TINT_BLUE + hue, value.category, value.text };
	}
	return (OverlayValue){ TINT_GREY, "other", value.text };
}

void
overlay_put(Overlay *overlay, const HloInstr *instr, OverlayValue value)
{
	value.category = g_intern_string(value.category);
	value.text = g_intern_string(value.text);
	if (value.tint == TINT_BY_CATEGORY)
		value = with_hue(overlay, value);
	g_hash_table_insert(overlay->values, (void *)instr, g_memdup2(&value, sizeof value));
}

OverlayValue
overlay_find(const Overlay *overlay, const HloInstr *instr)
{
	const OverlayValue *value = g_hash_table_lookup(overlay->values, instr);
	return value ? *value : (OverlayValue){ 0 };
}

Picture *
picture_new(SceneForm form)
{
	Picture *picture = g_new(Picture, 1);
	*picture = (Picture){
		.radius = -1,
		.marks = g_hash_table_new(NULL, NULL),
		.opened = g_ptr_array_new(),
		.links = g_ptr_array_new(),
		.scene = scene_new(form),
	};
	return picture;
}

void
picture_free(Picture *picture)
{
	for (SceneSide side = 0; side < SIDE_COUNT; side++)
		g_clear_pointer(&picture->selections[side], selection_free);
	g_clear_pointer(&picture->diff, diff_free);
	g_clear_pointer(&picture->overlay, overlay_free);
	g_hash_table_unref(picture->marks);
	g_ptr_array_unref(picture->links);
	g_ptr_array_unref(picture->opened);
	scene_free(picture->scene);
	g_free(picture);
}

void
picture_mark(Picture *picture, const HloInstr *instr, const char *note)
{
	const char *earlier = g_hash_table_lookup(picture->marks, instr);
	char *lines =
	    scene_text(picture->scene, "%s%s%s", earlier ? earlier : "", note ? note : "", note ? "\n" : "");
	g_hash_table_insert(picture->marks, (void *)instr, lines);
}

void
picture_link(Picture *picture, const HloInstr *from, const HloInstr *to)
{
	g_ptr_array_add(picture->links, (void *)from);
	g_ptr_array_add(picture->links, (void *)to);
}
