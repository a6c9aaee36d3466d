#include "ir/cut/strip.h"
#include "ir/text/print.h"
#include "repl/model/words.h"
#include "repl/shell/command.h"
#include "repl/shell/files.h"

static GBytes *
text_to_save(const Call *call, GError **error)
{
	bool strip = call_option(call, "--strip");
	if (!strip && !call_option(call, "--modern"))
		return workspace_text(call->workspace, error);
	const HloModule *module = workspace_module(call->workspace, error);
	if (!module)
		return NULL;
	return strip ? hlo_module_stripped_text(module) : hlo_module_modern_text(module);
}

static void
report_opaque_calls(Output *out, const HloModule *module)
{
	g_autoptr(GPtrArray) calls = hlo_module_opaque_calls(module);
	out_field(out, "dropped_configs", json_of_instrs((HloInstr **)calls->pdata, calls->len));
	if (calls->len)
		out_note(out,
		         "the stripped module can no longer run: a kernel body or other opaque text, which "
		         "may hold "
		         "source paths, was dropped from %s (%s%%%s)",
		         words_count(calls->len, "custom call").text, calls->len > 1 ? "the first is " : "",
		         ((HloInstr *)calls->pdata[0])->name);
}

static bool
run_save(const Call *call, GError **error)
{
	const char *path = call->args[0];
	g_autoptr(GBytes) text = text_to_save(call, error);
	out_end_work(call->out);
	if (!text)
		return false;
	bool to_output = strcmp(path, "-") == 0, strip = call_option(call, "--strip");
	if (!to_output && !(strip ? write_file : write_module_file)(call, path, text, error))
		return false;
	if (strip)
		report_opaque_calls(call->out, workspace_module(call->workspace, NULL));
	if (to_output) {
		out_document(call->out, "text", text);
		return true;
	}
	int64_t size = (int64_t)g_bytes_get_size(text);
	out_text(call->out, "wrote %s (%s)\n", path, words_bytes(size).text);
	out_field(call->out, "path", json_of_text(path));
	out_field(call->out, "bytes", json_integer(size));
	return true;
}

const Command command_save = {
	.name = "save",
	.usage = ":save FILE [--modern] [--strip] [--force]",
	.summary = "Write the module as HLO text",
	.help = "Writes the state shown, whole or not at all; - is standard output, and .gz compresses.\n"
	        "What no pass or edit touched keeps the bytes that it was loaded with.",
	.example = ":save after.hlo\n:save - --modern",
	.args = { ARG_PATH },
	.options = OPTIONS(
	    { "--modern", NULL, "format everything anew, as today's XLA reads it" },
	    { "--strip", NULL, "for sharing: new names, and no metadata, source paths or kernel bodies" },
	    OPTION_FORCE),
	.run = run_save,
};
