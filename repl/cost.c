#include "repl/cost.h"

#include <math.h>

#include "repl/bounds.h"
#include "repl/pass_hook.h"
#include "repl/replication.h"

enum { LARGEST_SPELLED_OUT = 999999 };

static Words
words_traffic(double bytes)
{
	return bytes > 0 && bytes <= LARGEST_INTEGER_FIGURE ? words_size(bytes) : words_figure(bytes);
}

static Words
words_operations(double figure)
{
	if (figure > LARGEST_INTEGER_FIGURE || figure <= LARGEST_SPELLED_OUT)
		return words_figure(figure);
	Words words;
	const char *prefix = "MGTPE";
	figure /= 1e6;
	while (figure >= 999.5) {
		figure /= 1000;
		prefix++;
	}
	g_snprintf(words.text, sizeof words.text, "%#.3g", figure);
	size_t length = strlen(words.text) - g_str_has_suffix(words.text, ".");
	g_snprintf(words.text + length, sizeof words.text - length, " %c", *prefix);
	return words;
}

static const struct {
	const char *name, *key;
	Words (*spell)(double figure);
} measures[N_COST_MEASURES] = {
	[COST_FLOPS] = { "flops", "flops", words_operations },
	[COST_TRANSCENDENTALS] = { "transcendentals", "transcendentals", words_operations },
	[COST_BYTES] = { "bytes accessed", "bytes_accessed", words_traffic },
	[COST_SENT] = { "bytes sent", "bytes_sent", words_traffic },
};

Costs *
shell_costs(const Shell *shell, const HloModule *module, GError **error)
{
	HloDevices devices;
	return shell_devices(shell, module, &devices, error) ? costs_new(module, &devices, error) : NULL;
}

bool
shell_module_cost(const Shell *shell, const HloModule *module, Cost *cost, GError **error)
{
	g_autoptr(Costs) costs = shell_costs(shell, module, error);
	if (costs)
		*cost = costs_of_computation(costs, module->entry);
	return costs != NULL;
}

const char *
cost_measure_name(CostMeasure measure)
{
	return measures[measure].name;
}

static bool
is_unknown(Cost cost, CostMeasure measure)
{
	return cost_is_partial(cost, measure) && cost.of[measure] == 0;
}

Words
words_cost(Cost cost, CostMeasure measure)
{
	return words_bounded(cost.of[measure], cost.bounds[measure], measures[measure].spell);
}

json_t *
json_of_cost(Cost cost)
{
	json_t *fields = json_object(), *partial = json_array();
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++) {
		json_object_set_new(fields, measures[m].key,
		                    is_unknown(cost, m) ? json_null() : json_of_figure(cost.of[m]));
		if (cost_is_partial(cost, m))
			json_array_append_new(partial, json_string(measures[m].key));
	}
	json_object_set_new(fields, "partial", partial);
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		json_add_bounds(fields, measures[m].key, cost.bounds[m]);
	return fields;
}

static void
append_change(GString *line, Cost before, Cost after, CostMeasure measure)
{
	g_string_append_printf(line, "%s%s ", line->len ? ", " : "", measures[measure].name);
	/* A range has no one difference, nor has a figure that became known or ceased to be. */
	bool both_exact = bounds_are_exact(before.bounds[measure]) && bounds_are_exact(after.bounds[measure]);
	if (!both_exact && !(cost_is_partial(before, measure) && cost_is_partial(after, measure))) {
		g_string_append_printf(line, "%s -> %s", words_cost(before, measure).text,
		                       words_cost(after, measure).text);
		return;
	}
	double change = after.of[measure] - before.of[measure];
	g_string_append_printf(line, "%c%s", change < 0 ? '-' : '+',
	                       measures[measure].spell(fabs(change)).text);
	double percent = before.of[measure] > 0 ? 100 * change / before.of[measure] : 0;
	if (fabs(percent) >= 0.05)
		g_string_append_printf(line, " (%+.1f%%)", percent);
}

static bool
reads_differently(Cost before, Cost after, CostMeasure measure)
{
	if (cost_is_partial(before, measure) && cost_is_partial(after, measure))
		return before.of[measure] != after.of[measure];
	Bounds old = before.bounds[measure], new = after.bounds[measure];
	return old.least != new.least || old.most != new.most;
}

void
cost_report_lower_bounds(Output *out, Cost before, Cost after)
{
	g_autoptr(GString) names = g_string_new(NULL);
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		if (cost_is_partial(before, m) || cost_is_partial(after, m))
			g_string_append_printf(names, "%s%s", names->len ? ", " : "", measures[m].name);
	if (names->len)
		out_styled(out, STYLE_FAINT, "only a lower bound is known for %s; :cost says why\n",
		           names->str);
}

json_t *
cost_report_change(Output *out, Cost before, Cost after)
{
	g_autoptr(GString) line = g_string_new(NULL);
	bool partial = false;
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++) {
		if (!reads_differently(before, after, m))
			continue;
		append_change(line, before, after, m);
		partial |= cost_is_partial(before, m) || cost_is_partial(after, m);
	}
	if (line->len)
		out_styled(out, STYLE_FAINT, "cost%s: %s\n", partial ? ", as far as known" : "", line->str);
	return json_pack("{s:o, s:o}", "before", json_of_cost(before), "after", json_of_cost(after));
}

/* A pass has done its work even if its cost cannot be had, so this never fails. */
static bool
report_pass_cost(Shell *shell, Trace *trace, Output *out, json_t *fields, G_GNUC_UNUSED GError **error)
{
	if (out_is_dropped(out) || trace_mark(trace, trace->n_steps) == 0)
		return true;
	Cost before, after;
	trace_seek(trace, 0);
	bool known = shell_module_cost(shell, trace->module, &before, NULL);
	trace_seek(trace, trace->n_steps);
	if (known && shell_module_cost(shell, trace->module, &after, NULL))
		json_object_set_new(fields, "cost", cost_report_change(out, before, after));
	return true;
}

const PassHook hook_cost = { .report = report_pass_cost };
