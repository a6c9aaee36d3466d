/* HLO text among commands: where it starts and where it ends. Reading it is the reader's job. */
#ifndef HLOSH_REPL_SHELL_PASTE_H
#define HLOSH_REPL_SHELL_PASTE_H

#include <glib.h>
#include <stdbool.h>

/* All zero while there is none. */
typedef struct {
	GString *text;
	size_t length; /* up to its last line that is neither blank nor a script's comment */
	size_t depth;  /* of open brackets */
	char quote;    /* that opened the string it is in */
	bool in_comment;
	bool has_entry, has_header, has_computation;
} Paste;

/* What arrived at once has HLO somewhere and no command with a colon, so it is loaded whole, whatever else it
 * holds. */
bool paste_is_only_hlo(const char *text);

/* Whether the line starts HLO text, or goes on with the text so far. */
bool paste_wants(const Paste *paste, const char *line);

void paste_add(Paste *paste, const char *line);

/* Nothing more need follow. If it `came_whole`, as from the clipboard, it needs no ENTRY for that. */
bool paste_is_complete(const Paste *paste, bool came_whole);

/* Gives the text, and leaves no paste. The caller frees it. */
char *paste_take(Paste *paste);

#endif
