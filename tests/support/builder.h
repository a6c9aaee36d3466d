/* Writes random s32 instructions as text, for property tests. */
#ifndef HLOSH_TESTS_SUPPORT_BUILDER_H
#define HLOSH_TESTS_SUPPORT_BUILDER_H

#include "ir/types/shape.h"

enum { BUILT_RANK = 6 };

typedef struct {
	size_t rank;
	int64_t at[BUILT_RANK];
} Sizes;

/* Named "v" and its number. */
typedef struct {
	int number;
	Sizes sizes;
} Built;

typedef struct {
	GRand *dice;
	GString *text;
	int n_built;
	HloArena arena;
} Builder;

Builder builder_new(guint32 seed);
void builder_clear(Builder *b);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Builder, builder_clear)

/* From 0 to `count` - 1. */
int64_t builder_roll(Builder *b, int64_t count);

/* Adds `vN = s32[sizes] ...`. */
Built builder_add(Builder *b, Sizes sizes, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* "2,3", which lasts as long as the builder. */
const char *builder_list(Builder *b, Sizes numbers);

Sizes sizes_with(Sizes sizes, size_t dim, int64_t size);
Sizes sizes_without(Sizes sizes, size_t dim);
/* 0 to `rank` - 1, less `skipped`. */
Sizes dimensions_but(size_t rank, size_t skipped);

/* A slice from `start` to `limit` along one dimension, and whole along the others. */
Built builder_slice(Builder *b, Built whole, size_t dim, int64_t start, int64_t limit);

#endif
