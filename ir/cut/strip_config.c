/* A backend config holds settings, such as a cuBLAS call's dimensions, and may hold a kernel with its source
 * paths. Nobody can list all that is private, so only what is plainly a setting stays: numbers, truth values
 * and single words. */
#include "ir/cut/copy.h"

#include <jansson.h>

#include "ir/text/scanner.h"

enum { LONGEST_DICTIONARY = 4096 };

/* A number, or a word such as RELU, bf16 or kNone. Base64 mixes both cases with digits. */
#define SETTING "(?:[-+0-9.e]{1,32}|[A-Z0-9_]{1,48}|[a-z0-9_]{1,48}|[A-Za-z_]{0,48})"

/* What stands under such a key is the user's own, however short. */
#define PRIVATE_KEY "(?i:(?<![a-z])(?:body|ir|module|source|file|path|msg|message)|name)"

/* MLIR's `{eps = 1.0 : f32}`, JSON with bare keys, or the partitioner's `dimension=0,limits=[4]`. */
#define DICTIONARY                                                                                           \
	"(?=\\s*\\{|\\w+=[[0-9])(?!.*" PRIVATE_KEY "\"?\\s*[=:])"                                            \
	"(?:[][{}<>()=:,.+\\s-]|\\w{1,64}+\\b|\"" SETTING "\")*+"

/* Compiles a pattern for a whole text, once. */
static bool
matches(GRegex **regex, const char *pattern, const char *text)
{
	if (!*regex) {
		g_autofree char *whole = g_strconcat("\\A(?:", pattern, ")\\z", NULL);
		*regex = g_regex_new(whole, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
	}
	return g_regex_match(*regex, text, 0, NULL);
}

static bool
is_plain(HloText text)
{
	static GRegex *regex;
	return text.n <= LONGEST_DICTIONARY && strlen(text.at) == text.n &&
	       matches(&regex, SETTING "|" DICTIONARY, text.at);
}

static bool
is_private_key(const char *key)
{
	static GRegex *regex;
	return matches(&regex, ".*" PRIVATE_KEY, key);
}

/* Beside a custom call only XLA reads the config, and what is not one of its records is a hint or a remark.
 */
static bool
is_xla_record(const char *key)
{
	return g_str_has_prefix(key, "known_") || g_str_has_suffix(key, "_config");
}

/* Drops the members of objects that are not settings, and tells whether the rest of `value` may stay.
 * `key` is NULL for the whole config. */
static bool
keep_settings(json_t *value, const char *key, bool is_users)
{
	if (json_is_string(value)) {
		/* That is cuDNN's list of the operations that it fuses. */
		if (strcmp(key, "serialized_graph") == 0)
			return !strchr(json_string_value(value), '/');
		return !(is_users && is_private_key(key) && json_string_length(value)) &&
		       is_plain(hlo_text(json_string_value(value)));
	}
	for (size_t i = 0; i < json_array_size(value); i++)
		if (!keep_settings(json_array_get(value, i), key, is_users))
			return false;
	const char *name;
	json_t *member;
	void *next;
	json_object_foreach_safe(value, next, name, member)
	{
		bool is_remark = !key && !is_users && !is_xla_record(name);
		if (is_remark || !is_plain(hlo_text(name)) || !keep_settings(member, name, is_users))
			json_object_del(value, name);
	}
	return true;
}

static const HloAttr *
config_of(const json_t *config, HloArena *arena)
{
	if (json_object_size(config) == 0)
		return NULL;
	g_autofree char *text = json_dumps(config, JSON_COMPACT);
	HloAttr *attr = hlo_arena_new(arena, HloAttr, 1);
	attr->key = HLO_ATTR_BACKEND_CONFIG;
	attr->text = hlo_text(hlo_arena_string(arena, hlo_text(text)));
	return attr;
}

StrippedConfig
strip_config(const HloInstr *instr, HloArena *arena)
{
	const HloAttr *attr = hlo_attrs_find(instr->attrs, HLO_ATTR_BACKEND_CONFIG);
	if (!attr)
		return (StrippedConfig){ 0 };
	bool is_users = instr->op == HLO_CUSTOM_CALL || instr->op == HLO_UNKNOWN;
	g_autofree char *written = g_strndup(attr->text.at, attr->text.n);
	HloText text = hlo_text(written);
	Scanner s = scanner_new(text, NULL, NULL);
	if (scan_peek(&s) != '{' && !scan_string(&s, &text))
		return (StrippedConfig){ NULL, is_users };

	json_auto_t *config = json_loadb(text.at, text.n, JSON_REJECT_DUPLICATES, NULL);
	if (!json_is_object(config)) {
		bool stays = is_plain(text) && (is_users || text.at[0] == '{');
		return (StrippedConfig){ stays ? attr : NULL, is_users && !stays };
	}
	json_auto_t *kept = json_deep_copy(config);
	keep_settings(kept, NULL, is_users);
	if (json_equal(kept, config))
		return (StrippedConfig){ attr, false };
	return (StrippedConfig){ config_of(kept, arena), is_users };
}
