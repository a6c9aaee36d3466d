/* The rows of `--by`. */
#ifndef HLOSH_REPL_VIEWS_SOURCE_GROUPS_H
#define HLOSH_REPL_VIEWS_SOURCE_GROUPS_H

#include "repl/model/source/groups.h"
#include "repl/views/table.h"

#define METADATA_ADVICE                                                                                      \
	"JAX and TensorFlow write it unless --xla_dump_disable_metadata is set, and PyTorch/XLA with "       \
	"XLA_HLO_DEBUG=1 and XLA_IR_DEBUG=1"

/* Says what the rows are grouped by, if that is not what was asked. */
void out_grouping(Output *out, const Groups *groups);

/* The same, and then the groups. True if they stand in the place of the table's own rows, which is never so
 * in JSON. */
bool out_groups(Output *out, const Groups *groups, UsualLength usual);

#endif
