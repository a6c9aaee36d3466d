/* :time and :assert time. */
#include "repl/views/device/time.h"
#include "repl/shell/command.h"
#include "repl/shell/comparison.h"

static bool
run_time(const Call *call, GError **error)
{
	g_auto(TimeAnswer) answer = { 0 };
	if (!ask_time(call->view, call_groups(call), call_option_choice(call, "--sort", 0), &answer, error) ||
	    !call_cut_table(call, answer.groups.rows, error) || !call_cut_table(call, answer.rows, error))
		return false;
	out_end_work(call->out);
	out_time(call->out, &answer);
	return true;
}

const Command command_time = {
	.name = "time",
	.usage = ":time [--by GROUP] [--open KEY] [--sort time|gain] [--top N | --all]",
	.summary = "Say where the time of a step goes",
	.help = "Parts a step into computing, copies, waiting for collectives and idle, and ranks the "
	        "instructions.\n"
	        "A time is the mean for one step on one device. With the device's peaks, it says what bounds "
	        "each kernel.\n"
	        "Without a profile, it estimates for the device of :set device.",
	.example = ":set device h100\n:time\n:time --by source",
	.options = OPTIONS({ "--by", TIME_GROUPING_NAMES, "what a row stands for" }, OPEN_OPTION,
	                   { "--sort", "time|gain", "what ranks the rows" },
	                   { "--top", "N", "how many rows to show, instead of 10" },
	                   { "--all", NULL, "show every row" }),
	.traits = NEEDS_MODULE,
	.page = { PAGE_TAB, .title = "Time" },
	.run = run_time,
};

static bool
run_assert_time(const Call *call, GError **error)
{
	const Timing *timing = require_timing(call->view, error);
	int part = call_option_choice(call, "--part", -1);
	if (!timing)
		return false;
	if ((part < 0) == (call->n_args == 2))
		return hlo_fail(
		    error,
		    "say whose share it is, by filters or by --part; as in :assert time op=copy < 5%%");
	g_autoptr(Filter) filter =
	    part < 0 ? filter_parse_here(call->view, call->args, call->n_args - 2, error) : NULL;
	if (part < 0 && !filter)
		return false;
	Bounds share =
	    filter ? time_share_of(call->view, filter) : bounds_exactly(timing->parts[part] / timing->step);
	if (!filter && !IS_ONE_OF(part, STEP_IDLE, STEP_UNMATCHED))
		share.most += timing->parts[STEP_UNMATCHED] / timing->step;
	return comparison_assert_share(call, share, error);
}

const Command command_assert_time = {
	.name = "assert time",
	.usage = ":assert time [FILTER]... [--part PART] OP PERCENT",
	.summary = "Fail unless a share of the measured time compares as given",
	.help = "The share is that of the instructions which satisfy the filters of :find, or of one part of "
	        "a step.\n"
	        "OP is one of == != < <= > >=. It holds only if it does wherever unmatched time belongs.",
	.example = ":profile profile\n:assert time op=copy < 20%\n:assert time --part collectives < 10%",
	.args = { ARG_FILTER, ARG_FILTER | ARG_REPEATED },
	.options = OPTIONS({ "--part", STEP_PART_NAMES, "a part of the step, as :time names them" }),
	.traits = NEEDS_MODULE,
	.run = run_assert_time,
};
