#include "repl/model/xla/compile.h"

#include "history/lineage/links.h"
#include "ir/base/suggest.h"
#include "ir/devices/partitioning.h"
#include "ir/graph/edit.h"
#include "ir/graph/query.h"
#include "ir/text/print.h"
#include "ir/text/read.h"
#include "ir/verify/verify.h"
#include "repl/model/assumptions.h"
#include "repl/model/layout/inputs.h"
#include "repl/model/layout/run.h"
#include "repl/model/resolve.h"
#include "repl/model/xla/python.h"

#include <ftw.h>

enum { MOST_DEVICES = 1024, OPEN_FOLDERS = 8 };

Revision *
xla_source_of(Revision *revision)
{
	while (revision->kind == REVISION_DUMP && revision->parent)
		revision = revision->parent;
	return revision;
}

static const char *
loss_in(const HloInstr *instr)
{
	if (IS_ONE_OF(instr->op, HLO_FUSION, HLO_BITCAST))
		return hlo_intern_printf("%s is a %s", hlo_instr_label(instr), hlo_instr_opcode_name(instr));
	if (instr->control && instr->control->n_predecessors)
		return hlo_intern_printf("%s has a control dependency", hlo_instr_label(instr));
	if (instr->op == HLO_CONSTANT && instr->literal && instr->literal->elided)
		return hlo_intern_printf(
		    "the values of %s were left out, for want of --xla_dump_large_constants",
		    hlo_instr_label(instr));
	return NULL;
}

/* XLA takes a module only through StableHLO. Gives what that would lose, or NULL. */
static const char *
find_loss(const Revision *revision, const HloModule *module)
{
	if (hlo_module_is_scheduled(module))
		return "it has a schedule";
	if (hlo_module_is_partitioned(module))
		return "it is partitioned";
	if (layout_run_before(revision))
		return "its layouts are assigned";
	for (const Revision *each = revision; each != revision_origin(revision); each = each->parent)
		if (g_str_has_prefix(each->pass, "shardy") && hlo_module_partition_count(module) > 1)
			return "its shardings are propagated";
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (loss_in(instr))
				return loss_in(instr);
	return NULL;
}

static bool
require_faithful(Workspace *ws, const Revision *revision, const HloModule *module, GError **error)
{
	const char *loss = find_loss(revision, module);
	if (!loss)
		return true;
	for (Revision *earlier = revision->parent; earlier; earlier = earlier->parent) {
		earlier = xla_source_of(earlier);
		g_autoptr(HloModule) then = workspace_read(ws, earlier, NULL);
		if (then && !find_loss(earlier, then))
			return hlo_fail(error,
			                "XLA cannot be given revision %" PRId64
			                " faithfully, since %s; revision %" PRId64
			                " can be, so :goto %" PRId64,
			                revision->number, loss, earlier->number, earlier->number);
	}
	return hlo_fail(error,
	                "XLA cannot be given this module faithfully, since %s; load its StableHLO, or its "
	                "state before optimizations",
	                loss);
}

static void
add_leaves(json_t *list, const HloShape *shape)
{
	for (size_t i = 0; i < shape->n_leaves; i++) {
		const HloShape *leaf = hlo_shape_leaf(shape, i);
		json_t *dims = json_array();
		for (size_t d = 0; d < leaf->rank; d++)
			json_array_append_new(dims, json_integer(leaf->dims[d]));
		bool is_usual = !leaf->has_layout || leaf->layout->bare == hlo_layout_row_major(leaf->rank);
		json_array_append_new(list, json_pack("{s:s, s:o, s:s, s:b}", "type",
		                                      hlo_types[leaf->type].name, "dims", dims, "layout",
		                                      is_usual ? "default" : leaf->layout->bare->text,
		                                      "donated", false));
	}
}

/* Tuples are flattened on the way. */
static json_t *
parameter_leaf(const XlaProgram *program, const HloInstr *parameter, size_t leaf)
{
	for (int64_t i = 0; i < parameter->parameter_number; i++)
		leaf += program->module->entry->parameters[i]->shape->n_leaves;
	return json_array_get(json_object_get(program->request, "parameters"), leaf);
}

/* XLA's way to ask for a layout inside a program. */
static void
constrain_layout(HloInstr *instr, const char *layout)
{
	const char *shape = hlo_intern_printf("%s%s", hlo_shape_text(instr->shape->plain), layout);
	g_autoptr(GBytes) text = hlo_bytes_of(
	    hlo_text(hlo_intern_printf("HloModule m\nENTRY e { x = %s parameter(0)\n pin = %s "
	                               "custom-call(x), custom_call_target=\"LayoutConstraint\", "
	                               "operand_layout_constraints={%s} }",
	                               shape, shape, shape)));
	g_autoptr(HloModule) pattern = hlo_read_module(text, "a pin", NULL);
	HloNewInstr call = hlo_instr_like(pattern->entry->root);
	call.operands = &instr;
	call.origin = NULL;
	hlo_replace_uses(instr, hlo_add(instr->computation, instr->next, &call));
}

static bool
apply_pin(XlaProgram *program, const json_t *pin, GError **error)
{
	const HloComputation *entry = program->module->entry;
	const char *name = json_string_value(json_object_get(pin, "instruction")),
	           *layout = json_string_value(json_object_get(pin, "layout")),
	           *typed = json_string_value(json_object_get(pin, "typed"));
	size_t leaf = (size_t)json_integer_value(json_object_get(pin, "leaf"));
	HloInstr *instr =
	    !name ? entry->root
	          : instr_name_find(
	                program->module,
	                (InstrName){ json_string_value(json_object_get(pin, "computation")), name });
	const HloShape *array =
	    instr && leaf < instr->shape->n_leaves ? hlo_shape_leaf(instr->shape, leaf) : NULL;
	const HloLayout *order = array && layout ? parse_layout(layout, array->rank, NULL) : NULL;
	if (!array || (layout && (!order || order->rank != array->rank)))
		return hlo_fail(error, "the pin '%s' does not fit revision %" PRId64 "; :unpin it", typed,
		                program->revision->number);
	json_t *edge = hlo_instr_is_argument(instr) && name ? parameter_leaf(program, instr, leaf)
	               : instr == entry->root
	                   ? json_array_get(json_object_get(program->request, "results"), leaf)
	                   : NULL;
	if (edge)
		json_object_set_new(edge, "layout", json_string(order ? order->bare->text : "auto"));
	else if (order && hlo_shape_is_array(instr->shape))
		constrain_layout(instr, order->bare->text);
	else
		return hlo_fail(error, "XLA takes no pin like '%s'; pin an instruction that gives one array",
		                typed);
	program->n_pins++;
	return true;
}

/* Pins and assumptions go by names, which belong to the revision that the user sees. */
static bool
apply_pins_and_donations(XlaProgram *program, const RevisionView *view, GError **error)
{
	bool is_shown = program->revision == workspace_current(program->workspace);
	g_autoptr(GArray) donated = donations_assumed(view);
	for (guint i = 0; is_shown && i < donated->len; i++, program->n_donated++) {
		HloLeaf leaf = g_array_index(donated, HloLeaf, i);
		json_object_set_new(parameter_leaf(program, leaf.instr, leaf.leaf), "donated", json_true());
	}
	const json_t *pins = workspace_pins(program->workspace);
	for (size_t i = 0; is_shown && i < json_array_size(pins); i++)
		if (!apply_pin(program, json_array_get(pins, i), error))
			return false;
	program->text = hlo_module_modern_text(program->module);
	hlo_journal_reset(program->module);
	return true;
}

static json_t *
new_request(const XlaProgram *program, XlaOptions given, GError **error)
{
	json_auto_t *flags = json_object();
	for (char *const *flag = given.flags; *flag; flag++) {
		const char *sign = strchr(*flag, '=');
		if (!sign || !g_str_has_prefix(*flag, "xla_") ||
		    json_object_setn_new(flags, *flag, (size_t)(sign - *flag), json_of_text(sign + 1)))
			return hlo_fail_null(
			    error, "'%s' is no flag; write one as in xla_cpu_enable_fast_math=true", *flag);
	}
	json_t *parameters = json_array(), *results = json_array();
	HloSignature signature = hlo_module_entry_layout(program->module);
	add_leaves(parameters, signature.parameters);
	add_leaves(results, signature.result);
	return json_pack(
	    "{s:O, s:o, s:o, s:I, s:I, s:o, s:o}", "flags", flags, "disabled", json_of_text(given.disabled),
	    "gpu", json_of_text(given.gpu), "replicas", (json_int_t)program->devices.replicas.n, "partitions",
	    (json_int_t)program->devices.partitions.n, "parameters", parameters, "results", results);
}

XlaProgram *
xla_program_new(Workspace *ws, Revision *revision, XlaOptions given, GError **error)
{
	if (revision_is_half_played(revision))
		return hlo_fail_null(error, "a pass is half played; :continue or :abort it first");
	g_autoptr(XlaProgram) program = g_new(XlaProgram, 1);
	*program = (XlaProgram){ ws, revision, .module = workspace_read(ws, revision, error) };
	if (!program->module || !hlo_require_valid(program->module, "compile", error) ||
	    !require_faithful(ws, revision, program->module, error))
		return NULL;
	g_autoptr(RevisionView) view = view_new(ws, program->module, revision);
	if (!view_devices(view, &program->devices, error))
		return NULL;
	if (hlo_devices_total(&program->devices) > MOST_DEVICES)
		return hlo_fail_null(
		    error, "hlosh compiles for at most %d devices; lower the program for a smaller mesh",
		    MOST_DEVICES);
	program->request = new_request(program, given, error);
	return program->request && apply_pins_and_donations(program, view, error) ? g_steal_pointer(&program)
	                                                                          : NULL;
}

void
xla_program_free(XlaProgram *program)
{
	g_clear_pointer(&program->module, hlo_module_unref);
	g_clear_pointer(&program->text, g_bytes_unref);
	json_decref(program->request);
	g_free(program);
}

bool
xla_folder_make(XlaFolder *folder, GError **error)
{
	g_autoptr(GError) cause = NULL;
	folder->path = g_dir_make_tmp("hlosh-XXXXXX", &cause);
	return folder->path ||
	       hlo_fail(error, "%s; set TMPDIR to a folder that can be written", cause->message);
}

static int
remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int type,
             G_GNUC_UNUSED struct FTW *place)
{
	return remove(path);
}

void
xla_folder_clear(XlaFolder *folder)
{
	if (folder->path)
		nftw(folder->path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
	g_clear_pointer(&folder->path, g_free);
}

static const char *
disabled_of(const XlaProgram *program)
{
	return json_string_value(json_object_get(program->request, "disabled"));
}

static const char *
word_of(const PythonReply *reply, const char *key)
{
	const char *word = json_string_value(json_object_get(reply->fields, key));
	return g_intern_string(word ? word : "unknown");
}

static bool
compile_with(XlaProgram *program, const char *folder, const char *passes, const char *disabled,
             GError **error)
{
	json_t *request = json_copy(program->request);
	json_object_update_new(request, json_pack("{s:o, s:s, s:o}", "dump", json_of_text(folder), "passes",
	                                          passes, "disabled", json_of_text(disabled)));
	g_auto(PythonReply) reply = { 0 };
	if (!python_ask(program->workspace, "compile", request, program->text, &reply, error))
		return false;
	program->platform = word_of(&reply, "platform");
	program->jaxlib = word_of(&reply, "jaxlib");
	return true;
}

bool
xla_compile(XlaProgram *program, const XlaFolder *dump, const char *also_disabled, GError **error)
{
	const char *given = disabled_of(program);
	return compile_with(program, dump ? dump->path : NULL, ".*",
	                    given && also_disabled ? hlo_intern_printf("%s,%s", given, also_disabled)
	                    : given                ? given
	                                           : also_disabled,
	                    error);
}

static bool
was_seen(const LoadedModule *module, const char *pass)
{
	for (guint i = 0; i < module->revisions->len; i++) {
		const Revision *revision = module->revisions->pdata[i];
		if (revision->kind == REVISION_DUMP && revision->pipeline &&
		    g_str_equal(revision->pass, pass) && !g_str_has_prefix(pass, DUMP_SEVERAL_PASSES))
			return true;
	}
	return false;
}

static bool
require_pass_in(const DumpModule *dump, const char *name, GError **error)
{
	Suggestion suggestion = { .typed = name };
	/* In the names of files, a blank has become _. */
	g_autofree char *spelled = g_strdelimit(g_strdup(name), " ", '_');
	for (guint i = 0; i < dump->files->len; i++) {
		const DumpFile *file = &g_array_index(dump->files, DumpFile, i);
		if (g_strcmp0(file->after, spelled) == 0 || g_strcmp0(file->pipeline, spelled) == 0)
			return true;
		if (file->after)
			suggestion_consider(&suggestion, file->after);
	}
	g_autofree char *advice =
	    suggestion_text(&suggestion, "", "after :xla compile, :log names those that act");
	return hlo_fail(error, "this XLA runs no pass named '%s' on the module; %s", name, advice);
}

bool
xla_require_passes(XlaProgram *program, GError **error)
{
	g_auto(GStrv) names = g_strsplit(disabled_of(program) ? disabled_of(program) : "", ",", -1);
	bool all_seen = true;
	for (char **name = names; *name; name++)
		all_seen &= was_seen(program->revision->module, *name);
	g_auto(XlaFolder) folder = { 0 };
	/* With this pattern, XLA writes a file after every pass. If it fails, that may be why one is
	 * disabled. */
	if (all_seen || !xla_folder_make(&folder, NULL) ||
	    !compile_with(program, folder.path, ".+", NULL, NULL))
		return !hlo_interrupted(error);
	g_autoptr(GPtrArray) dumps = dump_scan(folder.path, NULL);
	for (char **name = names; dumps && *name; name++)
		if (!require_pass_in(dumps->pdata[0], *name, error))
			return false;
	return true;
}

bool
xla_keep_snapshots(XlaProgram *program, const XlaFolder *dump, const char *script, GError **error)
{
	g_autoptr(GPtrArray) dumps = dump_scan(dump->path, NULL);
	return dumps ? workspace_add_branch(program->workspace, dumps->pdata[0], program->revision, script,
	                                    error)
	             : !hlo_interrupted(error);
}
