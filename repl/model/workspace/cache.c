/* The modules that stay in memory. */
#include "repl/model/workspace/state.h"

/* The bytes are those of the texts that are not in use. A module takes about five times its text. */
enum { MOST_CACHED = 8, MOST_SPARE_BYTES = 32 << 20 };

void
cached_module_free(void *data)
{
	CachedModule *cached = data;
	trace_free(cached->trace);
	hlo_module_unref(cached->module);
	g_free(cached);
}

static void
put_in_use(Workspace *ws, CachedModule *cached)
{
	g_ptr_array_insert(ws->cache, 0, cached);
	ws->in_use = cached;
	ws->generation++;
}

static void
add(Workspace *ws, CachedModule cached)
{
	/* A pass that ran on the module in use brings it back with a trace. */
	if (ws->in_use && ws->in_use->module == cached.module)
		g_ptr_array_remove_index(ws->cache, 0);
	size_t kept = 0, bytes = 0;
	for (; kept < MIN(ws->cache->len, MOST_CACHED - 1); kept++) {
		bytes += g_bytes_get_size(((CachedModule *)ws->cache->pdata[kept])->module->source);
		if (bytes > MOST_SPARE_BYTES)
			break;
	}
	g_ptr_array_set_size(ws->cache, (int)kept);
	put_in_use(ws, g_memdup2(&cached, sizeof cached));
}

void
workspace_cache_snapshot(Workspace *ws, const Revision *revision, HloModule *module)
{
	add(ws, (CachedModule){ module, revision->module, revision->snapshot, NULL, NULL });
}

void
workspace_cache_trace(Workspace *ws, const Revision *revision, Trace *trace)
{
	add(ws, (CachedModule){ hlo_module_ref(trace->module), revision->module, revision->start, trace,
	                        revision });
}

static bool
use_cached(Workspace *ws, const Revision *revision, bool with_trace)
{
	for (guint i = 0; i < ws->cache->len; i++) {
		const CachedModule *cached = ws->cache->pdata[i];
		/* Loaded modules may share a text, but messages name the file of each. */
		bool has_snapshot =
		    cached->loaded == revision->module && cached->snapshot == revision->snapshot;
		if (with_trace ? cached->traced != revision : !has_snapshot)
			continue;
		if (i > 0)
			put_in_use(ws, g_ptr_array_steal_index(ws->cache, i));
		return true;
	}
	return false;
}

bool
workspace_use_trace(Workspace *ws, const Revision *revision)
{
	return use_cached(ws, revision, true);
}

bool
workspace_use_snapshot(Workspace *ws, const Revision *revision, GError **error)
{
	if (use_cached(ws, revision, false))
		return true;
	HloModule *module = workspace_read_snapshot(ws, revision, revision->snapshot, error);
	if (module)
		workspace_cache_snapshot(ws, revision, module);
	return module != NULL;
}
