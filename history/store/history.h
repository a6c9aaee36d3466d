/* The loaded modules and the tree of revisions of each, kept in SQLite.
 *
 * The tree is small, so it is read into memory once, and each change goes to both in one transaction. Read
 * its fields freely, and change them only here. Texts, lineage and attachments stay in the file until they
 * are asked for. A text is stored as a difference from the one it was made from, so a revision costs what it
 * changed. */
#ifndef HLOSH_HISTORY_STORE_HISTORY_H
#define HLOSH_HISTORY_STORE_HISTORY_H

#include "history/store/backend.h"
#include "ir/paste/census.h"
#include "passes/core/trace.h"

typedef struct History History;
typedef struct LoadedModule LoadedModule;
typedef struct Revision Revision;

typedef enum { REVISION_LOAD, REVISION_PASS, REVISION_EDIT, REVISION_DUMP } RevisionKind;

/* Strings that do not apply are NULL, and numbers 0. */
struct Revision {
	LoadedModule *module;
	int64_t number;
	Revision *parent;
	int64_t parent_cursor; /* how many of the parent's steps were in force when this was made */

	RevisionKind kind;
	const char *pass;     /* or what stands for one: "input", "edit" */
	const char *inputs;   /* a JSON object */
	const char *script;   /* as typed; for people, and never run */
	const char *version;  /* of the hlosh that made it */
	const char *path;     /* the file that its text came from */
	int64_t line;         /* where the text starts in that file */
	const char *pipeline; /* XLA's, for a snapshot of a dump */
	const char *gap;      /* why snapshots just before this one are missing */

	int64_t start, snapshot; /* the text that it was made from, and its own after all steps */
	int64_t checksum;        /* of its own text */
	InstrCounts counts;      /* after all steps */

	int64_t steps, cursor;
	int64_t step_from; /* where the last `:step` began */
	int64_t redo;      /* the child that `:redo` goes to */
	int64_t aborted;
};

typedef struct {
	const char *name;
	int64_t revision;
} Tag;

struct LoadedModule {
	int64_t id; /* from 1 */
	const char *name;
	int64_t current;
	int64_t used; /* highest in the current module */
	GPtrArray *revisions, *tags;
};

/* A NULL path keeps it in memory. A new file appears at the first change. One process has a file at a time.
 */
History *history_open(const char *path, GError **error);
void history_close(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_close)

/* SQLite's connections do not cross a fork. So take a copy before one, which is NULL if that cannot be done,
 * and have the child use it. From then on the child can only read. */
GBytes *history_copy(History *history);
bool history_use_copy(History *history, GBytes *copy);

/* Of LoadedModule, in the order of their ids. */
const GPtrArray *history_modules(const History *history);

/* These give NULL if there is none. */
LoadedModule *history_module(const History *history, int64_t id);
LoadedModule *history_find_module(const History *history, const char *name);
Revision *history_current(const History *history);
Revision *history_revision(const LoadedModule *module, int64_t number);
Tag *history_find_tag(const LoadedModule *module, const char *name);

/* The revisions from the first to this one. */
GPtrArray *revision_ancestry(Revision *revision);

static inline bool
revision_is_half_played(const Revision *revision)
{
	return revision->cursor < revision->steps;
}

/* It was made from the middle of its parent's pass. */
static inline bool
revision_interrupts_parent(const Revision *revision)
{
	return revision->parent && revision->parent_cursor < revision->parent->steps;
}

/* What modules and tags may be called, so that any spelling of a revision is one plain word. */
#define HISTORY_NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-"
bool history_check_name(const char *name, GError **error);

/* The name for a new module: `wanted`, which must be valid and free, or if that is NULL a free one made from
 * the module's own. The caller frees it. */
char *history_choose_name(const History *history, const char *wanted, const char *own, GError **error);

/* A snapshot's text, followed by a NUL. */
GBytes *history_text(History *history, int64_t snapshot, GError **error);

/* CRC-32. */
int64_t history_checksum(GBytes *text);

/* Changes stand between history_begin and one of the next two. They take effect together or not at all, in
 * memory too, and history_commit reports the first that failed. */
bool history_begin(History *history, GError **error);
bool history_commit(History *history, GError **error);
void history_roll_back(History *history);

/* The name must be free and pass history_check_name. */
LoadedModule *history_add_module(History *history, const char *name);

/* Keeps a text, as a difference from the snapshot `like` unless that is 0, and gives its snapshot. */
int64_t history_add_text(History *history, GBytes *text, int64_t like);

/* Adds the current revision, whose result is `text`, the text of `module`. The draft leaves out what follows
 * from those, and its number and version. Its strings are copied. */
Revision *history_add_result(History *history, Revision draft, GBytes *text, const HloModule *module);

/* The same for a text that was not read, whose counts the draft has. */
Revision *history_add_counted(History *history, Revision draft, GBytes *text);

/* Stores what a pass did: its steps, changes and lineage. The trace's cursor must be at the end. */
void history_add_trace(History *history, const Revision *revision, const Trace *trace);

/* Makes it the current revision, and has `:redo` lead to it from each of its ancestors. */
void history_visit(History *history, Revision *revision);

void history_set_cursor(History *history, Revision *revision, int64_t from, int64_t cursor);

/* Leaves it for its parent, and has `:redo` pass it over. */
void history_abort(History *history, Revision *revision);

/* Moves the tag if it exists. The name must pass history_check_name. */
void history_tag(History *history, Revision *revision, const char *name);

/* The name of the snapshot that starts a compilation by `:xla`. */
#define REVISION_GIVEN_TO_XLA "xla-input"

/* The nearest such snapshot among it and its ancestors, or else revision 1. */
const Revision *revision_origin(const Revision *revision);

/* An attachment is what belongs to a revision but is not in its text. These are the kinds so far. */
#define ATTACHED_BACKEND "backend"               /* to an origin, without a name: "cpu" */
#define ATTACHED_CAPABILITY "compute-capability" /* its name for that of a GPU, in decimal */
#define ATTACHED_FUSION "fusion"                 /* likewise: see history/dump/fusion_notes.h */
#define ATTACHED_FLAGS "flags"                   /* likewise: the text of XLA's .debug_options */
#define ATTACHED_SNAPSHOT "snapshot"             /* to revision 1: a proto with the arguments of one run */
#define ATTACHED_TIMING "timing" /* to the revision that ran, without a name: JSON, see timing_summarize */
#define ATTACHED_BUFFERS "buffer-assignment" /* XLA's, for the last snapshot of a dump */
#define ATTACHED_TOTAL "total"               /* its name for the bytes in all, in decimal */

/* Replaces one of the same kind and name. */
void history_attach(History *history, const Revision *revision, const char *kind, const char *name,
                    GBytes *bytes);
void history_set_backend(History *history, const Revision *first, Backend backend);

/* These need no transaction. The bytes are followed by a NUL; a missing attachment is NULL and no error. */
GBytes *history_attachment(History *history, const Revision *revision, const char *kind, const char *name,
                           GError **error);
Backend history_backend(History *history, const Revision *revision);
/* The bytes of XLA's buffer assignment. All but the first and last are of the default memory space, and a
 * donated argument counts as an output too. */
typedef enum {
	ALLOCATED_TOTAL,
	ALLOCATED_ARGUMENTS,
	ALLOCATED_CONSTANTS,
	ALLOCATED_TEMPORARIES,
	ALLOCATED_OUTPUTS,
	ALLOCATED_ELSEWHERE,
	N_ALLOCATED
} AllocatedPart;

void history_set_allocated(History *history, const Revision *revision, AllocatedPart part, int64_t bytes);
int64_t history_allocated(History *history, const Revision *revision, AllocatedPart part); /* or -1 */

#endif
