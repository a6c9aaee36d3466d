/* Links in the table `lineage`: a line of tab-separated fields for each, packed like a snapshot. */
#include "history/lineage/links.h"

#include "history/diff/diff.h"
#include "history/store/pack.h"
#include "history/store/store.h"

static const char *const change_names[] = {
	[LINK_CREATED] = "created", [LINK_REMOVED] = "removed", [LINK_KEPT] = "kept",
	[LINK_CHANGED] = "changed", [LINK_RENAMED] = "renamed", [LINK_FUSED] = "fused",
	[LINK_INLINED] = "inlined", [LINK_MOVED] = "moved",     [LINK_CLONED] = "cloned",
};

enum {
	FIELD_CHANGE,
	FIELD_HOW,
	FIELD_INFERRED,
	FIELD_FROM_STAYS,
	FIELD_FROM_COMPUTATION,
	FIELD_FROM,
	FIELD_TO_COMPUTATION,
	FIELD_TO,
	N_FIELDS
};

HloInstr *
instr_name_find(const HloModule *module, InstrName name)
{
	const HloComputation *computation =
	    name.instruction ? hlo_module_find_computation(module, name.computation) : NULL;
	return computation ? hlo_computation_find(computation, name.instruction) : NULL;
}

guint
instr_name_hash(const void *name)
{
	const InstrName *names = name;
	return g_str_hash(names->computation) * 31 + g_str_hash(names->instruction);
}

gboolean
instr_name_equal(const void *a, const void *b)
{
	const InstrName *x = a, *y = b;
	return strcmp(x->instruction, y->instruction) == 0 && strcmp(x->computation, y->computation) == 0;
}

const char *
link_change_name(LinkChange change)
{
	return change_names[change];
}

static GBytes *
pack_links(const Links *links, GError **error)
{
	GString *lines = g_string_new(NULL);
	for (guint i = 0; i < links->len; i++) {
		const Link *link = &g_array_index(links, Link, i);
		InstrName none = { "", "" }, from = link->from.instruction ? link->from : none,
		          to = link->to.instruction ? link->to : none;
		g_string_append_printf(lines, "%s\t%u\t%d\t%d\t%s\t%s\t%s\t%s\n", change_names[link->change],
		                       link->how, link->inferred, link->from_stays, from.computation,
		                       from.instruction, to.computation, to.instruction);
	}
	g_autoptr(GBytes) text = g_string_free_to_bytes(lines);
	return pack_text(text, NULL, error);
}

static void
add_packed(History *history, const Revision *revision, int64_t cursor, GBytes *packed)
{
	database_write(history->db, "INSERT OR REPLACE INTO lineage VALUES (?, ?, ?, ?)",
	               (DbValue[]){ DB_KEY(revision), db_int(cursor), db_blob(packed) });
}

void
history_add_links(History *history, const Revision *revision, int64_t cursor, const Links *links)
{
	g_autoptr(GBytes) packed = history->db->failure ? NULL : pack_links(links, &history->db->failure);
	add_packed(history, revision, cursor, packed);
}

static char *
key_of(const Revision *revision, int64_t cursor)
{
	return g_strdup_printf("%" PRId64 " %" PRId64 " %" PRId64, revision->module->id, revision->number,
	                       cursor);
}

void
history_keep_packed_links(History *history, const Revision *revision, int64_t cursor, GBytes *packed)
{
	if (history_begin(history, NULL)) {
		add_packed(history, revision, cursor, packed);
		if (history_commit(history, NULL))
			return;
	}
	g_hash_table_insert(history->unsaved_links, key_of(revision, cursor), g_bytes_ref(packed));
}

void
history_keep_links(History *history, const Revision *revision, int64_t cursor, const Links *links)
{
	g_autoptr(GBytes) packed = pack_links(links, NULL);
	if (packed)
		history_keep_packed_links(history, revision, cursor, packed);
}

static bool
read_packed(History *history, const Revision *revision, int64_t cursor, GBytes **packed, GError **error)
{
	g_autofree char *key = key_of(revision, cursor);
	GBytes *unsaved = g_hash_table_lookup(history->unsaved_links, key);
	if (unsaved) {
		*packed = g_bytes_ref(unsaved);
		return true;
	}
	return database_read_bytes(
	    history->db, "SELECT links FROM lineage WHERE module = ? AND revision = ? AND cursor = ?",
	    (DbValue[]){ DB_KEY(revision), db_int(cursor) }, packed, error);
}

GBytes *
history_packed_links(History *history, const Revision *revision, int64_t cursor)
{
	g_autoptr(GBytes) packed = NULL;
	return read_packed(history, revision, cursor, &packed, NULL) ? g_steal_pointer(&packed) : NULL;
}

bool
history_has_links(History *history, const Revision *revision, int64_t cursor)
{
	g_autoptr(GBytes) packed = history_packed_links(history, revision, cursor);
	return packed;
}

static InstrName
name_from(const char *computation, const char *instruction)
{
	return *instruction ? (InstrName){ computation, instruction } : (InstrName){ 0 };
}

static bool
parse_link(char *line, Link *link)
{
	const char *fields[N_FIELDS];
	for (size_t i = 0; i < N_FIELDS; i++)
		if (!(fields[i] = strsep(&line, "\t")))
			return false;
	*link = (Link){
		.how = (unsigned)g_ascii_strtoull(fields[FIELD_HOW], NULL, 10) & DIFF_ANY,
		.inferred = *fields[FIELD_INFERRED] == '1',
		.from_stays = *fields[FIELD_FROM_STAYS] == '1',
		.from = name_from(fields[FIELD_FROM_COMPUTATION], fields[FIELD_FROM]),
		.to = name_from(fields[FIELD_TO_COMPUTATION], fields[FIELD_TO]),
	};
	while (strcmp(change_names[link->change], fields[FIELD_CHANGE]) != 0)
		if (++link->change == G_N_ELEMENTS(change_names))
			return false;
	return (link->from.instruction || link->change == LINK_CREATED) &&
	       (link->to.instruction || link->change == LINK_REMOVED);
}

Links *
history_links(History *history, const Revision *revision, int64_t cursor, HloArena *names, GError **error)
{
	g_autoptr(GBytes) packed = NULL;
	if (!read_packed(history, revision, cursor, &packed, error))
		return NULL;
	g_autoptr(GBytes) text = packed ? unpack_text(packed, NULL, NULL) : NULL;
	char *rest = text ? hlo_arena_string(names, hlo_text(g_bytes_get_data(text, NULL))) : NULL;
	g_autoptr(Links) links = links_new();
	bool readable = text != NULL;
	while (readable && rest && *rest) {
		Link link = { 0 };
		readable = parse_link(strsep(&rest, "\n"), &link);
		g_array_append_val(links, link);
	}
	if (readable)
		return g_steal_pointer(&links);
	database_damaged(history->db, "the lineage of a revision is unreadable", error);
	return NULL;
}
