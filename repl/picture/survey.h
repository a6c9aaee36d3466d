/* One state of a module, current or not, with the analyses that pictures ask of it. Each runs at most once.
 */
#ifndef HLOSH_REPL_PICTURE_SURVEY_H
#define HLOSH_REPL_PICTURE_SURVEY_H

#include "passes/analysis/cost.h"
#include "repl/layout_run.h"
#include "repl/replication.h"

typedef struct {
	Shell *shell;
	HloModule *module; /* borrowed */
	const Revision *revision;
	const Lineage *lineage; /* may start NULL */

	Replication *replication;
	Costs *costs;
	Lineage *own_lineage; /* which ends at `revision` */
	LayoutRun layout_run;
	GError *layout_failure;
	GError *replication_failure;
} Survey;

void survey_clear(Survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

/* Borrowed. In every revision of the current module, replication follows `:assume`. */
Replication *survey_replication(Survey *survey, GError **error);
Costs *survey_costs(Survey *survey, GError **error);

/* What an instruction was in the run of layout assignment behind it, which `layout_run` then holds. Fails if
 * there is none, or if the instruction came or changed later. */
HloInstr *survey_laid_out(Survey *survey, const HloInstr *instr, GError **error);

#define INFERRED " (inferred)"

/* The pass that created it, with INFERRED if that is not certain. The caller frees it. */
char *survey_maker(Survey *survey, const HloInstr *instr, GError **error);

/* The instruction of `module` that has the same name, in the computation of the same name; or NULL. */
HloInstr *namesake_in(const HloModule *module, const HloInstr *instr);

#endif
