/* What a dump folder says about compiling: each program, how often it was compiled, and what makes it large.
 */
#ifndef HLOSH_REPL_MODEL_SOURCE_COMPILES_H
#define HLOSH_REPL_MODEL_SOURCE_COMPILES_H

#include "repl/model/table.h"

typedef enum { REMARK_RECOMPILED, REMARK_UNROLLED, REMARK_CONSTANT } CompileRemarkKind;

/* Its strings are interned. */
typedef struct {
	CompileRemarkKind kind;
	const char *program, *text, *advice;
	HloProvenance source;
	int64_t figure; /* compilations, repeats or bytes */
} CompileRemark;

typedef struct {
	const char *folder;
	Table *programs;                   /* those that gave the compiler most instructions first */
	GArray *remarks;                   /* of CompileRemark, in the order of their programs */
	GPtrArray *skipped;                /* why a compilation could not be read */
	int64_t n_compilations, n_earlier; /* of the folder's latest run, and of those before it */
} CompilesAnswer;

/* The folder that the current module was loaded from. Interned. */
const char *workspace_dump_folder(Workspace *ws, GError **error);

/* Clear the answer in any case. */
bool ask_compiles(Workspace *ws, const char *folder, CompilesAnswer *answer, GError **error);
void compiles_answer_clear(CompilesAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CompilesAnswer, compiles_answer_clear)

#endif
