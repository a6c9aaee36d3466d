#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "history/store/file.h"
#include "repl/shell/files/paths.h"

#define HISTORY_SUFFIX ".db"

char *
xdg_folder(const char *base, const char *usual)
{
	/* The XDG specification calls a relative path invalid, but GLib passes it on. */
	return g_path_is_absolute(base) ? g_build_filename(base, "hlosh", NULL)
	                                : g_build_filename(g_get_home_dir(), usual, "hlosh", NULL);
}

static char *
folder_path(void)
{
	return xdg_folder(g_get_user_state_dir(), ".local/state");
}

char *
state_path(const char *name, GError **error)
{
	g_autofree char *folder = folder_path();
	if (g_mkdir_with_parents(folder, S_IRWXU) == 0 && access(folder, W_OK) == 0)
		return g_build_filename(folder, name, NULL);
	return hlo_fail_null(error, "cannot write in %s: %s", folder, g_strerror(errno));
}

char *
state_new_history_path(GError **error)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_local();
	g_autofree char *stamp = g_date_time_format(now, "%Y%m%d-%H%M%S");
	g_autofree char *name = g_strdup_printf("%s-%d" HISTORY_SUFFIX, stamp, getpid());
	return state_path(name, error);
}

/* In nanoseconds, or 0 if there is no such file. */
static gint64
changed_at(const char *path)
{
	struct stat status;
	if (stat(path, &status) != 0)
		return 0;
	return status.st_mtim.tv_sec * G_USEC_PER_SEC * 1000 + status.st_mtim.tv_nsec;
}

/* NULL if there is none. */
static char *
latest_history(const char *folder, bool only_closed)
{
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	char *latest = NULL;
	gint64 latest_change = 0;
	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		if (!g_str_has_suffix(name, HISTORY_SUFFIX))
			continue;
		/* A history in write-ahead mode may have its last changes in SQLite's log. */
		g_autofree char *path = g_build_filename(folder, name, NULL);
		g_autofree char *log = g_strconcat(path, "-wal", NULL);
		gint64 change = MAX(changed_at(path), changed_at(log));
		if (change > latest_change && !(only_closed && history_file_is_open(path))) {
			latest_change = change;
			g_free(latest);
			latest = g_steal_pointer(&path);
		}
	}
	return latest;
}

char *
state_history_to_resume(GError **error)
{
	g_autofree char *folder = folder_path();
	g_autofree char *latest = latest_history(folder, false);
	if (!latest)
		return hlo_fail_null(error, "%s holds no history to resume; name one with --session FILE",
		                     folder);
	if (!history_file_is_open(latest))
		return g_steal_pointer(&latest);
	g_autofree char *other = latest_history(folder, true);
	g_autofree char *quoted = other ? g_shell_quote(other) : NULL;
	return hlo_fail_null(
	    error, "the latest history, %s, is in use by another hlosh; quit that one, or open %s%s", latest,
	    other ? "the latest that is free with --session " : "another with --session FILE",
	    other ? quoted : "");
}
