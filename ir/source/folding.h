/* Gives repeated layers one name: "layer0" and "layer1" both become "layer*". */
#ifndef HLOSH_IR_SOURCE_FOLDING_H
#define HLOSH_IR_SOURCE_FOLDING_H

#include <glib.h>

typedef struct HloFolding HloFolding;

HloFolding *hlo_folding_new(void);
void hlo_folding_free(HloFolding *folding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloFolding, hlo_folding_free)

/* Names must be interned, and may be NULL. Add them all before asking. Only names of one `kind` are folded
 * together, so that `args[0]` and `args[1]` stay apart where their shapes differ. */
void hlo_folding_add(HloFolding *folding, const char *name, const void *kind);
void hlo_folding_merge(HloFolding *folding, const HloFolding *other);

/* With a star for the numbers in which it differs from others. One that was not added stays as it is. */
const char *hlo_folded(const HloFolding *folding, const char *name);

/* A long name as ".../mlp/dense": an end of it that no other has. NULL gives NULL. */
const char *hlo_folded_briefly(const HloFolding *folding, const char *folded);

/* Every name that was added, in no set order. */
GList *hlo_folding_names(const HloFolding *folding);

#endif
