/* Running a user's test on a module that is not in the history. */
#ifndef HLOSH_REPL_SHELL_TRIAL_H
#define HLOSH_REPL_SHELL_TRIAL_H

#include "repl/shell/shell.h"

typedef struct {
	bool failed;
	char *how;    /* for people: the error, "exit status 3", "Aborted" */
	char *kind;   /* the same without what a smaller module changes, so equal for the same failure */
	char *output; /* a command's error, or the end of all that a program wrote */
} TrialOutcome;

void trial_outcome_clear(TrialOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrialOutcome, trial_outcome_clear)

/* Both are false only if the test could not be run to its end, as on Ctrl-C. */

/* In a shell of its own, with the same settings, where `text` is the only module. */
bool trial_run_command(const Shell *shell, const char *line, GBytes *text, TrialOutcome *outcome,
                       GError **error);

/* The path of a file that holds `text` replaces each `{}` in `argv`, or else follows it. */
bool trial_run_program(char *const *argv, int64_t seconds, GBytes *text, TrialOutcome *outcome,
                       GError **error);

#endif
