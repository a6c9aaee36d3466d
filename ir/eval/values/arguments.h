/* A user's arguments for the entry computation. */
#ifndef HLOSH_IR_EVAL_VALUES_ARGUMENTS_H
#define HLOSH_IR_EVAL_VALUES_ARGUMENTS_H

#include "ir/eval/values/value.h"
#include "ir/graph/module.h"

typedef struct {
	GPtrArray *values; /* a HloValue for each parameter */
	const HloInstr
	    *untyped;     /* the first whose file holds bytes of a type that it does not name, or NULL */
	HloValue *result; /* that a run on them is known to have given, or NULL */
} HloArguments;

void hlo_arguments_clear(HloArguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HloArguments, hlo_arguments_clear)

/* `source` is .npy files with commas between, a .npz file, or else a text file with a line `argument LITERAL`
 * for each parameter; its other lines are passed over. Clear `arguments` after a failure too. */
bool hlo_read_arguments(const char *source, const HloComputation *entry, HloArguments *arguments,
                        GError **error);

/* Private to ir/eval/values/. */

/* Gives a parameter the array in the bytes of a .npy file, which errors call `name`. */
bool arguments_add_npy(HloArguments *arguments, const HloInstr *parameter, const char *name, GBytes *bytes,
                       GError **error);
bool arguments_read_npz(const char *path, const HloComputation *entry, HloArguments *arguments,
                        GError **error);

#endif
