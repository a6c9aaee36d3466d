#include "repl/pipeline.h"

#include "repl/pass_run.h"

Pipeline *
pipeline_new(const char *names, const Call *call, GError **error)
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
	if (pipeline->passes->len == 0) {
		hlo_set_error(error, "no pass is named; :passes lists them");
		return NULL;
	}
	pipeline->options = pass_options_of_call(call, pipeline->passes, error);
	return pipeline->options ? g_steal_pointer(&pipeline) : NULL;
}

void
pipeline_free(Pipeline *pipeline)
{
	if (!pipeline)
		return;
	g_ptr_array_unref(pipeline->passes);
	json_decref(pipeline->options);
	g_free(pipeline);
}

const Pass *
pipeline_next(const Pipeline *pipeline)
{
	return pipeline->n_started < pipeline->passes->len ? pipeline->passes->pdata[pipeline->n_started]
	                                                   : NULL;
}
