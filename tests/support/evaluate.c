#include "tests/support/evaluate.h"

#include "ir/verify/verify.h"
#include "tests/support/test.h"

char *
test_evaluated(const char *text, const HloEvalOptions *options)
{
	g_autoptr(HloModule) module = test_module(text);
	g_autoptr(GError) error = NULL;
	hlo_require_valid(module, "evaluate", &error);
	g_assert_no_error(error);
	g_autoptr(HloEvaluation) evaluation =
	    hlo_evaluate(module, options ? options : &(HloEvalOptions){ 0 }, &error);
	if (!evaluation)
		return g_strdup(error->message);
	g_auto(HloArena) arena = { 0 };
	GString *results = g_string_new(NULL);
	for (guint i = 0; i < evaluation->results->len; i++) {
		const HloValue *result = evaluation->results->pdata[i];
		g_string_append(results, i > 0 ? " | " : "");
		if (result)
			hlo_literal_append(results, hlo_value_to_literal(&arena, result));
	}
	return g_string_free(results, FALSE);
}
