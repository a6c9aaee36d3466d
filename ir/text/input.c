/* From a file to the text that the reader scans. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ir/base/gzip.h"
#include "ir/base/huge_pages.h"
#include "ir/text/read.h"
#include "ir/text/reader.h"

enum { READ_AT_ONCE = 16 << 20, SMALLEST_BUFFER = 64 << 10, SNIFFED_BYTES = 4096 };

GBytes *
hlo_bytes_of(HloText text)
{
	return g_string_free_to_bytes(g_string_new_len(text.at ? text.at : "", (gssize)text.n));
}

typedef struct {
	char *bytes;
	size_t size, capacity;
} InputBuffer;

/* The text may be larger than memory, which must not end the shell. */
static bool
grow(InputBuffer *buffer, size_t capacity, const char *path, GError **error)
{
	capacity = CLAMP(capacity, SMALLEST_BUFFER, (size_t)HLO_MAX_TEXT_BYTES + 1);
	char *bytes =
	    buffer->bytes ? g_try_realloc(buffer->bytes, capacity + 1) : hlo_try_malloc_huge(capacity + 1);
	if (!bytes)
		return hlo_fail(error, "%s: not enough memory to hold its text", path);
	buffer->bytes = bytes;
	buffer->capacity = capacity;
	return true;
}

static bool
too_large(const char *path, GError **error)
{
	return hlo_fail(
	    error, "%s: more than %d MiB of text, which is hlosh's limit; dump it without large constants",
	    path, HLO_MAX_TEXT_BYTES >> 20);
}

static bool
make_room(InputBuffer *buffer, const char *path, GError **error)
{
	if (buffer->size > HLO_MAX_TEXT_BYTES)
		return too_large(path, error);
	return !hlo_interrupted(error) &&
	       (buffer->size < buffer->capacity || grow(buffer, 2 * buffer->capacity, path, error));
}

bool
hlo_starts_packed(HloText bytes)
{
	static const HloText signs[] = { { "PK\3\4", 4 },
		                         { "PK\5\6", 4 },
		                         { "\xfd"
		                           "7zXZ",
		                           5 },
		                         { "\x28\xb5\x2f\xfd", 4 },
		                         { "BZh", 3 } };
	enum { TAR_SIGN_AT = 257 };
	for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
		if (bytes.n > signs[i].n && memcmp(bytes.at, signs[i].at, signs[i].n) == 0)
			return *bytes.at != 'B' || (g_ascii_isdigit(bytes.at[3]) && bytes.n > 9 &&
			                            memcmp(bytes.at + 4, "1AY&SY", 6) == 0);
	return bytes.n > TAR_SIGN_AT + 6 && memcmp(bytes.at + TAR_SIGN_AT, "ustar", 5) == 0 &&
	       memchr(bytes.at, '\0', TAR_SIGN_AT);
}

/* No text holds a NUL, and the reader will say so. Unless it starts as a proto, an archive or bytecode does,
 * the rest is of no use, and may never end. */
static bool
is_hopeless(const InputBuffer *buffer, size_t n_new)
{
	HloText all = { buffer->bytes, buffer->size };
	return memchr(all.at + all.n - n_new, '\0', n_new) && all.n >= SNIFFED_BYTES && !gzip_starts(all) &&
	       !hlo_starts_packed(all) && !memchr(all.at, '\n', 6) && memcmp(all.at, "ML\xefR", 4) != 0;
}

static bool
read_all(int fd, InputBuffer *buffer, const char *path, GError **error)
{
	while (make_room(buffer, path, error)) {
		ssize_t count = read(fd, buffer->bytes + buffer->size,
		                     MIN(buffer->capacity - buffer->size, READ_AT_ONCE));
		if (count < 0 && errno != EINTR)
			return hlo_fail(error, "cannot read %s: %s", path, g_strerror(errno));
		if (count < 0)
			continue;
		buffer->size += (size_t)count;
		if (count == 0 || is_hopeless(buffer, (size_t)count))
			return true;
	}
	return false;
}

static GBytes *
finish_buffer(InputBuffer *buffer, bool ok)
{
	if (!ok) {
		g_free(buffer->bytes);
		return NULL;
	}
	buffer->bytes[buffer->size] = '\0';
	return g_bytes_new_take(buffer->bytes, buffer->size);
}

GBytes *
hlo_gunzip(GBytes *raw, const char *path, GError **error)
{
	if (!gzip_starts(hlo_text_of(raw)))
		return g_bytes_ref(raw);
	g_auto(GzipReader) reader = { 0 };
	InputBuffer buffer = { 0 };
	bool ok = gzip_open(&reader, hlo_text_of(raw), path, error);
	for (ssize_t count = 1; ok && count && !(buffer.size && is_hopeless(&buffer, (size_t)count));) {
		ok = make_room(&buffer, path, error) &&
		     (count = gzip_read(&reader, buffer.bytes + buffer.size,
		                        MIN(buffer.capacity - buffer.size, READ_AT_ONCE), error)) >= 0;
		buffer.size += ok ? (size_t)count : 0;
	}
	return finish_buffer(&buffer, ok);
}

GBytes *
hlo_read_raw(const char *path, GError **error)
{
	bool is_stdin = strcmp(path, "-") == 0;
	int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return hlo_fail_null(error, "cannot open %s: %s", path, g_strerror(errno));
	struct stat status;
	size_t expected = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
	const char *name = is_stdin ? "standard input" : path;
	InputBuffer buffer = { 0 };
	bool ok = expected > HLO_MAX_TEXT_BYTES
	              ? too_large(name, error)
	              : grow(&buffer, expected + 1, name, error) && read_all(fd, &buffer, name, error);
	close(fd);
	return finish_buffer(&buffer, ok);
}

GBytes *
hlo_read_bytes(const char *path, GError **error)
{
	g_autoptr(GBytes) raw = hlo_read_raw(path, error);
	return raw ? hlo_gunzip(raw, strcmp(path, "-") == 0 ? "standard input" : path, error) : NULL;
}

/* The two forms of "I0102 03:04:05.678 90 file.cc:12]" that XLA's logging puts before a line. */
#define LOG_PREFIX                                                                                           \
	"(?:[IWEF]\\d+ \\d+:\\d+:\\d+\\.\\d+[ \\t]+\\d+|\\d+-\\d+-\\d+ \\d+:\\d+:\\d+\\.\\d+: [IWEF])[ "     \
	"\\t]+[^]: ]+:\\d+\\]"

static const char *
past_log_prefix(const char *line)
{
	static GRegex *regex;
	/* This spares the regex nearly every line of HLO, and the rows of the location tables. */
	if (!*line || !g_ascii_isdigit(line[1]) || line[strspn(line, "0123456789")] == ' ')
		return NULL;
	regex = regex ? regex : g_regex_new(LOG_PREFIX, G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
	return g_regex_match_full(regex, line, (gssize)strcspn(line, "\n"), 0, 0, NULL, NULL)
	           ? strchr(line, ']') + 1
	           : NULL;
}

GBytes *
input_without_log_prefixes(GBytes *text, size_t *n_lines)
{
	size_t size;
	const char *bytes = g_bytes_get_data(text, &size);
	char *blanked = NULL;
	*n_lines = 0;
	for (const char *line = strncmp(bytes, "\xef\xbb\xbf", 3) == 0 ? bytes + 3 : bytes; line;
	     ++*n_lines) {
		const char *end = past_log_prefix(line);
		if (end) {
			blanked = blanked ? blanked : g_memdup2(bytes, size + 1);
			memset(blanked + (line - bytes), ' ', (size_t)(end - line));
		}
		const char *newline = strchr(line, '\n');
		line = newline ? newline + 1 : NULL;
	}
	return blanked ? g_bytes_new_take(blanked, size) : g_bytes_ref(text);
}

static bool
is_binary(HloText text)
{
	for (size_t i = 0; i < MIN(text.n, 64); i++)
		if (g_ascii_iscntrl(text.at[i]) && !g_ascii_isspace(text.at[i]))
			return true;
	return memchr(text.at, '\0', text.n) != NULL;
}

static bool
begins_like(HloText text, const char *pattern)
{
	Scanner s = scanner_new(text, NULL, NULL);
	scan_peek(&s);
	g_autofree char *head = g_utf8_make_valid(s.at, MIN(s.end - s.at, SNIFFED_BYTES));
	return g_regex_match_simple(pattern, head, G_REGEX_ANCHORED, 0);
}

bool
input_may_be_hlo(HloText text, const char *path, GError **error)
{
	static const char from_mlir[] = "for HLO text, use lowered.as_text(dialect=\"hlo\") in JAX, or "
	                                "hlo-translate --mlir-to-hlo";
	Scanner s = scanner_new(text, NULL, NULL);
	if (strncmp(text.at, "ML\xefR", 4) == 0)
		return hlo_fail(error, "%s is MLIR or StableHLO bytecode; %s", path, from_mlir);
	if (strcmp(text.at, "SQLite format 3") == 0)
		return hlo_fail(error, "%s is a database; if it is a history, open it with hlosh --session",
		                path);
	if (is_binary(text))
		return hlo_fail(error,
		                "%s is not text, nor a proto or an archive that hlosh knows; if it is "
		                "UTF-16, save it as UTF-8",
		                path);
	if (!scan_peek(&s))
		return hlo_fail(error, "%s holds no HLO: it is empty, or all comments", path);
	if (begins_like(text, "#\\w+ *=|module (@|attributes )|module \\{\\s*(func|sdy)\\.|func\\.func "
	                      "|\"builtin\\.module\""))
		return hlo_fail(error, "%s is MLIR or StableHLO; %s", path, from_mlir);
	if (begins_like(text, "(hlo|hlo_module|hlo_proto|computations):? *\\{\\s*\\w+ *[:{]|name: *\""))
		return hlo_fail(error,
		                "%s is a proto in text format, which hlosh does not read; dump with "
		                "--xla_dump_hlo_as_proto instead, or convert it with protoc "
		                "--encode=xla.HloProto (or its own message) xla/service/hlo.proto",
		                path);
	return true;
}
