#include "repl/model/pipeline.h"

#include "passes/analysis/fingerprint.h"

enum { MOST_ROUNDS = 50 };

Pipeline *
pipeline_new(const char *names, const HloModule *repeat_on, GError **error)
{
	g_autoptr(Pipeline) pipeline = g_new0(Pipeline, 1);
	pipeline->passes = g_ptr_array_new();
	g_auto(GStrv) words = g_strsplit(names, ",", -1);
	for (char **word = words; *word; word++) {
		if (!*g_strstrip(*word))
			continue;
		const Pass *pass = pass_find(*word, error);
		if (!pass)
			return NULL;
		g_ptr_array_add(pipeline->passes, (Pass *)pass);
	}
	if (pipeline->passes->len == 0)
		return hlo_fail_null(error, "no pass is named; :passes lists them");
	if (repeat_on) {
		pipeline->fingerprints = g_array_new(FALSE, FALSE, sizeof(uint64_t));
		pipeline_next_round(pipeline, repeat_on, NULL);
	}
	return g_steal_pointer(&pipeline);
}

void
pipeline_free(Pipeline *pipeline)
{
	g_ptr_array_unref(pipeline->passes);
	g_clear_pointer(&pipeline->fingerprints, g_array_unref);
	json_decref(pipeline->options);
	g_free(pipeline);
}

const Pass *
pipeline_next(const Pipeline *pipeline)
{
	return pipeline->n_started < pipeline->passes->len ? pipeline->passes->pdata[pipeline->n_started]
	                                                   : NULL;
}

void
pipeline_started(Pipeline *pipeline, const Trace *trace)
{
	pipeline->n_started++;
	pipeline->changed |= trace_mark(trace, trace->n_steps) > 0;
}

bool
pipeline_next_round(Pipeline *pipeline, const HloModule *module, GError **error)
{
	guint rounds = pipeline->fingerprints->len;
	uint64_t fingerprint = module_fingerprint(module);
	for (guint i = 0; i < rounds; i++)
		if (g_array_index(pipeline->fingerprints, uint64_t, i) == fingerprint)
			return hlo_fail(error,
			                "the passes go in a cycle: after round %u the module is as before "
			                "round %u, names aside; "
			                ":log and :diff show which undoes which",
			                rounds, i + 1);
	if (rounds == MOST_ROUNDS)
		return hlo_fail(error, "the module still changes after %d rounds, the limit; :diff shows how",
		                MOST_ROUNDS);
	g_array_append_val(pipeline->fingerprints, fingerprint);
	pipeline->n_started = 0;
	pipeline->changed = false;
	return true;
}
