/* Text in aligned columns. */
#ifndef HLOSH_REPL_TABLE_H
#define HLOSH_REPL_TABLE_H

#include "repl/output.h"

typedef struct Table Table;

/* `alignments`, which must last, has an `l` or an `r` for each column. */
Table *table_new(const char *alignments);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Copies a string for each column. The first row is the heading. */
void table_add(Table *table, ...) G_GNUC_NULL_TERMINATED;

void table_print(const Table *table, Output *out);

#endif
