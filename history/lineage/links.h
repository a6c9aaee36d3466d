/* What one revision did to each instruction, by name. An instruction that no link mentions went through as it
 * was. */
#ifndef HLOSH_HISTORY_LINEAGE_LINKS_H
#define HLOSH_HISTORY_LINEAGE_LINKS_H

#include "history/store/history.h"

typedef struct {
	const char *computation, *instruction; /* both NULL for none */
} InstrName;

static inline InstrName
instr_name(const HloInstr *instr)
{
	return instr ? (InstrName){ instr->computation->name, instr->name } : (InstrName){ 0 };
}

/* NULL if the module has none of that name. */
HloInstr *instr_name_find(const HloModule *module, InstrName name);

/* For a GHashTable whose keys point to an InstrName. */
guint instr_name_hash(const void *name);
gboolean instr_name_equal(const void *a, const void *b);

typedef enum {
	LINK_CREATED, /* `from` is what it stands in for, if anything */
	LINK_REMOVED, /* `to` is what took over its users, if anything */
	LINK_KEPT,    /* only its computation has another name */
	LINK_CHANGED,
	LINK_RENAMED,
	LINK_FUSED,
	LINK_INLINED,
	LINK_MOVED,
	LINK_CLONED,
} LinkChange;

/* "created" */
const char *link_change_name(LinkChange change);

typedef struct {
	LinkChange change;
	InstrName from, to;
	unsigned how;    /* DiffHow */
	bool inferred;   /* from structure, rather than known from a name or the journal */
	bool from_stays; /* `from` is still there, and `to` is a copy or an addition */
} Link;

/* Of Link. The names belong to the modules that it was made from, unless it was read from the history. */
typedef GArray Links;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Links, g_array_unref)

#define links_new() g_array_new(FALSE, FALSE, sizeof(Link))

/* Exactly, from what hlo_journal_changes gave between mark 0 and the module's present mark. */
Links *links_from_journal(HloModule *module, const GArray *changes);

/* For a change that left no journal. */
Links *links_by_matching(HloModule *before, HloModule *after);

/* Those of a revision after `cursor` of its steps. Adding needs a transaction. */
void history_add_links(History *history, const Revision *revision, int64_t cursor, const Links *links);

/* The same without one. They can be made again, so if the file cannot be written they stay in memory. */
void history_keep_links(History *history, const Revision *revision, int64_t cursor, const Links *links);
bool history_has_links(History *history, const Revision *revision, int64_t cursor);
Links *history_links(History *history, const Revision *revision, int64_t cursor, HloArena *names,
                     GError **error);

/* As they are stored, to pass from one process to another. NULL if there are none. */
GBytes *history_packed_links(History *history, const Revision *revision, int64_t cursor);
void history_keep_packed_links(History *history, const Revision *revision, int64_t cursor, GBytes *packed);

#endif
