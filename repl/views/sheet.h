/* An answer as the page shows it: a list of blocks, which viz/page/types.d.ts describes. Views write to it
 * through an Output. */
#ifndef HLOSH_REPL_VIEWS_SHEET_H
#define HLOSH_REPL_VIEWS_SHEET_H

#include "repl/model/view.h"
#include "repl/terminal/terminal.h"

typedef struct {
	RevisionView *view;
	int64_t most_rows;
	bool links_names; /* a %name in the text is one of the view's instructions */
	bool is_shared; /* it goes into a report, so it holds no text of the user's files and offers no action
	                 */
	bool skips_drawing; /* of a graph, only the colours are wanted */

	/* A view may set these for the lines that follow. */
	const HloComputation *context; /* where a %name is looked up first */
	const Revision *as_of;         /* of the instructions that are not the view's */

	GPtrArray *remedies; /* gains the commands of each that is offered, as a GStrv; may be NULL */
	json_t *blocks;

	/* Private. */
	json_t *line; /* the block that text is added to; NULL after a line end */
	int64_t n_lines;
} Sheet;

/* Takes over the fields. */
void sheet_add(Sheet *sheet, const char *kind, json_t *fields);

/* The block of the line that is being written, or that starts now. Past the limit on lines, NULL. */
json_t *sheet_line(Sheet *sheet);

void sheet_write(Sheet *sheet, Style style, const char *text);

/* Gives the blocks. */
json_t *sheet_finish(Sheet *sheet);

/* The Link to an instruction; JSON's null if it is of no revision that the page can show. */
json_t *sheet_link(const Sheet *sheet, const HloInstr *instr);
json_t *link_to(const HloInstr *instr, const Revision *elsewhere);

/* A string with the same escapes as on the terminal. */
json_t *sheet_string(const char *text);

#endif
