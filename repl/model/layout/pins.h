/* Editing a list of pins, in the form of passes/layout/inputs.h. `word` is `%x`, `%x{1}` or `result`. */
#ifndef HLOSH_REPL_MODEL_LAYOUT_PINS_H
#define HLOSH_REPL_MODEL_LAYOUT_PINS_H

#include <jansson.h>

#include "ir/graph/module.h"

/* Replaces any pins on the same leaves. `layout` may be "free". */
bool pins_add(json_t *pins, const HloModule *module, const char *word, const char *layout, GError **error);

/* Fails if it has none. */
bool pins_remove(json_t *pins, const HloModule *module, const char *word, GError **error);

/* The arguments of each :pin that made them. The strings belong to `pins`. */
GPtrArray *pins_as_typed(const json_t *pins);

#endif
