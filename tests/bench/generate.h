/* Modules of any size, each stressing one dimension. All have an instruction %x in the entry. */
#ifndef HLOSH_TESTS_BENCH_GENERATE_H
#define HLOSH_TESTS_BENCH_GENERATE_H

#include <stdio.h>

typedef struct {
	const char *name;
	const char *unit;
	int size; /* the smaller of the two that are compared */
	void (*write)(FILE *out, int size);
} Generator;

/* Writes "profiled.hlo", a chain of 2,000 kernels, and a profile of so many steps of it on 4 CPU devices. */
void generate_profile(const char *path, int n_steps);

/* Ends at a NULL name. The first resembles a training step. */
extern const Generator generators[];

/* The module in the file `model`, copied so many times and called from a new entry. */
void generate_repeated(FILE *out, const char *model, int times);

#endif
