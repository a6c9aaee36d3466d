/* From a file to the text that the reader scans. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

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

static bool
starts_gzip(const void *bytes, size_t size)
{
	return size >= 2 && memcmp(bytes, "\x1f\x8b", 2) == 0;
}

static bool
read_all(int fd, InputBuffer *buffer, const char *path, GError **error)
{
	while (make_room(buffer, path, error)) {
		char *part = buffer->bytes + buffer->size;
		ssize_t count = read(fd, part, MIN(buffer->capacity - buffer->size, READ_AT_ONCE));
		if (count < 0 && errno != EINTR)
			return hlo_fail(error, "cannot read %s: %s", path, g_strerror(errno));
		if (count < 0)
			continue;
		buffer->size += (size_t)count;
		/* No text holds a NUL, and the reader will say so: the rest may never end. */
		if (count == 0 ||
		    (!starts_gzip(buffer->bytes, buffer->size) && memchr(part, '\0', (size_t)count)))
			return true;
	}
	return false;
}

/* Tapes pad a file with zeros, and some tools add a line end. */
static bool
is_padding(const Bytef *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (bytes[i] && !g_ascii_isspace(bytes[i]))
			return false;
	return true;
}

/* gzread would be shorter, but it drops what follows the last member and does not say so. */
static bool
inflate_members(z_stream *stream, InputBuffer *text, const char *path, GError **error)
{
	while (make_room(text, path, error)) {
		char *part = text->bytes + text->size;
		stream->next_out = (Bytef *)part;
		stream->avail_out = (uInt)MIN(text->capacity - text->size, READ_AT_ONCE);
		int status = inflate(stream, Z_NO_FLUSH);
		size_t count = (size_t)((char *)stream->next_out - part);
		text->size += count;
		if (status != Z_OK && status != Z_STREAM_END)
			return hlo_fail(error, "%s: this gzip file is cut off or damaged; fetch it again",
			                path);
		if (memchr(part, '\0', count))
			return true;
		if (status == Z_OK)
			continue;
		if (!starts_gzip(stream->next_in, stream->avail_in))
			return is_padding(stream->next_in, stream->avail_in) ||
			       hlo_fail(error,
			                "%s: %u bytes that are not gzip follow its compressed part; zcat -f "
			                "gives both parts as text",
			                path, stream->avail_in);
		inflateReset(stream);
	}
	return false;
}

/* Replaces the buffer's bytes with what they unpack to. */
static bool
unpack(InputBuffer *buffer, const char *path, GError **error)
{
	enum { GZIP_WRAPPER = 16 };
	g_autofree char *packed = buffer->bytes;
	z_stream stream = { .next_in = (Bytef *)packed, .avail_in = (uInt)buffer->size };
	*buffer = (InputBuffer){ 0 };
	if (inflateInit2(&stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK)
		return hlo_fail(error, "%s: not enough memory to unpack it", path);
	bool ok = inflate_members(&stream, buffer, path, error);
	inflateEnd(&stream);
	return ok;
}

GBytes *
hlo_read_bytes(const char *path, GError **error)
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
	if (!ok || (starts_gzip(buffer.bytes, buffer.size) && !unpack(&buffer, name, error))) {
		g_free(buffer.bytes);
		return NULL;
	}
	buffer.bytes[buffer.size] = '\0';
	return g_bytes_new_take(buffer.bytes, buffer.size);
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
	static const char from_proto[] =
	    "for HLO text, dump with --xla_dump_hlo_as_text, or run hlo-opt on it";
	Scanner s = scanner_new(text, NULL, NULL);
	if (strncmp(text.at, "ML\xefR", 4) == 0)
		return hlo_fail(error, "%s is MLIR or StableHLO bytecode; %s", path, from_mlir);
	if (strcmp(text.at, "SQLite format 3") == 0)
		return hlo_fail(error, "%s is a database; if it is a history, open it with hlosh --session",
		                path);
	if (is_binary(text))
		return hlo_fail(error,
		                "%s is not text: it may be a binary proto or UTF-16; %s; or save it as UTF-8",
		                path, from_proto);
	if (!scan_peek(&s))
		return hlo_fail(error, "%s holds no HLO: it is empty, or all comments", path);
	if (begins_like(text, "#\\w+ *=|module (@|attributes )|module \\{\\s*(func|sdy)\\.|func\\.func "
	                      "|\"builtin\\.module\""))
		return hlo_fail(error, "%s is MLIR or StableHLO; %s", path, from_mlir);
	if (begins_like(text, "(hlo|hlo_module|hlo_proto|computations):? *\\{\\s*\\w+ *[:{]|name: *\""))
		return hlo_fail(error, "%s is a text proto; %s", path, from_proto);
	return true;
}
