#include "repl/shell/files/paths.h"

#include <errno.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LINKS = 40 };

char *
path_home(const char *text, size_t *length)
{
	if (text[0] != '~')
		return NULL;
	*length = strcspn(text, "/,=");
	if (*length == 1)
		return g_strdup(g_get_home_dir());
	g_autofree char *name = g_strndup(text + 1, *length - 1);
	const struct passwd *user = getpwnam(name);
	return user ? g_strdup(user->pw_dir) : NULL;
}

/* realpath alone fails on a link whose file is yet to be made, and looks through a descriptor. */
char *
path_follow(const char *path, int *descriptor)
{
	g_autofree char *descriptors = realpath("/dev/fd", NULL);
	g_autofree char *next = g_strdup(path);
	*descriptor = -1;
	for (int i = 0; i < MOST_LINKS; i++) {
		g_autofree char *typed_folder = g_path_get_dirname(next);
		g_autofree char *name = g_path_get_basename(next);
		g_autofree char *folder = realpath(typed_folder, NULL);
		if (!folder)
			return NULL;
		g_autofree char *reached = g_build_filename(folder, name, NULL);
		gint64 number = -1;
		if (g_strcmp0(folder, descriptors) == 0 &&
		    g_ascii_string_to_signed(name, 10, 0, INT_MAX, &number, NULL))
			*descriptor = (int)number;
		g_autofree char *link = g_file_read_link(reached, NULL);
		if (!link || *descriptor >= 0)
			return g_steal_pointer(&reached);
		g_free(next);
		next = g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(folder, link, NULL);
	}
	errno = ELOOP;
	return NULL;
}
