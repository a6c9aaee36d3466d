#include "ir/text/read.h"
#include "ir/text/splice.h"
#include "ir/verify/verify.h"
#include "repl/command.h"
#include "repl/scratch.h"
#include "repl/words.h"

enum { FAULTS_SHOWN = 5 };

/* What was typed for a piece and refused. */
typedef struct {
	char *original; /* the piece's text, which tells whether a later :edit is of the same piece */
	char *typed;
} Draft;

static void
draft_free(void *data)
{
	Draft *draft = data;
	g_free(draft->original);
	g_free(draft->typed);
	g_free(draft);
}

static Draft **
draft_slot(Shell *shell)
{
	return (Draft **)shell_slot(shell, "edit", draft_free);
}

/* A NULL `typed` leaves none. */
static void
set_draft(Shell *shell, const char *original, const char *typed)
{
	Draft **slot = draft_slot(shell);
	g_clear_pointer(slot, draft_free);
	if (typed)
		*slot = g_memdup2(&(Draft){ g_strdup(original), g_strdup(typed) }, sizeof(Draft));
}

/* Getting the new text */

static bool
run_editor(const Shell *shell, const char *path, GError **error)
{
	const char *editor = g_getenv("EDITOR");
	if (!editor || !*editor)
		editor = shell_is_interactive(shell) ? "vi" : NULL;
	if (!editor)
		return hlo_fail(error,
		                "there is no terminal to edit on; set EDITOR, or type :edit %%x = ...");
	/* $EDITOR is a shell command by convention; the path is only its argument. */
	g_autofree char *command = g_strconcat(editor, " \"$1\"", NULL);
	const char *argv[] = { "/bin/sh", "-c", command, "sh", path, NULL };
	GSpawnFlags flags = shell_is_interactive(shell) ? G_SPAWN_CHILD_INHERITS_STDIN : G_SPAWN_DEFAULT;
	g_autoptr(GError) cause = NULL;
	int status;
	bool ended_well =
	    g_spawn_sync(NULL, (char **)argv, NULL, flags, NULL, NULL, NULL, NULL, &status, &cause) &&
	    g_spawn_check_wait_status(status, &cause);
	/* A Ctrl-C in the editor was meant for it. */
	hlo_set_interrupted(false);
	return ended_well || hlo_fail(error, "the editor failed (%s), so nothing was changed; check EDITOR",
	                              cause->message);
}

static char *
ask_editor(Shell *shell, const char *original, bool whole_module, GError **error)
{
	const Draft *draft = *draft_slot(shell);
	const char *start = draft && strcmp(draft->original, original) == 0 ? draft->typed : original;
	g_autofree char *lines = g_strconcat(start, whole_module ? "" : "\n", NULL);
	g_autoptr(GBytes) before = g_bytes_new_static(lines, strlen(lines));
	g_auto(Scratch) file = { 0 };
	if (!scratch_create(&file, "hlosh-XXXXXX.hlo", before, error) || !run_editor(shell, file.path, error))
		return NULL;
	g_autoptr(GBytes) after = hlo_read_bytes(file.path, error);
	if (!after)
		return NULL;
	char *typed =
	    g_strndup(g_bytes_get_size(after) ? g_bytes_get_data(after, NULL) : "", g_bytes_get_size(after));
	return whole_module ? typed : g_strchomp(typed);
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
	Workspace *workspace = shell_workspace(shell);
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
	Workspace *workspace = shell_workspace(shell);
	g_autoptr(HloModule) module = workspace_read(workspace, workspace_current(workspace), error);
	const char *equals = strchr(call->rest, '=');
	g_autofree char *word = g_strstrip(g_strndup(call->rest, strcspn(call->rest, "=")));
	HloPiece piece = { .module = module };
	HloText text;
	if (!module || !resolve_piece(word, equals != NULL, &piece, error) ||
	    !hlo_piece_text(piece, &text, error))
		return false;
	g_autofree char *original = g_strndup(text.at, text.n);
	g_autofree char *typed =
	    equals ? with_definition(original, equals + 1) : ask_editor(shell, original, !*word, error);
	if (!typed)
		return false;

	set_draft(shell, NULL, NULL);
	if (strcmp(typed, original) == 0 || !typed[strspn(typed, " \t\r\n")]) {
		out_text(call->out, "nothing changed\n");
		out_field(call->out, "changed", json_false());
		return true;
	}
	g_autoptr(GError) cause = NULL;
	if (apply_edit(shell, call, piece, typed, &cause))
		return true;
	set_draft(shell, original, typed);
	out_field(call->out, "text", json_of_text(typed));
	return hlo_fail(error, "%s\nnothing was changed; :edit%s%s opens what you typed", cause->message,
	                *word ? " " : "", word);
}

const Command command_edit = {
	.name = "edit",
	.topic = TOPIC_MODULES,
	.usage = ":edit [%x | COMPUTATION | %x = DEFINITION]",
	.summary = "Change an instruction, a computation or the module",
	.help = "Opens the text in $EDITOR, or takes an instruction's new definition from the line. The "
	        "result is\n"
	        "verified and becomes a revision. An edit that adds an error is refused, and the next :edit "
	        "of the\n"
	        "same piece opens what was typed; saving an empty file gives it up.",
	.example = ":edit %rate = f32[] constant(0.01)\n:edit body",
	.traits = NEEDS_MODULE | TAKES_RAW_TEXT,
	.complete = { COMPLETE_INSTR | COMPLETE_COMPUTATION, COMPLETE_INSTR },
	.run = run_edit,
};
