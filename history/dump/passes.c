/* Which pass made each snapshot. A file is named after the pass just before it, but XLA's filters on passes
 * and on pipelines leave other files out without skipping a number. Then a snapshot holds the work of
 * several. */
#include "history/dump/parts.h"

/* Passes that leave no file of their own: their work first shows where these pipelines start. */
static const struct {
	const char *pipeline, *pass;
} hidden_passes[] = {
	{ "spmd-cleanup", "spmd-partitioning" },
	{ "HLO_passes_after_scheduling", "scheduler" },
	{ "latency-hiding-scheduler", "scheduler" },
	{ "post-scheduler-xla-transforms", "post-scheduling-copy-insertion" },
};

static bool
starts_pipeline(const DumpFile *file)
{
	return g_strcmp0(file->after, "pipeline-start") == 0;
}

/* It is from within a pass, whose name stands where a pipeline's does. */
static bool
is_stage(const DumpFile *file)
{
	return file->after && !file->before;
}

/* The two names show that only the pass of `file` ran between them. */
static bool
follows(const DumpFile *file, const DumpFile *previous)
{
	const char *pass = is_stage(file) ? file->pipeline : file->after;
	if (!pass || !previous)
		return false;
	bool runs_again = g_strcmp0(file->after, "adding_copies_to_resolve_interference") == 0;
	return previous->before == pass || (previous->pipeline == pass && !runs_again);
}

/* Without a filter on passes, each pipeline leaves a file at its start, and a pass leaves one only if it
 * changes something. With one, each chosen pass stands between two files, and there are no others. */
static bool
covers_every_pass(const GArray *files)
{
	g_autoptr(GHashTable) started = g_hash_table_new(NULL, NULL);
	int64_t expected = 0;
	bool all_in_pairs = true;
	for (guint i = 0; i < files->len; i++) {
		const DumpFile *file = dump_file(files, i);
		/* Then files were deleted, which the import marks as a gap. */
		if (file->after && file->sequence > expected++)
			return true;
		if (starts_pipeline(file))
			g_hash_table_add(started, (void *)file->pipeline);
		else if (file->before && !g_hash_table_contains(started, file->pipeline))
			return false;
		all_in_pairs &= !file->after || (i && follows(file, dump_file(files, i - 1))) ||
		                (i + 1 < files->len && follows(dump_file(files, i + 1), file));
	}
	return !all_in_pairs;
}

/* Copy insertion writes its stages whatever the filter on pipelines. Only if its own pipeline was dumped does
 * a file for the whole pass come next. */
static bool
covers_every_pipeline(const GArray *files)
{
	for (guint i = 1; i < files->len; i++) {
		const DumpFile *file = dump_file(files, i), *previous = dump_file(files, i - 1);
		bool starts_another = starts_pipeline(file) && file->sequence == previous->sequence + 1;
		if (is_stage(previous) && (starts_another || !file->after))
			return false;
	}
	return true;
}

/* NULL if its name does not tell. `every_pass` is about the pipelines that were dumped. */
static const char *
pass_of(const DumpFile *file, const DumpFile *previous, bool every_pass, bool every_pipeline)
{
	bool is_complete = every_pass && every_pipeline;
	if (!file->after)
		return file->sequence == DUMP_LAST || file->sequence == DUMP_FIRST ||
		               file->sequence == DUMP_LAST - 2
		           ? NULL
		           : file->pass;
	/* The TPU's layout assignment runs that rewriter from inside. */
	if (g_str_equal(file->after, "before_tiling_rewriter"))
		return DUMP_LAYOUT_PASS;
	if (g_str_has_prefix(file->after, "hlo-memory-scheduler"))
		return every_pass || follows(file, previous) ? "scheduler" : NULL;
	if (is_stage(file))
		return is_complete || follows(file, previous) ? file->pipeline : NULL;
	if (!starts_pipeline(file))
		return every_pass || follows(file, previous) ? file->after : NULL;
	for (size_t i = 0; is_complete && i < G_N_ELEMENTS(hidden_passes); i++)
		if (g_strcmp0(file->pipeline, hidden_passes[i].pipeline) == 0)
			return hidden_passes[i].pass;
	return NULL;
}

static const char *
name_for_several(const DumpFile *file, const DumpFile *previous)
{
	if (file->after) {
		g_autofree char *name =
		    g_strconcat(DUMP_SEVERAL_PASSES, is_stage(file) ? file->pipeline : file->before, NULL);
		return g_intern_string(name);
	}
	return previous && previous->sequence != DUMP_FIRST ? "last-passes" : DUMP_ALL_PASSES;
}

void
dump_name_passes(GArray *files)
{
	bool every_pass = covers_every_pass(files), every_pipeline = covers_every_pipeline(files);
	for (guint i = 0; i < files->len; i++) {
		DumpFile *file = dump_file(files, i), *previous = i ? file - 1 : NULL;
		const char *pass = pass_of(file, previous, every_pass, every_pipeline);
		file->pass_is_known = pass != NULL;
		file->pass = pass ? pass : name_for_several(file, previous);
	}
}

bool
revision_is_one_pass(const Revision *revision)
{
	return revision->parent && !revision->gap && !g_str_equal(revision->pass, DUMP_ALL_PASSES) &&
	       !g_str_has_prefix(revision->pass, DUMP_SEVERAL_PASSES);
}
