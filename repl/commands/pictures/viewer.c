/* Where :view shows a scene. */
#include "ir/base/child.h"
#include "repl/commands/pictures/pictures.h"
#include "repl/shell/files/paths.h"
#include "viz/render.h"

bool
desktop_is_there(void)
{
	g_autofree char *opener = g_find_program_in_path(DESKTOP_OPENER);
	return opener && (g_getenv("DISPLAY") || g_getenv("WAYLAND_DISPLAY"));
}

/* NULL at a terminal where nothing shows pictures. */
static const char *
choose_viewer(const Shell *shell, const Output *out)
{
	const char *chosen = workspace_setting(shell->workspace, "viewer");
	if (out_is_json(out) || !out_is_terminal(out))
		return g_str_equal(chosen, "desktop") ? chosen : "text";
	if (!g_str_equal(chosen, "detect"))
		return chosen;
	if (terminal_image_protocol())
		return terminal_image_protocol();
	return desktop_is_there() ? "desktop" : NULL;
}

static bool
show_inline(const Call *call, Scene *scene, const char *protocol, GError **error)
{
	scene->most_pixels = TERMINAL_MOST_PIXELS;
	g_autoptr(GBytes) png = render_scene(scene, FORMAT_PNG, picture_deadline_ms(call->workspace), error);
	scene->most_pixels = 0;
	g_autoptr(GString) sequence = png ? terminal_image(protocol, png) : NULL;
	return sequence && out_image(call->out, sequence, error);
}

/* Gives the path, which the caller frees. */
static char *
write_svg(const Workspace *ws, const Scene *scene, GError **error)
{
	g_autofree char *folder = xdg_folder(g_get_user_cache_dir(), ".cache");
	g_autofree char *path = g_build_filename(folder, "view.svg", NULL);
	g_mkdir_with_parents(folder, 0700);
	g_autoptr(GBytes) svg = render_scene(scene, FORMAT_SVG, picture_deadline_ms(ws), error);
	bool written = svg && g_file_set_contents(path, g_bytes_get_data(svg, NULL),
	                                          (gssize)g_bytes_get_size(svg), error);
	return written ? g_steal_pointer(&path) : NULL;
}

static bool
show_on_desktop(Shell *shell, Output *out, const Scene *scene, bool again, GError **error)
{
	g_autofree char *path = write_svg(shell->workspace, scene, error);
	if (!path)
		return false;
	out_field(out, "path", json_of_text(path));
	if (again && shell->viewer_opened)
		return true;

	g_autoptr(Child) opener =
	    child_start((const char *[]){ DESKTOP_OPENER, path, NULL }, CHILD_DETACHED, NULL);
	if (!opener)
		return hlo_fail(error, "cannot run " DESKTOP_OPENER "; open %s yourself, or :set viewer text",
		                path);
	shell->viewer_opened = true;
	out_text(out, "opened %s\n", path);
	return true;
}

bool
viewer_show(const Call *call, Scene *scene, bool again, GError **error)
{
	const char *viewer = choose_viewer(call->shell, call->out);
	if (g_strcmp0(viewer, "desktop") == 0)
		return show_on_desktop(call->shell, call->out, scene, again, error);
	bool is_inline = viewer && !g_str_equal(viewer, "text");
	if (!is_inline)
		out_text_graph(call->out, scene);
	else if (!show_inline(call, scene, viewer, error))
		return false;
	if (viewer && !(is_inline && terminal_is_multiplexed()))
		return true;

	/* The user may have seen no image, so leave one in a file. What was shown stands if that fails. */
	g_autoptr(GError) trouble = NULL;
	g_autofree char *path = write_svg(call->workspace, scene, &trouble);
	if (path)
		out_styled(call->out, STYLE_FAINT, "the picture is in %s\n", path);
	else
		out_note(call->out, "no picture: %s", trouble->message);
	return true;
}
