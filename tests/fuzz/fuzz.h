/* libFuzzer's entry point. docs/internals/testing.md says how to run the targets. */
#ifndef HLOSH_TESTS_FUZZ_FUZZ_H
#define HLOSH_TESTS_FUZZ_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); /* NOLINT(readability-identifier-naming) */

#endif
