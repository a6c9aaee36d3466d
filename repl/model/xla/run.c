#include "repl/model/xla/run.h"

#include "ir/devices/partitioning.h"
#include "ir/library/calls.h"
#include "repl/model/questions/running.h"
#include "repl/model/words.h"
#include "repl/model/xla/python.h"

/* Without one of these, XLA gives wrong values and no error, so a right one would prove nothing. */
static const char *const required_passes[] = {
	"layout-assignment",    "copy-insertion", "spmd-partitioner",     "spmd-partitioning",  "shardy-xla",
	"sharding-propagation", "scheduler",      "sub-byte-size-setter", "flatten-call-graph", NULL
};

static bool
decline(GError **error, const char *why)
{
	g_set_error_literal(error, HLO_ERROR, HLO_ERROR_UNDECIDED, why);
	return false;
}

static bool
has_plain_leaves(const HloShape *shape)
{
	for (size_t i = 0; i < shape->n_leaves; i++)
		if (!hlo_shape_is_array(hlo_shape_leaf(shape, i)) || hlo_shape_leaf(shape, i)->dynamic)
			return false;
	return true;
}

/* A callback's config holds an address or an index in the process that made it. */
static bool
leaves_the_program(const HloInstr *instr)
{
	if (instr->op != HLO_CUSTOM_CALL)
		return IS_ONE_OF(instr->op, HLO_INFEED, HLO_OUTFEED) ||
		       hlo_instr_flag(instr, HLO_ATTR_IS_HOST_TRANSFER);
	const HloLibraryCall *call = hlo_library_call(instr);
	const char *target = hlo_instr_attr(instr, HLO_ATTR_CUSTOM_CALL_TARGET)->string;
	return !hlo_instr_annotates_sharding(instr) && !g_str_has_prefix(target, "xla.sdy.") &&
	       !g_str_has_prefix(target, "lapack_") && !g_str_equal(target, "LayoutConstraint") &&
	       !(call && call->kind != HLO_CALL_OPAQUE);
}

bool
xla_require_runnable(const XlaProgram *program, GError **error)
{
	const HloModule *module = program->module;
	bool is_plain = has_plain_leaves(module->entry->root->shape);
	for (size_t i = 0; i < module->entry->n_parameters; i++)
		is_plain &= has_plain_leaves(module->entry->parameters[i]->shape);
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (leaves_the_program(instr))
				return decline(
				    error,
				    hlo_intern_printf(
				        "%s reaches outside the program, which hlosh does not let XLA run; "
				        ":extract a part without it",
				        hlo_instr_label(instr)));
	if (lacks_device_count(module, &program->devices))
		return decline(
		    error, "it has collectives, and nothing gives the number of devices; :set replicas N");
	return is_plain ||
	       decline(
	           error,
	           "its entry has tokens or dynamic sizes, which hlosh cannot pass to XLA; :extract a part");
}

/* Each leaf in turn, for each replica. Partitions share their arguments, which the child cuts up. */
static GBytes *
pack_arguments(const XlaProgram *program, const GPtrArray *by_device)
{
	GString *data = g_string_new(NULL);
	const HloComputation *entry = program->module->entry;
	for (size_t i = 0; i < entry->n_parameters; i++) {
		for (size_t leaf = 0; leaf < entry->parameters[i]->shape->n_leaves; leaf++) {
			for (guint device = 0; device < by_device->len;
			     device += (guint)program->devices.partitions.n) {
				const HloValue *array =
				    hlo_value_leaf(((GPtrArray *)by_device->pdata[device])->pdata[i], leaf);
				g_string_append_len(data, array->data,
				                    array->shape->count *
				                        hlo_types[array->shape->type].bytes);
			}
		}
	}
	return g_string_free_to_bytes(data);
}

static GPtrArray *
unpack_results(const XlaProgram *program, HloText data, GError **error)
{
	const HloShape *result = program->module->entry->root->shape;
	size_t n_partitions = (size_t)program->devices.partitions.n,
	       n_devices = hlo_devices_total(&program->devices);
	g_autoptr(GPtrArray) by_device = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	while (by_device->len < n_devices)
		g_ptr_array_add(by_device, hlo_value_list_new());
	for (size_t leaf = 0; leaf < result->n_leaves; leaf++) {
		for (size_t first = 0; first < n_devices; first += n_partitions) {
			g_autoptr(HloValue) array = hlo_value_new(hlo_shape_leaf(result, leaf)->plain);
			size_t size = (size_t)(array->shape->count * hlo_types[array->shape->type].bytes);
			if (size > data.n)
				return hlo_fail_null(error, "XLA's result is smaller than the module says");
			if (size)
				memcpy(array->data, data.at, size);
			data = (HloText){ data.at + size, data.n - size };
			for (size_t device = first; device < first + n_partitions; device++)
				g_ptr_array_add(by_device->pdata[device], hlo_value_ref(array));
		}
	}
	return g_steal_pointer(&by_device);
}

typedef struct {
	XlaProgram *program;
	const char *also_disabled;
	bool is_compiled;
} XlaRunner;

static GPtrArray *
run_on(const GPtrArray *arguments, void *data, GError **error)
{
	XlaRunner *runner = data;
	XlaProgram *program = runner->program;
	if (!runner->is_compiled && !xla_compile(program, NULL, runner->also_disabled, error))
		return NULL;
	runner->is_compiled = true;
	g_autoptr(GBytes) packed = pack_arguments(program, arguments);
	g_auto(PythonReply) reply = { 0 };
	return python_ask(program->workspace, "run", json_object(), packed, &reply, error)
	           ? unpack_results(program, hlo_text_of(reply.data), error)
	           : NULL;
}

HloCheck
xla_check(XlaProgram *program, const HloEvalOptions *options, const char *also_disabled, GError **error)
{
	XlaRunner runner = { program, also_disabled, false };
	HloEvalOptions whole = *options;
	whole.arguments_are_whole = true;
	if (!xla_require_runnable(program, error))
		return (HloCheck){ .verdict = HLO_NOT_CHECKED };
	whole.flush_subnormals = true;
	return hlo_check_outside(program->module, &whole, &(HloOutside){ "XLA's", run_on, &runner }, error);
}

bool
xla_profile(XlaProgram *program, const HloEvalOptions *options, int64_t n_steps, const XlaFolder *folder,
            GError **error)
{
	HloEvalOptions whole = *options;
	whole.arguments_are_whole = true;
	double bytes = 0;
	for (size_t i = 0; i < program->module->entry->n_parameters; i++)
		bytes += (double)program->module->entry->parameters[i]->shape->bytes *
		         (double)hlo_devices_total(&program->devices);
	if (options->budget.bytes && bytes > (double)options->budget.bytes)
		return hlo_fail(error, "its arguments would take %s; raise :set eval-memory",
		                words_size(bytes).text);
	g_autoptr(GPtrArray) arguments = hlo_arguments_by_device(program->module, &whole, &program->devices);
	g_autoptr(GBytes) packed = pack_arguments(program, arguments);
	g_auto(PythonReply) reply = { 0 };
	return python_ask(
	    program->workspace, "profile",
	    json_pack("{s:o, s:I}", "folder", json_of_text(folder->path), "steps", (json_int_t)n_steps),
	    packed, &reply, error);
}

static bool
try_without_each(XlaProgram *program, const GPtrArray *snapshots, const HloEvalOptions *options,
                 XlaCulprit *answer, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	for (guint i = 1; i < snapshots->len; i++) {
		const Revision *revision = snapshots->pdata[i];
		void *pass = (void *)g_intern_string(revision->pass);
		if (!revision->pipeline || !revision_is_one_pass(revision) || !g_hash_table_add(seen, pass))
			continue;
		hlo_progress("compiling without each pass", i, snapshots->len);
		g_autoptr(GError) cause = NULL;
		HloVerdict verdict = g_strv_contains(required_passes, pass)
		                         ? HLO_NOT_CHECKED
		                         : xla_check(program, options, pass, &cause).verdict;
		if (hlo_interrupted(error))
			return false;
		if (verdict != HLO_DIFFERENT)
			g_ptr_array_add(verdict == HLO_SAME ? answer->menders : answer->required, pass);
		answer->n_tried += verdict != HLO_NOT_CHECKED;
	}
	return true;
}

static HloVerdict
verdict_on(const XlaProgram *program, Revision *snapshot, const HloEvalOptions *options)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(HloModule) module = workspace_read(program->workspace, snapshot, NULL);
	ModulePair pair = {
		program->module, module, "the source", "the snapshot", program->revision, snapshot
	};
	return module ? ask_same(program->workspace, &pair, options, &cause).verdict : HLO_NOT_CHECKED;
}

/* A snapshot is named only if the one before it is right. */
static void
find_first_wrong(const XlaProgram *program, const GPtrArray *snapshots, const HloEvalOptions *options,
                 XlaCulprit *answer)
{
	HloVerdict last = verdict_on(program, snapshots->pdata[snapshots->len - 1], options),
	           before = HLO_SAME;
	answer->end_is_right = last == HLO_SAME;
	for (guint i = 0; !answer->end_is_right && i < snapshots->len && !hlo_interrupted(NULL); i++) {
		hlo_progress("evaluating snapshots", i, snapshots->len);
		HloVerdict verdict = verdict_on(program, snapshots->pdata[i], options);
		if (verdict == HLO_DIFFERENT) {
			answer->first_wrong = before == HLO_SAME ? snapshots->pdata[i] : NULL;
			return;
		}
		before = verdict;
	}
}

bool
xla_find_culprit(XlaProgram *program, Revision *end, const HloEvalOptions *options, XlaCulprit *answer,
                 GError **error)
{
	*answer = (XlaCulprit){ .menders = g_ptr_array_new(), .required = g_ptr_array_new() };
	g_autoptr(GPtrArray) snapshots = g_ptr_array_new();
	for (Revision *each = end; each != program->revision; each = each->parent)
		g_ptr_array_insert(snapshots, 0, each);
	if (!try_without_each(program, snapshots, options, answer, error))
		return false;
	find_first_wrong(program, snapshots, options, answer);
	return !hlo_interrupted(error);
}

void
xla_culprit_clear(XlaCulprit *answer)
{
	g_clear_pointer(&answer->menders, g_ptr_array_unref);
	g_clear_pointer(&answer->required, g_ptr_array_unref);
}
