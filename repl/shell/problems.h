/* What `:help` suggests for a problem that a user comes with. */
#ifndef HLOSH_REPL_SHELL_PROBLEMS_H
#define HLOSH_REPL_SHELL_PROBLEMS_H

typedef struct {
	const char *name, *question;
	struct {
		const char *command, *purpose;
	} steps[4];
} Problem;

/* Ends at a NULL name. */
const Problem *problem_all(void);

#endif
