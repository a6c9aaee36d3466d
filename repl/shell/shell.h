/* The state that commands share. */
#ifndef HLOSH_REPL_SHELL_SHELL_H
#define HLOSH_REPL_SHELL_SHELL_H

#include "repl/model/pipeline.h"
#include "repl/model/view.h"
#include "repl/shell/draft.h"
#include "repl/views/output.h"

/* The passes that wait their turn. */
typedef struct {
	Pipeline *pipeline;       /* may be NULL */
	const Revision *revision; /* from which it goes on */
	bool fresh;               /* none of its passes has started, so a paused one is not its own */
} PassQueue;

/* Where the answers of commands go. A command may change it for those that it runs. */
typedef struct {
	bool json;
	GString *capture; /* takes their text in place of standard output; may be NULL */
	bool dropped;     /* nobody will read their text */
	bool silent;      /* nor their notes */
	bool unpaged;     /* nobody may be at the keyboard to leave a pager */
} Route;

typedef struct Shell Shell;

/* What the shell attends to while it waits for a line: the inspector. */
typedef struct Service Service;
struct Service {
	int fd; /* can be read when there is work */
	/* Does the work that is there, and gives the milliseconds after which to call it again in any case,
	 * or -1. */
	int (*serve)(Service *service);
	void (*close)(Service *service);
};

struct Shell {
	Workspace *workspace;
	const Shell *outer; /* the one whose command runs this one, or NULL */
	bool interactive;   /* a person is typing at a terminal */
	bool quitting;
	bool input_is_commands; /* so standard input cannot also hold a module */
	GPtrArray *scripts;     /* the real paths of those that are running, outermost first */

	unsigned depth; /* of commands that run other commands */
	Route route;

	Service *service;   /* may be NULL */
	uint64_t n_changes; /* of commands that may have changed what the page shows */

	PassQueue queue;
	EditDraft *draft;   /* of :edit, or NULL */
	bool viewer_opened; /* on the desktop */
};

/* Takes over the workspace. */
Shell *shell_new(Workspace *workspace, bool json, bool interactive);
/* One for a command of `outer` to run others in, with the same settings. */
Shell *shell_new_within(const Shell *outer, Workspace *workspace);
void shell_free(Shell *shell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shell, shell_free)

/* A key of `:set`. repl/shell/settings.c lists them. */
typedef struct {
	const char *name;
	const char *initial; /* NULL: unset */
	const char *help;
	/* "on|off"; or NULL, for an integer if `most` is above 0 and otherwise any text. */
	const char *choices;
	int64_t least, most;
} Setting;

/* All settings, by name; ends at a NULL name. */
const Setting *setting_all(void);

/* The error suggests a name. */
const Setting *setting_find(const char *name, GError **error);

/* A NULL value puts back the initial one. */
bool shell_set(Shell *shell, const Setting *setting, const char *value, GError **error);

#endif
