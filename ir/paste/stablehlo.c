#include "ir/paste/stablehlo.h"

#include "ir/paste/parts.h"

#define BYTECODE_MARK "ML\xefR"
#define OPENING "\\s*+(?:#\\w++ = |module (?:@|attributes|\\{)|\"builtin\\.module\"|func\\.func )"

GBytes *
find_stablehlo(GBytes *bytes)
{
	const char *text = hlo_text_of(bytes).at;
	if (g_str_has_prefix(text, BYTECODE_MARK))
		return g_bytes_ref(bytes);
	/* HLO may quote MLIR in a kernel's config. */
	if (g_str_has_prefix(text, "HloModule ") || !strstr(text, "func.func") || strstr(text, "HloModule "))
		return NULL;

	g_auto(GStrv) lines = paste_plain_lines(text);
	g_autoptr(GString) found = g_string_new(NULL);
	bool any = false;
	int depth = 0;
	for (char **each = lines; *each; each++) {
		const char *line = *each;
		if (depth > 0 || MATCHES(OPENING, line)) {
			g_string_append(found, line);
			depth += outline_depth(line);
			any = true;
		}
		g_string_append_c(found, '\n');
	}
	return any ? g_string_free_to_bytes(g_steal_pointer(&found)) : NULL;
}
