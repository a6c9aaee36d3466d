#include "passes/timing/limits.h"

#include <math.h>

/* Dense bf16 products, and the main memory. docs/internals/time.md names the sources. */
static const struct {
	const char *name;
	DevicePeaks peaks;
} devices[] = {
	{ "a100", { 312e12, 2.0e12 } },    { "h100", { 990e12, 3.35e12 } },
	{ "h200", { 990e12, 4.8e12 } },    { "b200", { 2250e12, 8e12 } },
	{ "tpu-v4", { 275e12, 1.2e12 } },  { "tpu-v5e", { 197e12, 8.1e11 } },
	{ "tpu-v5p", { 459e12, 2.8e12 } }, { "tpu-v6e", { 920e12, 1.6e12 } },
};

static bool
parse_figures(const char *text, DevicePeaks *peaks)
{
	g_auto(GStrv) terms = g_strsplit_set(text, ",=", -1);
	for (char **term = terms; *term; term += 2) {
		char *end;
		double figure = term[1] ? g_ascii_strtod(term[1], &end) : 0;
		double *peak = g_str_equal(*term, "flops")       ? &peaks->flops
		               : g_str_equal(*term, "bandwidth") ? &peaks->bytes
		                                                 : NULL;
		if (!peak || !(figure >= 1 && figure < 1e24) || *end)
			return false;
		*peak = figure;
	}
	return *terms;
}

bool
device_peaks_parse(const char *text, DevicePeaks *peaks, bool *by_figures, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);
	*peaks = (DevicePeaks){ 0 };
	if (by_figures)
		*by_figures = strchr(text, '=');
	for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
		if (g_ascii_strcasecmp(text, devices[i].name) == 0) {
			*peaks = devices[i].peaks;
			return true;
		}
		g_string_append_printf(names, "%s, ", devices[i].name);
	}
	return parse_figures(text, peaks) ||
	       hlo_fail(
	           error,
	           "no device is named '%s'; give %sor figures for a second, as in flops=2e14,bandwidth=8e11",
	           text, names->str);
}

bool
has_rates(const Costs *costs, const HloInstr *instr)
{
	return step_part_of(instr) != STEP_WAITING && !hlo_op_is(instr->op, HLO_OP_STARTS) &&
	       !hlo_op_is(instr->op, HLO_OP_FINISHES) && !cost_has_gap(costs_of_instr(costs, instr)) &&
	       bounds_are_exact(costs_of_instr(costs, instr).bounds[COST_BYTES]);
}

double
least_time(const Costs *costs, const HloInstr *instr, DevicePeaks peaks, KernelLimit *limit)
{
	*limit = LIMIT_UNKNOWN;
	if (peaks.flops <= 0 || peaks.bytes <= 0 || !has_rates(costs, instr))
		return 0;
	Cost cost = costs_of_instr(costs, instr);
	double computing = (cost.of[COST_FLOPS] + cost.of[COST_TRANSCENDENTALS]) / peaks.flops,
	       memory = cost.of[COST_BYTES] / peaks.bytes;
	*limit = computing > memory ? LIMIT_COMPUTING : LIMIT_MEMORY;
	return figure_capped(1e12 * fmax(computing, memory));
}
