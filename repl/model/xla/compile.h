/* Giving a revision to the real XLA: compiling it, and running what came of that. */
#ifndef HLOSH_REPL_MODEL_XLA_COMPILE_H
#define HLOSH_REPL_MODEL_XLA_COMPILE_H

#include "ir/eval/check/check.h"
#include "repl/model/view.h"

typedef struct {
	char *const *flags;   /* "NAME=VALUE"; ends at NULL */
	const char *disabled; /* passes, between commas; or NULL */
	const char
	    *gpu; /* a name, or the text of XLA's description of one; NULL for the devices that are there */
} XlaOptions;

/* A revision in the form in which XLA gets it, with the pins and the assumed donations. */
typedef struct {
	Workspace *workspace;
	Revision *revision;
	HloModule *module; /* without the pins */
	HloDevices devices;
	GBytes *text;
	json_t *request;
	int n_pins, n_donated;

	/* Of the last compilation that ended. Interned. */
	const char *platform, *jaxlib;
} XlaProgram;

/* What a snapshot was compiled from; any other revision itself. */
Revision *xla_source_of(Revision *revision);

/* Fails if XLA cannot be given that revision faithfully, and names an earlier one that it can. */
XlaProgram *xla_program_new(Workspace *ws, Revision *revision, XlaOptions given, GError **error);
void xla_program_free(XlaProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(XlaProgram, xla_program_free)

/* A temporary folder, which goes with all that it holds. */
typedef struct {
	char *path;
} XlaFolder;

bool xla_folder_make(XlaFolder *folder, GError **error);
void xla_folder_clear(XlaFolder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(XlaFolder, xla_folder_clear)

/* `dump` gets every pass, and may be NULL. So may `also_disabled`, which is a pass. */
bool xla_compile(XlaProgram *program, const XlaFolder *dump, const char *also_disabled, GError **error);

/* XLA passes over a name that it does not know. This fails instead, which may take a compilation. */
bool xla_require_passes(XlaProgram *program, GError **error);

/* Adds the snapshots in the folder as a branch, and goes to its end. With none there, it does nothing. */
bool xla_keep_snapshots(XlaProgram *program, const XlaFolder *dump, const char *script, GError **error);

#endif
