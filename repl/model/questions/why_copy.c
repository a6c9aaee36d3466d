/* Chooses who explains a copy: the buffers of the module itself, or the run of layout assignment that made
 * it. */
#include "ir/graph/query.h"
#include "passes/analysis/transposition.h"
#include "repl/model/buffers/copy_cause.h"
#include "repl/model/layout/normalized.h"
#include "repl/model/layout/run.h"
#include "repl/model/questions/why.h"

/* The instruction if it is a copy, or the only copy in it if it is a fusion. */
static const HloInstr *
find_copy(const HloInstr *instr, GError **error)
{
	g_autofree bool *transposes = find_copying_transposes(instr->computation->module);
	if (hlo_instr_is_copy(instr) || transposes[instr->id])
		return instr;
	if (instr->op == HLO_COPY_DONE && instr->operands[0]->op == HLO_COPY_START)
		return instr->operands[0];
	const HloInstr *found = NULL;
	size_t count = 0;
	for (const HloInstr *inner = instr->op == HLO_FUSION ? instr->called[0]->first : NULL; inner;
	     inner = inner->next) {
		bool copies = hlo_instr_is_copy(inner) || transposes[inner->id];
		count += copies;
		found = copies ? inner : found;
	}
	if (count == 1)
		return found;
	const char *last = found ? hlo_instr_label(found) : NULL;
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
was_layout_copy(RevisionView *view, const HloInstr *instr)
{
	LayoutRun run;
	return instr->op == HLO_TRANSPOSE && layout_run_before(view->revision) &&
	       view_layout_run(view, &run, NULL) && find_normalized_copy(view, &run, instr);
}

/* Where the module alone gives no cause, the pass that made the copy is the next place to look. */
static char *
words_maker(const CopyCause *cause, const Revision *creator)
{
	if (!creator->parent)
		return g_strdup(cause->kind == COPY_CHANGES_LAYOUT
		                    ? "it was already in the input; to see why the layouts differ, :load the "
		                      "folder that --xla_dump_to wrote"
		                    : NULL);
	const char *doubt = revision_includes_copy_insertion(creator) ? ", or by copy-insertion itself" : "";
	return g_strdup_printf("it was made by %2$s (revision %1$" PRId64 ")%3$s; :diff %1$" PRId64
	                       "~1 %1$" PRId64 " op=copy shows the copies made there",
	                       creator->number, creator->pass,
	                       creator->gap ? ", or in the gap before it" : doubt);
}

Explanation *
why_copy(RevisionView *view, const HloInstr *named, bool with_remedies, LayoutOrigin *origin, GError **error)
{
	const HloInstr *copy = find_copy(named, error);
	const Revision *creator = copy ? view_creator(view, copy, NULL, error) : NULL;
	g_auto(CopyCause) cause = { 0 };
	if (!creator || !find_copy_cause(view, copy, true, &cause, error))
		return NULL;
	*origin = (LayoutOrigin){ .instr = copy };
	bool is_for_layouts = was_layout_copy(view, copy) ||
	                      (copy->op != HLO_TRANSPOSE &&
	                       (cause.kind == COPY_CHANGES_LAYOUT || cause.kind == COPY_NOT_NEEDED) &&
	                       creator->parent && revision_assigns_layouts(creator));
	Explanation *why = is_for_layouts ? explain_layout_copy(view, copy, with_remedies, origin, error)
	                                  : explain_copy_cause(view, &cause, with_remedies, error);
	if (!why)
		return NULL;
	if (!is_for_layouts && cause.kind != COPY_AVOIDS_CLASH && cause.kind != COPY_FREED)
		why->advice = copy->op == HLO_TRANSPOSE && creator->parent
		                  ? g_strdup_printf("it matches no copy of layout assignment's; :blame %s "
		                                    "shows the passes that made it",
		                                    hlo_instr_label(copy))
		                  : words_maker(&cause, creator);
	if (cause.kind == COPY_NOT_NEEDED)
		json_object_set_new(why->fields, "cause", json_string(copy_cause_name(&cause)));
	json_object_set_new(why->fields, "created_by", json_of_text(creator->pass));
	return why;
}
