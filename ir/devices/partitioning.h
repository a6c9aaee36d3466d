/* On which side of the partitioner a module is, and the borders of its manual regions. */
#ifndef HLOSH_IR_DEVICES_PARTITIONING_H
#define HLOSH_IR_DEVICES_PARTITIONING_H

#include "ir/devices/spec.h"

/* A custom call that only a module of whole arrays has: a constraint, or a border. */
bool hlo_instr_annotates_sharding(const HloInstr *instr);

/* An instruction which shows that the module is not partitioned yet, so that its values are whole arrays and
 * not what each device holds; or NULL. */
const HloInstr *hlo_find_unpartitioned(const HloModule *module);

/* That, or only its arguments or its result are split, and nothing shows that it has been partitioned. */
bool hlo_module_seems_unpartitioned(const HloModule *module);

/* XLA's partitioner made it. */
bool hlo_module_is_partitioned(const HloModule *module);

/* The plain shape of the array of which a partitioned module's parameter is one tile, or NULL. */
const HloShape *hlo_parameter_whole_shape(const HloInstr *parameter);

/* The header lets propagation choose the sharding of that parameter, or of that leaf of the result. */
bool hlo_sharding_is_free(const HloModule *module, HloAttrKey key, size_t position);

typedef enum { HLO_NO_BORDER, HLO_ENTERS_MANUAL, HLO_LEAVES_MANUAL } HloBorder;

HloBorder hlo_instr_border(const HloInstr *instr);

/* How a border cuts or joins one operand. `manual` gets the axes that turn manual there. */
bool hlo_border_spec(const HloMesh *mesh, const HloInstr *border, size_t operand, HloSpec *spec);

#endif
