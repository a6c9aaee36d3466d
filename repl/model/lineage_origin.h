/* Where in the user's program an instruction comes from, even if it has no metadata of its own. */
#ifndef HLOSH_REPL_MODEL_LINEAGE_ORIGIN_H
#define HLOSH_REPL_MODEL_LINEAGE_ORIGIN_H

#include "repl/model/workspace/workspace.h"

typedef enum { ORIGIN_NONE, ORIGIN_OWN, ORIGIN_REPLACES, ORIGIN_FEEDS, ORIGIN_READS } OriginRelation;

typedef struct {
	OriginRelation relation;
	char *source;      /* "FILE:LINE" */
	char *instruction; /* the one that has that line, as it was called when this one was made */
} Origin;

/* For an instruction of the current revision, where the lineage ends. */
Origin origin_find(Workspace *ws, const Lineage *lineage, const HloInstr *instr);
void origin_clear(Origin *origin);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Origin, origin_clear)

#endif
