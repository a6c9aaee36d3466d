/* How revisions are typed and named. */
#include "ir/base/suggest.h"
#include "repl/model/words.h"
#include "repl/model/workspace/state.h"

char *
workspace_label(const Workspace *ws, const Revision *revision, int64_t cursor)
{
	GString *label = g_string_new(NULL);
	if (cursor < revision->steps)
		g_string_append_printf(label, "step %s of ", words_number(cursor).text);
	if (revision->module == history_current(ws->history)->module)
		g_string_append(label, "revision ");
	else
		g_string_append_printf(label, "%s@", revision->module->name);
	g_string_append_printf(label, "%" PRId64 " (%s)", revision->number, revision->pass);
	return g_string_free(label, FALSE);
}

GPtrArray *
workspace_module_names(Workspace *ws)
{
	const GPtrArray *modules = history_modules(ws->history);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < modules->len; i++)
		g_ptr_array_add(names, g_strdup(((LoadedModule *)modules->pdata[i])->name));
	return names;
}

/* The words other than numbers that name a revision of `module`. */
static GPtrArray *
revision_words(Workspace *ws, const LoadedModule *module)
{
	GPtrArray *words = workspace_module_names(ws);
	for (guint i = 0; i < module->tags->len; i++)
		g_ptr_array_add(words, g_strdup(((Tag *)module->tags->pdata[i])->name));
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < module->revisions->len; i++) {
		const Revision *revision = module->revisions->pdata[i];
		if (history_check_name(revision->pass, NULL) &&
		    g_hash_table_add(seen, (char *)revision->pass))
			g_ptr_array_add(words, g_strdup(revision->pass));
	}
	return words;
}

GPtrArray *
workspace_revision_names(Workspace *ws)
{
	const Revision *current = history_current(ws->history);
	return current ? revision_words(ws, current->module) : g_ptr_array_new();
}

/* An aborted run counts only if there is no other. */
static Revision *
latest_run(const LoadedModule *module, const char *pass)
{
	Revision *aborted = NULL;
	for (guint i = module->revisions->len; i-- > 0;) {
		Revision *revision = module->revisions->pdata[i];
		if (strcmp(revision->pass, pass) != 0)
			continue;
		if (!revision->aborted)
			return revision;
		aborted = aborted ? aborted : revision;
	}
	return aborted;
}

static Revision *
find_by_word(Workspace *ws, const LoadedModule *module, const char *word)
{
	const Tag *tag = history_find_tag(module, word);
	if (tag)
		return history_revision(module, tag->revision);
	Revision *run = latest_run(module, word);
	if (run)
		return run;
	const LoadedModule *other = history_find_module(ws->history, word);
	return other ? history_revision(other, other->current) : NULL;
}

static char *
advise(const char *typed, const GPtrArray *words, const char *otherwise)
{
	Suggestion suggestion = { .typed = typed };
	for (guint i = 0; i < words->len; i++)
		suggestion_consider(&suggestion, words->pdata[i]);
	return suggestion_text(&suggestion, "", otherwise);
}

static Revision *
resolve_in(Workspace *ws, const LoadedModule *module, const char *word, GError **error)
{
	if (!*word || strcmp(word, "@") == 0)
		return history_revision(module, module->current);
	if (word[strspn(word, G_CSET_DIGITS)] == '\0') {
		Revision *revision = history_revision(module, g_ascii_strtoll(word, NULL, 10));
		if (!revision)
			hlo_set_error(error, "%s has no revision %s: its last is %u; :log --all lists them",
			              module->name, word, module->revisions->len);
		return revision;
	}
	Revision *revision = find_by_word(ws, module, word);
	if (!revision) {
		g_autoptr(GPtrArray) words = revision_words(ws, module);
		g_autofree char *advice = advise(word, words, ":log --all lists the revisions");
		hlo_set_error(error, "no tag, pass run or module is named '%s'; %s", word, advice);
	}
	return revision;
}

const LoadedModule *
workspace_find_module(Workspace *ws, const char *name, GError **error)
{
	const LoadedModule *module = history_find_module(ws->history, name);
	if (module)
		return module;
	g_autoptr(GPtrArray) names = workspace_module_names(ws);
	g_autofree char *advice = advise(name, names, ":modules lists them");
	return hlo_fail_null(error, "no module is named '%s'; %s", name, advice);
}

static Revision *
resolve_qualified(Workspace *ws, const char *spelling, GError **error)
{
	const char *at = strchr(spelling, '@');
	if (!at || at == spelling)
		return resolve_in(ws, history_current(ws->history)->module, at ? at + 1 : spelling, error);
	g_autofree char *name = g_strndup(spelling, (size_t)(at - spelling));
	const LoadedModule *module = workspace_find_module(ws, name, error);
	return module ? resolve_in(ws, module, at + 1, error) : NULL;
}

static Revision *
go_back(Revision *from, const char *count, GError **error)
{
	guint64 wanted = 1;
	if (*count && !g_ascii_string_to_unsigned(count, 10, 0, G_MAXUINT64, &wanted, NULL))
		return hlo_fail_null(error, "'%s' after '~' is not a number of revisions; try @~1", count);
	Revision *revision = from;
	for (int64_t gone = 0; (guint64)gone < wanted; gone++) {
		revision = revision->parent;
		if (!revision)
			return hlo_fail_null(error, "revision %" PRId64 " has %s before it; :log lists them",
			                     from->number, words_count(gone, "revision").text);
	}
	return revision;
}

Revision *
workspace_resolve(Workspace *ws, const char *spelling, GError **error)
{
	if (!workspace_here(ws, error))
		return NULL;
	const char *tilde = strchrnul(spelling, '~');
	g_autofree char *base = g_strndup(spelling, (size_t)(tilde - spelling));
	Revision *revision = resolve_qualified(ws, base, error);
	return revision && *tilde ? go_back(revision, tilde + 1, error) : revision;
}
