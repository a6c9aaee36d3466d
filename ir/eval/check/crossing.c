/* Both modules run on all partitions. The second gets its shards of the first one's arguments, and what each
 * partition gives is compared with its part of the whole result. */
#include "ir/eval/check/checker.h"
#include "ir/eval/values/shards.h"
#include "ir/graph/query.h"

static bool
fits(const Crossing *crossing, const HloSharding *sharding, const HloShape *whole, const HloShape *shard,
     HloSpec *spec)
{
	return hlo_spec_of(&crossing->mesh, sharding, spec) && !spec->manual && !spec->unreduced &&
	       hlo_shard_shape(&crossing->mesh, spec, whole) == shard->plain;
}

static bool
parameter_spec(const Crossing *crossing, size_t number, size_t leaf, HloSpec *spec)
{
	const HloInstr *whole = crossing->whole->entry->parameters[number],
	               *sharded = crossing->sharded->entry->parameters[number];
	return whole->shape->n_leaves == sharded->shape->n_leaves &&
	       fits(crossing, hlo_sharding_leaf(hlo_instr_sharding(sharded), sharded->shape, leaf),
	            hlo_shape_leaf(whole->shape, leaf), hlo_shape_leaf(sharded->shape, leaf), spec);
}

static bool
check_parameters(const Crossing *crossing, GError **error)
{
	const HloComputation *entry = crossing->whole->entry;
	if (entry->n_parameters != crossing->sharded->entry->n_parameters)
		return hlo_fail(error, "their parameters differ in number");
	for (size_t i = 0; i < entry->n_parameters; i++) {
		HloSpec spec;
		for (size_t leaf = 0; leaf < entry->parameters[i]->shape->n_leaves; leaf++)
			if (!parameter_spec(crossing, i, leaf, &spec))
				return hlo_fail(error,
				                "the sharding of parameter %zu does not cut its whole shape "
				                "into the partitioned one",
				                i);
	}
	return true;
}

/* The partitioner drops the root's sharding, and the input's is a placeholder where propagation may choose.
 */
static bool
find_result_specs(Crossing *crossing, const HloSharding *propagated, GError **error)
{
	const HloInstr *root = crossing->whole->entry->root;
	const HloShape *sharded = crossing->sharded->entry->root->shape;
	if (root->shape->n_leaves != sharded->n_leaves)
		return hlo_fail(error, "their results differ in number");
	for (size_t leaf = 0; leaf < sharded->n_leaves; leaf++) {
		const HloShape *whole = hlo_shape_leaf(root->shape, leaf),
		               *shard = hlo_shape_leaf(sharded, leaf);
		bool is_known =
		    propagated || !hlo_sharding_is_free(crossing->whole, HLO_ATTR_PROPAGATE_TO_OUTPUT, leaf);
		const HloSharding *sharding =
		    is_known ? hlo_sharding_leaf(propagated ? propagated : hlo_instr_sharding(root),
		                                 root->shape, leaf)
		             : NULL;
		HloSpec spec;
		if (!fits(crossing, sharding, whole, shard, &spec))
			return hlo_fail(error,
			                "nothing says which part of result %zu each partition holds; dump "
			                "with --xla_dump_hlo_pass_re=spmd",
			                leaf);
		g_array_append_val(crossing->result_specs, spec);
	}
	return true;
}

/* Shardy adds a manual region to sum them, which would count a whole value several times. */
static bool
has_partial_sums(const HloModule *module)
{
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			const HloSharding *sharding = hlo_instr_sharding(instr);
			const char *shardy = hlo_instr_frontend_attribute(instr, "xla.sdy.sharding");
			if ((sharding && strstr(sharding->text, "unreduced")) ||
			    (shardy && strstr(shardy, "unreduced")))
				return true;
		}
	}
	return false;
}

bool
crossing_init(Crossing *crossing, const HloModule *whole, const HloModule *sharded,
              const HloEvalOptions *options, GError **error)
{
	*crossing = (Crossing){ whole, sharded, hlo_eval_mesh(whole, options, options->partitions),
		                .result_specs = g_array_new(FALSE, FALSE, sizeof(HloSpec)) };
	if (has_partial_sums(whole))
		return hlo_fail(
		    error, "the first has unreduced values, which are partial sums without a whole value");
	return check_parameters(crossing, error) &&
	       find_result_specs(crossing, options->result_sharding, error);
}

void
crossing_clear(Crossing *crossing)
{
	g_clear_pointer(&crossing->result_specs, g_array_unref);
}

static HloValue *
shard_argument(size_t number, const HloDevices *devices, size_t device, const void *data)
{
	const Crossing *crossing = data;
	g_autoptr(HloValue) whole =
	    hlo_eval_argument(crossing->whole->entry->parameters[number], &crossing->trial, devices, device);
	HloValue *value = hlo_value_zeros(crossing->sharded->entry->parameters[number]->shape);
	for (size_t leaf = 0; leaf < whole->shape->n_leaves; leaf++) {
		HloSpec spec;
		if (!hlo_shape_is_array(hlo_shape_leaf(whole->shape, leaf)) ||
		    !parameter_spec(crossing, number, leaf, &spec))
			continue;
		g_autoptr(HloValue) shard =
		    hlo_value_shard(&crossing->mesh, &spec, hlo_value_leaf(whole, leaf), (int64_t)device);
		HloValue *array = hlo_value_leaf(value, leaf);
		memcpy(array->data, shard->data, (size_t)MIN(array->shape->bytes, shard->shape->bytes));
	}
	return value;
}

HloEvalOptions
crossing_options(Crossing *crossing, HloEvalOptions options)
{
	crossing->trial = options;
	options.arguments = NULL;
	options.arguments_are_whole = false;
	options.make_argument = shard_argument;
	options.argument_data = crossing;
	return options;
}

void
crossing_trim_outputs(const Crossing *crossing, GArray *outputs, bool are_whole, GPtrArray *owner)
{
	for (guint i = 0; i < outputs->len; i++) {
		RunOutput *output = &g_array_index(outputs, RunOutput, i);
		const HloSpec *spec =
		    output->leaf < 0 ? NULL : &g_array_index(crossing->result_specs, HloSpec, output->leaf);
		const HloShape *whole =
		    spec ? hlo_shape_leaf(crossing->whole->entry->root->shape, (size_t)output->leaf) : NULL;
		if (!spec || !spec->n_parts ||
		    (are_whole ? whole->plain : hlo_shard_shape(&crossing->mesh, spec, whole)) !=
		        output->array->shape)
			continue;
		g_autoptr(HloValue) shard =
		    are_whole ? hlo_value_shard(&crossing->mesh, spec, output->array, (int64_t)output->device)
		              : hlo_value_ref(output->array);
		output->array =
		    hlo_value_unpadded(&crossing->mesh, spec, whole, shard, (int64_t)output->device);
		g_ptr_array_add(owner, output->array);
	}
}
