/* From a file to the text that the reader scans. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "ir/huge_pages.h"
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
} Buffer;

/* The text may be larger than memory, which must not end the shell. */
static bool
grow(Buffer *buffer, size_t capacity, const char *path, GError **error)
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
read_all(gzFile file, Buffer *buffer, const char *path, GError **error)
{
	for (int count = 1; count > 0;) {
		if (buffer->size > HLO_MAX_TEXT_BYTES)
			return too_large(path, error);
		if (hlo_interrupted(error) ||
		    (buffer->size == buffer->capacity && !grow(buffer, 2 * buffer->capacity, path, error)))
			return false;
		char *part = buffer->bytes + buffer->size;
		count = gzread(file, part, (unsigned)MIN(buffer->capacity - buffer->size, READ_AT_ONCE));
		buffer->size += (size_t)MAX(count, 0);
		/* No text holds a NUL, and the reader will say so: the rest may never end. */
		if (count > 0 && memchr(part, '\0', (size_t)count))
			return true;
	}
	int code;
	gzerror(file, &code);
	if (code == Z_ERRNO)
		return hlo_fail(error, "cannot read %s: %s", path, g_strerror(errno));
	return code == Z_OK ||
	       hlo_fail(error, "%s: this gzip file is cut off or damaged; fetch it again", path);
}

GBytes *
hlo_read_bytes(const char *path, GError **error)
{
	bool is_stdin = strcmp(path, "-") == 0;
	gzFile file = is_stdin ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
	if (!file) {
		hlo_set_error(error, "cannot open %s: %s", path, g_strerror(errno));
		return NULL;
	}
	struct stat status;
	size_t expected = !is_stdin && stat(path, &status) == 0 ? (size_t)status.st_size : 0;
	const char *name = is_stdin ? "standard input" : path;
	Buffer buffer = { 0 };
	bool ok = expected > HLO_MAX_TEXT_BYTES
	              ? too_large(name, error)
	              : grow(&buffer, expected + 1, name, error) && read_all(file, &buffer, name, error);
	gzclose(file);
	if (!ok) {
		g_free(buffer.bytes);
		return NULL;
	}
	buffer.bytes[buffer.size] = '\0';
	return g_bytes_new_take(buffer.bytes, buffer.size);
}

/* Past the text that fits a pattern, or NULL. `9` is a run of digits, `_` of blanks, `L` a level's letter,
 * and `*` a file name. */
static const char *
past_pattern(const char *at, const char *pattern)
{
	for (; *pattern; pattern++) {
		size_t length = *at == *pattern;
		if (*pattern == '9')
			length = strspn(at, "0123456789");
		else if (*pattern == '_')
			length = strspn(at, " \t");
		else if (*pattern == 'L')
			length = *at && strchr("IWEF", *at);
		else if (*pattern == '*')
			length = strcspn(at, ": \n");
		if (length == 0)
			return NULL;
		at += length;
	}
	return at;
}

static const char *
past_log_prefix(const char *line)
{
	if (!*line || !g_ascii_isdigit(line[1]))
		return NULL;
	const char *end = past_pattern(line, "L9 9:9:9.9_9_*:9]");
	return end ? end : past_pattern(line, "9-9-9 9:9:9.9: L_*:9]");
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
