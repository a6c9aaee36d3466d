#include "repl/shell/files/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <zlib.h>

static int
errno_of(int result)
{
	return result < 0 ? errno : 0;
}

/* NFS may report a full disk only now. */
static int
close_after(int fd, int cause)
{
	int closing = errno_of(close(fd));
	return cause ? cause : closing;
}

int
disk_write_stream(int fd, GBytes *bytes)
{
	size_t size;
	const char *data = g_bytes_get_data(bytes, &size);
	for (size_t done = 0; done < size;) {
		if (done && hlo_interrupted(NULL))
			return EINTR;
		ssize_t count = write(fd, data + done, size - done);
		if (count < 0)
			return errno;
		done += (size_t)count;
	}
	return 0;
}

int
disk_write_device(const char *path, GBytes *bytes)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
	return fd < 0 ? errno : close_after(fd, disk_write_stream(fd, bytes));
}

/* The room is claimed first, so that a full disk leaves the old contents. */
static int
write_in_place(const char *path, const struct stat *old, GBytes *bytes)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return errno;
	off_t size = (off_t)g_bytes_get_size(bytes);
	int cause = size > old->st_size ? posix_fallocate(fd, old->st_size, size - old->st_size) : 0;
	if (!cause)
		cause = disk_write_stream(fd, bytes);
	int cutting = errno_of(ftruncate(fd, cause ? old->st_size : size));
	return close_after(fd, cause ? cause : cutting);
}

/* `old` is NULL if there is no such file yet. GLib's own way to do this loses the owner. */
static int
write_and_rename(const char *path, const struct stat *old, GBytes *bytes)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *temporary = g_build_filename(folder, ".hlosh-XXXXXX", NULL);
	int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, old ? S_IRUSR | S_IWUSR : DEFFILEMODE);
	if (fd < 0)
		return errno;
	int cause = old && fchown(fd, old->st_uid, old->st_gid) != 0 ? EPERM : disk_write_stream(fd, bytes);
	if (!cause && old)
		cause = fchmod(fd, old->st_mode & ALLPERMS) != 0 ? EPERM : errno_of(fsync(fd));
	cause = close_after(fd, cause);
	if (!cause)
		cause = errno_of(rename(temporary, path));
	if (cause)
		unlink(temporary);
	return cause;
}

int
disk_write_file(const char *path, GBytes *bytes)
{
	struct stat old;
	if (stat(path, &old) != 0)
		return write_and_rename(path, NULL, bytes);
	/* No new file can stand in for one with an access list, another's, or one in a closed folder. */
	bool has_access_list = getxattr(path, "system.posix_acl_access", NULL, 0) > 0;
	int cause = has_access_list ? EPERM : write_and_rename(path, &old, bytes);
	return cause == EPERM || cause == EACCES || cause == EBUSY ? write_in_place(path, &old, bytes)
	                                                           : cause;
}

char *
disk_write_temporary(GBytes *bytes, GError **error)
{
	g_autofree char *path = g_build_filename(g_get_tmp_dir(), "hlosh-XXXXXX.hlo", NULL);
	int fd = g_mkstemp(path);
	int cause = fd < 0 ? errno : close_after(fd, disk_write_stream(fd, bytes));
	if (!cause)
		return g_steal_pointer(&path);
	if (fd >= 0)
		unlink(path);
	return hlo_fail_null(error, "cannot write %s: %s; set TMPDIR to a folder with room", path,
	                     g_strerror(cause));
}

GBytes *
disk_gzip(GBytes *bytes)
{
	enum { GZIP_WRAPPER = 16, MEMORY_LEVEL = 8 };
	size_t size;
	z_stream stream = { .next_in = (Bytef *)g_bytes_get_data(bytes, &size) };
	if (size > INT_MAX ||
	    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, MEMORY_LEVEL,
	                 Z_DEFAULT_STRATEGY) != Z_OK)
		return NULL;
	stream.avail_in = (uInt)size;
	stream.avail_out = (uInt)deflateBound(&stream, size);
	g_autofree Bytef *packed = g_try_malloc(stream.avail_out);
	stream.next_out = packed;
	bool whole = packed && deflate(&stream, Z_FINISH) == Z_STREAM_END;
	deflateEnd(&stream);
	return whole ? g_bytes_new_take(g_steal_pointer(&packed), stream.total_out) : NULL;
}
