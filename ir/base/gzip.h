/* Unpacking gzip, piece by piece. libarchive would accept a wrong checksum, and it and gzread drop what
 * follows the last member without a word. */
#ifndef HLOSH_IR_BASE_GZIP_H
#define HLOSH_IR_BASE_GZIP_H

#include <zlib.h>

#include "ir/base/arena.h"

typedef struct {
	z_stream stream;
	const char *path;
	bool is_open, has_ended;
} GzipReader;

bool gzip_starts(HloText bytes);

/* Borrows both. Clear the reader in any case. */
bool gzip_open(GzipReader *reader, HloText bytes, const char *path, GError **error);
void gzip_clear(GzipReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GzipReader, gzip_clear)

/* How many bytes it gave: 0 only at the end, and -1 on failure. */
ssize_t gzip_read(GzipReader *reader, void *buffer, size_t size, GError **error);

#endif
