/* A command is one record, which dispatch, `:help` and Tab all read. repl/shell/commands.def lists them. */
#ifndef HLOSH_REPL_SHELL_COMMAND_H
#define HLOSH_REPL_SHELL_COMMAND_H

#include "repl/model/resolve.h"
#include "repl/model/table.h"
#include "repl/shell/shell.h"
#include "repl/views/output.h"

typedef struct Command Command;

/* What Tab completes a word to. These combine. */
typedef enum {
	COMPLETE_NOTHING = 0,
	COMPLETE_PATH = 1 << 0,
	COMPLETE_INSTR = 1 << 1,
	COMPLETE_COMPUTATION = 1 << 2,
	COMPLETE_PASS = 1 << 3,
	COMPLETE_REVISION = 1 << 4,
	COMPLETE_MODULE = 1 << 5,
	COMPLETE_SETTING = 1 << 6,
	COMPLETE_COMMAND = 1 << 7,
	COMPLETE_FILTER = 1 << 8,
} Completion;

typedef struct {
	const char *name; /* as typed: "--radius", "-o" */
	/* "N", "FILE" (Tab completes paths), "%x" (names), "a|b" (only those); NULL for a flag. */
	const char *value;
	const char *help;
} CommandOption;

/* One use of a command. */
typedef struct {
	Shell *shell;
	const Command *command;
	char **args; /* the words that are not options; ends at NULL */
	size_t n_args;
	const char *rest; /* all that was typed after the command's name, less any `> FILE` */
	GHashTable *options;
	Output *out;
	RevisionView *view; /* of the state shown, and its module, if the command needs one */
	HloModule *module;
} Call;

typedef enum {
	NEEDS_MODULE = 1 << 0,
	TAKES_PASS_OPTIONS = 1 << 1, /* also accepts the options of any pass */
	TAKES_RAW_TEXT = 1 << 2,     /* reads `rest` alone: the line is not split into words */
	TAKES_COMMAND = 1 << 3,      /* its options end at the first other word, where `rest` then starts */
	TAKES_PROSE = 1 << 4,        /* has no options, and a quote without a partner is just a character */
} CommandTrait;

/* The order of `:help`. */
typedef enum {
	TOPIC_MODULES,
	TOPIC_LOOKING,
	TOPIC_PASSES,
	TOPIC_LAYOUT,
	TOPIC_REPLICATION,
	TOPIC_RUNNING,
	TOPIC_HISTORY,
	TOPIC_PICTURES,
	TOPIC_CUTTING,
	TOPIC_SHELL,
} Topic;

enum { N_TOPICS = TOPIC_SHELL + 1 };

const char *topic_name(Topic topic);

enum { ANY_ARGS = 1 << 20 };

struct Command {
	/* May be two words, "why layout"; the longest match wins, and JSON gives the first. */
	const char *name;
	Topic topic;
	const char *usage, *summary, *help;
	const char *example; /* lines that can be typed */
	size_t min_args, max_args;
	const CommandOption *options; /* ends at a NULL name; may be NULL */
	unsigned traits;
	unsigned complete[2]; /* Completion for the first argument, and for the others */

	/* On failure nothing has changed. What it printed, and its fields, are still shown. */
	bool (*run)(Shell *shell, const Call *call, GError **error);
};

/* All commands; ends at NULL. */
const Command *const *command_all(void);

/* The command that a line's first words name, with or without the colon. `second` may be NULL.
 * The error suggests what was meant. */
const Command *command_find(const char *first, const char *second, GError **error);

/* How many words its name has. */
size_t command_name_words(const Command *command);

/* Some command's name is, or starts with, this word. */
bool command_word_is_known(const char *word);

/* Its name is `word` and one more, as "why layout" is for "why". */
bool command_is_in_group(const Command *command, const char *word);

/* Its own, and those of the passes if it takes them. The list ends at a NULL name, and the caller frees it.
 */
CommandOption *command_options(const Command *command);
const CommandOption *option_find(const CommandOption *options, const char *name);

/* The words that an option's value or a setting is limited to, or NULL. The caller frees them. */
char **choices_split(const char *value);

/* Passes any text if `value` is no list of choices. `what` names it in the error. */
bool choices_check(const char *value, const char *text, const char *what, GError **error);

/* The value of an option, by its typed name; "true" for a flag; NULL if it was not given. */
const char *call_option(const Call *call, const char *name);

/* Leaves `*value` alone if the option was not given. */
bool call_option_int(const Call *call, const char *name, int64_t least, int64_t most, int64_t *value,
                     GError **error);

/* The position of an option's value among its choices; `unset` if it was not given. */
int call_option_choice(const Call *call, const char *name, int unset);

/* Applies `--top N` or `--all` to a table. */
bool call_cut_table(const Call *call, Table *table, GError **error);

/* A whole number from `least` to `most`; `what` names it in the error. */
bool parse_int(const char *text, const char *what, int64_t least, int64_t most, int64_t *value,
               GError **error);

#endif
