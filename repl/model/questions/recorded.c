#include "repl/model/questions/recorded.h"

#include "ir/eval/values/shards.h"
#include "ir/graph/query.h"
#include "ir/proto/proto.h"

static HloValue *
argument_of(const HloSnapshot *snapshot, size_t partition, size_t number)
{
	return ((GPtrArray *)snapshot->partitions->pdata[partition])->pdata[number];
}

/* A snapshot from before partitioning has the whole module, and each partition's shard. NULL if they do not
 * fit. */
static HloValue *
whole_argument(const HloSnapshot *snapshot, const HloInstr *parameter)
{
	size_t number = (size_t)parameter->parameter_number, count = snapshot->partitions->len;
	HloValue *first = argument_of(snapshot, 0, number);
	if (hlo_shape_compatible(first->shape, parameter->shape)) {
		for (size_t partition = 1; partition < count; partition++)
			if (!hlo_value_identical(first, argument_of(snapshot, partition, number)))
				return NULL;
		return hlo_value_ref(first);
	}
	HloMesh mesh = hlo_eval_mesh(parameter->computation->module, &(HloEvalOptions){ 0 }, (int64_t)count);
	HloSpec spec;
	if (count < 2 || !hlo_shape_is_array(parameter->shape) || parameter->shape->count < 0 ||
	    (double)parameter->shape->bytes > (double)first->shape->bytes * (double)count ||
	    !hlo_spec_of(&mesh, hlo_instr_sharding(parameter), &spec))
		return NULL;
	g_autoptr(HloValue) whole = hlo_value_zeros(parameter->shape->plain);
	for (size_t partition = 0; partition < count; partition++) {
		const HloValue *shard = argument_of(snapshot, partition, number);
		if (shard->shape != hlo_shard_shape(&mesh, &spec, whole->shape))
			return NULL;
		hlo_value_join(&mesh, &spec, whole, shard, (int64_t)partition);
	}
	return g_steal_pointer(&whole);
}

bool
find_recorded_run(Workspace *ws, const HloModule *module, HloArguments *arguments, GError **error)
{
	g_autoptr(GBytes) bytes =
	    history_attachment(workspace_history(ws), history_revision(workspace_current(ws)->module, 1),
	                       ATTACHED_SNAPSHOT, "", NULL);
	g_auto(HloSnapshot) snapshot = { 0 };
	if (!bytes || !hlo_read_snapshot(hlo_text_of(bytes), "the snapshot", &snapshot, error))
		return !bytes;
	g_autoptr(GPtrArray) values = hlo_value_list_new();
	for (guint i = 0; i < snapshot.partitions->len; i++)
		if (((GPtrArray *)snapshot.partitions->pdata[i])->len != module->entry->n_parameters)
			return hlo_fail(
			    error, "the snapshot has another number of arguments than this revision takes");
	for (size_t i = 0; i < module->entry->n_parameters; i++) {
		HloValue *value =
		    snapshot.partitions->len ? whole_argument(&snapshot, module->entry->parameters[i]) : NULL;
		if (!value)
			return hlo_fail(error,
			                "the snapshot's argument %zu does not fit this revision, or differs "
			                "between its devices",
			                i);
		g_ptr_array_add(values, value);
	}
	/* Or a module without parameters would have no list. */
	g_ptr_array_add(values, NULL);
	arguments->values = g_steal_pointer(&values);
	arguments->result = g_steal_pointer(&snapshot.result);
	return true;
}

static GPtrArray *
give_result(const GPtrArray *arguments, void *result, G_GNUC_UNUSED GError **error)
{
	GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	while (all->len < arguments->len) {
		GPtrArray *leaves = hlo_value_list_new();
		for (size_t leaf = 0; leaf < ((HloValue *)result)->shape->n_leaves; leaf++)
			g_ptr_array_add(leaves, hlo_value_ref(hlo_value_leaf(result, leaf)));
		g_ptr_array_add(all, leaves);
	}
	return all;
}

HloCheck
check_recorded_result(const HloModule *module, const HloEvalOptions *options, HloValue *result,
                      GError **error)
{
	return hlo_check_outside(module, options, &(HloOutside){ "the recorded", give_result, result },
	                         error);
}
