#include "repl/shell.h"

#include "ir/suggest.h"
#include "repl/dispatch.h"

#define SETTING(name) extern const Setting setting_##name;
#include "repl/settings.def"
#undef SETTING

static const Setting *const settings[] = {
#define SETTING(name) &setting_##name,
#include "repl/settings.def"
#undef SETTING
	NULL,
};

typedef struct {
	void *value;
	GDestroyNotify destroy;
} Slot;

static void
slot_free(void *data)
{
	Slot *slot = data;
	if (slot->value && slot->destroy)
		slot->destroy(slot->value);
	g_free(slot);
}

Shell *
shell_new(Workspace *workspace, bool json, bool interactive)
{
	Shell *shell = g_new(Shell, 1);
	*shell = (Shell){
		.workspace = workspace,
		.settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
		.slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, slot_free),
		.scripts = g_ptr_array_new_with_free_func(g_free),
		.json = json,
		.interactive = interactive,
	};
	for (const Setting *const *setting = settings; *setting; setting++)
		shell_set(shell, *setting, NULL, NULL);
	return shell;
}

Shell *
shell_new_within(const Shell *outer, Workspace *workspace)
{
	Shell *shell = shell_new(workspace, false, false);
	shell->outer = outer;
	shell->depth = outer->depth;
	shell->input_is_commands = outer->input_is_commands;
	for (const Setting *const *setting = settings; *setting; setting++)
		shell_set(shell, *setting, shell_setting(outer, (*setting)->name), NULL);
	return shell;
}

void
shell_free(Shell *shell)
{
	g_hash_table_unref(shell->slots);
	g_hash_table_unref(shell->settings);
	g_ptr_array_unref(shell->scripts);
	workspace_close(shell->workspace);
	g_free(shell);
}

Workspace *
shell_workspace(const Shell *shell)
{
	return shell->workspace;
}

bool
shell_is_interactive(const Shell *shell)
{
	return shell->interactive;
}

const Setting *const *
setting_all(void)
{
	return settings;
}

const Setting *
setting_find(const char *name, GError **error)
{
	Suggestion suggestion = { .typed = name };
	for (const Setting *const *setting = settings; *setting; setting++) {
		if (strcmp((*setting)->name, name) == 0)
			return *setting;
		suggestion_offer(&suggestion, (*setting)->name);
	}
	g_autofree char *advice = suggestion_text(&suggestion, "", ":set lists them");
	hlo_set_error(error, "no setting named '%s'; %s", name, advice);
	return NULL;
}

static bool
setting_accepts(const Setting *setting, const char *value, GError **error)
{
	if (setting->choices)
		return choices_check(setting->choices, value, setting->name, error);
	int64_t number = 0;
	return setting->most <= 0 ||
	       parse_int(value, setting->name, setting->least, setting->most, &number, error);
}

bool
shell_set(Shell *shell, const Setting *setting, const char *value, GError **error)
{
	if (value && !setting_accepts(setting, value, error))
		return false;
	g_hash_table_insert(shell->settings, g_strdup(setting->name),
	                    g_strdup(value ? value : setting->initial));
	return true;
}

const char *
shell_setting(const Shell *shell, const char *name)
{
	return g_hash_table_lookup(shell->settings, name);
}

int64_t
shell_setting_int(const Shell *shell, const char *name, int64_t unset)
{
	const char *value = shell_setting(shell, name);
	return value ? g_ascii_strtoll(value, NULL, 10) : unset;
}

void **
shell_slot(Shell *shell, const char *name, GDestroyNotify destroy)
{
	Slot *slot = g_hash_table_lookup(shell->slots, name);
	if (!slot) {
		slot = g_new0(Slot, 1);
		slot->destroy = destroy;
		g_hash_table_insert(shell->slots, g_strdup(name), slot);
	}
	return &slot->value;
}
