/* The call stacks of a module's instructions, from its location tables or from the single line of older
 * dumps. */
#ifndef HLOSH_IR_SOURCE_FRAMES_H
#define HLOSH_IR_SOURCE_FRAMES_H

#include "ir/graph/metadata.h"

/* Interned, so equal stacks are one pointer, also across revisions. */
typedef struct HloFrame HloFrame;
struct HloFrame {
	HloSourceLine at;
	const char *file;       /* the shortest end of its path that no other file of the module has */
	const char *label;      /* "model.py:14" */
	const HloFrame *caller; /* NULL at the outermost */
	const HloFrame *user;   /* the nearest of its callers that is the user's own code, or NULL */
	int64_t in_library;     /* a flag, which leaves no padding among the interned bytes */
};

/* The innermost frame of the user's own code, or else the innermost of all. NULL gives NULL. */
static inline const HloFrame *
hlo_frame_lead(const HloFrame *stack)
{
	return stack && stack->in_library && stack->user ? stack->user : stack;
}

typedef struct HloFrames HloFrames;

/* `metadata` has an entry for each instruction id. */
HloFrames *hlo_frames_new(const HloModule *module, const HloMetadata *metadata);
void hlo_frames_free(HloFrames *frames);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloFrames, hlo_frames_free)

/* The innermost frame, or NULL. */
const HloFrame *hlo_frames_find(HloFrames *frames, const HloMetadata *metadata);

/* "attention" for "Block.__call__.<locals>.attention", but "Block" for "Block.__call__". Interned; NULL for
 * code outside functions, or without a name. */
const char *hlo_function_name(const char *qualified);

/* `end` is the whole path, or its last folders and name. */
bool hlo_path_ends_with(const char *path, const char *end);

#endif
