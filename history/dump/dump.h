/* A folder written by XLA's --xla_dump_to, as revisions.
 *
 * A dump has no index, so all comes from the names and times of its files. scan.c groups them by module,
 * runs.c tells apart the processes that wrote to one folder, and passes.c works out which pass made each
 * snapshot. import.c then stores each snapshot that differs from the one before; the two are matched
 * only when their lineage is asked for. A missing or unreadable file does not stop that: it leaves a gap,
 * which the next revision records. */
#ifndef HLOSH_HISTORY_DUMP_DUMP_H
#define HLOSH_HISTORY_DUMP_DUMP_H

#include "history/dump/archive.h"
#include "history/lineage/links.h"
#include "history/store/history.h"

enum { DUMP_FIRST = -2, DUMP_PARTITIONED = -1, DUMP_LAST = INT32_MAX };

/* Its strings are interned. */
typedef struct {
	const char *path;
	int64_t written; /* in microseconds */
	int64_t bytes;
	int64_t sequence;     /* or for a file without a number, its place among them; DUMP_LAST is after
	                         optimizations */
	const char *pipeline; /* NULL for those */
	const char *after, *before; /* the passes that its name gives, or NULL */
	const char *pass;           /* what made it differ from the file before */
	bool pass_is_known;         /* otherwise `pass` stands for several that left no file */
} DumpFile;

/* One compilation of one module. */
typedef struct {
	int64_t id;
	const char *name;
	int64_t began;         /* in microseconds; the stamp in its files' names, if they have one */
	int runs_ago;          /* 0 in the latest process that wrote to the folder */
	guint n_unplaced;      /* files that are left out, since they may be another run's */
	GArray *files;         /* of DumpFile, in order */
	GPtrArray *side_files; /* paths of the reports on its buffer assignment, its device, its flags and its
	                          fusion */
	int64_t bytes;         /* of its largest file */
	DumpArchive *archive;  /* that holds its files, or NULL */
} DumpModule;

/* The modules of a folder and its subfolders, or of an archive: the latest run's first, and within a run the
 * largest that was compiled to the end. Fails if there is none. The array owns them. */
GPtrArray *dump_scan(const char *folder, GError **error);

/* It names a folder or an archive. */
bool dump_may_be_at(const char *path);

/* As dump_scan, for an archive that is open already, but there may be none. */
GPtrArray *dump_scan_archive(DumpArchive *archive);

static inline GBytes *
dump_file_bytes(const DumpModule *dump, const char *path, GError **error)
{
	return archive_file_bytes(dump->archive, path, error);
}

/* Drops the modules of earlier runs from those of dump_scan, and gives how many. */
guint dump_keep_latest_run(GPtrArray *modules);

/* The folder that was given to XLA, for one of its files. The caller frees it. */
char *dump_folder_of(const char *path);

/* The module's earliest snapshot for DUMP_FIRST, and its latest for DUMP_LAST. */
HloModule *dump_read_end(const DumpModule *dump, int64_t end, GError **error);

/* It was compiled to the end. */
bool dump_is_complete(const DumpModule *dump);

/* The first side file with that in its name, or NULL. */
GBytes *dump_side_file(const DumpModule *dump, const char *part);

/* The text of its `.debug_options`, which lists the flags that are not at their defaults; or NULL. */
GBytes *dump_flags(const DumpModule *dump);

/* It has snapshots from between passes. */
bool dump_has_passes(const DumpModule *dump);

/* Adds a module with a revision for each snapshot that differs from the one before; the last becomes current.
 * Why a snapshot was skipped is added to `skipped`, which must own its strings. Call it within a transaction,
 * and roll that back if it fails. */
bool dump_import(History *history, const DumpModule *dump, const char *name, GPtrArray *skipped,
                 GError **error);

/* The same, as descendants of `parent`. `script` is the command that compiled it. */
bool dump_import_branch(History *history, const DumpModule *dump, Revision *parent, const char *script,
                        GPtrArray *skipped, GError **error);

/* What became of the instructions of the snapshot before. The caller owns them. */
Links *dump_links(const Revision *revision, HloModule *before, HloModule *after);

/* How the name starts of a revision that stands for several passes. */
#define DUMP_SEVERAL_PASSES "passes-before-"

/* The name of the last revision of a dump that has no file for each pass. */
#define DUMP_ALL_PASSES "optimizations"

/* It holds passes that left no file and also the first stage of copy insertion, so a copy may be either's. */
static inline bool
revision_includes_copy_insertion(const Revision *revision)
{
	return g_strcmp0(revision->pipeline, "copy-insertion") == 0 &&
	       g_str_has_prefix(revision->pass, DUMP_SEVERAL_PASSES);
}

/* Where this pass changed nothing, and so has no revision, the one that it saw is tagged with its name. */
#define DUMP_LAYOUT_PASS "layout-assignment"

/* That tag, for the compilation that a revision belongs to. Interned. */
const char *layout_pass_tag(const Revision *revision);

#define DUMP_FLAGS_ADVICE "XLA_FLAGS='--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*'"

/* It follows its parent by a single pass, with no snapshot missing between them. */
bool revision_is_one_pass(const Revision *revision);

#endif
