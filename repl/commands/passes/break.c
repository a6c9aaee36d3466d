/* :break, which sets, lists and deletes breakpoints. */
#include "repl/model/breakpoints.h"
#include "repl/shell/command.h"

static bool
delete_breakpoint(GPtrArray *list, const char *which, Output *out, GError **error)
{
	if (strcmp(which, "all") == 0) {
		g_ptr_array_set_size(list, 0);
		out_text(out, "deleted all breakpoints\n");
		return true;
	}
	int64_t number;
	if (!parse_int(which, "a breakpoint, unless it is 'all',", 1, INT64_MAX, &number, error))
		return false;
	for (guint i = 0; i < list->len; i++) {
		if (((const Breakpoint *)list->pdata[i])->number == number) {
			g_ptr_array_remove_index(list, i);
			out_text(out, "deleted breakpoint %" PRId64 "\n", number);
			return true;
		}
	}
	return hlo_fail(error, "there is no breakpoint %" PRId64 "; :break lists them", number);
}

static void
print_breakpoint(Output *out, const Breakpoint *breakpoint)
{
	out_text(out, "breakpoint %" PRId64 ": %s\n", breakpoint->number, breakpoint->text);
}

static bool
set_breakpoint(const Call *call, GError **error)
{
	const Breakpoint *breakpoint = breakpoint_add(call->workspace, call->args, call->n_args, error);
	if (!breakpoint)
		return false;
	print_breakpoint(call->out, breakpoint);

	/* A name may be one that a pass has yet to make, so this is no error. */
	const HloModule *module = breakpoint->filter ? workspace_module(call->workspace, NULL) : NULL;
	g_autoptr(GPtrArray) matches = module ? filter_select(breakpoint->filter, module) : NULL;
	if (matches && matches->len == 0)
		out_styled(call->out, STYLE_FAINT, "no instruction matches it yet\n");
	return true;
}

static bool
run_break(const Call *call, GError **error)
{
	GPtrArray *list = workspace_breakpoints(call->workspace);
	const char *deleted = call_option(call, "--delete");
	if (deleted && call->n_args)
		return hlo_fail(error, "--delete takes one breakpoint's number, or 'all'");
	if (deleted && !delete_breakpoint(list, deleted, call->out, error))
		return false;
	if (call->n_args && !set_breakpoint(call, error))
		return false;

	bool listing = !deleted && !call->n_args;
	json_t *items = json_array();
	for (guint i = 0; i < list->len; i++) {
		const Breakpoint *breakpoint = list->pdata[i];
		json_array_append_new(items, json_pack("{s:I, s:o}", "number", (json_int_t)breakpoint->number,
		                                       "on", json_of_text(breakpoint->text)));
		if (listing)
			print_breakpoint(call->out, breakpoint);
	}
	if (listing && list->len == 0)
		out_text(call->out, "no breakpoints\n");
	out_field(call->out, "breakpoints", items);
	return true;
}

const Command command_break = {
	.name = "break",
	.usage = ":break [%x | OPCODE | RULE | FILTER]... [--delete N]",
	.summary = "Stop passes at the steps that matter",
	.help = ":run and :continue stop after a step that is about, or edits, an instruction that matches.\n"
	        "Filters are those of :find; rule=NAME, which may hold *, picks steps by their rule.\n"
	        "All the words must hold. Alone, lists the breakpoints.",
	.example = ":break %error\n:break dot in=body\n:break rule=uncalled\n:break --delete 1",
	.args = { ARG_INSTR | ARG_FILTER | ARG_OPTIONAL, ARG_FILTER | ARG_OPTIONAL | ARG_REPEATED },
	.options = OPTIONS({ "--delete", "N", "remove breakpoint N, or all" }),
	.run = run_break,
};
