/* The state that commands share. */
#ifndef HLOSH_REPL_SHELL_H
#define HLOSH_REPL_SHELL_H

#include "repl/output.h"
#include "repl/workspace.h"

typedef struct Shell Shell;

/* Takes over the workspace. */
Shell *shell_new(Workspace *workspace, bool json, bool interactive);
/* One for a command of `outer` to run others in, with the same settings. */
Shell *shell_new_within(const Shell *outer, Workspace *workspace);
void shell_free(Shell *shell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shell, shell_free)

Workspace *shell_workspace(const Shell *shell);

/* A person is typing at a terminal. */
bool shell_is_interactive(const Shell *shell);

/* Runs one command line and drops what it prints: for commands that use another as a test. */
bool shell_try(Shell *shell, const char *line, GError **error);

/* A key of `:set`. repl/settings.def lists them. */
typedef struct {
	const char *name;
	const char *initial; /* NULL: unset */
	const char *help;
	/* "on|off"; or NULL, for an integer if `most` is above 0 and otherwise any text. */
	const char *choices;
	int64_t least, most;
} Setting;

/* All settings, by name; ends at NULL. */
const Setting *const *setting_all(void);

/* The error suggests a name. */
const Setting *setting_find(const char *name, GError **error);

/* A NULL value puts back the initial one. */
bool shell_set(Shell *shell, const Setting *setting, const char *value, GError **error);

/* NULL, or `unset`, while it has no value. */
const char *shell_setting(const Shell *shell, const char *name);
int64_t shell_setting_int(const Shell *shell, const char *name, int64_t unset);

/* A slot for a topic's own state, such as a cache; it starts NULL and is freed with the shell. */
void **shell_slot(Shell *shell, const char *name, GDestroyNotify destroy);

#endif
