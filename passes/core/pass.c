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

static char *
with_dashes(const char *name)
{
	return g_strdelimit(g_strdup(name), "_", '-');
}

const Pass *
pass_find(const char *name, GError **error)
{
	g_autofree char *wanted = with_dashes(name);
	Suggestion suggestion = { .typed = name };
	for (const Pass *const *pass = passes; *pass; pass++) {
		g_autofree char *known = with_dashes((*pass)->name);
		if (strcmp(known, wanted) == 0)
			return *pass;
		suggestion_consider(&suggestion, (*pass)->name);
	}
	g_autofree char *advice = suggestion_text(&suggestion, "", ":passes lists them");
	hlo_set_error(error, "no pass named '%s'; %s", name, advice);
	return NULL;
}
