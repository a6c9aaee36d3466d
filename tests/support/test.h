/* What all tests share. */
#ifndef HLOSH_TESTS_SUPPORT_TEST_H
#define HLOSH_TESTS_SUPPORT_TEST_H

#include "ir/graph/module.h"

/* `TEST(shape, tuples_count_leaves) { ... }` defines the case /shape/tuples_count_leaves. */
#define TEST(suite, name)                                                                                    \
	static void test_##suite##_##name(void);                                                             \
	TEST_CASES(suite##_##name)                                                                           \
	{                                                                                                    \
		g_test_add_func("/" #suite "/" #name, test_##suite##_##name);                                \
	}                                                                                                    \
	static void test_##suite##_##name(void)

/* Defines a function that adds cases at run time, such as one for each file. */
#define TEST_CASES(name)                                                                                     \
	static void add_##name(void);                                                                        \
	__attribute__((constructor)) static void enrol_##name(void)                                          \
	{                                                                                                    \
		test_enrol(add_##name);                                                                      \
	}                                                                                                    \
	static void add_##name(void)

void test_enrol(void (*add_cases)(void));

/* Reads a module that must be well-formed. */
HloModule *test_module(const char *text);

/* The message with which the reader refuses a text, or NULL. The caller frees it. */
char *test_read_error(const char *text);

/* The only instruction of that name. */
HloInstr *test_instr(const HloModule *module, const char *name);

/* What `:save` and `:save --modern` would write. The caller frees them. */
char *test_saved(const HloModule *module);
char *test_saved_modern(const HloModule *module);

/* A path below the project's sources. The caller frees it. */
char *test_source_path(const char *relative);

/* An empty folder of this case's own, removed when the run ends. */
const char *test_folder(void);

#define assert_contains(text, part)                                                                          \
	do {                                                                                                 \
		const char *whole_ = (text), *part_ = (part);                                                \
		if (!whole_ || !strstr(whole_, part_))                                                       \
			g_assert_cmpstr(whole_, ==, part_);                                                  \
	} while (0)

#endif
