#include "repl/picture/survey.h"

#include "repl/assumptions.h"
#include "repl/cost.h"

void
survey_clear(Survey *survey)
{
	g_clear_pointer(&survey->replication, replication_free);
	g_clear_pointer(&survey->costs, costs_free);
	g_clear_pointer(&survey->own_lineage, lineage_free);
	g_clear_error(&survey->replication_failure);
	g_clear_error(&survey->layout_failure);
}

Replication *
survey_replication(Survey *survey, GError **error)
{
	if (survey->module == workspace_module(shell_workspace(survey->shell), NULL))
		return shell_replication(survey->shell, error);
	if (!survey->replication && !survey->replication_failure) {
		ReplicationOptions options = shell_replication_options(survey->shell);
		g_autoptr(GArray) assumptions = assumptions_in_force(survey->shell, survey->module);
		const Revision *here = workspace_here(shell_workspace(survey->shell), NULL);
		options.assumptions = (const void *)assumptions->data;
		options.n_assumptions = survey->revision->module == here->module ? assumptions->len : 0;
		survey->replication =
		    replication_analyse(survey->module, &options, &survey->replication_failure);
	}
	if (survey->replication_failure)
		g_propagate_error(error, g_error_copy(survey->replication_failure));
	return survey->replication;
}

Costs *
survey_costs(Survey *survey, GError **error)
{
	if (!survey->costs)
		survey->costs = shell_costs(survey->shell, survey->module, error);
	return survey->costs;
}

static const Lineage *
own_lineage(Survey *survey, GError **error)
{
	Workspace *ws = shell_workspace(survey->shell);
	if (!survey->own_lineage)
		survey->own_lineage =
		    workspace_lineage(ws, workspace_revision(ws, revision_ref(survey->revision)), error);
	return survey->own_lineage;
}

HloInstr *
survey_laid_out(Survey *survey, const HloInstr *instr, GError **error)
{
	LayoutRun *run = &survey->layout_run;
	if (!run->trace && !survey->layout_failure)
		layout_run_behind(survey->shell, survey->revision, run, &survey->layout_failure);
	if (survey->layout_failure) {
		g_propagate_error(error, g_error_copy(survey->layout_failure));
		return NULL;
	}
	const Lineage *lineage = own_lineage(survey, error);
	if (!lineage)
		return NULL;
	InstrName name = lineage_name_at(lineage, instr_name(instr), run->revision);
	HloInstr *then = name.instruction ? instr_name_find(run->trace->module, name) : NULL;
	if (then && hlo_shape_equal_with_layout(then->shape, instr->shape))
		return then;
	hlo_set_error(
	    error, "%%%s was made or changed after layout assignment (revision %" PRId64 "); try :blame %%%s",
	    instr->name, run->revision->number, instr->name);
	return NULL;
}

char *
survey_maker(Survey *survey, const HloInstr *instr, GError **error)
{
	if (!survey->lineage)
		survey->lineage = own_lineage(survey, error);
	if (!survey->lineage)
		return NULL;
	g_autoptr(GArray) events = lineage_past(survey->lineage, survey->revision, instr_name(instr));
	bool certain = true;
	for (guint i = 0; i < events->len; i++)
		certain &= lineage_event(events, i)->certain;
	return g_strconcat(lineage_event(events, 0)->revision->pass, certain ? "" : INFERRED, NULL);
}

HloInstr *
namesake_in(const HloModule *module, const HloInstr *instr)
{
	return instr_name_find(module, instr_name(instr));
}
