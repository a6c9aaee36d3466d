#include "history/lineage/lineage.h"

typedef struct {
	const Revision *revision;
	Links *links;
	GHashTable *by_new_name; /* from a link's `to`, other than a removal's */
} RevisionLinks;

struct Lineage {
	const Revision *input;
	HloArena names;
	guint count;
	RevisionLinks later[]; /* each revision after the input */
};

int64_t
ancestry_cursor(const GPtrArray *ancestry, guint i)
{
	Revision *const *revisions = (Revision *const *)ancestry->pdata;
	return i + 1 < ancestry->len ? revisions[i + 1]->parent_cursor : revisions[i]->cursor;
}

Lineage *
lineage_open(History *history, Revision *last, GError **error)
{
	g_autoptr(GPtrArray) ancestry = revision_ancestry(last);
	g_autoptr(Lineage) lineage = g_malloc0(sizeof(Lineage) + ancestry->len * sizeof(RevisionLinks));
	lineage->input = ancestry->pdata[0];
	for (guint i = 1; i < ancestry->len; i++) {
		const Revision *revision = ancestry->pdata[i];
		Links *links =
		    history_links(history, revision, ancestry_cursor(ancestry, i), &lineage->names, error);
		if (!links)
			return NULL;
		GHashTable *by_new_name = g_hash_table_new(instr_name_hash, instr_name_equal);
		lineage->later[lineage->count++] = (RevisionLinks){ revision, links, by_new_name };
		for (guint j = 0; j < links->len; j++) {
			Link *link = &g_array_index(links, Link, j);
			if (link->change != LINK_REMOVED)
				g_hash_table_insert(by_new_name, &link->to, link);
		}
		if (hlo_interrupted(error))
			return NULL;
	}
	return g_steal_pointer(&lineage);
}

void
lineage_free(Lineage *lineage)
{
	if (!lineage)
		return;
	for (guint i = 0; i < lineage->count; i++) {
		g_hash_table_unref(lineage->later[i].by_new_name);
		g_array_unref(lineage->later[i].links);
	}
	hlo_arena_clear(&lineage->names);
	g_free(lineage);
}

/* How many of the links lead up to a revision. */
static guint
count_until(const Lineage *lineage, const Revision *revision)
{
	guint count = lineage->count;
	while (count > 0 && lineage->later[count - 1].revision != revision)
		count--;
	return count;
}

static void
insert_event(GArray *events, guint at, const Revision *revision, Link link)
{
	LineageEvent event = { revision, link, !link.inferred && !revision->gap };
	if (link.change != LINK_KEPT)
		g_array_insert_val(events, at, event);
}

GArray *
lineage_past(const Lineage *lineage, const Revision *revision, InstrName name)
{
	GArray *events = g_array_new(FALSE, FALSE, sizeof(LineageEvent));
	for (guint i = count_until(lineage, revision); i-- > 0;) {
		const Link *link = g_hash_table_lookup(lineage->later[i].by_new_name, &name);
		if (!link)
			continue;
		insert_event(events, 0, lineage->later[i].revision, *link);
		if (link->change == LINK_CREATED)
			return events;
		name = link->from;
	}
	insert_event(events, 0, lineage->input, (Link){ .change = LINK_CREATED, .to = name });
	return events;
}

InstrName
lineage_name_at(const Lineage *lineage, InstrName name, const Revision *then)
{
	for (guint i = lineage->count; i-- > 0 && lineage->later[i].revision != then;) {
		const Link *link = g_hash_table_lookup(lineage->later[i].by_new_name, &name);
		if (link && link->change == LINK_CREATED)
			return (InstrName){ 0 };
		if (link)
			name = link->from;
	}
	return name;
}

const Revision *
lineage_last_seen(const Lineage *lineage, const char *instruction, InstrName *name)
{
	for (guint i = lineage->count; i-- > 0;) {
		const Links *links = lineage->later[i].links;
		for (guint j = 0; j < links->len; j++) {
			const Link *link = &g_array_index(links, Link, j);
			if (!link->from_stays && g_strcmp0(link->from.instruction, instruction) == 0) {
				*name = link->from;
				return lineage->later[i].revision->parent;
			}
		}
	}
	return NULL;
}

/* Takes a set of names through one revision. All leave before any arrive, since two may trade names. */
static void
follow_forward(const Revision *revision, const Links *links, GHashTable *names, GArray *events)
{
	g_autoptr(GPtrArray) followed = g_ptr_array_new();
	for (guint i = 0; i < links->len; i++) {
		Link *link = &g_array_index(links, Link, i);
		if (link->change != LINK_CREATED && g_hash_table_contains(names, &link->from))
			g_ptr_array_add(followed, link);
	}
	for (guint i = 0; i < followed->len; i++) {
		const Link *link = followed->pdata[i];
		insert_event(events, events->len, revision, *link);
		if (!link->from_stays)
			g_hash_table_remove(names, &link->from);
	}
	for (guint i = 0; i < followed->len; i++) {
		Link *link = followed->pdata[i];
		if (link->to.instruction)
			g_hash_table_add(names, &link->to);
	}
}

static int
compare_names(const void *a, const void *b)
{
	const InstrName *x = a, *y = b;
	int order = strcmp(x->computation, y->computation);
	return order ? order : strcmp(x->instruction, y->instruction);
}

GArray *
lineage_future(const Lineage *lineage, const Revision *revision, InstrName name, GArray *survivors)
{
	GArray *events = g_array_new(FALSE, FALSE, sizeof(LineageEvent));
	g_autoptr(GHashTable) names = g_hash_table_new(instr_name_hash, instr_name_equal);
	g_hash_table_add(names, &name);
	for (guint i = count_until(lineage, revision); i < lineage->count; i++)
		follow_forward(lineage->later[i].revision, lineage->later[i].links, names, events);
	g_autoptr(GList) left = g_list_sort(g_hash_table_get_keys(names), compare_names);
	for (const GList *item = left; item; item = item->next)
		g_array_append_vals(survivors, item->data, 1);
	return events;
}
