#include "repl/shell/version.h"

#include <jansson.h>
#include <sqlite3.h>
#include <zlib.h>
#include <zstd.h>

#include "repl/shell/prompt.h"
#include "viz/render.h"

GString *
version_text(void)
{
	GString *text = g_string_new("hlosh " PACKAGE_VERSION "\n");
	g_autoptr(GError) error = NULL;
	g_autofree char *graphviz = render_graphviz_version(&error);
	g_string_append_printf(text, "GLib %u.%u.%u\n", glib_major_version, glib_minor_version,
	                       glib_micro_version);
	g_string_append_printf(text, graphviz ? "Graphviz %s\n" : "Graphviz unavailable: %s\n",
	                       graphviz ? graphviz : error->message);
	g_string_append_printf(text, "Jansson %s\n", jansson_version_str());
	g_string_append_printf(text, "readline %s\n", prompt_library_version());
	g_string_append_printf(text, "SQLite %s\n", sqlite3_libversion());
	g_string_append_printf(text, "zlib %s\n", zlibVersion());
	g_string_append_printf(text, "zstd %s\n", ZSTD_versionString());
	return text;
}
