/* XLA's and JAX's warnings and errors, as they stand in a log. All strings here are interned. */
#ifndef HLOSH_REPL_MODEL_MESSAGES_MESSAGES_H
#define HLOSH_REPL_MODEL_MESSAGES_MESSAGES_H

#include "repl/model/workspace/workspace.h"

typedef enum {
	MESSAGE_OUT_OF_MEMORY,
	MESSAGE_REMATERIALIZATION,
	MESSAGE_CONSTANT_FOLDING,
	MESSAGE_SLOW_COMPILATION,
	MESSAGE_UNUSED_DONATION,
	MESSAGE_VERIFIER,
} MessageKind;

const char *message_kind_name(MessageKind kind);

/* A buffer, an instruction or an argument that a message speaks of. Any string may be NULL. */
typedef struct {
	const char *name, *opcode, *op_name;
	const char *shape; /* of an array, without its layout */
	double bytes;
	bool is_argument;
	const char *source; /* the message's own, until the module gives one */
	const char *remark;

	/* Where the history has it. */
	const char *computation, *instruction;
	int64_t revision;
	bool is_certain;
} MessageItem;

typedef struct {
	MessageKind kind;
	const char *meaning, *advice;
	const char *detail; /* the sharding that could not be left, the module that was slow, or the pass that
	                       failed */
	GArray *items;      /* of MessageItem */
	int64_t count;      /* of the times that it stands in the text */

	/* From the history; either may be NULL. */
	const char *command; /* one, or several lines */
	const char *caveat;
} XlaMessage;

static inline MessageItem *
message_item(const XlaMessage *message, size_t i)
{
	return &g_array_index(message->items, MessageItem, i);
}

/* Of XlaMessage, in the order of the text. Fails if there is none. */
GPtrArray *read_messages(const char *text, const char *path, GError **error);

/* Finds their instructions in the current module's history. Fails only on Ctrl-C. */
bool tie_messages(Workspace *ws, GPtrArray *messages, GError **error);

#endif
