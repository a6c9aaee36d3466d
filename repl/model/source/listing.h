/* The user's program, with what each line costs. */
#ifndef HLOSH_REPL_MODEL_SOURCE_LISTING_H
#define HLOSH_REPL_MODEL_SOURCE_LISTING_H

#include "repl/model/source/figures.h"
#include "repl/model/source/text.h"

typedef struct {
	const char *name, *named; /* as answers call it, and its path in the dump */
	ProgramText text;
	bool shows_text;
	double weight; /* its shares of the module's figures, added up */
	Table *lines;  /* in order; the first columns are the Figures */
} SourceFile;

typedef struct {
	const char *file; /* as typed, or NULL for all of the user's */
	bool whole;       /* every line, also of a long file */
	bool force;       /* show a text that does not fit the dump */
	bool hides_text;  /* no file is read */
} SourceQuestion;

typedef struct {
	GPtrArray *files; /* of SourceFile, the costliest first */
	Table *elsewhere; /* one row for what has no line in the user's files, or none */
	Groups groups;    /* instead of all that, where the module has no such line */
} SourceAnswer;

/* Clear the answer in any case. */
bool ask_source(RevisionView *view, SourceQuestion question, SourceAnswer *answer, GError **error);
void source_answer_clear(SourceAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SourceAnswer, source_answer_clear)

#endif
