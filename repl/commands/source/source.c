/* :source. */
#include "repl/model/source/files.h"
#include "repl/shell/command.h"
#include "repl/views/answers/looking.h"
#include "repl/views/source/answers.h"

static bool
list_line(const Call *call, const char *file, const char *line, GError **error)
{
	g_autoptr(GHashTable) files = frames_by_file(call->view);
	const HloFrame *frame = find_source_file(files, file, error);
	int64_t number = 0;
	if (!frame || !parse_int(line, "the line", 1, INT64_MAX, &number, error))
		return false;
	g_autoptr(Table) matches = ask_made_from(call->view, frame->at.file, number);
	if (!call_cut_table(call, matches, error))
		return false;
	out_matches(call->out, matches, &(Groups){ 0 }, -1);
	return true;
}

static bool
run_source(const Call *call, GError **error)
{
	const char *word = call->args[0], *colon = word ? strrchr(word, ':') : NULL;
	if (colon && g_ascii_isdigit(colon[1])) {
		g_autofree char *file = g_strndup(word, (gsize)(colon - word));
		return list_line(call, file, colon + 1, error);
	}
	SourceQuestion question = { word, call_option(call, "--all"), call_option(call, "--force"),
		                    out_sheet(call->out) && out_sheet(call->out)->is_shared };
	g_auto(SourceAnswer) answer = { 0 };
	if (!ask_source(call->view, question, &answer, error) ||
	    !call_cut_table(call, answer.groups.rows, error))
		return false;
	out_source(call->out, &answer);
	return true;
}

const Command command_source = {
	.name = "source",
	.usage = ":source [FILE[:LINE]] [--all] [--force]",
	.summary = "List your program, with what each line costs",
	.help =
	    "Beside each line stand its flops, bytes accessed, memory at the peak, copies and collectives.\n"
	    "FILE:LINE lists the instructions that were made from that line, or from what it calls.\n"
	    "This is the only command that reads your files. :set source-path says where they are.",
	.example = ":source\n:source train.py:15",
	.args = { ARG_SOURCE | ARG_OPTIONAL },
	.options = OPTIONS({ "--all", NULL, "list all of a long file, or every instruction" },
	                   { "--force", NULL, "show the text of a file that no longer fits the dump" }),
	.traits = NEEDS_MODULE,
	.page = { PAGE_TAB, .title = "Source" },
	.run = run_source,
};
