#include "history/lineage/lineage.h"

typedef struct {
	const Revision *revision;
	Links *links;
	GHashTable *by_new_name; /* a name after the revision to its Link */
} RevisionLinks;

struct Lineage {
	guint n_revisions;
	RevisionLinks revisions[]; /* the first, of the input, has no links */
};

int64_t
ancestry_cursor(const GPtrArray *ancestry, guint i)
{
	Revision *const *revisions = (Revision *const *)ancestry->pdata;
	return i + 1 < ancestry->len ? revisions[i + 1]->parent_cursor : revisions[i]->cursor;
}

static GHashTable *
index_by_new_name(const Links *links)
{
	GHashTable *by_new_name = g_hash_table_new(instr_name_hash, instr_name_equal);
	for (guint i = 0; i < links->all->len; i++) {
		Link *link = &g_array_index(links->all, Link, i);
		if (link->change != LINK_REMOVED)
			g_hash_table_insert(by_new_name, &link->to, link);
	}
	return by_new_name;
}

Lineage *
lineage_open(History *history, Revision *last, GError **error)
{
	g_autoptr(GPtrArray) ancestry = revision_ancestry(last);
	g_autoptr(Lineage) lineage = g_malloc0(sizeof(Lineage) + ancestry->len * sizeof(RevisionLinks));
	for (guint i = 0; i < ancestry->len; i++) {
		const Revision *revision = ancestry->pdata[i];
		Links *links =
		    i ? history_links(history, revision, ancestry_cursor(ancestry, i), error) : links_new();
		if (!links)
			return NULL;
		lineage->revisions[lineage->n_revisions++] =
		    (RevisionLinks){ revision, links, index_by_new_name(links) };
		if (hlo_interrupted(error))
			return NULL;
	}
	return g_steal_pointer(&lineage);
}

void
lineage_free(Lineage *lineage)
{
	for (guint i = 0; lineage && i < lineage->n_revisions; i++) {
		g_hash_table_unref(lineage->revisions[i].by_new_name);
		links_free(lineage->revisions[i].links);
	}
	g_free(lineage);
}

static guint
position_of(const Lineage *lineage, const Revision *revision)
{
	guint position = lineage->n_revisions - 1;
	while (position > 0 && lineage->revisions[position].revision != revision)
		position--;
	return position;
}

static LineageEvent
event_of(const RevisionLinks *made, const Link *link)
{
	return (LineageEvent){ made->revision, *link, !link->inferred && !made->revision->gap };
}

GArray *
lineage_past(const Lineage *lineage, const Revision *revision, InstrName name)
{
	GArray *events = g_array_new(FALSE, FALSE, sizeof(LineageEvent));
	for (const RevisionLinks *made = &lineage->revisions[position_of(lineage, revision)];; made--) {
		Link input = { .change = LINK_CREATED, .to = name };
		const Link *link =
		    made == lineage->revisions ? &input : g_hash_table_lookup(made->by_new_name, &name);
		if (!link)
			continue;
		if (link->change != LINK_KEPT)
			g_array_prepend_vals(events, (LineageEvent[]){ event_of(made, link) }, 1);
		if (link->change == LINK_CREATED)
			break;
		name = link->from;
	}
	return events;
}

InstrName
lineage_name_at(const Lineage *lineage, InstrName name, const Revision *then)
{
	for (guint i = lineage->n_revisions - 1; i > 0 && lineage->revisions[i].revision != then; i--) {
		const Link *link = g_hash_table_lookup(lineage->revisions[i].by_new_name, &name);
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
	for (guint i = lineage->n_revisions - 1; i > 0; i--) {
		const GArray *links = lineage->revisions[i].links->all;
		for (guint j = 0; j < links->len; j++) {
			const Link *link = &g_array_index(links, Link, j);
			if (!link->from_stays && g_strcmp0(link->from.instruction, instruction) == 0) {
				*name = link->from;
				return lineage->revisions[i - 1].revision;
			}
		}
	}
	return NULL;
}

/* Takes a set of names through one revision. */
static void
follow_forward(const RevisionLinks *made, GHashTable *names, GArray *events)
{
	g_autoptr(GPtrArray) followed = g_ptr_array_new();
	for (guint i = 0; i < made->links->all->len; i++) {
		Link *link = &g_array_index(made->links->all, Link, i);
		if (link->change != LINK_CREATED && g_hash_table_contains(names, &link->from))
			g_ptr_array_add(followed, link);
	}
	for (guint i = 0; i < followed->len; i++) {
		const Link *link = followed->pdata[i];
		if (link->change != LINK_KEPT)
			g_array_append_vals(events, (LineageEvent[]){ event_of(made, link) }, 1);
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
	for (guint i = position_of(lineage, revision) + 1; i < lineage->n_revisions; i++)
		follow_forward(&lineage->revisions[i], names, events);
	g_autoptr(GList) left = g_list_sort(g_hash_table_get_keys(names), compare_names);
	for (const GList *item = left; item; item = item->next)
		g_array_append_vals(survivors, item->data, 1);
	return events;
}
