/* Runs tests/python, where there is a Python with JAX. */
#include "tests/shell/run.h"
#include "tests/support/test.h"

TEST(python, with_jax)
{
	g_autofree char *script = test_source_path("tests/python/run"), *program = run_program(), *log = NULL;
	int status;
	g_assert_true(g_spawn_sync(NULL, (char *[]){ script, program, NULL }, NULL,
	                           G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &log, &status, NULL));
	if (run_status(status) == 77)
		g_test_skip("it needs JAX, in python3 or in the Python that $HLOSH_PYTHON names");
	else if (status != 0)
		g_test_fail_printf("%s", log);
}
