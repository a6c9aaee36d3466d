/* The first revision at which a test fails, among those that lead to the current one. */
#ifndef HLOSH_REPL_MODEL_QUESTIONS_BISECT_H
#define HLOSH_REPL_MODEL_QUESTIONS_BISECT_H

#include "repl/model/workspace/workspace.h"

typedef struct {
	const char *from; /* the spelling of the first revision to try, or NULL */
	bool halve;       /* trust that the test goes on failing once it has */
	/* Tests the current revision. A HLO_ERROR_UNDECIDED skips it. */
	bool (*holds)(const void *data, GError **failure);
	const void *data;
} BisectQuestion;

typedef enum { BISECT_UNTRIED, BISECT_HOLDS, BISECT_FAILS, BISECT_SKIPPED } BisectVerdict;

/* Positions count along `revisions`. */
typedef struct {
	GPtrArray *revisions;
	BisectVerdict *verdicts;
	int64_t good; /* the last known to hold before `bad`, or -1 */
	int64_t bad;  /* the first known to fail, or past the end */
	char *failure, *skip_reason;
	int64_t n_tried;
} BisectAnswer;

/* Ends at the revision where it began. Clear the answer in any case. */
bool ask_bisect(Workspace *ws, BisectQuestion question, BisectAnswer *answer, GError **error);
void bisect_answer_clear(BisectAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BisectAnswer, bisect_answer_clear)

#endif
