/* What a page may ask. A question is the words of a command that has a place on the page, such as `cost`,
 * `--by`, `source`. They are never read as a line, so they cannot name a file, a program or another command.
 */
#ifndef HLOSH_REPL_SERVER_QUESTIONS_H
#define HLOSH_REPL_SERVER_QUESTIONS_H

#include "repl/model/questions/peaks.h"
#include "repl/shell/command.h"

enum { PAGE_ROWS = 50 };

/* A word that is no command's option: it asks for a graph's colours alone. */
#define WITHOUT_DRAWING "--undrawn"

/* Gives the Answer of viz/page/types.d.ts: the blocks that the command wrote to the sheet, and its error. */
json_t *page_ask(Shell *shell, Sheet *sheet, char *const *words);

/* The page's State: the modules, the history of the current one, and the questions that there are. `is_live`
 * adds what its buttons need. */
json_t *page_state(Shell *shell, bool is_live);

/* One for each revision of the current module: its peak, or null. */
json_t *page_peaks(const Shell *shell, const Peaks *peaks);

#endif
