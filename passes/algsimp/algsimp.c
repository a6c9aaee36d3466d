/* The algebraic simplifier, after XLA's. Each identity is a small named rule in a table, with the opcodes
 * that it applies to. A sweep tries the rules on each instruction until one rewrites it, and sweeps repeat
 * until nothing changes. Every rule removes an instruction, shortens a chain or moves to a simpler opcode,
 * so that ends. Rules that are switched off still match, but only record a near miss.
 *
 * Layouts and shardings are kept, so the pass is safe after layout assignment too. */
#include "ir/base/suggest.h"
#include "passes/algsimp/rule.h"

extern const AlgsimpRule identity_rules[], logic_rules[], conversion_rules[], reshape_rules[],
    broadcast_rules[], slice_rules[], join_rules[], reduce_rules[];

/* An instruction meets the rules in this order. Each topic ends at a rule without a name. */
static const AlgsimpRule *const topics[] = { identity_rules,  logic_rules, conversion_rules, reshape_rules,
	                                     broadcast_rules, slice_rules, join_rules,       reduce_rules };

static const AlgsimpRule *
rule_at(size_t position)
{
	for (size_t topic = 0; topic < G_N_ELEMENTS(topics); topic++)
		for (const AlgsimpRule *rule = topics[topic]; rule->about.name; rule++)
			if (position-- == 0)
				return rule;
	return NULL;
}

static const PassRule *
describe_rule(size_t position)
{
	const AlgsimpRule *rule = rule_at(position);
	return rule ? &rule->about : NULL;
}

static bool
looks_at(const AlgsimpRule *rule, HloOpcode op)
{
	for (const HloOpcode *own = rule->ops; *own != HLO_UNKNOWN; own++)
		if (*own == op)
			return true;
	return false;
}

/* The names in an option; empty if it was not given. */
static char **
named_rules(const Rewrite *rw, const char *option, GError **error)
{
	const char *list = rewrite_input(rw, option);
	g_auto(GStrv) names = g_strsplit(list ? list : "", ",", 0);
	for (char **name = names; *name; name++) {
		Suggestion suggestion = { .typed = g_strdelimit(*name, "_", '-') };
		size_t position = 0;
		for (; rule_at(position) && strcmp(rule_at(position)->about.name, *name) != 0; position++)
			suggestion_consider(&suggestion, rule_at(position)->about.name);
		if (!rule_at(position)) {
			g_autofree char *advice =
			    suggestion_text(&suggestion, "", ":passes algsimp lists them");
			hlo_set_error(error, "algsimp has no rule named '%s'; %s", *name, advice);
			return NULL;
		}
	}
	return g_steal_pointer(&names);
}

static const char *
why_held_back(const Simplifier *s, const PassRule *rule)
{
	bool picked = g_strv_contains((const char *const *)s->only, rule->name);
	if (g_strv_contains((const char *const *)s->skipped, rule->name))
		return "--skip names this rule";
	if (*s->only && !picked)
		return "--only leaves this rule out";
	if (rule->inexact && !picked && !rewrite_input(s->rw, "inexact"))
		return "that can change a floating-point result, so it needs --inexact";
	return NULL;
}

static bool
is_of_interest(const HloInstr *instr)
{
	if ((instr->n_uses == 0 && !hlo_instr_is_root(instr)) || instr->shape->dynamic)
		return false;
	for (size_t i = 0; i < instr->n_operands; i++)
		if (instr->operands[i]->shape->dynamic)
			return false;
	return true;
}

/* Rules that are off are tried too, so that `:why not` can name them. */
static bool
simplify(Simplifier *s, HloInstr *instr)
{
	for (size_t topic = 0; topic < G_N_ELEMENTS(topics); topic++) {
		for (const AlgsimpRule *rule = topics[topic]; rule->about.name; rule++) {
			if (!looks_at(rule, instr->op))
				continue;
			s->held_back =
			    why_must_stay(instr) ? why_must_stay(instr) : why_held_back(s, &rule->about);
			rewrite_begin(s->rw, rule->about.name, instr);
			if (rule->apply(s, instr))
				return true;
		}
	}
	return false;
}

/* A rule removes only its instruction and earlier ones, and puts what it makes before it. */
static bool
simplify_computation(Simplifier *s, HloComputation *computation, GError **error)
{
	GArray *declined = rewrite_trace(s->rw)->declined;
	guint earlier_misses = declined->len;
	for (bool changed = true; changed;) {
		changed = false;
		g_array_set_size(declined, earlier_misses);
		for (HloInstr *instr = computation->first, *next; instr; instr = next) {
			next = instr->next;
			if (hlo_interrupted(error))
				return false;
			changed |= is_of_interest(instr) && simplify(s, instr);
		}
	}
	return true;
}

/* The body of an asynchronous operation must stay that one operation, and a fusion's must read every
 * parameter. */
static bool *
find_wrapped_bodies(const HloModule *module)
{
	bool *wrapped = g_new0(bool, hlo_module_computation_ids(module));
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			if (instr->op == HLO_ASYNC_START || instr->op == HLO_FUSION)
				wrapped[instr->called[0]->id] = true;
	return wrapped;
}

static bool
run_algsimp(Rewrite *rw, GError **error)
{
	g_auto(GStrv) only = named_rules(rw, "only", error);
	g_auto(GStrv) skipped = only ? named_rules(rw, "skip", error) : NULL;
	if (!skipped)
		return false;
	g_autofree bool *wrapped = find_wrapped_bodies(rewrite_module(rw));
	Simplifier s = { .rw = rw, .only = only, .skipped = skipped };
	HLO_EACH_COMPUTATION (computation, rewrite_module(rw))
		if (!wrapped[computation->id] && !simplify_computation(&s, computation, error))
			return false;
	return true;
}

static char *
explain(const HloInstr *instr)
{
	if (!is_of_interest(instr))
		return g_strdup("the rules pass over what nothing reads, and arrays of dynamic size");
	g_autofree bool *wrapped = find_wrapped_bodies(instr->computation->module);
	if (wrapped[instr->computation->id])
		return g_strdup("it is in the body of a fusion or of an asynchronous operation");
	g_autoptr(GString) tried = g_string_new(NULL);
	const AlgsimpRule *rule;
	for (size_t position = 0; (rule = rule_at(position)); position++)
		if (looks_at(rule, instr->op))
			g_string_append_printf(tried, "%s%s", tried->len ? ", " : "", rule->about.name);
	if (tried->len == 0)
		return g_strdup_printf("no rule looks at %s", hlo_instr_opcode_name(instr));
	return g_strdup_printf("it fits none of the rules for %s: %s", hlo_instr_opcode_name(instr),
	                       tried->str);
}

const Pass pass_algsimp = {
	.name = "algsimp",
	.summary = "Apply identities, and shorten chains of instructions that only move data",
	.options = (const PassOption[]){ { "only", "RULES", "Use only these rules, with commas between" },
	                                 { "skip", "RULES", "Use all but these" },
	                                 { "inexact", NULL,
	                                   "Also use the rules that can change a floating-point result" },
	                                 { 0 } },
	.run = run_algsimp,
	.rule_at = describe_rule,
	.explain = explain,
};
