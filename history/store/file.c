#include "history/store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

/* SQLite locks the 512 bytes from 1 GiB on. Ours is the next, so other SQLite clients are free to read. flock
 * will not do: NFS turns it into a lock on every byte, which shuts out SQLite itself. */
enum { LOCKED_BYTE = (1 << 30) + 512 };

static struct flock
lock_of(short type)
{
	return (struct flock){ .l_type = type, .l_whence = SEEK_SET, .l_start = LOCKED_BYTE, .l_len = 1 };
}

bool
history_file_lock(int fd, bool shared)
{
	/* This kind belongs to the descriptor, so it lasts when hlosh opens and closes the file again. */
	struct flock lock = lock_of(shared ? F_RDLCK : F_WRLCK);
	if (fcntl(fd, F_OFD_SETLK, &lock) == 0)
		return true;
	if (errno == EACCES)
		errno = EAGAIN;
	return false;
}

/* Opening a pipe or a device could disturb it. */
static int
open_regular(const char *path)
{
	return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
}

bool
history_file_is_open(const char *path)
{
	int fd = open_regular(path);
	if (fd < 0)
		return false;
	struct flock lock = lock_of(F_WRLCK);
	/* Other programs lock whole files. */
	bool is_open =
	    fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK && lock.l_start == LOCKED_BYTE;
	close(fd);
	return is_open;
}

bool
history_file_is_database(const char *path)
{
	static const char magic[] = "SQLite format 3";
	char head[sizeof magic];
	int fd = open_regular(path);
	if (fd < 0)
		return false;
	bool is_database =
	    read(fd, head, sizeof head) == sizeof head && memcmp(head, magic, sizeof head) == 0;
	close(fd);
	return is_database;
}

char *
history_file_main_path(const char *path)
{
	static const char *const endings[] = { "-journal", "-wal", "-shm" };
	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
		if (g_str_has_suffix(path, endings[i]))
			return g_strndup(path, strlen(path) - strlen(endings[i]));
	return g_strdup(path);
}
