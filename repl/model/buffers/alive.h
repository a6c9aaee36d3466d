/* Why a value is still held at the peak of memory, and what would let it go. */
#ifndef HLOSH_REPL_MODEL_BUFFERS_ALIVE_H
#define HLOSH_REPL_MODEL_BUFFERS_ALIVE_H

#include "passes/core/explanation.h"
#include "repl/model/resolve.h"
#include "repl/model/view.h"

/* Of several leaves it takes the one that holds most at the peak, and without any the largest buffer there.
 */
Explanation *why_alive(RevisionView *view, LeafChoice leaves, GError **error);

#endif
