#include "history/lineage/lineage.h"

typedef struct {
	const Revision *revision;
	Links *links;
	GHashTable *arrivals; /* a name after the revision to its Link */
} Stage;

struct Lineage {
	guint n_stages;
	Stage stages[]; /* the first, of the input, has no links */
};

int64_t
ancestry_cursor(const GPtrArray *ancestry, guint i)
{
	Revision *const *revisions = (Revision *const *)ancestry->pdata;
	return i + 1 < ancestry->len ? revisions[i + 1]->parent_cursor : revisions[i]->cursor;
}

static GHashTable *
index_arrivals(const Links *links)
{
	GHashTable *arrivals = g_hash_table_new(instr_name_hash, instr_name_equal);
	for (guint i = 0; i < links->all->len; i++) {
		Link *link = &g_array_index(links->all, Link, i);
		if (link->change != LINK_REMOVED)
			g_hash_table_insert(arrivals, &link->to, link);
	}
	return arrivals;
}

Lineage *
lineage_open(History *history, Revision *last, GError **error)
{
	g_autoptr(GPtrArray) ancestry = revision_ancestry(last);
	g_autoptr(Lineage) lineage = g_malloc0(sizeof(Lineage) + ancestry->len * sizeof(Stage));
	for (guint i = 0; i < ancestry->len; i++) {
		const Revision *revision = ancestry->pdata[i];
		Links *links =
		    i ? history_links(history, revision, ancestry_cursor(ancestry, i), error) : links_new();
		if (!links)
			return NULL;
		lineage->stages[lineage->n_stages++] = (Stage){ revision, links, index_arrivals(links) };
		if (hlo_interrupted(error))
			return NULL;
	}
	return g_steal_pointer(&lineage);
}

void
lineage_free(Lineage *lineage)
{
	for (guint i = 0; lineage && i < lineage->n_stages; i++) {
		g_hash_table_unref(lineage->stages[i].arrivals);
		links_free(lineage->stages[i].links);
	}
	g_free(lineage);
}

static guint
position_of(const Lineage *lineage, const Revision *revision)
{
	guint position = lineage->n_stages - 1;
	while (position > 0 && lineage->stages[position].revision != revision)
		position--;
	return position;
}

static void
add_event(GArray *events, const Stage *stage, const Link *link)
{
	if (link->change == LINK_KEPT)
		return;
	LineageEvent event = { stage->revision, *link, !link->inferred && !stage->revision->gap };
	g_array_append_val(events, event);
}

GArray *
lineage_past(const Lineage *lineage, const Revision *revision, InstrName name)
{
	g_autoptr(GArray) latest_first = g_array_new(FALSE, FALSE, sizeof(LineageEvent));
	for (const Stage *stage = &lineage->stages[position_of(lineage, revision)];; stage--) {
		Link input = { .change = LINK_CREATED, .to = name };
		const Link *link =
		    stage == lineage->stages ? &input : g_hash_table_lookup(stage->arrivals, &name);
		if (!link)
			continue;
		add_event(latest_first, stage, link);
		if (link->change == LINK_CREATED)
			break;
		name = link->from;
	}
	GArray *events = g_array_sized_new(FALSE, FALSE, sizeof(LineageEvent), latest_first->len);
	for (guint i = latest_first->len; i-- > 0;)
		g_array_append_val(events, g_array_index(latest_first, LineageEvent, i));
	return events;
}

InstrName
lineage_name_at(const Lineage *lineage, InstrName name, const Revision *then)
{
	for (guint i = lineage->n_stages - 1; i > 0 && lineage->stages[i].revision != then; i--) {
		const Link *link = g_hash_table_lookup(lineage->stages[i].arrivals, &name);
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
	for (guint i = lineage->n_stages - 1; i > 0; i--) {
		const GArray *links = lineage->stages[i].links->all;
		for (guint j = 0; j < links->len; j++) {
			const Link *link = &g_array_index(links, Link, j);
			if (!link->from_stays && g_strcmp0(link->from.instruction, instruction) == 0) {
				*name = link->from;
				return lineage->stages[i - 1].revision;
			}
		}
	}
	return NULL;
}

/* Takes a set of names through one revision. */
static void
pass_stage(const Stage *stage, GHashTable *names, GArray *events)
{
	g_autoptr(GPtrArray) followed = g_ptr_array_new();
	for (guint i = 0; i < stage->links->all->len; i++) {
		Link *link = &g_array_index(stage->links->all, Link, i);
		if (link->change != LINK_CREATED && g_hash_table_contains(names, &link->from))
			g_ptr_array_add(followed, link);
	}
	for (guint i = 0; i < followed->len; i++) {
		const Link *link = followed->pdata[i];
		add_event(events, stage, link);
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
	for (guint i = position_of(lineage, revision) + 1; i < lineage->n_stages; i++)
		pass_stage(&lineage->stages[i], names, events);
	g_autoptr(GList) left = g_list_sort(g_hash_table_get_keys(names), compare_names);
	for (const GList *item = left; item; item = item->next)
		g_array_append_vals(survivors, item->data, 1);
	return events;
}
