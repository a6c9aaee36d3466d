#include "ir/source/folding.h"

#include "ir/base/intern.h"

enum { LONGEST_SHOWN = 44, MOST_TAIL_PARTS = 16 };

/* The names that differ only in their numbers. */
typedef struct {
	char **parts;
	const char *folded;
	const void *kind;
} Fold;

struct HloFolding {
	GHashTable *by_stem, *by_name;
	GHashTable *tails; /* from each end of a folded name to that name, or to NULL if several have it */
};

static void
fold_free(void *fold)
{
	g_strfreev(((Fold *)fold)->parts);
	g_free(fold);
}

HloFolding *
hlo_folding_new(void)
{
	HloFolding *folding = g_new(HloFolding, 1);
	*folding = (HloFolding){ g_hash_table_new_full(g_str_hash, g_str_equal, g_free, fold_free),
		                 g_hash_table_new(NULL, NULL), g_hash_table_new(g_str_hash, g_str_equal) };
	return folding;
}

void
hlo_folding_free(HloFolding *folding)
{
	g_hash_table_unref(folding->by_stem);
	g_hash_table_unref(folding->by_name);
	g_hash_table_unref(folding->tails);
	g_free(folding);
}

/* With `mark` for each number. Keras calls its layers dense, dense_1 and dense_2, so `_1` is one too. */
static char *
with_numbers_as(const char *name, const char *mark)
{
	GString *text = g_string_new(NULL);
	while (*name) {
		size_t lead = !*mark && *name == '_', digits = strspn(name + lead, G_CSET_DIGITS);
		if (digits)
			g_string_append(text, mark);
		else
			g_string_append_c(text, *name);
		name += digits ? lead + digits : 1;
	}
	return g_string_free(text, FALSE);
}

static void
merge_part(char **known, const char *part)
{
	if (g_str_equal(*known, part))
		return;
	g_autofree char *old = *known, *starred = with_numbers_as(old, "*"),
	                *other = with_numbers_as(part, "*");
	*known = g_strdup(strchr(starred, '*') ? starred : other);
	/* "dense_*" would not cover "dense". */
	if (!g_str_equal(starred, other) && g_str_has_suffix(*known, "_*"))
		memcpy(*known + strlen(*known) - 2, "*", 2);
}

void
hlo_folding_add(HloFolding *folding, const char *name, const void *kind)
{
	if (!name || g_hash_table_contains(folding->by_name, name))
		return;
	g_autofree char *bare = with_numbers_as(name, ""), *stem = g_strdup_printf("%p %s", kind, bare);
	g_auto(GStrv) parts = g_strsplit(name, "/", -1);
	Fold *fold = g_hash_table_lookup(folding->by_stem, stem);
	if (!fold) {
		fold = g_new(Fold, 1);
		*fold = (Fold){ g_strdupv(parts), .kind = kind };
		g_hash_table_insert(folding->by_stem, g_steal_pointer(&stem), fold);
	}
	for (size_t i = 0; parts[i]; i++)
		merge_part(&fold->parts[i], parts[i]);
	g_autofree char *folded = g_strjoinv("/", fold->parts);
	fold->folded = hlo_intern_string(hlo_text(folded));
	g_hash_table_insert(folding->by_name, (void *)name, fold);
}

const char *
hlo_folded(const HloFolding *folding, const char *name)
{
	const Fold *fold = g_hash_table_lookup(folding->by_name, name);
	return fold ? fold->folded : name;
}

GList *
hlo_folding_names(const HloFolding *folding)
{
	return g_hash_table_get_keys(folding->by_name);
}

void
hlo_folding_merge(HloFolding *folding, const HloFolding *other)
{
	GHashTableIter all;
	g_hash_table_iter_init(&all, other->by_name);
	for (void *name, *fold; g_hash_table_iter_next(&all, &name, &fold);)
		hlo_folding_add(folding, name, ((const Fold *)fold)->kind);
}

static void
add_tails(G_GNUC_UNUSED void *stem, void *fold, void *tails)
{
	const char *name = ((const Fold *)fold)->folded;
	int n_parts = 0;
	for (const char *end = name + strlen(name); end > name && n_parts < MOST_TAIL_PARTS;) {
		if (--end > name && end[-1] != '/')
			continue;
		void *owner;
		bool is_shared = g_hash_table_lookup_extended(tails, end, NULL, &owner) && owner != name;
		g_hash_table_insert(tails, (void *)end, is_shared ? NULL : (void *)name);
		n_parts++;
	}
}

const char *
hlo_folded_briefly(const HloFolding *folding, const char *folded)
{
	if (!folded || strlen(folded) <= LONGEST_SHOWN)
		return folded;
	if (g_hash_table_size(folding->tails) == 0)
		g_hash_table_foreach(folding->by_stem, add_tails, folding->tails);
	const char *tail = NULL;
	for (const char *slash = strchr(folded, '/'); slash; slash = strchr(slash + 1, '/')) {
		if (g_hash_table_lookup(folding->tails, slash + 1) == folded)
			tail = slash;
		if (tail && strlen(tail) + strlen("...") <= LONGEST_SHOWN)
			break;
	}
	return tail ? hlo_intern_printf("...%s", tail) : folded;
}
