#include "viz/render.h"

#include <sys/wait.h>
#include <sysexits.h>

#include "ir/base/child.h"
#include "viz/dot.h"

enum { VERSION_DEADLINE_MS = 20000, EXIT_NO_LIBRARY = 127 };

static const char *const format_names[FORMAT_COUNT] = { "dot", "svg", "png", "pdf" };

bool
format_of_path(const char *path, PictureFormat *format, GError **error)
{
	const char *ending = strrchr(path, '.');
	for (*format = 0; ending && *format < FORMAT_COUNT; ++*format)
		if (g_ascii_strcasecmp(ending + 1, format_names[*format]) == 0)
			return true;
	return hlo_fail(error, "cannot tell a picture's format from '%s'; end it in .svg, .png, .pdf or .dot",
	                path);
}

static bool
check_end(const Child *child, int64_t deadline_ms, GError **error)
{
	if (child->status == 0)
		return true;
	if (child->timed_out)
		return hlo_fail(error,
		                "Graphviz did not finish in %" G_GINT64_FORMAT
		                " ms; draw less with --limit or "
		                "--radius, or allow more with :set picture-ms",
		                deadline_ms);
	int code = WIFEXITED(child->status) ? WEXITSTATUS(child->status) : 0;
	if (code == EX_OSFILE)
		return hlo_fail(
		    error, "Graphviz has no font to draw text with; install the package fonts-dejavu-core, "
		           "or write an .svg");
	g_autofree char *end = child_describe_end(child);
	const char *log = g_strstrip(g_strdelimit(child->log->str, "\n", ' '));
	/* Graphviz says this of a layout or a format whose plugin it lacks. */
	if (code == EXIT_NO_LIBRARY || strstr(log, "not recognized"))
		return hlo_fail(
		    error,
		    "Graphviz lacks a plugin or a library (%.300s); install the package graphviz, "
		    "and run dot -c to register its plugins",
		    log);
	return hlo_fail(error,
	                "Graphviz failed (%.300s); try another format, or draw less with --limit or --radius",
	                code && *log ? log : end);
}

/* hlosh-draw is built and installed beside hlosh. Nowhere else is searched, so no stranger's program runs. */
static GBytes *
run_draw(const char *option, GBytes *input, int64_t deadline_ms, GError **error)
{
	g_autofree char *self = g_file_read_link("/proc/self/exe", error);
	if (!self)
		return NULL;
	g_autofree char *program = g_canonicalize_filename("../hlosh-draw", self);
	g_autoptr(GError) cause = NULL;
	g_autoptr(Child) child = child_start((const char *[]){ program, option, NULL }, CHILD_WORKER, &cause);
	if (!child)
		return hlo_fail_null(
		    error, "%s; pictures need hlosh-draw beside hlosh, where make and make install put it",
		    cause->message);
	if (!child_wait(child, input, deadline_ms, error) || !check_end(child, deadline_ms, error))
		return NULL;
	return g_bytes_new_take(g_memdup2(child->output->str, child->output->len + 1), child->output->len);
}

GBytes *
render_request(json_t *request, PictureFormat format, int64_t deadline_ms, GError **error)
{
	json_object_set_new(request, "format", json_string(format_names[format]));
	char *text = json_dumps(request, JSON_COMPACT);
	json_decref(request);
	g_autoptr(GBytes) input = g_bytes_new_take(text, strlen(text));
	return run_draw(NULL, input, deadline_ms, error);
}

GBytes *
render_scene(const Scene *scene, PictureFormat format, int64_t deadline_ms, GError **error)
{
	return render_request(dot_request(scene), format, deadline_ms, error);
}

char *
render_graphviz_version(GError **error)
{
	g_autoptr(GBytes) version = run_draw("--graphviz-version", NULL, VERSION_DEADLINE_MS, error);
	return version ? g_strdup(g_bytes_get_data(version, NULL)) : NULL;
}
