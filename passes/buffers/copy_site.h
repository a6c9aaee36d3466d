/* A place where a value is used, and where any of its leaves can be given a copy. Private to passes/buffers/.
 */
#ifndef HLOSH_PASSES_BUFFERS_COPY_SITE_H
#define HLOSH_PASSES_BUFFERS_COPY_SITE_H

#include "ir/graph/edit.h"

typedef enum { FOR_OPERAND, FOR_ROOT, FOR_ALL_USERS } CopyReach;

typedef struct {
	CopyReach reach;
	HloInstr *value;
	HloInstr *user; /* for FOR_OPERAND */
	size_t operand;
	GPtrArray *leaves; /* private: a tuple is taken apart once, at its first copy */
} CopySite;

void copy_site_clear(CopySite *site);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopySite, copy_site_clear)

/* Gives the copy. */
HloInstr *copy_site_add(CopySite *site, size_t leaf);

#endif
