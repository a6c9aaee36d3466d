#include "repl/model/buffers/donating.h"

#include "repl/model/assumptions.h"
#include "repl/model/words.h"

enum { MOST_NAMES = 4 };

const char *
python_argument(const HloInstr *parameter)
{
	const char *name = hlo_argument_name(parameter);
	size_t length = name ? strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") : 0;
	if (length && g_str_has_prefix(name, "args[")) {
		size_t end = strlen("args[") + strspn(name + strlen("args["), G_CSET_DIGITS);
		length = name[end] == ']' ? end + 1 : length;
	}
	return length && strchr("[.", name[length]) ? hlo_intern_printf("%.*s", (int)length, name) : NULL;
}

GPtrArray *
python_argument_parameters(const HloModule *module, const char *name)
{
	GPtrArray *parameters = g_ptr_array_new();
	for (size_t i = 0; i < module->entry->n_parameters; i++)
		if (g_strcmp0(python_argument(module->entry->parameters[i]), name) == 0)
			g_ptr_array_add(parameters, module->entry->parameters[i]);
	return parameters;
}

const char *
words_argument(HloLeaf parameter)
{
	return hlo_argument_name(parameter.instr)
	           ? hlo_intern_printf("the argument `%s`", hlo_argument_label(parameter))
	           : hlo_argument_label(parameter);
}

const char *
words_value(RevisionView *view, const BufferValue *value)
{
	HloArgument argument = hlo_leaf_argument(view_calls(view), value->at);
	if (!argument.parameter.instr)
		return value_label(value);
	const char *name = words_argument(argument.parameter);
	return argument.relation == HLO_STARTS_AS_ARGUMENT
	           ? hlo_intern_printf("the loop's state that starts as %s", name)
	           : name;
}

static int64_t
bytes_moved(RevisionView *view, const GPtrArray *copies)
{
	int64_t bytes = 0;
	for (guint i = 0; i < copies->len; i++) {
		const BufferValue *copy = copies->pdata[i];
		bytes = saturating_sum(
		    bytes, saturating_product(copy->shape->bytes,
		                              view_runs(view)[copy->at.instr->computation->id].count));
	}
	return bytes;
}

bool
ask_assumed_donations(RevisionView *view, DonationEffect *effect, GError **error)
{
	g_autoptr(RevisionView) unassuming = view_new(view->workspace, view->module, NULL);
	const Memory *before = view_memory(unassuming, error),
	             *after = before ? view_memory(view, error) : NULL;
	if (!after)
		return false;
	const Donation *donation = view_buffers(view, NULL);
	*effect = (DonationEffect){ donation, before->peak, after->peak, bytes_moved(view, donation->freed) };
	return true;
}

const char *
words_assumed_donations(const RevisionView *view)
{
	g_autoptr(GArray) leaves = donations_assumed(view);
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	for (guint i = 0; i < leaves->len; i++)
		g_hash_table_add(seen, (void *)g_array_index(leaves, HloLeaf, i).instr);
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	for (guint i = 0; i < leaves->len && names->len <= MOST_NAMES; i++) {
		HloLeaf leaf = g_array_index(leaves, HloLeaf, i);
		if (!g_hash_table_contains(seen, leaf.instr))
			continue;
		const char *whole = python_argument(leaf.instr);
		g_autoptr(GPtrArray) parameters =
		    whole ? python_argument_parameters(view->module, whole) : NULL;
		for (guint k = 0; whole && k < parameters->len; k++)
			whole = g_hash_table_contains(seen, parameters->pdata[k]) ? whole : NULL;
		for (guint k = 0; whole && k < parameters->len; k++)
			g_hash_table_remove(seen, parameters->pdata[k]);
		const char *name =
		    whole ? hlo_intern_printf("the argument `%s`", whole) : words_argument(leaf);
		g_ptr_array_add(names, (void *)(names->len < MOST_NAMES ? name : "others"));
	}
	const char *words = NULL;
	for (guint i = 0; i < names->len; i++)
		words = i ? hlo_intern_printf("%s%s%s", words, i + 1 < names->len ? ", " : " and ",
		                              (char *)names->pdata[i])
		          : names->pdata[0];
	return words;
}

static char *
donation_advice(const HloInstr *parameter)
{
	const char *name = python_argument(parameter);
	if (!name)
		return g_strdup_printf(
		    "donate the argument behind parameter %" PRId64
		    ", as with jax.jit(..., donate_argnums=N), and stop using the old array",
		    parameter->parameter_number);
	if (g_str_has_prefix(name, "args["))
		return g_strdup_printf("jax.jit(..., donate_argnums=%.*s), and stop using the old array",
		                       (int)(strlen(name) - strlen("args[]")), name + strlen("args["));
	return g_strdup_printf("jax.jit(..., donate_argnames=\"%s\"), and stop using the old array", name);
}

static bool
is_freed(const Donation *donation, const HloInstr *copy)
{
	for (guint i = 0; i < donation->freed->len; i++)
		if (((BufferValue *)donation->freed->pdata[i])->at.instr == copy)
			return true;
	return false;
}

static const char *
find_obstacle(const Donation *trial, HloLeaf argument, const HloInstr *copy, ClashRules rules, int64_t saved)
{
	if (!aliases_value_at(trial->analysis, argument)->is_donated)
		return "no output of its size is free to take its buffer";
	if (!copy)
		return saved > 0 ? NULL : "the peak would stay as it is";
	if (is_freed(trial, copy))
		return NULL;
	BufferValue *kept = aliases_copy_of(trial->analysis, copy);
	g_autoptr(GArray) clashes = kept ? clashes_without(trial->analysis, &kept, 1, rules) : NULL;
	return clashes && clashes->len ? hlo_intern_printf("another clash remains: %s",
	                                                   clash_words(&g_array_index(clashes, Clash, 0)))
	                               : "the copy would stay";
}

static Remedy *
donation_remedy(const Donation *trial, const HloInstr *parameter, size_t n_parameters, int64_t peak,
                int64_t saved)
{
	Remedy *remedy = remedy_new();
	remedy->advice = donation_advice(parameter);
	g_ptr_array_add(remedy->commands,
	                g_strdup_printf(":assume %s donated", n_parameters > 1 ? python_argument(parameter)
	                                                                       : hlo_instr_label(parameter)));
	GString *outcome = g_string_new(NULL);
	if (trial->clashes)
		g_string_printf(outcome, "XLA may add another copy, as %s", clash_words(&trial->clash));
	else
		g_string_assign(outcome, "no other clash remains");
	if (trial->freed->len > 1)
		g_string_append_printf(outcome, "; %s go", words_count(trial->freed->len, "copy").text);
	if (saved > 0)
		g_string_append_printf(outcome, "; the peak falls by %s%s, to %s",
		                       trial->clashes ? "at most " : "", words_bytes(saved).text,
		                       words_bytes(peak - saved).text);
	remedy->outcome = g_string_free(outcome, FALSE);
	remedy->fields = json_pack("{s:b, s:I, s:I}", "clash_remains", trial->clashes, "copies_removed",
	                           (json_int_t)trial->freed->len, "most_saved_bytes", (json_int_t)saved);
	return remedy;
}

bool
try_donation(RevisionView *view, HloLeaf argument, const HloInstr *copy, Explanation *why, GError **error)
{
	const char *name = python_argument(argument.instr);
	g_autoptr(GPtrArray) parameters =
	    name ? python_argument_parameters(view->module, name) : g_ptr_array_new();
	if (!name)
		g_ptr_array_add(parameters, (void *)argument.instr);
	g_autoptr(GArray) leaves = donations_assumed(view);
	for (guint i = 0; i < parameters->len; i++)
		for (size_t leaf = 0; leaf < ((HloInstr *)parameters->pdata[i])->shape->n_leaves; leaf++)
			g_array_append_vals(leaves, &(HloLeaf){ parameters->pdata[i], leaf }, 1);
	ClashRules rules;
	const Memory *before = view_clash_rules(view, &rules, error) ? view_memory(view, error) : NULL;
	g_autoptr(Donation) trial = before ? donation_new(view->module, leaves, rules, error) : NULL;
	g_autoptr(Memory) after = trial ? memory_new(trial->analysis, error) : NULL;
	if (!after)
		return false;
	const char *obstacle = find_obstacle(trial, argument, copy, rules, before->peak - after->peak);
	if (obstacle)
		why->advice = g_strdup_printf("donating it does not help [tried: %s]", obstacle);
	else
		g_ptr_array_add(why->remedies, donation_remedy(trial, argument.instr, parameters->len,
		                                               before->peak, before->peak - after->peak));
	return true;
}
