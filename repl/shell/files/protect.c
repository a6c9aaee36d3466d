/* Deciding whether a file may be written, and in which way. The path is first followed to what it really
 * names: a stream, a device or a regular file. A regular file is then judged by its identity and its
 * contents, so that no other spelling of its name gets past. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "history/dump/archive.h"
#include "history/store/file.h"
#include "ir/text/read.h"
#include "repl/shell/files.h"
#include "repl/shell/files/disk.h"
#include "repl/shell/files/paths.h"

/* XLA starts every file of a dump so, after a time stamp if it is asked for one. */
#define DUMP_FILE_NAME "[/.]module_\\d{4,}\\.[^/]+\\.[^/]+$"

/* Where a path leads. */
typedef struct {
	char *path; /* absolute, and past any link */
	int stream; /* the descriptor of hlosh's that is open on it, or -1 */
	bool exists;
	struct stat status;
} FileTarget;

static void
target_clear(FileTarget *target)
{
	g_free(target->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FileTarget, target_clear)

static bool
target_has_status(const FileTarget *target, const struct stat *status)
{
	return target->exists && status->st_dev == target->status.st_dev &&
	       status->st_ino == target->status.st_ino;
}

static bool
target_has_path(const FileTarget *target, const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 && target_has_status(target, &status);
}

static bool
target_has_descriptor(const FileTarget *target, int fd)
{
	struct stat status;
	return fstat(fd, &status) == 0 && target_has_status(target, &status);
}

/* Gives 0, or the errno that writing would meet. */
static int
target_find(FileTarget *target, const char *path)
{
	target->exists = stat(path, &target->status) == 0;
	if (!target->exists && errno != ENOENT)
		return errno;
	if (S_ISDIR(target->status.st_mode) || g_str_has_suffix(path, "/"))
		return EISDIR;
	target->path = path_follow(path, &target->stream);
	if (!target->path)
		return errno;
	/* Under any name, replacing the file that output goes to would lose that output. */
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && target->stream < 0; fd++)
		if (S_ISREG(target->status.st_mode) && target_has_descriptor(target, fd))
			target->stream = fd;
	if (target->stream >= 0)
		return target->exists ? 0 : EBADF;
	g_autofree char *folder = g_path_get_dirname(target->path);
	return access(target->exists ? path : folder, W_OK) == 0 ? 0 : errno;
}

static bool
is_open_history(const Shell *shell, const FileTarget *target)
{
	g_autofree char *database = history_file_main_path(target->path);
	/* A new history has no file, and so no lock, until its first change. */
	const char *own = history_path(workspace_history(shell->workspace));
	int descriptor;
	g_autofree char *own_target = own ? path_follow(own, &descriptor) : NULL;
	return g_strcmp0(own_target, target->path) == 0 || g_strcmp0(own_target, database) == 0 ||
	       history_file_is_open(target->path) || history_file_is_open(database);
}

static bool
holds_several_modules(GBytes *bytes)
{
	/* Most files have nothing that could begin a second module, and need not be parsed. */
	const char *text = g_bytes_get_data(bytes, NULL), *body = strchrnul(text, '=');
	if (!strstr(body, "HloModule") && !strstr(body, "// -----"))
		return false;
	g_autoptr(GPtrArray) modules = hlo_read_modules(bytes, "", NULL);
	if (modules)
		return modules->len > 1;
	/* A fault in one module does not make the others worthless. */
	const char *first = strstr(text, "HloModule ");
	return first && strstr(first, "\nHloModule ");
}

/* `text` is what the target holds, or NULL. */
static bool
came_from(const Revision *revision, const FileTarget *target, GBytes *text)
{
	g_autofree char *holder = archive_holding(revision->path);
	if (g_file_test(holder, G_FILE_TEST_EXISTS))
		return target_has_path(target, holder);
	/* A history that is opened from another folder holds paths that lead nowhere from here. */
	g_autofree char *name = g_path_get_basename(revision->path);
	return text && strcmp(name, strrchr(target->path, '/') + 1) == 0 &&
	       history_checksum(text) == revision->checksum;
}

static bool
was_loaded(const Shell *shell, const FileTarget *target, GBytes *text)
{
	const GPtrArray *modules = history_modules(workspace_history(shell->workspace));
	for (guint i = 0; i < modules->len; i++) {
		const Revision *first = history_revision(modules->pdata[i], 1);
		if (first->path && came_from(first, target, text))
			return true;
	}
	return false;
}

/* Rather than a log, a proto or an archive. */
static bool
is_plain_module(GBytes *text)
{
	g_autoptr(HloModule) module = text ? hlo_read_module(text, "", NULL) : NULL;
	return module != NULL;
}

/* Why a regular file should stay as it is, as words that follow its name; or NULL. */
static const char *
reason_to_keep(const Shell *shell, const FileTarget *target, bool writes_module)
{
	g_autofree char *database = history_file_main_path(target->path);
	if (history_file_is_database(target->path) || history_file_is_database(database))
		return "belongs to a history or another database";
	if (g_regex_match_simple(DUMP_FILE_NAME, target->path, G_REGEX_RAW, 0))
		return "is a file of a dump";
	g_autoptr(GBytes) text = hlo_read_bytes(target->path, NULL);
	if (text && holds_several_modules(text))
		return "holds several modules";
	for (; shell; shell = shell->outer) {
		for (guint i = 0; i < shell->scripts->len; i++)
			if (target_has_path(target, shell->scripts->pdata[i]))
				return "is a script that is running";
		if (!writes_module && was_loaded(shell, target, text))
			return "was loaded as a module, which would be lost";
		if (writes_module && was_loaded(shell, target, text) && !is_plain_module(text))
			return "holds more than the text of a module, which would be lost";
	}
	return !writes_module && target_has_descriptor(target, STDIN_FILENO) ? "is hlosh's standard input"
	                                                                     : NULL;
}

static bool
fail_to_write(const char *path, int cause, GError **error)
{
	return !hlo_interrupted(error) &&
	       hlo_fail(error, "cannot write %s: %s; try another path", path, g_strerror(cause));
}

static bool
choose_target(const Call *call, const char *path, bool writes_module, FileTarget *target, GError **error)
{
	if (!*path)
		return hlo_fail(error, "the file name is empty; name a file");
	int cause = target_find(target, path);
	if (cause)
		return fail_to_write(path, cause, error);
	if (is_open_history(call->shell, target))
		return hlo_fail(
		    error, "%s belongs to an open history, which is never replaced; name another file", path);
	if (target->stream >= 0 || !S_ISREG(target->status.st_mode) || call_option(call, "--force"))
		return true;
	const char *reason = reason_to_keep(call->shell, target, writes_module);
	if (reason)
		return hlo_fail(error, "%s %s; name another file, or %s", path, reason,
		                call->command ? "replace it with --force" : "remove it first");
	/* A check that was cut short has proved nothing. */
	return !hlo_interrupted(error);
}

static bool
write_bytes(const Call *call, const char *path, bool writes_module, GBytes *bytes, GError **error)
{
	g_auto(FileTarget) target = { 0 };
	if (!choose_target(call, path, writes_module, &target, error))
		return false;
	g_autoptr(GBytes) contents = g_str_has_suffix(path, ".gz") ? disk_gzip(bytes) : g_bytes_ref(bytes);
	int cause;
	if (!contents)
		cause = ENOMEM;
	else if (target.stream >= 0)
		cause = disk_write_stream(target.stream, contents);
	else if (target.exists && !S_ISREG(target.status.st_mode))
		cause = disk_write_device(path, contents);
	else
		cause = disk_write_file(target.path, contents);
	return !cause || fail_to_write(path, cause, error);
}

bool
write_file(const Call *call, const char *path, GBytes *bytes, GError **error)
{
	return write_bytes(call, path, false, bytes, error);
}

bool
write_module_file(const Call *call, const char *path, GBytes *bytes, GError **error)
{
	return write_bytes(call, path, true, bytes, error);
}

bool
check_writable(const Call *call, const char *path, GError **error)
{
	g_auto(FileTarget) target = { 0 };
	return choose_target(call, path, false, &target, error);
}
