#include "repl/model/source/scopes.h"

#include "ir/graph/query.h"

/* Text leaves out a part that has less than this of every figure. */
#define LEAST_SHARE 0.01

enum { MOST_DEPTH = 32 };

typedef struct {
	const char *name, *filter;
	Cell figures[N_FIGURES];
	GHashTable *parts;     /* by name */
	GHashTable *instances; /* the names that were folded into it */
} ScopeNode;

static void
scope_node_free(void *data)
{
	ScopeNode *node = data;
	g_hash_table_unref(node->parts);
	g_hash_table_unref(node->instances);
	g_free(node);
}

static ScopeNode *
scope_node_new(const char *name, const char *filter)
{
	ScopeNode node = { name, filter, .parts = g_hash_table_new_full(NULL, NULL, NULL, scope_node_free),
		           .instances = g_hash_table_new(NULL, NULL) };
	return g_memdup2(&node, sizeof node);
}

static const char *
term(const char *key, const char *value)
{
	g_autofree char *quoted = strpbrk(value, " \t'\"\\#") ? g_shell_quote(value) : g_strdup(value);
	return hlo_intern_printf("%s=%s", key, quoted);
}

static const char *
both(const char *first, const char *second)
{
	return first ? hlo_intern_printf("%s %s", first, second) : second;
}

/* Adds the part to the path, making it if it is new. */
static ScopeNode *
descend(GPtrArray *path, const char *name, const char *filter)
{
	ScopeNode *parent = path->pdata[path->len - 1];
	name = cell_text(name).text;
	ScopeNode *part = g_hash_table_lookup(parent->parts, name);
	if (!part)
		g_hash_table_insert(parent->parts, (void *)name, part = scope_node_new(name, filter));
	g_ptr_array_add(path, part);
	return part;
}

static const char *
descend_scopes(GPtrArray *path, const HloFolding *folding, const char *scope)
{
	const char *folded = hlo_folded(folding, scope), *filter = NULL;
	g_auto(GStrv) parts = g_strsplit(folded, "/", MOST_DEPTH), own = g_strsplit(scope, "/", MOST_DEPTH);
	size_t length = 0, own_length = 0;
	for (size_t i = 0; parts[i] && own[i]; i++) {
		length += strlen(parts[i]) + (i > 0);
		own_length += strlen(own[i]) + (i > 0);
		filter = term("scope", hlo_intern_string((HloText){ folded, length }));
		g_hash_table_add(descend(path, *parts[i] ? parts[i] : "/", filter)->instances,
		                 (void *)hlo_intern_string((HloText){ scope, own_length }));
	}
	return filter;
}

/* All that decides a row's place in the tree. */
typedef struct {
	const char *argument, *scope, *line, *computation, *opcode;
} ScopePlace;

static ScopePlace
place_of(const Row *row, HloSourceKinds kinds)
{
	if (row->argument)
		return (ScopePlace){ .argument = row->argument };
	HloProvenance source = row_provenance(row);
	ScopePlace place = { .scope = source.scope,
		             .line = kinds.user_lines || !kinds.scopes ? hlo_provenance_line(source) : NULL };
	if (!place.line)
		place.opcode = row_opcode(row);
	if (kinds.lines || kinds.scopes)
		return place;
	const CallGraph *calls = view_calls(row->view);
	const HloComputation *computation = row->instr->computation;
	place.computation = call_graph_is_fusion_body(calls, computation) ? NULL : row_computation(row);
	return place;
}

static GPtrArray *
path_to(ScopeNode *root, ScopePlace place, const HloFolding *folding)
{
	GPtrArray *path = g_ptr_array_new();
	g_ptr_array_add(path, root);
	if (place.argument) {
		const char *folded = hlo_folded(folding, place.argument);
		descend(path, "arguments", "op=parameter in=ENTRY");
		g_hash_table_add(descend(path, folded, term("argument", folded))->instances,
		                 (void *)place.argument);
		return path;
	}
	const char *filter = place.scope ? descend_scopes(path, folding, place.scope) : NULL;
	if (place.computation)
		descend(path, place.computation, filter = term("in", place.computation));
	descend(path, place.line ? place.line : place.opcode,
	        both(filter, place.line ? term("source", place.line) : term("op", place.opcode)));
	return path;
}

static void
grow_tree(ScopeNode *root, const Table *rows)
{
	HloSourceKinds kinds = hlo_source_kinds(view_provenances(rows->view));
	g_autoptr(GHashTable) paths =
	    g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
	for (guint i = 0; i < rows->rows->len; i++) {
		const Row *row = table_row(rows, i);
		ScopePlace place = place_of(row, kinds);
		void *key = (void *)hlo_intern_bytes((const void *)&place, sizeof place);
		GPtrArray *path = g_hash_table_lookup(paths, key);
		if (!path)
			g_hash_table_insert(paths, key, path = path_to(root, place, view_scopes(rows->view)));
		for (guint at = 0; at < path->len; at++)
			for (Figure k = 0; k < N_FIGURES; k++)
				cell_add(&((ScopeNode *)path->pdata[at])->figures[k], row->cells[k]);
	}
}

static int
largest_first(const void *left, const void *right, void *ranking)
{
	const ScopeNode *a = left, *b = right;
	const Figure order[] = { GPOINTER_TO_INT(ranking), FIGURE_FLOPS, FIGURE_ACCESSED, FIGURE_PEAK };
	for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
		if (a->figures[order[i]].figure != b->figures[order[i]].figure)
			return a->figures[order[i]].figure < b->figures[order[i]].figure ? 1 : -1;
	return strverscmp(a->name, b->name);
}

static void
add_rows(Table *table, const ScopeNode *node, const ScopeNode *root, int depth, Figure ranking)
{
	guint repeats = MAX(g_hash_table_size(node->instances), 1);
	Cell *cells = table_add(table, NULL);
	Row *row = table_row(table, table->rows->len - 1);
	memcpy(cells, node->figures, sizeof node->figures);
	cells[SCOPES_NAME] = cell_text(node->name);
	cells[SCOPES_LABEL].text = hlo_intern_printf(
	    "%*s%s", 2 * depth, "",
	    repeats > 1 ? hlo_intern_printf("%s, %u times", node->name, repeats) : node->name);
	cells[SCOPES_DEPTH] = cell_exactly(depth);
	cells[SCOPES_REPEATS] = cell_exactly(repeats);
	row->filter = node->filter;
	row->minor = depth > 0;
	for (Figure i = FIGURE_TIME; i <= FIGURE_PEAK; i++)
		row->minor &= node->figures[i].figure <= LEAST_SHARE * root->figures[i].figure;
	g_autoptr(GList) parts = g_list_sort_with_data(g_hash_table_get_values(node->parts), largest_first,
	                                               GINT_TO_POINTER(ranking));
	for (const GList *item = parts; item; item = item->next)
		add_rows(table, item->data, root, depth + 1, ranking);
}

Table *
ask_scopes(RevisionView *view, Figure ranking, GError **error)
{
	g_autoptr(Table) rows = ask_figures(view, error);
	if (!rows)
		return NULL;
	ScopeNode *root = scope_node_new(view->module->name, NULL);
	grow_tree(root, rows);
	Column columns[N_SCOPES_COLUMNS] = {
		[SCOPES_LABEL] = { NULL, "scope", .type = COLUMN_TEXT },
		[SCOPES_NAME] = { "name", .type = COLUMN_TEXT },
		[SCOPES_DEPTH] = { "depth", .type = COLUMN_COUNT },
		[SCOPES_REPEATS] = { "repeats", .type = COLUMN_COUNT },
	};
	for (Figure i = 0; i < N_FIGURES; i++) {
		columns[i] = figure_columns[i];
		columns[i].heading = root->figures[i].bounds.most > 0 ? columns[i].heading : NULL;
		columns[i].absent = "";
	}
	Table *table = TABLE_OF(columns);
	table->grouped = true;
	add_rows(table, root, root, 0, ranking);
	scope_node_free(root);
	return table;
}
