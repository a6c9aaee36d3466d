#include "ir/library/config.h"

#include "ir/graph/query.h"

enum { MOST_DEPTH = 6 };

json_t *
hlo_backend_config(const HloInstr *instr)
{
	const HloAttr *attr = hlo_instr_attr(instr, HLO_ATTR_BACKEND_CONFIG);
	json_auto_t *config = attr ? json_loadb(attr->text.at, attr->text.n, JSON_DECODE_ANY, NULL) : NULL;
	/* Old dumps quote it. */
	return json_is_string(config) ? json_loads(json_string_value(config), 0, NULL) : json_incref(config);
}

static bool
is_same_name(const char *key, const char *name)
{
	for (; *key && *name; key++, name++) {
		name += *name == '_' && *key != '_';
		if (g_ascii_tolower(*key) != *name)
			return false;
	}
	return *key == *name;
}

static json_t *
find_within(const json_t *config, const char *name, int depth)
{
	const char *key;
	json_t *value, *found = NULL;
	json_object_foreach ((json_t *)config, key, value) {
		if (is_same_name(key, name))
			return value;
		found = found || !depth ? found : find_within(value, name, depth - 1);
	}
	return found;
}

json_t *
hlo_config_find(const json_t *config, const char *name)
{
	return find_within(config, name, MOST_DEPTH);
}

double
hlo_config_number(const json_t *value, double absent)
{
	return json_is_string(value)   ? g_ascii_strtod(json_string_value(value), NULL)
	       : json_is_number(value) ? json_number_value(value)
	                               : absent;
}

const char *
hlo_config_text(const json_t *config, const char *name)
{
	const char *text = json_string_value(hlo_config_find(config, name));
	return text ? text : "";
}

size_t
hlo_config_ints(const json_t *list, int64_t *numbers, size_t most)
{
	size_t count = MIN(json_array_size(list), most);
	for (size_t i = 0; i < count; i++) {
		double number = hlo_config_number(json_array_get(list, i), -1);
		numbers[i] = number >= 0 && number < 0x1p62 ? (int64_t)number : -1;
	}
	return count;
}
