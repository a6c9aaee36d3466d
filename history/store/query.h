/* A user's own SQL on the history. */
#ifndef HLOSH_HISTORY_STORE_QUERY_H
#define HLOSH_HISTORY_STORE_QUERY_H

#include <jansson.h>

#include "history/store/history.h"

/* Runs one statement that only reads, and stops on Ctrl-C. Gives { columns: [NAME], rows: [[VALUE]] }.
 * A blob appears as its size, in words. */
json_t *history_query(History *history, const char *sql, GError **error);

#endif
