/* The answers of the topic "device", as text, as JSON and on the page. */
#ifndef HLOSH_REPL_VIEWS_DEVICE_DEVICE_H
#define HLOSH_REPL_VIEWS_DEVICE_DEVICE_H

#include "repl/model/device/kernels.h"
#include "repl/model/device/padding.h"
#include "repl/views/table.h"

void out_kernels(Output *out, const KernelsAnswer *answer);
void out_padding(Output *out, const PaddingAnswer *answer);

#endif
