/* :cost and :assert flops */
#include "repl/cost.h"

#include "ir/query.h"
#include "repl/bounds.h"
#include "repl/commands/cost_rows.h"
#include "repl/comparison.h"

#define GROUPINGS "instruction|opcode|computation|source|op_name"
#define RANKINGS "flops|transcendentals|bytes|sent"

enum { USUAL_ROWS = 10, GAPS_SHOWN = 3 };

typedef struct {
	Output *out;
	const Costs *costs;
	Cost total;
	CostGrouping grouping;
	CostMeasure ranking;
	bool ranking_given;
	int64_t top; /* 0: not given */
} Listing;

/* The position of an option's value among its choices; 0 if it was not given. */
static unsigned
chosen(const Call *call, const char *option, const char *choices)
{
	g_auto(GStrv) words = choices_split(choices);
	for (unsigned i = 0; words[i]; i++)
		if (g_strcmp0(words[i], call_option(call, option)) == 0)
			return i;
	return 0;
}

static bool
is_nothing(Cost cost, CostMeasure measure)
{
	return cost.bounds[measure].most == 0;
}

static bool
is_free(Cost cost)
{
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		if (!is_nothing(cost, m))
			return false;
	return true;
}

static void
report_total(Output *out, const char *name, Cost cost)
{
	out_styled(out, STYLE_NAME, "%s", name);
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		out_text(out, "%s%s %s", m ? ", " : ": ", cost_measure_name(m), words_cost(cost, m).text);
	out_text(out, "\n");

	json_auto_t *fields = json_of_cost(cost);
	const char *key;
	json_t *value;
	json_object_foreach (fields, key, value)
		out_field(out, key, json_incref(value));
}

static char *
row_label(const Listing *listing, const CostRow *row)
{
	if (listing->grouping != BY_INSTRUCTION)
		return g_strdup_printf("%s (%s)", row->key ? row->key : "no metadata",
		                       words_number(row->n_instrs).text);
	g_autofree char *name = words_instr_name(row->instr);
	g_autofree char *source = words_source_line(row->instr);
	GString *label = g_string_new(NULL);
	g_string_printf(label, "%s  %s", name, hlo_instr_opcode_name(row->instr));
	if (row->runs != 1 || !row->runs_known)
		g_string_append_printf(label, " x%.15g%s", row->runs, row->runs_known ? "" : "?");
	if (source)
		g_string_append_printf(label, "  %s", source);
	return g_string_free(label, false);
}

static Words
words_share(Cost part, Cost whole, CostMeasure measure)
{
	if (part.of[measure] == 0)
		return is_nothing(part, measure) ? (Words){ "0%" } : (Words){ "?" };
	Words words = { "<0.1%" };
	double percent = 100 * part.of[measure] / whole.of[measure];
	if (percent >= 0.05)
		g_snprintf(words.text, sizeof words.text, "%.1f%%", percent);
	return words;
}

/* Columns that would hold only zeros are left out. */
static void
print_rows(const Listing *listing, const CostRow *rows, size_t count)
{
	int widths[N_COST_MEASURES] = { 0 };
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++) {
		if (is_nothing(listing->total, m))
			continue;
		widths[m] = (int)strlen(cost_measure_name(m));
		for (size_t i = 0; i < count; i++)
			widths[m] = MAX(widths[m], (int)strlen(words_cost(rows[i].cost, m).text));
		out_styled(listing->out, STYLE_HEADING, "  %*s", widths[m], cost_measure_name(m));
	}
	bool has_shares = listing->total.of[listing->ranking] > 0;
	if (has_shares && listing->ranking != COST_FLOPS)
		out_styled(listing->out, STYLE_HEADING, "   share of %s\n",
		           cost_measure_name(listing->ranking));
	else
		out_styled(listing->out, STYLE_HEADING, "%s\n", has_shares ? "   share" : "");
	for (size_t i = 0; i < count; i++) {
		for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
			if (widths[m])
				out_text(listing->out, "  %*s", widths[m], words_cost(rows[i].cost, m).text);
		g_autofree char *label = row_label(listing, &rows[i]);
		if (has_shares)
			out_text(listing->out, "  %6s",
			         words_share(rows[i].cost, listing->total, listing->ranking).text);
		out_text(listing->out, "  %s\n", label);
	}
}

static json_t *
json_of_row(const Listing *listing, const CostRow *row)
{
	json_t *fields = NULL;
	if (listing->grouping == BY_INSTRUCTION) {
		fields = json_of_instr(row->instr);
		json_object_set_new(fields, "runs", json_of_figure(row->runs));
		json_object_set_new(fields, "runs_known", json_boolean(row->runs_known));
	} else {
		fields = json_pack("{s:o, s:I}", "key", json_of_text(row->key), "instructions",
		                   (json_int_t)row->n_instrs);
	}
	json_object_update_new(fields, json_of_cost(row->cost));
	return fields;
}

static void
report_rows(const Listing *listing, const GArray *shares)
{
	g_autoptr(GArray) rows = cost_rows(shares, listing->grouping, listing->ranking);
	if (out_is_json(listing->out)) {
		json_t *list = json_array();
		for (guint i = 0; i < rows->len && (!listing->top || i < listing->top); i++)
			json_array_append_new(list, json_of_row(listing, &g_array_index(rows, CostRow, i)));
		out_field(listing->out, "rows", list);
		return;
	}
	guint n_costly = 0;
	for (guint i = 0; i < rows->len; i++)
		if (!is_free(g_array_index(rows, CostRow, i).cost))
			g_array_index(rows, CostRow, n_costly++) = g_array_index(rows, CostRow, i);
	int64_t shown = MIN(n_costly, listing->top ? listing->top : USUAL_ROWS);
	if (shown)
		print_rows(listing, &g_array_index(rows, CostRow, 0), (size_t)shown);
	if (shown < n_costly)
		out_styled(listing->out, STYLE_FAINT, "and %s more; --top N lists them\n",
		           words_number(n_costly - shown).text);
}

static void
report_gap(const Listing *listing, const HloInstr *instr, json_t *gaps)
{
	const char *gap = costs_gap(listing->costs, instr);
	if (!gap)
		return;
	json_t *fields = json_of_instr(instr);
	json_object_set_new(fields, "reason", json_string(gap));
	json_array_append_new(gaps, fields);
	if (json_array_size(gaps) > GAPS_SHOWN)
		return;
	g_autofree char *name = words_instr_name(instr);
	const HloAttr *target = hlo_instr_attr(instr, HLO_ATTR_CUSTOM_CALL_TARGET);
	out_styled(listing->out, STYLE_WARNING, "not known: %s, %s", name, gap);
	if (target)
		out_styled(listing->out, STYLE_WARNING, " to %s", target->string);
	out_styled(listing->out, STYLE_WARNING, "%s\n",
	           instr->op == HLO_WHILE ? "; one trip is counted" : "");
}

/* `shares` must have open fusions. */
static void
report_gaps(const Listing *listing, const GArray *shares)
{
	json_t *gaps = json_array();
	for (guint i = 0; i < shares->len; i++)
		report_gap(listing, g_array_index(shares, CostShare, i).instr, gaps);
	if (json_array_size(gaps) > GAPS_SHOWN)
		out_styled(listing->out, STYLE_WARNING, "and %s more not known; --json lists them\n",
		           words_number((int64_t)json_array_size(gaps) - GAPS_SHOWN).text);
	out_field(listing->out, "unknown", gaps);
}

/* Each instruction of the computation, with all that it calls. */
static GArray *
whole_shares(const Costs *costs, const HloComputation *computation)
{
	GArray *shares = g_array_new(false, false, sizeof(CostShare));
	HLO_EACH_INSTR (instr, computation) {
		CostShare share = { instr, 1, true, costs_of_instr(costs, instr) };
		g_array_append_val(shares, share);
	}
	return shares;
}

static CostMeasure
first_counted_measure(Cost cost)
{
	for (CostMeasure m = 0; m < N_COST_MEASURES; m++)
		if (cost.of[m] > 0)
			return m;
	return COST_FLOPS;
}

/* `named` says that the user asked about the computation, and not about the module. */
static void
report_computation(Listing *listing, const HloComputation *computation, bool named)
{
	const Costs *costs = listing->costs;
	listing->total = costs_of_computation(costs, computation);
	if (!listing->ranking_given)
		listing->ranking = first_counted_measure(listing->total);
	report_total(listing->out, named ? computation->name : computation->module->name, listing->total);

	g_autoptr(GArray) opened = costs_shares(costs, computation, true);
	g_autoptr(GArray) closed = NULL;
	if (listing->grouping == BY_INSTRUCTION && named)
		closed = whole_shares(costs, computation);
	else if (listing->grouping == BY_INSTRUCTION || listing->grouping == BY_COMPUTATION)
		closed = costs_shares(costs, computation, false);
	report_rows(listing, closed ? closed : opened);
	report_gaps(listing, opened);
}

/* Its part in one run of the module. */
static CostShare
share_of(const Costs *costs, const HloInstr *instr)
{
	g_autoptr(GArray) shares = costs_shares(costs, instr->computation->module->entry, true);
	for (guint i = 0; i < shares->len; i++)
		if (g_array_index(shares, CostShare, i).instr == instr)
			return g_array_index(shares, CostShare, i);
	g_autofree RunCount *runs = run_counts_new(instr->computation->module);
	return (CostShare){ .instr = instr, .runs_known = runs[instr->computation->id].bounds.most == 0 };
}

static void
report_instr(Listing *listing, const HloInstr *instr)
{
	const Costs *costs = listing->costs;
	g_autofree char *name = words_instr_name(instr);
	listing->total = costs_of_instr(costs, instr);
	report_total(listing->out, name, listing->total);
	out_field(listing->out, "instruction", json_of_text(instr->name));

	if (instr->op == HLO_WHILE && costs_trips(costs, instr) >= 0) {
		out_text(listing->out, "that is %s of %s\n",
		         words_count(costs_trips(costs, instr), "trip").text,
		         instr->called[HLO_WHILE_BODY]->name);
		out_field(listing->out, "trips", json_integer(costs_trips(costs, instr)));
	}
	CostShare share = share_of(costs, instr);
	if (share.runs > 1 || !share.runs_known)
		out_text(listing->out, "the module's total counts it %s%s\n",
		         words_amount(share.runs, "time").text,
		         share.runs_known ? "" : ", but how often it runs is not known");
	out_field(listing->out, "runs", json_of_figure(share.runs));
	out_field(listing->out, "runs_known", json_boolean(share.runs_known));

	g_autoptr(GArray) shares = g_array_new(false, false, sizeof(CostShare));
	g_array_append_vals(shares, &(CostShare){ .instr = instr }, 1);
	for (size_t i = 0; i < instr->n_called && cost_has_gap(listing->total); i++) {
		g_autoptr(GArray) inner = costs_shares(costs, instr->called[i], true);
		g_array_append_vals(shares, inner->data, inner->len);
	}
	report_gaps(listing, shares);
}

static bool
report_subject(Listing *listing, const Call *call, GError **error)
{
	const HloModule *module = call->module;
	const char *word = call->args[0];
	if (!word) {
		report_computation(listing, module->entry, false);
		return true;
	}
	HloInstr *instr = NULL;
	HloComputation *computation = NULL;
	if (!resolve_instr_or_computation(module, word, &instr, &computation, error))
		return false;
	if (instr && listing->grouping != BY_INSTRUCTION)
		return hlo_fail(
		    error, "--by groups a computation or the module, and %s is an instruction; leave one out",
		    word);
	if (instr)
		report_instr(listing, instr);
	else
		report_computation(listing, computation, true);
	return true;
}

static bool
run_cost(Shell *shell, const Call *call, GError **error)
{
	Listing listing = { .out = call->out,
		            .grouping = chosen(call, "--by", GROUPINGS),
		            .ranking = chosen(call, "--sort", RANKINGS),
		            .ranking_given = call_option(call, "--sort") != NULL };
	if (!call_option_int(call, "--top", 1, INT64_MAX, &listing.top, error))
		return false;
	gint64 start = g_get_monotonic_time();
	g_autoptr(Costs) costs = shell_costs(shell, call->module, error);
	out_add_work(call->out, g_get_monotonic_time() - start);
	listing.costs = costs;
	return costs && report_subject(&listing, call, error);
}

static const CommandOption cost_options[] = {
	{ "--by", GROUPINGS, "what a row stands for" },
	{ "--sort", RANKINGS, "what ranks the rows, and what their share is of" },
	{ "--top", "N", "how many rows to show, instead of 10" },
	{ 0 },
};

const Command command_cost = {
	.name = "cost",
	.topic = TOPIC_LOOKING,
	.usage = ":cost [%x | COMPUTATION] [--by GROUP] [--sort MEASURE] [--top N]",
	.summary = "Count flops, transcendentals, and bytes accessed and sent",
	.help = "Counts one run on one device: every trip of a loop, and a conditional's costliest branch.\n"
	        "Alone, it ranks all instructions; for a computation, its own, each with what it calls.\n"
	        "A figure that ends in ? leaves out what cannot be known, such as a custom call.\n"
	        "A range, as in 0 to 512, depends on which branches run.",
	.example = ":cost\n:cost --by source --top 5\n:cost %loop",
	.max_args = 1,
	.options = cost_options,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR | COMPLETE_COMPUTATION },
	.run = run_cost,
};

static bool
run_assert_flops(Shell *shell, const Call *call, GError **error)
{
	Cost cost;
	if (!shell_module_cost(shell, call->module, &cost, error))
		return false;
	double flops = cost.of[COST_FLOPS];
	Bounds bounds = call_option(call, "--known") ? bounds_exactly(flops) : cost.bounds[COST_FLOPS];
	bool holds = comparison_assert_total(call, flops, bounds, "flop",
	                                     ":cost says why, and --known compares what it counts", error);
	out_bounds(call->out, "count", cost.bounds[COST_FLOPS]);
	return holds;
}

static const CommandOption assert_flops_options[] = {
	{ "--known", NULL, "compare what is counted: one trip of an unknown loop, the costliest branch" },
	{ 0 },
};

const Command command_assert_flops = {
	.name = "assert flops",
	.topic = TOPIC_SHELL,
	.usage = ":assert flops OP N [--known]",
	.summary = "Fail unless the module's flops compare as given",
	.help = "OP is one of == != < <= > >=. N may be written 2e9 or 2G.\n"
	        "It holds only if it does in every run, whatever the trip counts, branches and custom calls.",
	.example = ":assert flops < 2M",
	.min_args = 2,
	.max_args = 2,
	.options = assert_flops_options,
	.traits = NEEDS_MODULE,
	.run = run_assert_flops,
};
