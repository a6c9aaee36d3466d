#include "passes/core/explanation.h"

#include "ir/graph/label.h"

static void
fact_clear(void *data)
{
	Fact *fact = data;
	g_free(fact->text);
	g_free(fact->summary);
	json_decref(fact->fields);
}

GArray *
facts_new(void)
{
	GArray *facts = g_array_new(FALSE, FALSE, sizeof(Fact));
	g_array_set_clear_func(facts, fact_clear);
	return facts;
}

Fact *
facts_add(GArray *facts, const HloInstr *instr, const char *rule, const char *format, ...)
{
	va_list args;
	va_start(args, format);
	Fact fact = { instr, rule, g_strdup_vprintf(format, args), .fields = json_object() };
	va_end(args);
	json_object_set_new(fact.fields, "text", json_of_text(fact.text));
	g_array_append_val(facts, fact);
	return fact_at(facts, facts->len - 1);
}

static void
chain_clear(void *chain)
{
	g_array_unref(((Chain *)chain)->facts);
}

Explanation *
explanation_new(const HloInstr *subject)
{
	Explanation *explanation = g_new(Explanation, 1);
	*explanation = (Explanation){ .subject = subject,
		                      .chains = g_array_new(FALSE, FALSE, sizeof(Chain)),
		                      .fields = json_object() };
	g_array_set_clear_func(explanation->chains, chain_clear);
	return explanation;
}

void
explanation_free(Explanation *explanation)
{
	g_free(explanation->headline);
	g_array_unref(explanation->chains);
	g_clear_pointer(&explanation->remedies, g_ptr_array_unref);
	g_free(explanation->advice);
	json_decref(explanation->fields);
	g_free(explanation);
}

void
explanation_add(Explanation *explanation, Chain chain)
{
	g_array_append_val(explanation->chains, chain);
}

Remedy *
remedy_new(void)
{
	Remedy *remedy = g_new0(Remedy, 1);
	remedy->commands = g_ptr_array_new_with_free_func(g_free);
	return remedy;
}

void
remedy_free(Remedy *remedy)
{
	g_free(remedy->advice);
	g_ptr_array_unref(remedy->commands);
	g_free(remedy->outcome);
	json_decref(remedy->fields);
	g_free(remedy);
}
