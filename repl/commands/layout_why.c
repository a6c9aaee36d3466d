/* :why layout and :why copy. */
#include "ir/layout_words.h"
#include "passes/analysis/copies.h"
#include "passes/layout/describe.h"
#include "passes/layout/explain.h"
#include "repl/layout_remedies.h"
#include "repl/leaves.h"
#include "repl/words.h"

enum { MOST_LINKS = 12, MOST_LEAVES = 8 };

static json_t *
json_of_chain(const Trace *trace, StepNumber step)
{
	g_autoptr(GArray) chain = layout_chain(trace, step, false);
	json_t *links = json_array();
	for (guint i = 0; i < chain->len; i++) {
		const ChainLink *link = &g_array_index(chain, ChainLink, i);
		const LayoutEvent *event = layout_event(trace, link->step);
		json_t *object = json_of_instr(link->instr);
		json_object_update_new(object,
		                       json_pack("{sI si ss so so}", "step", (json_int_t)link->step, "round",
		                                 event->round, "rule", layout_rules[event->rule].name,
		                                 "layout", json_of_text(event->layout->text), "reason",
		                                 json_of_text(link->words)));
		json_array_append_new(links, object);
	}
	return links;
}

/* A long chain loses its middle. */
static void
print_chain(const Call *call, const Trace *trace, StepNumber step, int indent)
{
	bool whole = call_option(call, "--all");
	g_autoptr(GArray) chain = layout_chain(trace, step, !whole);
	for (guint i = 0; i < chain->len; i++) {
		if (!whole && chain->len > MOST_LINKS && i == MOST_LINKS / 2) {
			out_styled(call->out, STYLE_FAINT, "%*s... %s; --all shows them\n", indent + 2, "",
			           words_count(chain->len - MOST_LINKS, "more link").text);
			i = chain->len - MOST_LINKS / 2;
		}
		out_text(call->out, "%*s%s\n", i ? indent + 2 : indent, "",
		         g_array_index(chain, ChainLink, i).words);
	}
}

/* Says which run answers, unless that is plain. */
static void
introduce(Shell *shell, Output *out, const LayoutRun *run, const HloInstr *instr, const HloInstr *then)
{
	bool replayed = run->revision->kind == REVISION_DUMP;
	out_field(out, "computation", json_of_text(instr->computation->name));
	out_field(out, "instruction", json_of_text(instr->name));
	out_field(out, "revision", json_integer(run->revision->number));
	out_field(out, "then", json_of_instr(then));
	if (!replayed && run->revision == workspace_here(shell_workspace(shell), NULL))
		return;
	out_styled(out, STYLE_FAINT, "as of revision %" PRId64 ", %s%s", run->revision->number,
	           replayed ? "XLA's pass, replayed as " : "", run->trace->pass->name);
	if (!g_str_equal(instr->name, then->name))
		out_styled(out, STYLE_FAINT, ", where it is %%%s", then->name);
	out_text(out, "\n");
}

static void
explain_leaf(const Call *call, const Trace *trace, const HloInstr *instr, size_t leaf, StepNumber step)
{
	g_autoptr(GString) name = g_string_new(NULL);
	layout_append_leaf_name(name, instr, leaf);
	if (!step) {
		out_text(call->out, "%s is undecided so far; :step goes on\n", name->str);
		return;
	}
	const LayoutEvent *event = layout_event(trace, step);
	bool is_own = trace_step(trace, step)->subject == instr && event->position == AT_BUFFER;
	if (!is_own)
		out_text(call->out, "%s is %s, because\n", name->str, event->layout->text);
	print_chain(call, trace, step, is_own ? 0 : 2);
}

static json_t *
json_of_leaf(const Trace *trace, const HloShape *shape, size_t leaf, StepNumber step)
{
	int64_t path[HLO_MAX_NESTING];
	HloInts index = { path, hlo_shape_leaf_index(shape, leaf, path) };
	return json_pack("{so so sb so}", "index", json_of_ints(index), "layout",
	                 json_of_text(step ? layout_event(trace, step)->layout->text : NULL), "derived",
	                 step && layout_is_derived(trace, step), "chain", json_of_chain(trace, step));
}

static bool
check_unchanged(const LayoutRun *run, const HloInstr *instr, const HloInstr *then, GError **error)
{
	bool same = instr->shape->n_leaves == then->shape->n_leaves;
	for (size_t leaf = 0; same && leaf < instr->shape->n_leaves; leaf++) {
		const HloShape *now = hlo_shape_leaf(instr->shape, leaf),
		               *was = hlo_shape_leaf(then->shape, leaf);
		same = now->rank == was->rank && (!is_ordered(now) || now->layout->bare == was->layout->bare);
	}
	return same ||
	       hlo_fail(error,
	                "%%%s was %s after layout assignment (revision %" PRId64 "), and has changed since; "
	                "try :blame %%%s",
	                instr->name, hlo_shape_text(then->shape), run->revision->number, instr->name);
}

static bool
run_why_layout(Shell *shell, const Call *call, GError **error)
{
	LeafChoice choice;
	LayoutRun run;
	if (!resolve_leaves(call->module, call->args[0], &choice, error) ||
	    !layout_run_latest(shell, &run, error))
		return false;
	const HloInstr *then = layout_run_counterpart(shell, &run, choice.instr, error);
	if (!then || !check_unchanged(&run, choice.instr, then, error))
		return false;
	if (!buffers_cover(&layout_record(run.trace)->buffers, then->computation->first))
		return hlo_fail(
		    error,
		    "%%%s is inside a fusion, where the pass decides nothing; ask about the fusion "
		    "or its operands",
		    then->name);
	introduce(shell, call->out, &run, choice.instr, then);
	json_t *leaves = json_array();
	int64_t n_ordered = 0;
	for (size_t leaf = choice.first; leaf < choice.first + choice.count; leaf++) {
		if (!is_ordered(hlo_shape_leaf(then->shape, leaf)))
			continue;
		StepNumber step = layout_decision(run.trace, then, leaf);
		if (out_is_json(call->out))
			json_array_append_new(leaves, json_of_leaf(run.trace, then->shape, leaf, step));
		else if (n_ordered < MOST_LEAVES || call_option(call, "--all"))
			explain_leaf(call, run.trace, then, leaf, step);
		n_ordered++;
	}
	out_field(call->out, "leaves", leaves);
	if (n_ordered == 0)
		out_text(call->out,
		         "%s has no array of two or more dimensions, so there was nothing to decide\n",
		         call->args[0]);
	if (n_ordered > MOST_LEAVES && !call_option(call, "--all"))
		out_styled(call->out, STYLE_FAINT, "... and %s more; name one as %%%s{N}, or give --all\n",
		           words_number(n_ordered - MOST_LEAVES).text, choice.instr->name);
	return true;
}

static const CommandOption why_options[] = {
	{ "--all", NULL, "show every link" },
	{ 0 },
};

const Command command_why_layout = {
	.name = "why layout",
	.topic = TOPIC_LAYOUT,
	.usage = ":why layout %x[{INDEX}] [--all]",
	.summary = "Trace a layout back to its source",
	.help = "Each line is caused by the next, down to a fixed constraint or a default. It works during a "
	        "run of\n"
	        "layout assignment, at any later revision, and on XLA's dumps, whose pass it replays.",
	.example = ":run cpu-layout-assignment\n:why layout %dot.7",
	.min_args = 1,
	.max_args = 1,
	.options = why_options,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_why_layout,
};

static void
print_what_it_does(Output *out, const HloInstr *copy, const HloLayout *from)
{
	g_autofree RunCount *all = run_counts_new(copy->computation->module);
	RunCount runs = all[copy->computation->id];
	out_styled(out, STYLE_NAME, "%%%s", copy->name);
	out_text(out, " turns %s from %s into %s, %s", hlo_shape_text(copy->shape->plain), from->text,
	         copy->shape->layout->text, words_bytes(copy->shape->bytes).text);
	if (runs.count > 1)
		out_text(out, " %s times", words_number(runs.count).text);
	out_text(out, "%s, because\n", runs.in_unknown ? " a trip" : "");
}

/* Its first line says what it is, and the others can be pasted. The caller frees it. */
static char *
words_remedy(const Remedy *remedy, const char *indent)
{
	GString *text = g_string_new(remedy->advice);
	if (remedy->commands->len == 0)
		g_string_append(text, " [untried]");
	else
		g_string_append_printf(
		    text, " [tried: copies %s -> %s, moving %s -> %s]",
		    words_number(remedy->before.count).text, words_number(remedy->after.count).text,
		    words_bytes(remedy->before.bytes).text, words_bytes(remedy->after.bytes).text);
	for (guint i = 0; i < remedy->commands->len; i++)
		g_string_append_printf(text, "\n%s%s", indent, (char *)remedy->commands->pdata[i]);
	return g_string_free(text, FALSE);
}

static json_t *
json_of_remedy(const Remedy *remedy)
{
	json_t *commands = json_array();
	for (guint i = 0; i < remedy->commands->len; i++)
		json_array_append_new(commands, json_of_text(remedy->commands->pdata[i]));
	json_t *object = json_pack("{so sb so}", "advice", json_of_text(remedy->advice), "tried",
	                           remedy->commands->len > 0, "commands", commands);
	if (remedy->commands->len)
		json_object_update_new(object, json_pack("{sI sI}", "copies", (json_int_t)remedy->after.count,
		                                         "copy_bytes", (json_int_t)remedy->after.bytes));
	return object;
}

static void
print_remedies(Output *out, const GPtrArray *remedies)
{
	json_t *sentences = json_array(), *actions = json_array();
	if (remedies->len)
		out_styled(out, STYLE_HEADING, "to remove it%s\n", remedies->len > 1 ? ", one of these" : "");
	for (guint i = 0; i < remedies->len; i++) {
		g_autofree char *text = words_remedy(remedies->pdata[i], out_is_json(out) ? "" : "    ");
		out_text(out, "  %s\n", text);
		json_array_append_new(sentences, json_of_text(text));
		json_array_append_new(actions, json_of_remedy(remedies->pdata[i]));
	}
	out_field(out, "remedies", sentences);
	out_field(out, "actions", actions);
}

static void
explain_copy(const Call *call, const Trace *trace, const Conversion *conversion)
{
	Output *out = call->out;
	g_autofree char *cause = conversion_cause(trace, conversion);
	out_field(out, "cause", json_of_text(cause));
	out_field(out, "bytes", json_integer(conversion->copy->shape->bytes));
	out_field(out, "derived", json_boolean(conversion_is_derived(trace, conversion)));
	if (out_is_json(out)) {
		out_field(out, "value", json_of_chain(trace, conversion->has));
		out_field(out, "use", json_of_chain(trace, conversion->wanted));
	}
	if (conversion->wanted) {
		print_what_it_does(out, conversion->copy, layout_event(trace, conversion->has)->layout);
		print_chain(call, trace, conversion->has, 2);
		print_chain(call, trace, conversion->wanted, 2);
	} else {
		out_text(out, "%%%s is for %%%s, whatever the layouts: %s\n", conversion->copy->name,
		         conversion->use.instr->name, cause);
	}
}

static void
name_other_maker(Output *out, const HloInstr *copy, const Revision *creator)
{
	const char *doubt = revision_includes_copy_insertion(creator) ? ", or by copy-insertion itself" : "";
	out_text(out, "%%%s was made by %s (revision %" PRId64 ")%s\n", copy->name, creator->pass,
	         creator->number, creator->gap ? ", or in the gap before it" : doubt);
	if (strcmp(creator->pass, "copy-insertion") == 0 && !creator->gap)
		out_text(out,
		         "  that pass copies a value to give it a buffer of its own, whatever its layout\n");
	out_styled(out, STYLE_FAINT,
	           ":diff %1$" PRId64 "~1 %1$" PRId64 " op=copy shows the copies made there\n",
	           creator->number);
}

/* The instruction if it is a copy, or the only copy in it if it is a fusion. */
static const HloInstr *
find_copy(const HloInstr *instr, GError **error)
{
	if (instr->op == HLO_COPY)
		return instr;
	const HloInstr *found = NULL;
	size_t count = 0;
	for (const HloInstr *inner = instr->op == HLO_FUSION ? instr->called[0]->first : NULL; inner;
	     inner = inner->next) {
		count += inner->op == HLO_COPY;
		found = inner->op == HLO_COPY ? inner : found;
	}
	if (count == 1)
		return found;
	g_autofree char *last = found ? words_instr_name(found) : NULL;
	if (found)
		hlo_set_error(error, "%%%s holds %zu copies; name one, as in :why copy %s, or see :list %s",
		              instr->name, count, last, instr->called[0]->name);
	else
		hlo_set_error(error,
		              "%%%s is no copy; :copies lists them, and :why layout %%%s explains its layout",
		              instr->name, instr->name);
	return NULL;
}

static bool
run_why_copy(Shell *shell, const Call *call, GError **error)
{
	const HloInstr *named = resolve_instr(call->module, call->args[0], error);
	const HloInstr *copy = named ? find_copy(named, error) : NULL;
	if (!copy)
		return false;
	if (copy != named) {
		out_text(call->out, "%%%s is a fusion that holds %%%s\n", named->name, copy->name);
		out_field(call->out, "fusion", json_of_instr(named));
	}
	const Revision *creator = layout_run_creator(shell, copy, error);
	if (!creator)
		return false;
	out_field(call->out, "created_by", json_of_text(creator->pass));
	if (creator->parent && !revision_assigns_layouts(creator)) {
		name_other_maker(call->out, copy, creator);
		return true;
	}
	LayoutRun run;
	const HloInstr *then =
	    layout_run_latest(shell, &run, error) ? layout_run_counterpart(shell, &run, copy, error) : NULL;
	if (!then)
		return false;
	const Conversion *conversion = layout_conversion(layout_record(run.trace), then);
	if (!conversion)
		return hlo_fail(error,
		                "layout assignment (revision %" PRId64
		                ") did not add %%%s, which was there before; "
		                "try :blame %%%s, or :why layout %%%s",
		                run.revision->number, copy->name, copy->name, copy->name);
	g_autoptr(GPtrArray) remedies = layout_remedies(shell, &run, conversion, error);
	if (!remedies)
		return false;
	introduce(shell, call->out, &run, copy, then);
	explain_copy(call, run.trace, conversion);
	print_remedies(call->out, remedies);
	if (remedies->len == 0 && conversion->wanted)
		out_text(call->out, "hlosh could confirm no way to remove it\n");
	return true;
}

const Command command_why_copy = {
	.name = "why copy",
	.topic = TOPIC_LAYOUT,
	.usage = ":why copy %c [--all]",
	.summary = "Show the two wishes that a copy stands between",
	.help = "Prints why the value has one layout and why its user wants another, and what would remove "
	        "the copy.\n"
	        "Commands are offered only if a trial run lost the copy and gained none. %c may be a fusion "
	        "that holds one.",
	.example = ":run cpu-layout-assignment\n:why copy %copy.4",
	.min_args = 1,
	.max_args = 1,
	.options = why_options,
	.traits = NEEDS_MODULE,
	.complete = { COMPLETE_INSTR },
	.run = run_why_copy,
};
