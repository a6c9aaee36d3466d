#include "ir/types/attr.h"

#include "ir/base/intern.h"

const HloAttrInfo hlo_attr_info[HLO_ATTR_COUNT] = {
	{ "", HLO_VALUE_KEPT, NULL, NULL },
#define ATTR(id, name, kind, absent, words) { name, HLO_VALUE_##kind, absent, words },
#include "ir/types/attrs.def"
#undef ATTR
};

/* For each key, its values under every spelling seen. */
static HloTable spellings[HLO_ATTR_COUNT];

const char *
hlo_attr_name(const HloAttr *attr)
{
	return attr->key == HLO_ATTR_UNKNOWN ? attr->string : hlo_attr_info[attr->key].name;
}

bool
hlo_attr_equal(const HloAttr *a, const HloAttr *b)
{
	if (!a || !b)
		return (!a || a->is_default) && (!b || b->is_default);
	if (a->key != b->key)
		return false;
	if (!a->canonical)
		return hlo_attr_name(a) == hlo_attr_name(b) && hlo_text_equal(a->text, b->text);
	if (a->canonical == b->canonical)
		return true;
	switch (hlo_attr_info[a->key].kind) {
	case HLO_VALUE_GROUPS: return hlo_groups_equal(a->groups, b->groups);
	case HLO_VALUE_SHARDING: return hlo_sharding_equal(a->sharding, b->sharding);
	case HLO_VALUE_SHAPE:
	case HLO_VALUE_SHAPES: return hlo_shape_equal_with_layout(a->shape, b->shape);
	default: return false;
	}
}

static void
intern_parts(HloAttr *attr)
{
	switch (hlo_attr_info[attr->key].kind) {
	case HLO_VALUE_WORD:
	case HLO_VALUE_STRING: attr->string = hlo_intern_string(attr->bytes); break;
	case HLO_VALUE_INTS:
	case HLO_VALUE_BOOLS:
	case HLO_VALUE_ENUMS:
	case HLO_VALUE_SLICE:
	case HLO_VALUE_PADDING: attr->ints = hlo_intern_ints(attr->ints); break;
	default: break;
	}
}

const HloAttr *
hlo_attr_lookup(HloAttrKey key, HloText text)
{
	return hlo_table_find(&spellings[key], text);
}

const HloAttr *
hlo_attr_spelled(const HloAttr *canonical, HloText text)
{
	HloSlot *slot = hlo_table_claim(&spellings[canonical->key], hlo_interned_arena(), text);
	if (slot->value)
		return slot->value;
	HloAttr *attr = slot->value = hlo_arena_copy(hlo_interned_arena(), canonical, sizeof *canonical);
	attr->text = (HloText){ slot->key, slot->length };
	if (!attr->canonical) { /* a new value, from hlo_attr_intern */
		const char *absent = hlo_attr_info[attr->key].absent;
		attr->canonical = attr;
		attr->is_default = absent && hlo_text_is(text, absent);
		intern_parts(attr);
	}
	return attr;
}

const HloAttr *
hlo_attr_intern(HloAttr value)
{
	const HloAttrInfo *info = &hlo_attr_info[value.key];
	g_assert(info->kind < HLO_VALUE_KEPT);
	if ((info->kind == HLO_VALUE_WORD || info->kind == HLO_VALUE_STRING) && value.bytes.n == 0)
		value.bytes = hlo_text(value.string);

	g_autoptr(GString) spelled = g_string_new(NULL);
	value.canonical = NULL;
	hlo_attr_append_value(spelled, &value);
	HloText text = { spelled->str, spelled->len };
	if (info->kind == HLO_VALUE_WORD)
		value.bytes = text;
	return hlo_attr_spelled(&value, text);
}

const HloAttr *
hlo_attr_of_int(HloAttrKey key, int64_t value)
{
	return hlo_attr_intern((HloAttr){ .key = key, .integer = value });
}

const HloAttr *
hlo_attr_of_ints(HloAttrKey key, HloInts values)
{
	return hlo_attr_intern((HloAttr){ .key = key, .ints = values });
}
