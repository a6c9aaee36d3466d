#include "repl/picture/survey.h"

#include "repl/cost.h"

void
survey_clear(Survey *survey)
{
	g_clear_pointer(&survey->replication, replication_free);
	g_clear_pointer(&survey->costs, costs_free);
	g_clear_pointer(&survey->own_lineage, lineage_free);
	g_clear_error(&survey->replication_failure);
}

Replication *
survey_replication(Survey *survey, GError **error)
{
	if (survey->module == workspace_module(shell_workspace(survey->shell), NULL))
		return shell_replication(survey->shell, error);
	ReplicationOptions options = shell_replication_options(survey->shell);
	if (!survey->replication && !survey->replication_failure)
		survey->replication =
		    replication_analyse(survey->module, &options, &survey->replication_failure);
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

char *
survey_maker(Survey *survey, const HloInstr *instr, GError **error)
{
	if (!survey->lineage)
		survey->lineage = survey->own_lineage =
		    workspace_lineage(shell_workspace(survey->shell), survey->revision, error);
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
