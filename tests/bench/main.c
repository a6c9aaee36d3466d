/* `make bench`: how long commands take on a model, and how that grows with size. */
#include <glib/gstdio.h>
#include <stdlib.h>

#include "tests/bench/generate.h"
#include "tests/bench/measure.h"

/* What is typed after `:load`; the last line is the one timed. `%x` is replaced by a given instruction. */
static const char *const scripts[] = {
	"",
	":save out.hlo",
	":save out.hlo --modern",
	":stats",
	":findings",
	":show %x",
	":users %x",
	":find op=dot",
	":layout",
	":verify",
	":replication %x",
	":why replication %x",
	":collectives",
	":cost --top 10",
	":memory --top 10",
	":why alive",
	":run copy-insertion",
	":run copy-insertion\n:memory --top 10",
	":run copy-insertion\n:copies --by cause",
	":cost --by source",
	":cost\n:cost --by opcode",
	":cost --by scope\n:cost --by source",
	":memory --by source\n:memory --by scope",
	":find name=* --by scope\n:find name=* --by source",
	":source",
	":why dtype %x",
	":extract %x",
	":dot %x -o out.svg",
	":run dce",
	":run cse",
	":run tuple-simplifier",
	":run algsimp",
	":run constant_folding",
	":run call-inliner",
	":run flatten-call-graph",
	":run simplify-while-loops",
	":run while-loop-invariant-code-motion",
	":run while-loop-concat-code-motion",
	":run all-reduce-simplifier",
	":run cpu-layout-assignment",
	":run cpu-layout-assignment\n:why layout %x",
	":step dce",
	":step cse",
	":step cpu-layout-assignment",
	":run cse\n:undo",
	":run dce\n:run cse\n:undo 2",
	":run dce\n:run cse\n:undo 2\n:show %x",
	":run dce\n:diff",
	":run dce\n:blame %x",
	":save out.hlo --strip\n:load out.hlo --as renamed\n:diff first",
	NULL,
};

/* These need passes that have steps to take, as they do on a model. */
static const char *const playback_scripts[] = {
	":step dce\n:step",
	":step cpu-layout-assignment\n:step",
	":run cse\n:back",
	":run cse\n:back\n:step",
	NULL,
};

/* What is typed before Tab. The last offers every instruction. */
static const char *const before_tab[] = { ":run c", ":show %dot.5", ":show %" };

static struct {
	char *model, *instr, *dump, *only;
	int runs;
} options = { .runs = 3 };

static const GOptionEntry option_entries[] = {
	{ "model", 0, 0, G_OPTION_ARG_FILENAME, &options.model, "Time this module, not a generated one",
	  "FILE" },
	{ "instr", 0, 0, G_OPTION_ARG_STRING, &options.instr, "Its instruction to look at", "%NAME" },
	{ "dump", 0, 0, G_OPTION_ARG_FILENAME, &options.dump, "Also time this dump folder", "DIR" },
	{ "only", 0, 0, G_OPTION_ARG_STRING, &options.only, "Time only the commands that match", "REGEX" },
	{ "runs", 0, 0, G_OPTION_ARG_INT, &options.runs, "Take the best of this many (3)", "N" },
	{ NULL, 0, 0, 0, NULL, NULL, NULL },
};

static bool
is_wanted(const char *script)
{
	return !options.only || g_regex_match_simple(options.only, *script ? script : ":load", 0, 0);
}

static void
print_label(const char *script)
{
	g_autoptr(GString) label = g_string_new(*script ? script : ":load");
	g_string_replace(label, "\n", "; ", 0);
	printf("  %-58s", label->str);
}

static Measure
measure_on(const char *path, const char *script, const char *instr)
{
	g_autofree char *quoted = g_shell_quote(path);
	g_autoptr(GString) lines = g_string_new(script);
	g_string_replace(lines, "%x", instr, 0);
	g_autofree char *whole = g_strdup_printf(":load %s --as first\n%s\n", quoted, lines->str);
	return measure(whole, NULL);
}

static void
generate(const Generator *generator, int size, const char *path)
{
	FILE *out = fopen(path, "we");
	if (!out)
		g_error("cannot write %s", path);
	generator->write(out, size);
	fclose(out);
}

static void
print_times_heading(const char *title)
{
	printf("\n%-60s%9s%9s%10s\n", title, "ms", "work ms", "peak MiB");
}

static void
print_times(const char *script, Measure m)
{
	print_label(script);
	if (m.trouble[0])
		printf("%s\n", m.trouble);
	else
		printf("%9.1f%9.1f%10.1f\n", m.ms, m.work_ms, m.peak_mib);
}

static const char *
model_path(void)
{
	if (!options.model)
		generate(&generators[0], generators[0].size, "model.hlo");
	return options.model ? options.model : "model.hlo";
}

static void
time_scripts(const char *model, const char *const *script)
{
	for (; *script; script++)
		if (is_wanted(*script) && (!options.model || options.instr || !strstr(*script, "%x")))
			print_times(*script,
			            measure_on(model, *script, options.instr ? options.instr : "%x"));
}

static void
bench_model(void)
{
	const char *model = model_path();
	printf("start-up: %.1f ms\n", measure("", NULL).process_ms);
	print_times_heading(options.model ? "given model" : "generated model");
	time_scripts(model, scripts);
	time_scripts(model, playback_scripts);
	for (size_t i = 0; i < G_N_ELEMENTS(before_tab); i++) {
		g_autofree char *label = g_strconcat("Tab after ", before_tab[i], NULL);
		if (is_wanted(label))
			print_times(label, measure_tab(model, before_tab[i]));
	}
}

static void
bench_evaluation(void)
{
	print_times_heading("evaluation");
	print_times(":eval", measure_on(model_path(), ":eval", "%x"));
}

static double
file_kib(const char *path)
{
	GStatBuf status;
	return g_stat(path, &status) == 0 ? (double)status.st_size / 1024 : 0;
}

static void
bench_given_dump(void)
{
	print_times_heading("given dump");
	print_times("", measure_on(options.dump, "", "%x"));
	double history = file_kib("bench.db");
	print_times(":blame --all op=copy", measure_on(options.dump, ":blame --all op=copy", "%x"));
	print_times(":collectives --by cause", measure_on(options.dump, ":collectives --by cause", "%x"));
	printf("  its history takes %.0f KiB\n", history);
}

static void
print_growth_heading(const char *name, int size, const char *unit)
{
	g_autofree char *title = g_strdup_printf("%s: %d and %d %s", name, size, 10 * size, unit);
	printf("\n%-60s%9s%9s%8s%10s%8s\n", title, "ms", "ms", "growth", "peak MiB", "growth");
}

static void
print_growth(const char *script, Measure small, Measure large)
{
	print_label(script);
	if (small.trouble[0] || large.trouble[0])
		printf("%s\n", small.trouble[0] ? small.trouble : large.trouble);
	else
		printf("%9.1f%9.1f%7.1fx%10.1f%7.1fx\n", small.ms, large.ms, large.ms / MAX(small.ms, 0.1),
		       large.peak_mib, large.peak_mib / small.peak_mib);
}

static void
grow_scripts(const char *const *script)
{
	for (; *script; script++)
		if (is_wanted(*script))
			print_growth(*script, measure_on("small.hlo", *script, "%x"),
			             measure_on("large.hlo", *script, "%x"));
}

static void
bench_shape(const Generator *generator)
{
	generate(generator, generator->size, "small.hlo");
	generate(generator, 10 * generator->size, "large.hlo");
	print_growth_heading(generator->name, generator->size, generator->unit);
	grow_scripts(scripts);
	if (g_str_equal(generator->name, "model"))
		grow_scripts(playback_scripts);
}

static void
write_repeated(FILE *out, int times)
{
	generate_repeated(out, options.model, times);
}

static void
bench_repeated(void)
{
	const Generator repeated = { "given model", "times", 1, write_repeated };
	generate(&repeated, 1, "small.hlo");
	generate(&repeated, 10, "large.hlo");
	print_growth_heading(repeated.name, 1, repeated.unit);
	for (const char *const *script = scripts; *script; script++)
		if (!strstr(*script, "%x"))
			grow_scripts((const char *const[]){ *script, NULL });
}

/* Each snapshot is the one before with a layer more or less. */
static void
write_dump(const char *folder, int n_snapshots)
{
	g_mkdir(folder, 0700);
	for (int i = 0; i < n_snapshots; i++) {
		g_autofree char *path = g_strdup_printf(
		    "%s/module_0000.generated.%04d.all.after_pass%d.before_pass%d.txt", folder, i, i, i + 1);
		generate(&generators[0], 1000 + 10 * (i % 7), path);
	}
}

static void
bench_dumps(void)
{
	static const char *const questions[] = { "", ":log", ":blame %x", ":goto 1\n:where %x", ":diff 1" };
	write_dump("small", 100);
	write_dump("large", 1000);
	print_growth_heading("dump", 100, "snapshots");
	for (size_t i = 0; i < G_N_ELEMENTS(questions); i++)
		print_growth(questions[i], measure_on("small", questions[i], "%x"),
		             measure_on("large", questions[i], "%x"));
}

static void
write_mesh(const char *path, int rows, int columns)
{
	g_autofree char *text = g_strdup_printf(
	    "HloModule generated, num_partitions=%1$d, frontend_attributes={xla.sdy.meshes={mesh = "
	    "#sdy.mesh<[\"data\"=%2$d, \"model\"=%3$d]>}}\n"
	    "ENTRY main_spmd {\n  x = f32[8,8] parameter(0), sharding={devices=[%2$d,%3$d]<=[%1$d]}\n"
	    "  ROOT all = f32[8,%4$d] all-gather(x), channel_id=1, replica_groups=[%2$d,%3$d]<=[%1$d], "
	    "dimensions={1}, use_global_device_ids=true\n}\n",
	    rows * columns, rows, columns, 8 * columns);
	if (!g_file_set_contents(path, text, -1, NULL))
		g_error("cannot write %s", path);
}

static void
bench_meshes(void)
{
	static const char *const questions[] = { ":sharding", ":sharding %x", ":why collective %all" };
	write_mesh("small.hlo", 2, 4);
	write_mesh("large.hlo", 64, 128);
	print_times_heading("a mesh of 8 devices, then one of 8,192");
	for (size_t i = 0; i < G_N_ELEMENTS(questions); i++) {
		print_times(questions[i], measure_on("small.hlo", questions[i], "%x"));
		print_times(questions[i], measure_on("large.hlo", questions[i], "%x"));
	}
}

static Measure
measure_profile(const char *path, int n_steps)
{
	generate_profile(path, n_steps);
	g_autofree char *script =
	    g_strdup_printf(":load profiled.hlo\n:profile %s\n:time --by source\n", path);
	Measure whole = measure(script, NULL);
	whole.ms = whole.process_ms;
	return whole;
}

static void
bench_profiles(void)
{
	Measure small = measure_profile("small.xplane.pb", 57),
	        large = measure_profile("large.xplane.pb", 570);
	print_growth_heading("profile", (int)(file_kib("small.xplane.pb") * 1024 / 1e6), "MB");
	print_growth(":load; :profile; :time --by source, in all", small, large);
}

static Measure
write_history(const char *path, int n_revisions)
{
	generate(&generators[0], 100, "tiny.hlo");
	g_autoptr(GString) script = g_string_new(":load tiny.hlo\n");
	for (int i = 1; i < n_revisions; i++)
		g_string_append_printf(script, ":edit %%one.1 = f32[] constant(%d)\n", i + 1);
	Measure whole = measure_keeping(script->str, path);
	whole.ms = whole.process_ms;
	return whole;
}

static void
bench_histories(void)
{
	static const char *const questions[] = { ":modules", ":log",     ":undo",
		                                 ":goto 1",  ":run dce", ":blame %x" };
	print_growth_heading("history", 1000, "revisions");
	print_growth("making it, in all", write_history("small.db", 1000), write_history("large.db", 10000));
	for (size_t i = 0; i < G_N_ELEMENTS(questions); i++)
		print_growth(questions[i], measure(questions[i], "small.db"),
		             measure(questions[i], "large.db"));
}

static bool
was_asked(char **parts, const char *part, const char *group)
{
	return !*parts || g_strv_contains((const char *const *)parts, part) ||
	       g_strv_contains((const char *const *)parts, group);
}

int
main(int argc, char **argv)
{
	g_autoptr(GOptionContext) context = g_option_context_new(
	    "HLOSH [times | eval | scale | SHAPE | repeated | dump | history | profile]...");
	g_option_context_add_main_entries(context, option_entries, NULL);
	if (!g_option_context_parse(context, &argc, &argv, NULL) || argc < 2) {
		g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
		fputs(help, stderr);
		return EXIT_FAILURE;
	}
	if (options.model)
		options.model = g_canonicalize_filename(options.model, NULL);
	if (options.dump)
		options.dump = g_canonicalize_filename(options.dump, NULL);
	setvbuf(stdout, NULL, _IOLBF, 0);
	measure_begin(argv[1], options.runs);
	if (was_asked(argv + 2, "times", "times"))
		bench_model();
	if (options.dump)
		bench_given_dump();
	if (was_asked(argv + 2, "mesh", "times"))
		bench_meshes();
	if (was_asked(argv + 2, "eval", "eval"))
		bench_evaluation();
	for (const Generator *generator = generators; generator->name; generator++)
		if (was_asked(argv + 2, generator->name, "scale"))
			bench_shape(generator);
	if (options.model && was_asked(argv + 2, "repeated", "scale"))
		bench_repeated();
	if (was_asked(argv + 2, "dump", "scale"))
		bench_dumps();
	if (was_asked(argv + 2, "history", "scale"))
		bench_histories();
	if (was_asked(argv + 2, "profile", "scale"))
		bench_profiles();
	measure_end();
	return EXIT_SUCCESS;
}
