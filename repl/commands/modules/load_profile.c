/* :load for a profile, and :profile. */
#include "ir/proto/proto.h"
#include "ir/text/read.h"
#include "repl/commands/modules/load.h"
#include "repl/model/time/profiles.h"
#include "repl/views/device/time.h"

char *
locate_profile(Output *out, const char *path)
{
	guint n_hosts;
	char *found = find_xspace(path, &n_hosts);
	if (found && n_hosts > 1)
		out_note(
		    out,
		    "%s has the profiles of %u hosts, and this is %s; name another's file to see that one",
		    path, n_hosts, found);
	return found;
}

static void
report_timing(const Call *call)
{
	RevisionView *view = workspace_view(call->workspace, NULL);
	const Timing *timing = view ? view_timing(view) : NULL;
	if (timing)
		out_timing_in_brief(call->out, timing);
}

bool
load_profile(const Call *call, GBytes *bytes, LoadSource source, GError **error)
{
	g_autoptr(Profile) profile = profile_read(bytes, source.label, error);
	const ProfiledProgram *program =
	    profile ? choose_program(profile, call_option(call, "--module"), source.label, error) : NULL;
	if (!program)
		return false;
	if (!program->proto.n)
		return hlo_fail(
		    error,
		    "%s has the times of %s, but not its module; :load the dump of that run, and then "
		    "give this file to :profile",
		    source.label, program->name);
	g_auto(HloProtoModule) proto = { 0 };
	g_autoptr(HloModule) module = read_profiled_module(program, source.label, &proto, error);
	g_autoptr(GBytes) timing = module ? timing_to_keep(profile, program, module) : NULL;
	if (!module || hlo_interrupted(error) ||
	    !workspace_add_with(call->workspace, module,
	                        (ModuleExtras){ proto.allocations, .timing = timing },
	                        backend_of_program(program), call_option(call, "--as"), source.path, error))
		return false;
	if (proto.warning)
		out_note(call->out, "warning: %s", proto.warning);
	report_loaded(call->out, call->workspace);
	out_field(call->out, "modules",
	          json_pack("[o]", json_of_text(workspace_current(call->workspace)->module->name)));
	report_timing(call);
	if (profile->programs->len > 1)
		out_styled(call->out, STYLE_FAINT, "the profile has %s; :modules lists them\n",
		           words_count(profile->programs->len, "program").text);
	return true;
}

bool
attach_profile(const Call *call, Revision *revision, const char *path, GError **error)
{
	Workspace *ws = call->workspace;
	g_autofree char *found = locate_profile(call->out, path);
	if (!found && g_file_test(path, G_FILE_TEST_IS_DIR))
		return hlo_fail(
		    error, "%s holds no .xplane.pb; give the folder that jax.profiler.trace wrote", path);
	path = found ? found : path;
	g_autoptr(GBytes) bytes = hlo_read_bytes(path, error);
	g_autoptr(Profile) profile = bytes ? profile_read(bytes, path, error) : NULL;
	g_autoptr(HloModule) module = profile ? workspace_read(ws, revision, error) : NULL;
	const ProfiledProgram *program =
	    module ? match_program(profile, module, call_option(call, "--module"), path, error) : NULL;
	g_autoptr(GBytes) timing = program ? timing_to_keep(profile, program, module) : NULL;
	bool moves = revision != workspace_current(ws);
	if (!timing || hlo_interrupted(error) || !workspace_attach_timing(ws, revision, timing, error))
		return false;
	if (moves) {
		g_autofree char *position = workspace_position(ws);
		out_text(call->out, "now at %s, which is what ran\n", position);
	}
	if (!program->proto.n)
		out_note(call->out, "%s holds no module, so it was matched by names alone", path);
	out_field(call->out, "revision", json_integer(revision->number));
	out_field(call->out, "by_names_alone", json_boolean(!program->proto.n));
	report_timing(call);
	return true;
}

static bool
run_profile(const Call *call, GError **error)
{
	if (workspace_is_stepping(call->workspace))
		return hlo_fail(error, "a pass is half played, and this state never ran; :abort it first");
	return attach_profile(call, last_snapshot_from(workspace_current(call->workspace)), call->args[0],
	                      error);
}

const Command command_profile = {
	.name = "profile",
	.usage = ":profile PATH [--module ID]",
	.summary = "Attach measured times to the open module or dump",
	.help = "PATH is the folder that jax.profiler.trace wrote, its .xplane.pb, or a trace.json.gz.\n"
	        "The times go to a dump's last snapshot, and stay in the history. A profile of another "
	        "program is refused.",
	.example = ":profile profile",
	.args = { ARG_PATH },
	.options = OPTIONS({ "--module", "ID", "which program, of several that fit" }),
	.traits = NEEDS_MODULE,
	.run = run_profile,
};
