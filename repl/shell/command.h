/* A command is one record, which dispatch, `:help` and Tab all read. repl/shell/commands.def lists them. */
#ifndef HLOSH_REPL_SHELL_COMMAND_H
#define HLOSH_REPL_SHELL_COMMAND_H

#include "repl/model/resolve.h"
#include "repl/model/source/groups.h"
#include "repl/shell/line.h"
#include "repl/shell/shell.h"
#include "repl/views/output.h"

typedef struct Command Command;

/* What an argument may be, which Tab completes it to, and how often it stands. These combine. */
typedef enum {
	ARG_WORD = 1 << 0, /* nothing that Tab knows */
	ARG_PATH = 1 << 1,
	ARG_INSTR = 1 << 2,
	ARG_COMPUTATION = 1 << 3,
	ARG_PASS = 1 << 4,
	ARG_REVISION = 1 << 5,
	ARG_MODULE = 1 << 6,
	ARG_SETTING = 1 << 7,
	ARG_COMMAND = 1 << 8,
	ARG_FILTER = 1 << 9,
	ARG_SOURCE = 1 << 10, /* a file of the user's program */
	ARG_PROBLEM = 1 << 11,
	ARG_OPTIONAL = 1 << 12,
	ARG_REPEATED = 1 << 13,
} ArgKind;

typedef struct {
	const char *name; /* as typed: "--radius", "-o" */
	/* "N", "FILE" (Tab completes paths), "%x" (names), "a|b" (only those); NULL for a flag. */
	const char *value;
	const char *help;
} CommandOption;

#define OPTIONS(...) ((const CommandOption[]){ __VA_ARGS__, { 0 } })

/* One use of a command. */
typedef struct {
	Shell *shell;
	Workspace *workspace; /* the shell's */
	const Command *command;
	char **args; /* the words that are not options; ends at NULL */
	size_t n_args;
	const char *rest; /* all that was typed after the command's name, less any `> FILE` */
	char *redirect;   /* that FILE, or NULL */
	GHashTable *options;
	Output *out;
	RevisionView *view; /* of the state shown, and its module, if the command needs one */
	HloModule *module;
	LeafChoice leaves; /* for TAKES_INSTR: what the first argument names, or all zero */
	HloInstr *instr;   /* the one that makes those */
} Call;

typedef enum {
	NEEDS_MODULE = 1 << 0,
	TAKES_PASS_OPTIONS = 1 << 1, /* also accepts the options of any pass */
	TAKES_RAW_TEXT = 1 << 2,     /* reads `rest` alone: the line is not split into words */
	TAKES_COMMAND = 1 << 3,      /* its options end at the first other word, where `rest` then starts */
	TAKES_PROSE = 1 << 4,        /* has no options, and a quote without a partner is just a character */
	TAKES_INSTR = 1 << 5,        /* its first argument names an instruction of the module */
} CommandTrait;

/* Where the inspector and the report show a command's answer. Only one that changes nothing may be there. */
typedef enum {
	PAGE_NOWHERE,
	PAGE_HELPER, /* the page's own views ask it */
	PAGE_TAB,    /* it is asked without an argument */
	PAGE_PANEL,  /* it is asked about the selected instruction, and left out if it fails */
} PagePlace;

typedef struct {
	PagePlace place;
	const char *title;
	bool names_past; /* its text names instructions of other revisions, so a name is no link */
} PageUse;

struct Command {
	/* May be several words, "why layout"; the longest match wins, and JSON gives the first. */
	const char *name;
	const char *usage, *summary, *help;
	const char *example;          /* lines that can be typed */
	unsigned args[3];             /* an ArgKind for each */
	const CommandOption *options; /* ends at a NULL name; may be NULL */
	unsigned traits;
	PageUse page;

	/* On failure nothing has changed. What it printed, and its fields, are still shown. */
	bool (*run)(const Call *call, GError **error);
};

/* All commands, topic by topic; ends at NULL. */
const Command *const *command_all(void);
const char *command_topic(const Command *command);

/* The ArgKind of the argument at that position, or 0 if it takes none there. */
unsigned command_arg(const Command *command, size_t position);

/* The command that a line's first words name, with or without the colon. The later words may be NULL.
 * The error suggests what was meant. */
const Command *command_find(const char *first, const char *second, const char *third, GError **error);

/* How many words its name has. */
size_t command_name_words(const Command *command);

/* Some command's name is, or starts with, this word. */
bool command_word_is_known(const char *word);

/* Its name is `word` and one more, as "why layout" is for "why". */
bool command_is_in_group(const Command *command, const char *word);

/* What Tab offers, as a WordCompleter of repl/terminal/line_editor.h does. */
bool complete_word(Shell *shell, const char *before, const char *word, GPtrArray *matches);

/* Its own, and those of the passes if it takes them. The list ends at a NULL name, and the caller frees it.
 */
CommandOption *command_options(const Command *command);
const CommandOption *option_find(const CommandOption *options, const char *name);

/* The words that an option's value or a setting is limited to, or NULL. The caller frees them. */
char **choices_split(const char *value);

/* Passes any text if `value` is no list of choices. `what` names it in the error. */
bool choices_check(const char *value, const char *text, const char *what, GError **error);

/* Reads a line that has words, and takes any `> FILE` off it. Clear the call afterwards, also on failure. */
bool call_parse(Call *call, TypedLine *line, GError **error);
void call_clear(Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

/* The value of an option, by its typed name; "true" for a flag; NULL if it was not given. */
const char *call_option(const Call *call, const char *name);

/* Leaves `*value` alone if the option was not given. */
bool call_option_int(const Call *call, const char *name, int64_t least, int64_t most, int64_t *value,
                     GError **error);

/* The position of an option's value among its choices; `unset` if it was not given. */
int call_option_choice(const Call *call, const char *name, int unset);

#define OPEN_OPTION                                                                                          \
	{                                                                                                    \
		"--open", "KEY", "list the instructions of one such row"                                     \
	}
#define GROUPING_OPTIONS { "--by", GROUPING_NAMES, "what a row stands for" }, OPEN_OPTION

/* What `--by` and `--open` ask for. */
Groups call_groups(const Call *call);

/* Applies `--top N` or `--all` to a table, which may be NULL. */
bool call_cut_table(const Call *call, Table *table, GError **error);

/* A whole number from `least` to `most`; `what` names it in the error. No `text` leaves `*value` alone. */
bool parse_int(const char *text, const char *what, int64_t least, int64_t most, int64_t *value,
               GError **error);

#endif
