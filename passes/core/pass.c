#include "passes/core/pass.h"

#include "ir/base/suggest.h"

#define PASS(name) extern const Pass pass_##name;
#include "passes/core/passes.def"
#undef PASS

static const Pass *const passes[] = {
#define PASS(name) &pass_##name,
#include "passes/core/passes.def"
#undef PASS
	NULL,
};

const Pass *const *
pass_all(void)
{
	return passes;
}

const Pass *
pass_find(const char *name, GError **error)
{
	g_autofree char *wanted = g_strdelimit(g_strdup(name), "_", '-');
	Suggestion suggestion = { .typed = name };
	for (const Pass *const *pass = passes; *pass; pass++) {
		g_autofree char *known = g_strdelimit(g_strdup((*pass)->name), "_", '-');
		if (strcmp(known, wanted) == 0)
			return *pass;
		suggestion_consider(&suggestion, (*pass)->name);
	}
	g_autofree char *advice = suggestion_text(&suggestion, "", ":passes lists them");
	hlo_set_error(error, "no pass named '%s'; %s", name, advice);
	return NULL;
}
