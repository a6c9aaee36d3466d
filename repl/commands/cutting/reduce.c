#include "passes/reduce/reduce.h"

#include "ir/text/print.h"
#include "ir/text/read.h"
#include "ir/verify/verify.h"
#include "repl/commands/cutting/user_test.h"

enum { DEFAULT_SECONDS = 60, MOST_SECONDS = 24 * 60 * 60 };

#define EMPTY_MODULE "HloModule empty\nENTRY main {\n  ROOT nothing = () tuple()\n}\n"

typedef struct {
	const Call *call;
	int64_t seconds;
	TestFailure *first; /* on the module as it is */
} UserTest;

static bool
has_wanted_text(const UserTest *test, const TestFailure *failure)
{
	const char *wanted = call_option(test->call, "--match");
	return !wanted || strstr(failure->output, wanted);
}

static bool
text_fails_alike(const UserTest *test, GBytes *text, bool *fails, GError **error)
{
	g_auto(TestFailure) failure = { 0 };
	if (!user_test_run(test->call, test->seconds, text, &failure, error))
		return false;
	*fails =
	    failure.how && strcmp(failure.kind, test->first->kind) == 0 && has_wanted_text(test, &failure);
	return true;
}

static bool
candidate_fails_alike(const HloModule *candidate, void *test, bool *fails, GError **error)
{
	return text_fails_alike(test, candidate->source, fails, error);
}

/* The test must fail, and for a reason that lies in the module. */
static bool
establish_failure(UserTest *test, const HloModule *module, GError **error)
{
	if (!user_test_run(test->call, test->seconds, module->source, test->first, error))
		return false;
	if (!test->first->how)
		return hlo_fail(
		    error, "the test does not fail on this module, so nothing was changed; give one that "
		           "fails while the fault is there");
	if (!has_wanted_text(test, test->first))
		return hlo_fail(
		    error, "the test fails (%s) without saying '%s', so nothing was changed; check --match",
		    test->first->how, call_option(test->call, "--match"));
	g_autoptr(GBytes) respelled = hlo_module_modern_text(module),
	                  empty = hlo_bytes_of(hlo_text(EMPTY_MODULE));
	bool again = false, always = false;
	if (!text_fails_alike(test, respelled, &again, error) ||
	    !text_fails_alike(test, empty, &always, error))
		return false;
	if (!again)
		return hlo_fail(error,
		                "the test fails (%s), but not that way on the text of :save --modern, so "
		                "nothing was changed; it depends on the spelling, or on chance",
		                test->first->how);
	return !always ||
	       hlo_fail(error, "the test fails even on an empty module, so nothing was changed: %s",
	                test->first->how);
}

static bool
keep_result(const Call *call, const Reduction *reduction, GError **error)
{
	g_autofree char *script =
	    g_strconcat(":reduce ", call_option(call, "--exec") ? "--exec " : "", call->rest, NULL);
	Words before = words_count(call->module->n_instrs, "instruction");
	Words tests = words_count((int64_t)reduction->n_tests, "test");
	out_field(call->out, "before", json_integer(call->module->n_instrs));
	out_field(call->out, "instructions", json_integer(reduction->best->n_instrs));
	out_field(call->out, "tests", json_integer((json_int_t)reduction->n_tests));
	if (reduction->n_kept == 0) {
		out_text(call->out, "nothing smaller than these %s fails that way, in %s\n", before.text,
		         tests.text);
		return true;
	}
	if (!workspace_commit(call->workspace, reduction->best->source, "reduce", script, error))
		return false;
	int64_t revision = workspace_current(call->workspace)->number;
	out_text(call->out, "reduced %s to %s in %s (revision %" PRId64 ")\n", before.text,
	         words_number(reduction->best->n_instrs).text, tests.text, revision);
	out_field(call->out, "revision", json_integer(revision));
	return true;
}

static bool
run_reduce(const Call *call, GError **error)
{
	g_auto(TestFailure) first = { 0 };
	UserTest test = { call, DEFAULT_SECONDS, &first };
	if (call_option(call, "--timeout") && !call_option(call, "--exec"))
		return hlo_fail(error, "--timeout limits a program; add --exec, or leave it out");
	if (!call_option_int(call, "--timeout", 1, MOST_SECONDS, &test.seconds, error) ||
	    !hlo_require_valid(call->module, "reduce", error))
		return false;
	g_autoptr(HloModule) module =
	    workspace_read(call->workspace, workspace_current(call->workspace), error);
	if (!module || !establish_failure(&test, module, error))
		return false;
	out_text(call->out, "keeping this failure: %s\n", first.how);
	out_field(call->out, "failure", json_of_text(first.how));

	Reduction reduction = { .best = g_steal_pointer(&module) };
	g_autoptr(GError) stop = NULL;
	bool finished = reduce_module(&reduction, candidate_fails_alike, &test, &stop);
	module = reduction.best;
	out_field(call->out, "finished", json_boolean(finished));
	hlo_set_interrupted(false);
	if ((finished || reduction.n_kept > 0) && !keep_result(call, &reduction, error))
		return false;
	if (!finished)
		g_set_error(error, stop->domain, stop->code, "%s; %s", stop->message,
		            reduction.n_kept ? "the best so far is kept, and :reduce goes on from there"
		                             : "nothing was changed");
	return finished;
}

const Command command_reduce = {
	.name = "reduce",
	.usage = ":reduce [--match TEXT] COMMAND | [--timeout SECONDS] --exec PROGRAM [ARGUMENT]...",
	.summary = "Shrink the module while a test keeps failing",
	.help =
	    "The test must fail now. A smaller module is kept if it verifies and fails in the same way:\n"
	    "with the same error, numbers and names aside, or for a program the same exit status or signal.\n"
	    "The program gets the module's path last, or in place of {}. Ctrl-C keeps the best so far.",
	.example = ":reduce :assert count op=dot == 0\n:reduce --exec ./crashes.sh",
	.args = { ARG_COMMAND, ARG_PATH | ARG_INSTR | ARG_OPTIONAL | ARG_REPEATED },
	.options =
	    OPTIONS({ "--exec", NULL, "the test is a program and its arguments" },
	            { "--timeout", "SECONDS", "how long the program may run each time (default 60)" },
	            { "--match", "TEXT", "the error, or the program's output, must also hold this text" }),
	.traits = NEEDS_MODULE | TAKES_COMMAND,
	.run = run_reduce,
};
