/* The files of an archive, held in memory. Nothing is unpacked to disk, so their names are only names. */
#ifndef HLOSH_HISTORY_DUMP_ARCHIVE_H
#define HLOSH_HISTORY_DUMP_ARCHIVE_H

#include "ir/base/arena.h"

typedef struct {
	const char *path;       /* the archive's, a slash, and its own; interned */
	int64_t bytes, written; /* the second in microseconds */
	GBytes *packed;
} ArchivedFile;

/* Shared by count. */
typedef struct {
	GPtrArray *files; /* of ArchivedFile, in the archive's order */
	GHashTable *by_path;
} DumpArchive;

/* By its content. A gzip file counts only if it holds another archive. */
bool archive_is_one(HloText raw);

/* Archives within it are opened too. A single compressed file gives one with the archive's own path. */
DumpArchive *archive_load(HloText raw, const char *path, GError **error);
DumpArchive *archive_ref(DumpArchive *archive);

/* Takes NULL too. */
void archive_unref(DumpArchive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DumpArchive, archive_unref)

/* As hlo_read_bytes, which it is without an archive. */
GBytes *archive_file_bytes(const DumpArchive *archive, const char *path, GError **error);

/* The path, or if that leads into a file, the part that names that file. The caller frees it. */
char *archive_holding(const char *path);

#endif
