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
	":show %x",
	":users %x",
	":find op=dot",
	":layout",
	":replication",
	":dot %x -o out.svg",
	":run dce",
	":run cse",
	":run tuple-simplifier",
	":run cse\n:back",
	":run cse\n:back\n:step",
	":run cse\n:undo",
	":run dce\n:run cse\n:undo 2",
	":run dce\n:diff",
	NULL,
};

static struct {
	char *model, *instr, *only;
	int runs;
} options = { .runs = 3 };

static const GOptionEntry option_entries[] = {
	{ "model", 0, 0, G_OPTION_ARG_FILENAME, &options.model, "Time this module, not a generated one",
	  "FILE" },
	{ "instr", 0, 0, G_OPTION_ARG_STRING, &options.instr, "Its instruction to look at", "%NAME" },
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
	g_autofree char *whole = g_strdup_printf(":load %s\n%s\n", quoted, lines->str);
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
bench_model(void)
{
	if (!options.model)
		generate(&generators[0], generators[0].size, "model.hlo");
	printf("start-up: %.1f ms\n\n", measure("", NULL).process_ms);
	printf("%-60s%9s%9s%10s\n", options.model ? "given model" : "generated model", "ms", "work ms",
	       "peak MiB");
	for (const char *const *script = scripts; *script; script++) {
		if (!is_wanted(*script) || (options.model && !options.instr && strstr(*script, "%x")))
			continue;
		Measure m = measure_on(options.model ? options.model : "model.hlo", *script,
		                       options.instr ? options.instr : "%x");
		print_label(*script);
		if (m.trouble[0])
			printf("%s\n", m.trouble);
		else
			printf("%9.1f%9.1f%10.1f\n", m.ms, m.work_ms, m.peak_mib);
	}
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
bench_shape(const Generator *generator)
{
	generate(generator, generator->size, "small.hlo");
	generate(generator, 10 * generator->size, "large.hlo");
	print_growth_heading(generator->name, generator->size, generator->unit);
	for (const char *const *script = scripts; *script; script++)
		if (is_wanted(*script))
			print_growth(*script, measure_on("small.hlo", *script, "%x"),
			             measure_on("large.hlo", *script, "%x"));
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
	g_autoptr(GOptionContext) context = g_option_context_new("HLOSH [times | scale | SHAPE]...");
	g_option_context_add_main_entries(context, option_entries, NULL);
	if (!g_option_context_parse(context, &argc, &argv, NULL) || argc < 2) {
		g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
		fputs(help, stderr);
		return EXIT_FAILURE;
	}
	if (options.model)
		options.model = g_canonicalize_filename(options.model, NULL);
	setvbuf(stdout, NULL, _IOLBF, 0);
	measure_begin(argv[1], options.runs);
	if (was_asked(argv + 2, "times", "times"))
		bench_model();
	for (const Generator *generator = generators; generator->name; generator++)
		if (was_asked(argv + 2, generator->name, "scale"))
			bench_shape(generator);
	measure_end();
	return EXIT_SUCCESS;
}
