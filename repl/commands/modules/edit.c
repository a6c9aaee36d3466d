#include <unistd.h>

#include "ir/base/child.h"
#include "ir/text/read.h"
#include "ir/text/splice.h"
#include "ir/verify/verify.h"
#include "repl/model/words.h"
#include "repl/shell/command.h"
#include "repl/shell/scratch.h"

enum { FAULTS_SHOWN = 5 };

static EditDraft *
new_draft(Shell *shell, const char *original, const char *typed)
{
	EditDraft **slot = &shell->draft;
	g_clear_pointer(slot, draft_free);
	*slot = g_memdup2(&(EditDraft){ .original = g_strdup(original), .typed = g_strdup(typed) },
	                  sizeof(EditDraft));
	return *slot;
}

/* Getting the new text */

static bool
run_editor(const char *path, GError **error)
{
	const char *visual = g_getenv("VISUAL"), *variable = visual && *visual ? "VISUAL" : "EDITOR";
	const char *editor = g_getenv(variable);
	/* Any other standard input may hold the commands that follow. */
	bool at_terminal = isatty(STDIN_FILENO);
	if (!editor || !*editor)
		editor = at_terminal ? "vi" : NULL;
	if (!editor)
		return hlo_fail(error,
		                "there is no terminal to edit on; set EDITOR, or type :edit %%x = ...");
	/* The editor's screen is no part of what the commands print. */
	g_autofree char *command = g_strconcat(isatty(STDOUT_FILENO) ? "" : "exec >&2; ", editor, NULL);
	g_autoptr(Child) child = child_start((const char *[]){ command, path, NULL },
	                                     at_terminal ? CHILD_FOREGROUND : CHILD_FOREGROUND_FED, error);
	if (!child || !child_wait(child, NULL, CHILD_NO_DEADLINE, error))
		return false;
	g_autofree char *end = child_describe_end(child);
	return child->status == 0 ||
	       hlo_fail(error, "the editor failed (%s), so nothing was changed; check %s", end, variable);
}

/* Opens the piece's draft, which is made if there is none, and reads it back. */
static EditDraft *
ask_editor(Shell *shell, const char *original, bool is_whole_module, GError **error)
{
	EditDraft *draft = shell->draft;
	if (!draft || strcmp(draft->original, original) != 0)
		draft = new_draft(shell, original, original);
	draft->is_whole_module = is_whole_module;
	draft->keeps_file = false;
	g_autofree char *lines = g_strconcat(draft->typed, is_whole_module ? "" : "\n", NULL);
	g_autoptr(GBytes) before = g_bytes_new_static(lines, strlen(lines));
	if (draft->file.path && !g_file_test(draft->file.path, G_FILE_TEST_EXISTS))
		scratch_clear(&draft->file);
	if (!draft->file.path && !scratch_create(&draft->file, "hlosh-XXXXXX.hlo", before, error))
		return NULL;
	char *typed = run_editor(draft->file.path, error) ? draft_read(draft, error) : NULL;
	if (!typed)
		return NULL;
	g_free(draft->typed);
	draft->typed = typed;
	return draft;
}

/* `original` up to its `=`, so that ROOT and the name's spelling stay, and then what was typed. */
static char *
with_definition(const char *original, const char *definition)
{
	const char *equals = strchr(original, '=');
	int length = equals && (size_t)(equals - original) < strcspn(original, "([")
	                 ? (int)(equals - original) + 1
	                 : 0;
	return g_strdup_printf("%.*s %s", length, original, definition + strspn(definition, " \t"));
}

/* Judging it */

static char *
fault_key(const HloFault *fault)
{
	g_autofree char *text = hlo_fault_text(fault);
	return g_strconcat(fault->instr ? fault->instr->computation->name : "", " ", text, NULL);
}

/* A module with several errors is mended one at a time, so only new ones count against an edit. */
static bool
require_no_new_error(const HloModule *before, const HloModule *after, size_t *n_left, GError **error)
{
	g_autoptr(GArray) old = hlo_verify(before, HLO_VERIFY_BASICS, error);
	g_autoptr(GArray) new = old ? hlo_verify(after, HLO_VERIFY_BASICS, error) : NULL;
	if (!new)
		return false;
	g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (guint i = 0; i < old->len; i++)
		g_hash_table_add(known, fault_key(&g_array_index(old, HloFault, i)));
	g_autoptr(GString) list = g_string_new(NULL);
	int64_t count = 0;
	for (guint i = 0; i < new->len; i++) {
		const HloFault *fault = &g_array_index(new, HloFault, i);
		g_autofree char *key = fault_key(fault), *text = hlo_fault_text(fault);
		if (fault->is_error && !g_hash_table_contains(known, key) && count++ < FAULTS_SHOWN)
			g_string_append_printf(list, "\n  %s", text);
	}
	*n_left = hlo_count_errors(new);
	return count == 0 || hlo_fail(error, "the edit makes %s:%s%s", words_count(count, "error").text,
	                              list->str, count > FAULTS_SHOWN ? "\n  ..." : "");
}

static bool
commit(Shell *shell, const Call *call, const HloModule *edited, size_t n_errors, GError **error)
{
	Workspace *workspace = shell->workspace;
	g_autofree char *script = g_strstrip(g_strconcat(":edit ", call->rest, NULL));
	if (!workspace_commit(workspace, edited->source, "edit", script, error))
		return false;
	int64_t revision = workspace_current(workspace).number;
	out_text(call->out, "edited (revision %" PRId64 ")", revision);
	if (n_errors)
		out_text(call->out, "; %s left", words_count((int64_t)n_errors, "error").text);
	out_text(call->out, "\n");
	out_field(call->out, "changed", json_true());
	out_field(call->out, "revision", json_integer(revision));
	out_field(call->out, "errors", json_integer((json_int_t)n_errors));
	return true;
}

static bool
apply_edit(Shell *shell, const Call *call, HloPiece piece, const char *typed, GError **error)
{
	g_autoptr(HloModule) edited = hlo_splice(piece, hlo_text(typed), "<edited>", error);
	size_t n_errors = 0;
	return edited && require_no_new_error(call->module, edited, &n_errors, error) &&
	       commit(shell, call, edited, n_errors, error);
}

/* The command */

static bool
resolve_piece(const char *word, bool defined, HloPiece *piece, GError **error)
{
	if (g_str_has_prefix(word, "ROOT "))
		word += strlen("ROOT ");
	if (defined)
		return (piece->instr = resolve_instr(piece->module, word, error)) != NULL;
	return !*word ||
	       resolve_instr_or_computation(piece->module, word, &piece->instr, &piece->computation, error);
}

static bool
run_edit(Shell *shell, const Call *call, GError **error)
{
	Workspace *workspace = shell->workspace;
	g_autoptr(HloModule) module = workspace_read(workspace, workspace_current(workspace), error);
	const char *equals = strchr(call->rest, '=');
	g_autofree char *word = g_strstrip(g_strndup(call->rest, strcspn(call->rest, "=")));
	HloPiece piece = { .module = module };
	HloText text;
	if (!module || !resolve_piece(word, equals != NULL, &piece, error) ||
	    !hlo_piece_text(piece, &text, error))
		return false;
	g_autofree char *original = g_strndup(text.at, text.n);
	g_autofree char *defined = equals ? with_definition(original, equals + 1) : NULL;
	EditDraft *draft =
	    defined ? new_draft(shell, original, defined) : ask_editor(shell, original, !*word, error);
	if (!draft)
		return false;

	const char *typed = draft->typed;
	bool is_untouched = strcmp(typed, original) == 0;
	g_autoptr(GError) cause = NULL;
	if (is_untouched || !typed[strspn(typed, " \t\r\n")]) {
		out_text(call->out, "nothing changed\n");
		out_field(call->out, "changed", json_false());
	} else if (!apply_edit(shell, call, piece, typed, &cause)) {
		out_field(call->out, "text", json_of_text(typed));
		return hlo_fail(error, "%s\nnothing was changed; :edit%s%s opens what you typed",
		                cause->message, *word ? " " : "", word);
	}
	if (!is_untouched || defined) {
		g_clear_pointer(&shell->draft, draft_free);
		return true;
	}
	/* A script may end before the editor's window has even read the file. */
	draft->keeps_file = !shell->interactive;
	out_note(call->out,
	         "the editor returned without saving a change to %s\n"
	         "if it is still open, %s, as in VISUAL='code --wait'",
	         draft->file.path,
	         draft->keeps_file ? "it must be made to wait"
	                           : "save there and repeat this :edit, or make it wait");
	return true;
}

const Command command_edit = {
	.name = "edit",
	.topic = TOPIC_MODULES,
	.usage = ":edit [%x | COMPUTATION | %x = DEFINITION]",
	.summary = "Change an instruction, a computation or the module",
	.help =
	    "Opens the text in $VISUAL or $EDITOR, or takes an instruction's new definition from the line.\n"
	    "The result is verified and becomes a revision. An edit that adds an error is refused, and the\n"
	    "next :edit of the same piece opens what was typed; saving an empty file gives it up.",
	.example = ":edit %rate = f32[] constant(0.01)\n:edit body",
	.traits = NEEDS_MODULE | TAKES_RAW_TEXT,
	.complete = { COMPLETE_INSTR | COMPLETE_COMPUTATION, COMPLETE_INSTR },
	.run = run_edit,
};
