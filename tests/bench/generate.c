#include "tests/bench/generate.h"

#include "tests/support/xspace.h"

#define MATRIX "f32[8,8]{1,0}"
#define STATE "(s32[], " MATRIX ", " MATRIX ", " MATRIX ")"

static void
write_sum(FILE *out, int number)
{
	fprintf(out,
	        "%%sum.%d {\n  %%a.%d = f32[] parameter(0)\n  %%b.%d = f32[] parameter(1)\n"
	        "  ROOT %%s.%d = f32[] add(%%a.%d, %%b.%d)\n}\n\n",
	        number, number, number, number, number, number);
}

static void
write_header(FILE *out)
{
	fputs("HloModule generated, replica_count=8\n\n", out);
}

static void
open_entry(FILE *out)
{
	fputs("ENTRY %main {\n  %x = " MATRIX " parameter(0)\n  %v.0 = " MATRIX " negate(%x)\n", out);
}

/* Ten instructions a layer, with something for each pass to do. `@` is the layer's number, `$` the last
 * one's. */
static void
write_model(FILE *out, int instructions)
{
	static const char layer[] =
	    "  %turned.@ = " MATRIX " transpose(%v.$), dimensions={1,0}\n"
	    "  %dot.@ = " MATRIX " dot(%turned.@, %x), lhs_contracting_dims={1}, rhs_contracting_dims={0}, "
	    "metadata={op_name=\"layer_@/dot\" source_file=\"model.py\" source_line=41}\n"
	    "  %one.@ = f32[] constant(1)\n"
	    "  %ones.@ = " MATRIX " broadcast(%one.@), dimensions={}\n"
	    "  %scaled.@ = " MATRIX " multiply(%dot.@, %ones.@)\n"
	    "  %unused.@ = " MATRIX " exponential(%scaled.@)\n"
	    "  %pair.@ = (" MATRIX ", f32[]) tuple(%scaled.@, %one.@)\n"
	    "  %first.@ = " MATRIX " get-tuple-element(%pair.@), index=0\n"
	    "  %mean.@ = " MATRIX
	    " all-reduce(%first.@), replica_groups={{0,1,2,3},{4,5,6,7}}, to_apply=%sum.0\n"
	    "  %v.@ = " MATRIX " tanh(%mean.@)\n";
	write_header(out);
	write_sum(out, 0);
	open_entry(out);
	for (int number = 1; number <= instructions / 10; number++) {
		for (const char *c = layer; *c; c++) {
			if (*c == '@' || *c == '$')
				fprintf(out, "%d", number - (*c == '$'));
			else
				fputc(*c, out);
		}
	}
	fputs("}\n", out);
}

static void
write_chain(FILE *out, int length)
{
	write_header(out);
	open_entry(out);
	for (int i = 1; i <= length; i++)
		fprintf(out, "  %%v.%d = " MATRIX " %s(%%v.%d)\n", i, i % 2 ? "sine" : "negate", i - 1);
	fputs("}\n", out);
}

/* Every other user is dead. */
static void
write_users(FILE *out, int users)
{
	write_header(out);
	open_entry(out);
	for (int i = 1; i <= users / 2; i++)
		fprintf(out, "  %%dead.%d = " MATRIX " sine(%%x)\n  %%v.%d = " MATRIX " add(%%v.%d, %%x)\n",
		        i, i, i - 1);
	fputs("}\n", out);
}

static void
write_wide_tuple(FILE *out, const char *name, char element, int width)
{
	fprintf(out, "  %%%s = (", name);
	for (int i = 0; i < width; i++)
		fputs(i ? ", " MATRIX : MATRIX, out);
	fputs(") tuple(", out);
	for (int i = 0; i < width; i++)
		fprintf(out, "%s%%%c.%d", i ? ", " : "", element, i);
	fputs(")\n", out);
}

static void
write_tuple(FILE *out, int width)
{
	write_header(out);
	open_entry(out);
	for (int i = 1; i < width; i++)
		fprintf(out, "  %%v.%d = " MATRIX " sine(%%v.%d)\n", i, i - 1);
	write_wide_tuple(out, "packed", 'v', width);
	for (int i = 0; i < width; i++)
		fprintf(out, "  %%e.%d = " MATRIX " get-tuple-element(%%packed), index=%d\n", i,
		        width - 1 - i);
	write_wide_tuple(out, "reversed", 'e', width);
	fputs("}\n", out);
}

static void
write_computations(FILE *out, int count)
{
	write_header(out);
	for (int i = 1; i < count; i++)
		write_sum(out, i);
	open_entry(out);
	for (int i = 1; i < count; i++)
		fprintf(out, "  %%v.%d = " MATRIX " all-reduce(%%v.%d), to_apply=%%sum.%d\n", i, i - 1, i);
	fputs("}\n", out);
}

/* All levels use the same names. */
static void
write_calls(FILE *out, int depth)
{
	write_header(out);
	for (int level = 0; level < depth; level++) {
		fprintf(out, "%%level.%d {\n  %%v.0 = " MATRIX " parameter(0)\n", level);
		for (int i = 1; i < 39; i++)
			fprintf(out, "  %%v.%d = " MATRIX " sine(%%v.%d)\n", i, i - 1);
		if (level)
			fprintf(out, "  %%inner = " MATRIX " call(%%v.38), to_apply=%%level.%d\n", level - 1);
		fputs("}\n\n", out);
	}
	open_entry(out);
	fprintf(out, "  %%outer = " MATRIX " call(%%v.0), to_apply=%%level.%d\n}\n", depth - 1);
}

/* A condition, and a body as far as reading its state into %i, %a, %b and %c. */
static void
open_loop(FILE *out, int number)
{
	fprintf(out,
	        "%%more.%d {\n  %%s = " STATE " parameter(0)\n  %%i = s32[] get-tuple-element(%%s), index=0\n"
	        "  %%n = s32[] constant(9)\n  %%go = pred[] compare(%%i, %%n), direction=LT\n}\n\n"
	        "%%body.%d {\n  %%s = " STATE " parameter(0)\n  %%i = s32[] get-tuple-element(%%s), index=0\n"
	        "  %%a = " MATRIX " get-tuple-element(%%s), index=1\n  %%b = " MATRIX
	        " get-tuple-element(%%s), index=2\n"
	        "  %%c = " MATRIX " get-tuple-element(%%s), index=3\n",
	        number, number);
}

/* Each loop has a join to move and an invariant to hoist. */
static void
write_loops(FILE *out, int count)
{
	write_header(out);
	for (int i = 1; i <= count; i++) {
		open_loop(out, i);
		fputs("  %same = " MATRIX " sine(%c)\n"
		      "  %ab = f32[16,8]{1,0} concatenate(%a, %b), dimensions={0}\n"
		      "  %mixed = f32[16,8]{1,0} reverse(%ab), dimensions={0}\n"
		      "  %a1 = " MATRIX " slice(%mixed), slice={[0:8], [0:8]}\n"
		      "  %b1 = " MATRIX " slice(%mixed), slice={[8:16], [0:8]}\n"
		      "  %a2 = " MATRIX " add(%a1, %same)\n  %b2 = " MATRIX " add(%b1, %same)\n"
		      "  %one = s32[] constant(1)\n  %j = s32[] add(%i, %one)\n"
		      "  %next = " STATE " tuple(%j, %a2, %b2, %c)\n}\n\n",
		      out);
	}
	open_entry(out);
	fputs("  %zero = s32[] constant(0)\n", out);
	for (int i = 1; i <= count; i++)
		fprintf(out,
		        "  %%first.%d = " STATE " tuple(%%zero, %%v.%d, %%x, %%x)\n"
		        "  %%loop.%d = " STATE " while(%%first.%d), condition=%%more.%d, body=%%body.%d\n"
		        "  %%v.%d = " MATRIX " get-tuple-element(%%loop.%d), index=1\n",
		        i, i - 1, i, i, i, i, i, i);
	fputs("}\n", out);
}

/* A cache is updated again and again, and each of its old states is read afterwards. */
static void
write_updates(FILE *out, int count)
{
	write_header(out);
	open_entry(out);
	fputs("  %at = s32[] parameter(1)\n  %row = f32[1,8]{1,0} parameter(2)\n", out);
	for (int i = 1; i <= count; i++)
		fprintf(out, "  %%v.%d = " MATRIX " dynamic-update-slice(%%v.%d, %%row, %%at, %%at)\n", i,
		        i - 1);
	for (int i = 1; i <= count; i++)
		fprintf(out, "  %%v.%d = " MATRIX " add(%%v.%d, %%v.%d)\n", count + i, count + i - 1, i - 1);
	fputs("}\n", out);
}

/* 40,000 instructions on any number of devices. Each layer's groups cut across the last one's. */
static void
write_devices(FILE *out, int devices)
{
	fprintf(out, "HloModule generated, replica_count=%d\n\n", devices);
	write_sum(out, 0);
	open_entry(out);
	for (int i = 1; i <= 40000; i++) {
		int group = 2 << i / 10 % 7;
		if (i % 10)
			fprintf(out, "  %%v.%d = " MATRIX " add(%%v.%d, %%v.%d)\n", i, i - 1,
			        i < 10 ? 0 : i - 10);
		else
			fprintf(out,
			        "  %%v.%d = " MATRIX
			        " all-reduce(%%x), replica_groups=[%d,%d]<=[4,%d]T(%s), to_apply=%%sum.0\n",
			        i, devices / group, group, devices / 4, i % 20 ? "0,1" : "1,0");
	}
	fputs("}\n", out);
}

/* 40,000 instructions at any depth. Each loop shifts its state, so that a value which differs between
 * devices needs several trips to reach all of it. */
static void
write_nesting(FILE *out, int depth)
{
	int length = 40000 / depth;
	write_header(out);
	for (int level = 1; level <= depth; level++) {
		open_loop(out, level);
		fputs("  %v.0 = " MATRIX " negate(%c)\n", out);
		for (int i = 1; i <= length; i++)
			fprintf(out, "  %%v.%d = " MATRIX " sine(%%v.%d)\n", i, i - 1);
		fprintf(out, "  %%first = " STATE " tuple(%%i, %%a, %%b, %%v.%d)\n", length);
		if (level > 1)
			fprintf(out,
			        "  %%inner = " STATE " while(%%first), condition=%%more.%d, body=%%body.%d\n",
			        level - 1, level - 1);
		fprintf(out,
		        "  %%d = " MATRIX " get-tuple-element(%%%s), index=3\n  %%bc = " MATRIX
		        " add(%%b, %%d)\n"
		        "  %%one = s32[] constant(1)\n  %%j = s32[] add(%%i, %%one)\n"
		        "  %%next = " STATE " tuple(%%j, %%a, %%a, %%bc)\n}\n\n",
		        level > 1 ? "inner" : "first");
	}
	open_entry(out);
	fprintf(out,
	        "  %%zero = s32[] constant(0)\n  %%same = " MATRIX " iota(), iota_dimension=0\n"
	        "  %%first = " STATE " tuple(%%zero, %%v.0, %%same, %%same)\n"
	        "  %%loop = " STATE " while(%%first), condition=%%more.%d, body=%%body.%d\n}\n",
	        depth, depth);
}

static void
write_constant(FILE *out, int megabytes)
{
	int count = megabytes * 100000; /* ten bytes each */
	write_header(out);
	open_entry(out);
	fprintf(out, "  %%table = f32[%d]{0} constant({", count);
	for (int i = 0; i < count; i++)
		fprintf(out, "%s0.%06d", i ? ", " : "", i % 999983);
	fprintf(out, "})\n  %%out = (" MATRIX ", f32[%d]{0}) tuple(%%v.0, %%table)\n}\n", count);
}

const Generator generators[] = {
	{ "model", "instructions", 40000, write_model },
	{ "chain", "instructions", 40000, write_chain },
	{ "users", "users of one value", 40000, write_users },
	{ "tuple", "elements", 10000, write_tuple },
	{ "computations", "computations", 10000, write_computations },
	{ "calls", "levels", 100, write_calls },
	{ "loops", "loops", 1800, write_loops },
	{ "updates", "updates in place", 10000, write_updates },
	{ "nesting", "levels of loops", 20, write_nesting },
	{ "devices", "devices", 1024, write_devices },
	{ "constant", "MB", 10, write_constant },
	{ NULL, NULL, 0, NULL },
};

void
generate_repeated(FILE *out, const char *model, int times)
{
	g_autofree char *text = NULL;
	g_autoptr(GRegex) name = g_regex_new("%[\\w.-]+", G_REGEX_RAW, 0, NULL),
	                  head = g_regex_new("^ENTRY (%\\S+)(?s:.*)^ *ROOT \\S+ = (.*?) [a-z-]+\\(",
	                                     G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL),
	                  parameter = g_regex_new("= (.*) parameter\\((\\d+)\\)", G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) entry = NULL, each = NULL;
	if (!g_file_get_contents(model, &text, NULL, NULL) || !g_regex_match(head, text, 0, &entry))
		g_error("%s must be a module with a %% before each name, and its entry last", model);
	g_autofree char *callee = g_match_info_fetch(entry, 1), *shape = g_match_info_fetch(entry, 2);
	char *mark = strstr(text, "\nENTRY");
	memset(mark + 1, ' ', strlen("ENTRY"));
	fprintf(out, "HloModule repeated\n");
	for (int i = 0; i < times; i++) {
		g_autofree char *suffixed = g_strdup_printf("\\0.%d", i),
		                *copy = g_regex_replace(name, strchr(text, '\n'), -1, 0, suffixed, 0, NULL);
		fputs(copy, out);
	}
	fputs("ENTRY %repeated {\n", out);
	g_autoptr(GString) arguments = g_string_new(NULL);
	int count = 0;
	for (g_regex_match(parameter, mark, 0, &each); g_match_info_matches(each);
	     g_match_info_next(each, NULL)) {
		g_autofree char *definition = g_match_info_fetch(each, 0),
		                *number = g_match_info_fetch(each, 2);
		fprintf(out, "  %%argument.%s %s\n", number, definition);
		g_string_append_printf(arguments, "%s%%argument.%d", count ? ", " : "", count);
		count++;
	}
	for (int i = 0; i < times; i++)
		fprintf(out, "  %%run.%d = %s call(%s), to_apply=%s.%d\n", i, shape, arguments->str, callee,
		        i);
	for (int i = 0; i < times; i++)
		fprintf(out, "%s%%run.%d", i ? ", " : "  ROOT %runs = tuple(", i);
	fputs(")\n}\n", out);
}

void
generate_profile(const char *path, int n_steps)
{
	enum { KERNELS = 2000, DEVICES = 4, PICOSECONDS = 5000000 };
	g_autoptr(GString) text = g_string_new(
	                       "HloModule m, is_scheduled=true\nENTRY e {\n v0 = f32[256] parameter(0)\n"),
	                   bytes = g_string_new(NULL);
	for (int i = 1; i <= KERNELS; i++)
		g_string_append_printf(
		    text, " v%d = f32[256] sine(v%d), metadata={source_file=\"m.py\" source_line=%d}\n", i,
		    i - 1, i % 90);
	g_string_append(text, "}\n");
	XPlane *plane = xplane_new("/host:CPU");
	for (uint64_t device = 0, link = 0; device < DEVICES; device++) {
		xplane_line(plane, "thread", 0);
		for (int64_t i = 0; i < (int64_t)n_steps * KERNELS; i++, link++) {
			char end[32], *name = end + strlen("end: ");
			g_snprintf(end, sizeof end, "end: v%d", (int)(i % KERNELS + 1));
			xplane_event(plane, name, i * PICOSECONDS, PICOSECONDS / 2,
			             XSTATS({ "_pt", .number = 15 }, { "_p", .number = link },
			                    { "hlo_op", .text = name }, { "hlo_module", .text = "m" },
			                    { "program_id", .number = 4 },
			                    { "run_id", .number = (uint64_t)i / KERNELS },
			                    { "device_ordinal", .number = device }),
			             NULL);
			xplane_event(plane, end, i * PICOSECONDS + PICOSECONDS / 2, 1000,
			             XSTATS({ "_ct", .number = 15 }, { "_c", .number = link }), NULL);
		}
	}
	xplane_finish(plane, bytes);
	if (!g_file_set_contents("profiled.hlo", text->str, -1, NULL) ||
	    !g_file_set_contents(path, bytes->str, (gssize)bytes->len, NULL))
		g_error("cannot write %s", path);
}
