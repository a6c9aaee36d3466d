/* The keys of `:set`. Whoever needs one asks the workspace for it by name. */
#include "ir/base/limits.h"
#include "ir/base/suggest.h"
#include "passes/timing/limits.h"
#include "repl/shell/command.h"

static const Setting settings[] = {
	{ "args", .help = "the arguments that :eval, :check and :xla use without --args or --seed" },
	{ "check", "off", "Run :check after each pass that changes the module", .choices = "on|off" },
	{ "color", "on", "colour on a terminal, unless NO_COLOR is set", .choices = "on|off" },
	{ "device",
	  .help = "whose peaks :time compares with: a name such as h100 or tpu-v5e, or flops=N,bandwidth=N" },
	{ "eval-iterations", "1000000", "The iterations after which a loop is taken to be endless",
	  .least = 1, .most = INT64_MAX },
	{ "eval-memory", "4096", "The MiB that the values of a run may take, on all devices together",
	  .least = 1, .most = (int64_t)1 << 30 },
	{ "eval-work", "100000", "The millions of operations that a run may take, on all devices together",
	  .least = 1, .most = (int64_t)1 << 40 },
	{ "inspect-ms", "30000", "how long the inspector may take over one answer, in milliseconds",
	  .least = 1, .most = 3600000 },
	{ "jobs", NULL,
	  "how many processes may work on a long history at once; otherwise one for each processor, up to 8",
	  .least = 1, .most = 64 },
	{ "mesh", .help = "the axes of the mesh, the slowest first, as in data=2,model=4; for a dump that "
	                  "does not name them" },
	{ "notation", "jax",
	  "whether shardings and groups are shown by the mesh's axes, or as XLA spells them",
	  .choices = "jax|xla" },
	{ "pager", "on", "show long output at the prompt through $PAGER", .choices = "on|off" },
	{ "partitions", NULL, "the number of partitions, for a module whose header does not give it",
	  .least = 1, .most = HLO_MAX_DEVICES },
	{ "picture-ms", "20000", "how long Graphviz may take over one picture, in milliseconds", .least = 1,
	  .most = 3600000 },
	{ "pure-custom-calls",
	  .help = "the custom call targets, between commas, whose results depend on their operands alone" },
	{ "python",
	  .help = "the Python with JAX that :xla and StableHLO use; otherwise $HLOSH_PYTHON, or python3" },
	{ "replicas", NULL, "the number of replicas, for a module whose header does not give it", .least = 1,
	  .most = HLO_MAX_DEVICES },
	{ "report-kb", "10000", "the largest page that :report writes, in thousands of bytes", .least = 100,
	  .most = 500000 },
	{ "source-path",
	  .help =
	      "where :source finds your files: folders, or OLD=NEW for the start of a path, between commas" },
	{ "view", "off", "with auto, show a picture after each :step and :back", .choices = "off|auto" },
	{ "viewer", "detect", "where :view draws", .choices = "detect|kitty|iterm2|desktop|text" },
	{ "xla-seconds", "600", "how long Python may take over one compilation or run", .least = 1,
	  .most = 1000000 },
	{ 0 },
};

const Setting *
setting_all(void)
{
	return settings;
}

const Setting *
setting_find(const char *name, GError **error)
{
	Suggestion suggestion = { .typed = name };
	for (const Setting *setting = settings; setting->name; setting++) {
		if (strcmp(setting->name, name) == 0)
			return setting;
		suggestion_consider(&suggestion, setting->name);
	}
	g_autofree char *advice = suggestion_text(&suggestion, "", ":set lists them");
	return hlo_fail_null(error, "no setting named '%s'; %s", name, advice);
}

bool
shell_set(Shell *shell, const Setting *setting, const char *value, GError **error)
{
	int64_t number;
	if ((value && g_str_equal(setting->name, "mesh") && !hlo_mesh_parse(value, &(HloMesh){ 0 }, error)) ||
	    (value && g_str_equal(setting->name, "device") &&
	     !device_peaks_parse(value, &(DevicePeaks){ 0 }, NULL, error)) ||
	    (setting->most &&
	     !parse_int(value, setting->name, setting->least, setting->most, &number, error)) ||
	    (value && !choices_check(setting->choices, value, setting->name, error)))
		return false;
	workspace_set(shell->workspace, setting->name, value ? value : setting->initial);
	return true;
}
