/* One state of a module, current or not, with the analyses that pictures ask of it. Each runs at most once.
 */
#ifndef HLOSH_REPL_PICTURE_SURVEY_H
#define HLOSH_REPL_PICTURE_SURVEY_H

#include "passes/analysis/cost.h"
#include "repl/replication.h"

typedef struct {
	Shell *shell;
	HloModule *module; /* borrowed */
	Revision *revision;
	const Lineage *lineage; /* may start NULL */

	Replication *replication;
	Costs *costs;
	Lineage *own_lineage;
	GError *replication_failure;
} Survey;

void survey_clear(Survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

/* Borrowed. The current module's replication follows `:assume`. */
Replication *survey_replication(Survey *survey, GError **error);
Costs *survey_costs(Survey *survey, GError **error);

#define INFERRED " (inferred)"

/* The pass that created it, with INFERRED if that is not certain. The caller frees it. */
char *survey_maker(Survey *survey, const HloInstr *instr, GError **error);

/* The instruction of `module` that has the same name, in the computation of the same name; or NULL. */
HloInstr *namesake_in(const HloModule *module, const HloInstr *instr);

#endif
