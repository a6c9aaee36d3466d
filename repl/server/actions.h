/* What a page's buttons may do. Each runs commands of the shell, as if the user had typed them. */
#ifndef HLOSH_REPL_SERVER_ACTIONS_H
#define HLOSH_REPL_SERVER_ACTIONS_H

#include "repl/shell/command.h"

/* `argument` may be NULL. `remedies` holds those that the page was offered, which it names by their numbers.
 */
bool page_act(Shell *shell, const char *action, const char *argument, const GPtrArray *remedies,
              GError **error);

#endif
