/* "Did you mean": finds the candidate nearest to a mistyped word. */
#ifndef HLOSH_IR_BASE_SUGGEST_H
#define HLOSH_IR_BASE_SUGGEST_H

#include <stddef.h>

/* Start with `{ .typed = word }`, then pass each candidate to suggestion_consider. */
typedef struct {
	const char *typed;
	const char *best; /* NULL while nothing is near */
	size_t distance;
} Suggestion;

/* `candidate` must outlive the suggestion. */
void suggestion_consider(Suggestion *suggestion, const char *candidate);

/* "did you mean 'PREFIX+best'?", or else `otherwise`. The caller frees it. */
char *suggestion_text(const Suggestion *suggestion, const char *prefix, const char *otherwise);

#endif
