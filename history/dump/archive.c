#include "history/dump/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include "history/store/pack.h"
#include "ir/base/error.h"
#include "ir/base/gzip.h"
#include "ir/base/intern.h"
#include "ir/base/limits.h"
#include "ir/text/read.h"

enum { MOST_ENTRIES = 200000, MOST_NESTING = 3, MOST_GIB = 16, LONGEST_PATH = 4096, BLOCK_BYTES = 1 << 16 };

typedef struct {
	DumpArchive *found;
	int64_t n_entries, bytes; /* at all depths */
} ArchiveTally;

typedef struct {
	ArchiveTally *tally;
	const char *path;
	struct archive *archive;
	GzipReader gzip;
	int64_t inflated;
	GError *failure; /* of the gzip reader, which libarchive only sees fail */
	char block[BLOCK_BYTES];
} ArchiveReader;

bool
archive_is_one(HloText raw)
{
	if (!gzip_starts(raw))
		return hlo_starts_packed(raw);
	char head[512];
	g_auto(GzipReader) reader = { 0 };
	ssize_t size = gzip_open(&reader, raw, "", NULL) ? gzip_read(&reader, head, sizeof head, NULL) : -1;
	return size > 0 && hlo_starts_packed((HloText){ head, (size_t)size });
}

static bool
check_total(int64_t bytes, const char *path, GError **error)
{
	return !hlo_interrupted(error) &&
	       (bytes <= (int64_t)MOST_GIB << 30 ||
	        hlo_fail(error,
	                 "%s unpacks to over %d GiB, which is hlosh's limit; unpack the part that you need",
	                 path, MOST_GIB));
}

static la_ssize_t
inflate_block(G_GNUC_UNUSED struct archive *archive, void *data, const void **block)
{
	ArchiveReader *reader = data;
	*block = reader->block;
	if (reader->failure || !check_total(reader->inflated, reader->path, &reader->failure))
		return -1;
	ssize_t size = gzip_read(&reader->gzip, reader->block, sizeof reader->block, &reader->failure);
	reader->inflated += MAX(size, 0);
	return size;
}

static bool
fail_damaged(ArchiveReader *reader, GError **error)
{
	const char *cause = archive_error_string(reader->archive);
	if (reader->failure) {
		g_propagate_error(error, g_steal_pointer(&reader->failure));
		return false;
	}
	return hlo_fail(error, "%s: this archive is cut off, damaged or encrypted (%s); fetch it again",
	                reader->path, cause ? cause : "no reason given");
}

static bool
check_size(int64_t bytes, const char *path, GError **error)
{
	return bytes <= HLO_MAX_TEXT_BYTES ||
	       hlo_fail(
	           error,
	           "%s unpacks to over %d MiB, which is hlosh's limit for a file; pack the dump without it",
	           path, HLO_MAX_TEXT_BYTES >> 20);
}

static GBytes *
read_content(ArchiveReader *reader, const char *path, GError **error)
{
	g_autoptr(GString) content = g_string_new(NULL);
	for (la_ssize_t size = 1; size;) {
		size_t start = content->len;
		size = archive_read_data(reader->archive,
		                         g_string_set_size(content, start + BLOCK_BYTES)->str + start,
		                         BLOCK_BYTES);
		if (size < 0) {
			fail_damaged(reader, error);
			return NULL;
		}
		g_string_truncate(content, start + (size_t)size);
		reader->tally->bytes += size;
		if (!check_size((int64_t)content->len, path, error) ||
		    !check_total(reader->tally->bytes, reader->path, error))
			return NULL;
	}
	return g_string_free_to_bytes(g_steal_pointer(&content));
}

static bool read_archive(ArchiveTally *tally, HloText raw, const char *path, int depth, GError **error);

static bool
read_entry(ArchiveReader *reader, struct archive_entry *entry, int depth, GError **error)
{
	const char *name = archive_entry_pathname(entry);
	if (++reader->tally->n_entries > MOST_ENTRIES)
		return hlo_fail(
		    error, "%s has over %d entries, which is hlosh's limit; unpack the part that you need",
		    reader->path, MOST_ENTRIES);
	if (!check_size(archive_entry_size(entry), reader->path, error))
		return false;
	if (!name || strlen(name) > LONGEST_PATH || archive_entry_filetype(entry) != AE_IFREG ||
	    archive_entry_hardlink(entry) || g_str_has_prefix(name, "__MACOSX/"))
		return true;
	bool is_alone = archive_format(reader->archive) == ARCHIVE_FORMAT_RAW;
	const char *path = hlo_intern_printf("%s%s%s", reader->path, is_alone ? "" : "/",
	                                     is_alone ? "" : name + (g_str_has_prefix(name, "./") ? 2 : 0));
	hlo_progress("unpacking", (guint64)reader->tally->n_entries, 0);
	g_autoptr(GBytes) content = read_content(reader, path, error);
	if (content && archive_is_one(hlo_text_of(content)) && !g_str_has_suffix(path, ".pyz") &&
	    !g_str_has_suffix(path, ".npz"))
		return read_archive(reader->tally, hlo_text_of(content), path, depth + 1, error);
	/* A dump is mostly repetition, and this keeps one of many gigabytes within memory. */
	GBytes *packed = content ? pack_text(content, NULL, error) : NULL;
	if (!packed)
		return false;
	ArchivedFile file = { path, (int64_t)g_bytes_get_size(content),
		              CLAMP(archive_entry_mtime(entry), 0, G_MAXUINT32) * G_USEC_PER_SEC +
		                  archive_entry_mtime_nsec(entry) / 1000,
		              packed };
	ArchivedFile *kept = g_memdup2(&file, sizeof file);
	g_ptr_array_add(reader->tally->found->files, kept);
	g_hash_table_insert(reader->tally->found->by_path, (void *)path, kept);
	return true;
}

static bool
read_entries(ArchiveReader *reader, HloText raw, int depth, GError **error)
{
	struct archive *archive = reader->archive;
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_filter_bzip2(archive);
	archive_read_support_format_zip(archive);
	archive_read_support_format_tar(archive);
	if (!gzip_starts(raw) && *raw.at != 'P')
		archive_read_support_format_raw(archive);
	if (gzip_starts(raw) && !gzip_open(&reader->gzip, raw, reader->path, error))
		return false;
	int status = gzip_starts(raw) ? archive_read_open(archive, reader, NULL, inflate_block, NULL)
	                              : archive_read_open_memory(archive, raw.at, raw.n);
	for (struct archive_entry *entry;
	     status >= ARCHIVE_WARN && (status = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;)
		if (status >= ARCHIVE_WARN &&
		    (status == ARCHIVE_RETRY ? !fail_damaged(reader, error)
		                             : !read_entry(reader, entry, depth, error)))
			return false;
	/* A tar ends before the checksum of the gzip around it. */
	for (const void *block;
	     status == ARCHIVE_EOF && reader->gzip.is_open && inflate_block(archive, reader, &block) > 0;)
		continue;
	return (status == ARCHIVE_EOF && !reader->failure) || fail_damaged(reader, error);
}

static bool
read_archive(ArchiveTally *tally, HloText raw, const char *path, int depth, GError **error)
{
	if (depth > MOST_NESTING)
		return hlo_fail(error,
		                "%s: archives are nested more than %d deep, which is hlosh's limit; unpack "
		                "the outer ones",
		                path, MOST_NESTING);
	g_autofree ArchiveReader *reader = g_new0(ArchiveReader, 1);
	reader->tally = tally;
	reader->path = path;
	reader->archive = archive_read_new();
	bool ok = read_entries(reader, raw, depth, error);
	archive_read_free(reader->archive);
	gzip_clear(&reader->gzip);
	g_clear_error(&reader->failure);
	return ok;
}

static void
file_free(void *file)
{
	g_bytes_unref(((ArchivedFile *)file)->packed);
	g_free(file);
}

DumpArchive *
archive_load(HloText raw, const char *path, GError **error)
{
	g_autoptr(DumpArchive) archive = g_rc_box_new(DumpArchive);
	*archive = (DumpArchive){ g_ptr_array_new_with_free_func(file_free),
		                  g_hash_table_new(g_str_hash, g_str_equal) };
	return read_archive(&(ArchiveTally){ .found = archive }, raw, path, 1, error)
	           ? g_steal_pointer(&archive)
	           : NULL;
}

DumpArchive *
archive_ref(DumpArchive *archive)
{
	return archive ? g_rc_box_acquire(archive) : NULL;
}

static void
archive_clear(void *archive)
{
	g_ptr_array_unref(((DumpArchive *)archive)->files);
	g_hash_table_unref(((DumpArchive *)archive)->by_path);
}

void
archive_unref(DumpArchive *archive)
{
	if (archive)
		g_rc_box_release_full(archive, archive_clear);
}

GBytes *
archive_file_bytes(const DumpArchive *archive, const char *path, GError **error)
{
	const ArchivedFile *file = archive ? g_hash_table_lookup(archive->by_path, path) : NULL;
	if (!file)
		return hlo_read_bytes(path, error);
	g_autoptr(GBytes) raw = unpack_text(file->packed, NULL, error);
	return raw ? hlo_gunzip(raw, path, error) : NULL;
}

char *
archive_holding(const char *path)
{
	g_autofree char *part = g_strdup(path);
	for (char *slash; !g_file_test(part, G_FILE_TEST_EXISTS) && (slash = strrchr(part, '/'));)
		*slash = '\0';
	return g_strdup(g_file_test(part, G_FILE_TEST_IS_REGULAR) ? part : path);
}
