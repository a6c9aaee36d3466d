#include "ir/paste/paste.h"

#include "ir/graph/label.h"
#include "ir/graph/query.h"
#include "ir/text/read.h"
#include "tests/support/random_program.h"
#include "tests/support/test.h"

enum { SEEDS = 150 };

static GPtrArray *
find(const char *text, PasteReport *report, GError **error)
{
	g_autoptr(GBytes) bytes = hlo_bytes_of(hlo_text(text));
	return hlo_find_modules(bytes, "paste", report, error);
}

static const char *
pick(GRand *dice, const char *const *choices)
{
	return choices[g_rand_int_range(dice, 0, (gint32)g_strv_length((char **)choices))];
}

/* Each decoration is there or not, by the dice. */
static char *
decorate(const char *clean, GRand *dice)
{
	static const char *const outer[] = {
		"", "> ", "> > ", "12: ", "[rank3]: ", "(Trainer pid=77) ", "2026-01-02T03:04:05.678Z ", NULL
	};
	static const char *const logs[] = { "", "I0102 03:04:05.000006   78 service.cc:9] ",
		                            "2021-01-02 03:04:05.6: I some/dir/pass.cc:12] ",
		                            "2021-01-02 03:04:05.6: E  31 pass.cc:12] ", NULL };
	static const char *const before[] = { "",
		                              "Here is the module:\n\n```\n",
		                              ">>> print(text)\n",
		                              "*** Begin module_0001.f.txt ***\n",
		                              "WARNING:absl:No GPU, x = f(y) {\n",
		                              NULL };
	static const char *const after[] = { "", "```\nWhy is %x slow?\n", "CPU times: user 1 ms\n",
		                             "----------\n", NULL };
	static const char *const between[] = {
		"W0102 03:04:05.000007 99 bfc.cc:1] out of memory for %a = f32[2] negate(%b)\n",
		"Epoch 3: the loss is 0.25\n", NULL
	};
	const char *prefix = pick(dice, outer), *log = pick(dice, logs),
	           *end = g_rand_boolean(dice) ? "\r\n" : "\n";
	bool colours = g_rand_boolean(dice), commas = g_rand_boolean(dice), interrupts = g_rand_boolean(dice);
	GString *text = g_string_new(pick(dice, before));
	g_auto(GStrv) lines = g_strsplit(clean, "\n", -1);
	for (char **line = lines; *line; line++) {
		g_string_append_printf(text, "%s%s%s%s%s%s", colours ? "\033[1;32m" : "", prefix, log, *line,
		                       commas && strstr(*line, " = ") ? "," : "", end);
		if (interrupts && g_rand_int_range(dice, 0, 10) == 0)
			g_string_append(text, pick(dice, between));
	}
	g_autofree char *whole = g_string_free(g_string_append(text, pick(dice, after)), FALSE);
	if (g_rand_int_range(dice, 0, 4))
		return g_steal_pointer(&whole);
	json_auto_t *string = json_string(whole);
	return json_dumps(string, JSON_ENCODE_ANY);
}

TEST(paste, a_decorated_module_loads_as_the_clean_one)
{
	for (guint32 seed = 0; seed < SEEDS; seed++) {
		g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
		g_autofree char *clean = random_program(seed), *text = decorate(clean, dice);
		g_auto(PasteReport) report = { 0 };
		g_autoptr(GError) error = NULL;
		g_autoptr(GPtrArray) modules = find(text, &report, &error);
		g_assert_no_error(error);
		g_assert_cmpuint(modules->len, ==, 1);
		g_autoptr(HloModule) plain = test_module(clean);
		g_autofree char *wanted = test_saved_modern(plain),
		                *found = test_saved_modern(modules->pdata[0]);
		g_assert_cmpstr(found, ==, wanted);
		g_assert_null(report.assumed);
	}
}

/* Every instruction that was not made up is one of the whole module's, unchanged. */
static void
assert_is_prefix(const HloModule *part, const HloModule *whole)
{
	HLO_EACH_COMPUTATION (computation, part) {
		const HloComputation *original = hlo_module_find_computation(whole, computation->name);
		HLO_EACH_INSTR (instr, computation) {
			if (hlo_instr_is_missing(instr) || g_str_has_prefix(instr->name, "missing_"))
				continue;
			const HloInstr *same = original ? hlo_computation_find(original, instr->name) : NULL;
			g_assert_nonnull(same);
			g_assert_true(hlo_instr_same_operation(instr, same) &&
			              instr->shape->plain == same->shape->plain);
			g_assert_cmpuint(instr->n_operands, ==, same->n_operands);
		}
	}
}

TEST(paste, a_module_cut_at_any_byte_loads_a_prefix_or_says_why_not)
{
	size_t n_loaded = 0, n_cuts = 0;
	for (guint32 seed = 0; seed < 3; seed++) {
		g_autofree char *clean = random_program(seed);
		g_autoptr(HloModule) whole = test_module(clean);
		for (size_t size = 0; size < MIN(strlen(clean), 2500); size++, n_cuts++) {
			g_autofree char *text = g_strndup(clean, size);
			g_auto(PasteReport) report = { 0 };
			g_autoptr(GError) error = NULL;
			g_autoptr(GPtrArray) modules = find(text, &report, &error);
			g_assert_true((modules == NULL) == (error != NULL));
			if (modules)
				assert_is_prefix(modules->pdata[0], whole);
			n_loaded += modules != NULL;
		}
	}
	g_assert_cmpuint(10 * n_loaded, >, 9 * n_cuts);
}

TEST(paste, a_typo_stays_an_error_at_its_place)
{
	static const char *const cases[][2] = {
		{ "  y f32[2] negate(x)\n", "paste:5:8: " },
		{ "  y = f32[2] negate(z)\n", "paste:5:24: %z is not defined" },
		{ "  y = f32[2] negate(x\n", "paste:6:" },
		{ "  y = f32[2 negate(x)\n", "paste:5:16: " },
		{ "  oops y = f32[2] negate(x)\n", "paste:5:11: " },
		{ "}\n  y = f32[2] negate(x)\n", "paste:6:" },
		{ "  stray\n", "paste:6:" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GString) text = g_string_new(NULL);
		g_string_printf(text,
		                "Look:\nHloModule m\nENTRY e {\n  x = f32[2] parameter(0)\n%s  ROOT r = "
		                "f32[2] abs(x)\n}\n",
		                cases[i][0]);
		g_string_replace(text, "\n", "\n0: ", 0);
		g_auto(PasteReport) report = { 0 };
		g_autoptr(GError) error = NULL;
		g_autoptr(GPtrArray) modules = find(text->str, &report, &error);
		g_assert_null(modules);
		assert_contains(error->message, cases[i][1]);
	}
}

TEST(paste, a_log_has_the_same_lines_however_it_was_saved)
{
	static const char *const logs[] = { "out of\nmemory\n", "out of\r\nmemory\r\n", "out of\rmemory\r",
		                            "\xef\xbb\xbfout\xc2\xa0of\n[rank0]: memory\xc2\xa0\n" };
	for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
		g_auto(GStrv) lines = paste_plain_lines(logs[i]);
		g_assert_cmpstrv(lines, ((const char *[]){ "out of", "memory", "", NULL }));
	}
}
