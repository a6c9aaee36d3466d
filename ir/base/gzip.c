#include "ir/base/gzip.h"

#include "ir/base/error.h"

bool
gzip_starts(HloText bytes)
{
	return bytes.n >= 2 && memcmp(bytes.at, "\x1f\x8b", 2) == 0;
}

bool
gzip_open(GzipReader *reader, HloText bytes, const char *path, GError **error)
{
	enum { GZIP_WRAPPER = 16 };
	*reader = (GzipReader){ { .next_in = (Bytef *)bytes.at, .avail_in = (uInt)bytes.n }, .path = path };
	reader->is_open = inflateInit2(&reader->stream, MAX_WBITS + GZIP_WRAPPER) == Z_OK;
	return reader->is_open || hlo_fail(error, "%s: not enough memory to unpack it", path);
}

void
gzip_clear(GzipReader *reader)
{
	if (reader->is_open)
		inflateEnd(&reader->stream);
	reader->is_open = false;
}

/* Tapes pad a file with zeros, and some tools add a line end. */
static bool
is_padding(HloText rest)
{
	for (size_t i = 0; i < rest.n; i++)
		if (rest.at[i] && !g_ascii_isspace(rest.at[i]))
			return false;
	return true;
}

static bool
read_some(GzipReader *reader, GError **error)
{
	int status = inflate(&reader->stream, Z_NO_FLUSH);
	if (status != Z_STREAM_END)
		return status == Z_OK ||
		       hlo_fail(error, "%s: this gzip file is cut off or damaged; fetch it again",
		                reader->path);
	HloText rest = { (const char *)reader->stream.next_in, reader->stream.avail_in };
	reader->has_ended = !gzip_starts(rest);
	inflateReset(&reader->stream);
	return !reader->has_ended || is_padding(rest) ||
	       hlo_fail(error,
	                "%s: %zu bytes that are not gzip follow its compressed part; zcat -f gives both "
	                "parts as text",
	                reader->path, rest.n);
}

ssize_t
gzip_read(GzipReader *reader, void *buffer, size_t size, GError **error)
{
	reader->stream.next_out = buffer;
	reader->stream.avail_out = (uInt)size;
	while (!reader->has_ended && reader->stream.avail_out)
		if (!read_some(reader, error))
			return -1;
	return (ssize_t)(size - reader->stream.avail_out);
}
