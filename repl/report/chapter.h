/* All that the report says of one revision: what viz/page/data.js calls Details. */
#ifndef HLOSH_REPL_REPORT_CHAPTER_H
#define HLOSH_REPL_REPORT_CHAPTER_H

#include "repl/picture/survey.h"
#include "viz/scene.h"

/* The longest line of words on the page. */
enum { REPORT_LINE_CHARACTERS = 400 };

typedef struct {
	Survey surveys[SIDE_COUNT]; /* the first revision has no SIDE_BEFORE */
	GPtrArray *instrs;          /* those that can be clicked, of either side */
	GHashTable *numbers;        /* their places there, counted from 1 */
} Chapter;

/* Its place in `instrs`, which it joins if it is new. */
size_t chapter_number(Chapter *chapter, const HloInstr *instr);

/* The tables of copies, collectives, cost and memory. */
json_t *chapter_tables(Chapter *chapter);

/* The text, state, reasons and blame of each numbered instruction. */
json_t *chapter_instructions(Chapter *chapter);

/* `lineage` holds for the revision and its parent. A part that cannot be worked out says why; only a revision
 * that cannot be read, and Ctrl-C, fail. */
json_t *chapter_of_revision(Shell *shell, Revision *revision, const Lineage *lineage, GError **error);

#endif
