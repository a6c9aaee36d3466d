#include "repl/picture/survey.h"

void
survey_clear(Survey *survey)
{
	g_clear_pointer(&survey->replication, replication_free);
	g_clear_pointer(&survey->costs, costs_free);
}

Replication *
survey_replication(Survey *survey, GError **error)
{
	if (survey->module == workspace_module(shell_workspace(survey->shell), NULL))
		return shell_replication(survey->shell, error);
	ReplicationOptions options = shell_replication_options(survey->shell);
	if (!survey->replication)
		survey->replication = replication_analyse(survey->module, &options, error);
	return survey->replication;
}

Costs *
survey_costs(Survey *survey, GError **error)
{
	HloDevices devices;
	if (!survey->costs && shell_devices(survey->shell, survey->module, &devices, error))
		survey->costs = costs_new(survey->module, &devices, error);
	return survey->costs;
}

HloInstr *
namesake_in(const HloModule *module, const HloInstr *instr)
{
	const HloComputation *computation = hlo_module_find_computation(module, instr->computation->name);
	return computation ? hlo_computation_find(computation, instr->name) : NULL;
}
