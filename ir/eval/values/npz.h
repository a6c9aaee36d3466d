/* NumPy's .npz files: zip archives of .npy files, compressed or not. */
#ifndef HLOSH_IR_EVAL_VALUES_NPZ_H
#define HLOSH_IR_EVAL_VALUES_NPZ_H

#include "ir/base/error.h"

typedef struct HloNpz HloNpz;

/* The names of the members in their order, without `.npy`. The array owns them. */
GPtrArray *hlo_npz_names(const char *path, GError **error);

/* `path` must outlive it. */
HloNpz *hlo_npz_open(const char *path, GError **error);
void hlo_npz_close(HloNpz *npz);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HloNpz, hlo_npz_close)

/* The next member's bytes. Reading stops once it has `enough` of them. */
GBytes *hlo_npz_next(HloNpz *npz, double enough, GError **error);

#endif
