#include "history/store/backend.h"

#include "ir/graph/query.h"

static const struct {
	const char *name;
	const char *file;       /* a pattern for the last snapshot, a side file, or one of its own passes */
	const char *targets[4]; /* how the targets of its custom calls start; ends at NULL */
	const char *config_key;
} signs[] = {
	[BACKEND_UNKNOWN] = { .name = "unknown" },
	[BACKEND_CPU] = { "cpu",
	                  "\\.cpu_after_optimizations|\\.HLO_passes_through_layout_assignment\\.",
	                  { "__onednn", "lapack_" },
	                  "outer_dimension_partitions" },
	[BACKEND_GPU] = { "gpu",
	                  "[._]gpu_after_optimizations|\\.gpu_target_config\\.pbtxt",
	                  { "__cublas", "__cudnn", "__triton" },
	                  "operation_queue_id" },
	[BACKEND_TPU] = { "tpu",
	                  "\\.tpu_comp_env\\.txt|\\.\\d{4,}\\.(.*\\.(after|before)_)?tpu",
	                  { "tpu_custom_call" },
	                  "scoped_memory_configs" },
};

const char *
backend_name(Backend backend)
{
	return signs[backend].name;
}

Backend
backend_named(const char *name)
{
	Backend backend = BACKEND_TPU;
	while (backend && strcmp(name, signs[backend].name) != 0)
		backend--;
	return backend;
}

Backend
backend_of_file(const char *path)
{
	g_autofree char *name = path ? g_path_get_basename(path) : NULL;
	for (Backend backend = BACKEND_CPU; name && backend <= BACKEND_TPU; backend++)
		if (g_regex_match_simple(signs[backend].file, name, G_REGEX_RAW, 0))
			return backend;
	return BACKEND_UNKNOWN;
}

static bool
has_tiles(const HloShape *shape)
{
	for (size_t i = 0; shape && i < shape->n_elements; i++)
		if (has_tiles(shape->elements[i]))
			return true;
	return shape && shape->layout && shape->layout->extras.n_tiles;
}

static bool
config_holds(const HloInstr *instr, const char *word)
{
	const HloAttr *config = hlo_instr_attr(instr, HLO_ATTR_BACKEND_CONFIG);
	return config && memmem(config->text.at, config->text.n, word, strlen(word));
}

static Backend
backend_of_instr(const HloInstr *instr)
{
	/* A tuple's leaves are seen where they are made or read. */
	if (instr->shape->layout && has_tiles(instr->shape))
		return BACKEND_TPU;
	const HloAttr *target = hlo_instr_attr(instr, HLO_ATTR_CUSTOM_CALL_TARGET);
	for (Backend backend = BACKEND_CPU; backend <= BACKEND_TPU; backend++) {
		for (const char *const *start = signs[backend].targets; target && *start; start++)
			if (g_str_has_prefix(target->string, *start))
				return backend;
		if (config_holds(instr, signs[backend].config_key))
			return backend;
	}
	/* Triton and cuDNN also appear as kinds of fusion. */
	bool is_gpu_fusion =
	    instr->op == HLO_FUSION && (config_holds(instr, "__triton") || config_holds(instr, "__cudnn"));
	return is_gpu_fusion ? BACKEND_GPU : BACKEND_UNKNOWN;
}

Backend
backend_of_module(const HloModule *module)
{
	HloSignature entry = hlo_module_entry_layout(module);
	Backend found =
	    has_tiles(entry.parameters) || has_tiles(entry.result) ? BACKEND_TPU : BACKEND_UNKNOWN;
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			Backend backend = backend_of_instr(instr);
			if (backend && found && backend != found)
				return BACKEND_UNKNOWN;
			found = backend ? backend : found;
		}
	}
	return found;
}

const char *
backend_words(Backend backend)
{
	static const char *const words[] = { "", ", for the CPU", ", for the GPU", ", for the TPU" };
	return words[backend];
}
