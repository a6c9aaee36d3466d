/* Which device a module was compiled for. Neither HLO nor a dump says so, but both bear signs of it. */
#ifndef HLOSH_HISTORY_STORE_BACKEND_H
#define HLOSH_HISTORY_STORE_BACKEND_H

#include "ir/graph/module.h"

typedef enum { BACKEND_UNKNOWN, BACKEND_CPU, BACKEND_GPU, BACKEND_TPU } Backend;

/* "unknown", "cpu", "gpu" and "tpu". Any other name is BACKEND_UNKNOWN. */
const char *backend_name(Backend backend);
Backend backend_named(const char *name);

/* ", for the GPU", or "" if it is unknown. */
const char *backend_words(Backend backend);

/* By the name that XLA gave to a file of a dump. `path` may be NULL. */
Backend backend_of_file(const char *path);

/* By its library calls, backend configs and tiles. Unknown if they disagree. */
Backend backend_of_module(const HloModule *module);

#endif
