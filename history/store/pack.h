/* Texts as zstd frames, whole or as a difference from another text. */
#ifndef HLOSH_HISTORY_STORE_PACK_H
#define HLOSH_HISTORY_STORE_PACK_H

#include "ir/base/error.h"

/* `base` may be NULL. */
GBytes *pack_text(GBytes *text, GBytes *base, GError **error);

/* Needs the base that it was packed with. The text is followed by a NUL. The error is only the cause. */
GBytes *unpack_text(GBytes *packed, GBytes *base, GError **error);

#endif
