#include "repl/shell/viewer.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "ir/base/child.h"
#include "repl/shell/command.h"
#include "repl/shell/state_folder.h"
#include "repl/views/picture/drawing.h"
#include "viz/text_graph.h"

enum { KITTY_PIECE_BYTES = 4096, PNG_WIDTH_OFFSET = 16, WIDEST_NAME_COLUMN = 28 };

/* Kitty and iTerm2 show nothing for an image with a longer side. */
enum { MOST_INLINE_PIXELS = 10000 };

#define DESKTOP_OPENER "xdg-open"

const Setting setting_picture_ms = {
	.name = "picture-ms",
	.initial = "20000",
	.help = "how long Graphviz may take over one picture, in milliseconds",
	.least = 1,
	.most = 3600000,
};

const Setting setting_viewer = {
	.name = "viewer",
	.initial = "detect",
	.help = "where :view draws",
	.choices = "detect|kitty|iterm2|desktop|text",
};

GBytes *
viewer_render(const Shell *shell, const Scene *scene, PictureFormat format, GError **error)
{
	return render_scene(scene, format, picture_deadline_ms(shell->workspace), error);
}

static bool
environment_says(const char *variable, const char *value)
{
	return g_strcmp0(g_getenv(variable), value) == 0;
}

/* tmux and screen pass on the outer terminal's variables, but not its images. Only TERM tells of one on the
 * other side of ssh. */
static bool
is_in_multiplexer(void)
{
	const char *term = g_getenv("TERM");
	return g_getenv("TMUX") || g_getenv("STY") ||
	       (term && (g_str_has_prefix(term, "tmux") || g_str_has_prefix(term, "screen")));
}

static const char *
detect_inline_viewer(void)
{
	if (is_in_multiplexer())
		return NULL;
	if (environment_says("TERM", "xterm-kitty") || environment_says("TERM", "xterm-ghostty"))
		return "kitty";
	if (environment_says("LC_TERMINAL", "iTerm2") || environment_says("TERM_PROGRAM", "iTerm.app") ||
	    environment_says("TERM_PROGRAM", "WezTerm"))
		return "iterm2";
	return NULL;
}

/* NULL at a terminal where nothing shows pictures. */
static const char *
choose_viewer(const Shell *shell, const Output *out)
{
	const char *chosen = workspace_setting(shell->workspace, setting_viewer.name);
	if (out_is_json(out) || !out_is_terminal(out))
		return g_str_equal(chosen, "desktop") ? chosen : "text";
	if (!g_str_equal(chosen, "detect"))
		return chosen;
	const char *inline_viewer = detect_inline_viewer();
	if (inline_viewer)
		return inline_viewer;
	g_autofree char *opener = g_find_program_in_path(DESKTOP_OPENER);
	return opener && (g_getenv("DISPLAY") || g_getenv("WAYLAND_DISPLAY")) ? "desktop" : NULL;
}

/* Kitty crops an image that is wider than its window, unless it is told how many columns to fill. */
static void
append_kitty_fit(GString *sequence, const char *png)
{
	guint32 width;
	memcpy(&width, png + PNG_WIDTH_OFFSET, sizeof width);
	struct winsize window;
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_xpixel &&
	    GUINT32_FROM_BE(width) > window.ws_xpixel)
		g_string_append_printf(sequence, "c=%d,", window.ws_col);
}

static void
append_kitty_image(GString *sequence, const char *png, const char *encoded)
{
	size_t length = strlen(encoded);
	for (size_t at = 0; at < length; at += KITTY_PIECE_BYTES) {
		g_string_append(sequence, "\033_G");
		if (at == 0) {
			g_string_append(sequence, "a=T,f=100,q=2,");
			append_kitty_fit(sequence, png);
		}
		g_string_append_printf(sequence, "m=%d;%.*s\033\\", at + KITTY_PIECE_BYTES < length,
		                       KITTY_PIECE_BYTES, encoded + at);
	}
}

static bool
show_inline(const Shell *shell, Output *out, const Scene *scene, bool is_kitty, GError **error)
{
	g_autoptr(GBytes) png = render_request(json_pack("{s:i}", "most_pixels", MOST_INLINE_PIXELS), scene,
	                                       FORMAT_PNG, picture_deadline_ms(shell->workspace), error);
	if (!png)
		return false;
	size_t size;
	const char *bytes = g_bytes_get_data(png, &size);
	g_autofree char *encoded = g_base64_encode((const guchar *)bytes, size);
	g_autoptr(GString) sequence = g_string_new(NULL);
	if (is_kitty)
		append_kitty_image(sequence, bytes, encoded);
	else
		g_string_printf(sequence, "\033]1337;File=inline=1;size=%zu:%s\a", size, encoded);
	g_string_append_c(sequence, '\n');
	return out_image(out, sequence, error);
}

/* Gives the path, which the caller frees. */
static char *
write_svg(const Shell *shell, const Scene *scene, GError **error)
{
	g_autofree char *folder = xdg_folder(g_get_user_cache_dir(), ".cache");
	g_autofree char *path = g_build_filename(folder, "view.svg", NULL);
	g_mkdir_with_parents(folder, 0700);
	g_autoptr(GBytes) svg = viewer_render(shell, scene, FORMAT_SVG, error);
	bool written = svg && g_file_set_contents(path, g_bytes_get_data(svg, NULL),
	                                          (gssize)g_bytes_get_size(svg), error);
	return written ? g_steal_pointer(&path) : NULL;
}

/* What was shown already stands if this fails. */
static void
show_path(const Shell *shell, Output *out, const Scene *scene)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *path = write_svg(shell, scene, &error);
	if (path)
		out_styled(out, STYLE_FAINT, "the picture is in %s\n", path);
	else
		out_note(out, "no picture: %s", error->message);
}

static bool
show_on_desktop(Shell *shell, Output *out, const Scene *scene, bool again, GError **error)
{
	g_autofree char *path = write_svg(shell, scene, error);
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

static Style
name_style(const Scene *scene, Look look)
{
	if (scene->form != SCENE_SINGLE && look.outline != OUTLINE_THIN) {
		if (look.stroke == TINT_GREEN)
			return STYLE_ADDED;
		return look.stroke == TINT_RED ? STYLE_REMOVED : STYLE_CHANGED;
	}
	return look.outline == OUTLINE_MARKED ? STYLE_HEADING : STYLE_NAME;
}

static void
show_as_text(Output *out, const Scene *scene)
{
	out_styled(out, STYLE_HEADING, "%s\n", scene->title);
	if (scene->form == SCENE_SIDE_BY_SIDE)
		out_styled(out, STYLE_FAINT, "%s. %s\n", scene->side_titles[SIDE_BEFORE],
		           scene->side_titles[SIDE_AFTER]);
	for (size_t i = 0; i < scene->notes->len; i++)
		out_styled(out, STYLE_FAINT, "%s\n", (char *)scene->notes->pdata[i]);

	g_autoptr(GArray) rows = text_graph_rows(scene);
	int name_width = 0;
	for (size_t i = 0; i < rows->len; i++)
		name_width = MAX(name_width,
		                 (int)MIN(strlen(g_array_index(rows, TextRow, i).name), WIDEST_NAME_COLUMN));
	json_t *lines = json_array();
	for (size_t i = 0; i < rows->len; i++) {
		const TextRow *row = &g_array_index(rows, TextRow, i);
		out_text(out, "%s", row->lanes);
		out_styled(out, name_style(scene, row->look), "%-*s", name_width, row->name);
		out_styled(out, *row->name ? STYLE_PLAIN : STYLE_FAINT, "  %s\n", row->words);
		g_autofree char *line = g_strdup_printf("%s%s  %s", row->lanes, row->name, row->words);
		json_array_append_new(lines, json_of_text(line));
	}
	out_field(out, "lines", lines);
}

bool
viewer_show(Shell *shell, Output *out, const Scene *scene, bool again, GError **error)
{
	const char *viewer = choose_viewer(shell, out);
	if (g_strcmp0(viewer, "desktop") == 0)
		return show_on_desktop(shell, out, scene, again, error);
	bool is_inline = viewer && !g_str_equal(viewer, "text");
	if (!is_inline)
		show_as_text(out, scene);
	else if (!show_inline(shell, out, scene, g_str_equal(viewer, "kitty"), error))
		return false;
	if (!viewer || (is_inline && is_in_multiplexer()))
		show_path(shell, out, scene);
	return true;
}
