#include "ir/text/splice.h"
#include "ir/verify/verify.h"
#include "repl/shell/command.h"

enum { FAULTS_SHOWN = 5 };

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
apply_edit(const Call *call, HloPiece piece, const char *typed, GError **error)
{
	g_autoptr(HloModule) edited = hlo_splice(piece, hlo_text(typed), "<edited>", error);
	size_t n_errors = 0;
	g_autofree char *script = g_strstrip(g_strconcat(":edit ", call->rest, NULL));
	if (!edited || !require_no_new_error(call->module, edited, &n_errors, error) ||
	    !workspace_commit(call->workspace, edited->source, "edit", script, error))
		return false;
	int64_t revision = workspace_current(call->workspace)->number;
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
run_edit(const Call *call, GError **error)
{
	g_autoptr(HloModule) module =
	    workspace_read(call->workspace, workspace_current(call->workspace), error);
	const char *equals = strchr(call->rest, '=');
	g_autofree char *word = g_strstrip(g_strndup(call->rest, strcspn(call->rest, "=")));
	HloPiece piece = { .module = module };
	HloText text;
	if (!module || !resolve_piece(word, equals != NULL, &piece, error) ||
	    !hlo_piece_text(piece, &text, error))
		return false;
	g_autofree char *original = g_strndup(text.at, text.n);
	g_autofree char *defined = equals ? with_definition(original, equals + 1) : NULL;
	if (defined || !call->shell->draft || strcmp(call->shell->draft->original, original) != 0) {
		g_clear_pointer(&call->shell->draft, draft_free);
		call->shell->draft = draft_new(original, defined ? defined : original);
	}
	EditDraft *draft = call->shell->draft;
	draft->is_whole_module = !*word;
	if (!defined && !draft_edit(draft, error))
		return false;

	const char *typed = draft->typed;
	bool is_untouched = strcmp(typed, original) == 0;
	g_autoptr(GError) cause = NULL;
	if (is_untouched || !typed[strspn(typed, " \t\r\n")]) {
		out_text(call->out, "nothing changed\n");
		out_field(call->out, "changed", json_false());
	} else if (!apply_edit(call, piece, typed, &cause)) {
		out_field(call->out, "text", json_of_text(typed));
		return hlo_fail(error, "%s\nnothing was changed; :edit%s%s opens what you typed",
		                cause->message, *word ? " " : "", word);
	}
	if (!is_untouched || defined) {
		g_clear_pointer(&call->shell->draft, draft_free);
		return true;
	}
	/* A script may end before the editor's window has even read the file. */
	draft->keeps_file = !call->shell->interactive;
	out_note(call->out,
	         "the editor returned without saving a change to %s\n"
	         "if it is still open, %s, as in VISUAL='code --wait'",
	         draft->path,
	         draft->keeps_file ? "it must be made to wait"
	                           : "save there and repeat this :edit, or make it wait");
	return true;
}

const Command command_edit = {
	.name = "edit",
	.usage = ":edit [%x | COMPUTATION | %x = DEFINITION]",
	.summary = "Change an instruction, a computation or the module",
	.help =
	    "Opens the text in $VISUAL or $EDITOR, or takes an instruction's new definition from the line.\n"
	    "The result is verified and becomes a revision. An edit that adds an error is refused, and the\n"
	    "next :edit of the same piece opens what was typed; saving an empty file gives it up.",
	.example = ":edit %rate = f32[] constant(0.01)\n:edit body",
	.args = { ARG_INSTR | ARG_COMPUTATION | ARG_OPTIONAL },
	.traits = NEEDS_MODULE | TAKES_RAW_TEXT,
	.run = run_edit,
};
