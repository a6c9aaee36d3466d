/* An instruction's backend_config, where it is JSON. */
#ifndef HLOSH_IR_LIBRARY_CONFIG_H
#define HLOSH_IR_LIBRARY_CONFIG_H

#include <jansson.h>

#include "ir/graph/module.h"

/* NULL if it has none, or another kind. The caller drops the reference. */
json_t *hlo_backend_config(const HloInstr *instr);

/* The first field of that name at any depth, also in the camel case of old dumps; or NULL. */
json_t *hlo_config_find(const json_t *config, const char *name);

/* Numbers may be quoted. */
double hlo_config_number(const json_t *value, double absent);

/* "" unless it is a string. */
const char *hlo_config_text(const json_t *config, const char *name);

/* Reads a list of at most `most` integers, and gives how many. */
size_t hlo_config_ints(const json_t *list, int64_t *numbers, size_t most);

#endif
