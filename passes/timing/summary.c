/* From a program's events to its steps, and to the time of each instruction. */
#include "ir/graph/call_graph.h"
#include "ir/graph/label.h"
#include "ir/graph/trip_count.h"
#include "passes/analysis/kernels.h"
#include "passes/timing/timing.h"

#include <math.h>

const char *const step_part_names[N_STEP_PARTS] = { "computing", "unmatched", "copies", "collectives",
	                                            "idle" };

/* The events of one name. */
typedef struct {
	const HloInstr *instr; /* or NULL */
	StepPart part;
	bool encloses; /* its event lasts while those of its callees do */
	double count, total, background, least, most;
	double n_recorded, recorded;   /* before any event was cut short, or joined with another */
	double count_here, total_here; /* on the device that is being read */
	int64_t covered_to;
} NameTally;

typedef struct {
	const ProfiledProgram *program;
	NameTally *tallies;
	const RunCount *runs;
	ProfileEvent **latest; /* by instruction id; for cut_at_users */
	double steps, lasting, between, n_between, parts[N_STEP_PARTS];
	bool steps_known;
} ProgramTally;

/* The events of one device. */
typedef struct {
	const ProfileEvent *at;
	size_t n;
} EventSpan;

StepPart
step_part_of(const HloInstr *instr)
{
	while ((hlo_op_is(instr->op, HLO_OP_FINISHES) ||
	        IS_ONE_OF(instr->op, HLO_ASYNC_UPDATE, HLO_SEND_DONE, HLO_RECV_DONE)) &&
	       instr->n_operands)
		instr = instr->operands[0];
	g_autoptr(GPtrArray) parts = g_ptr_array_new();
	kernel_add_parts(instr, parts);
	bool only_copies = parts->len > 0;
	for (guint i = 0; i < parts->len; i++) {
		const HloInstr *part = parts->pdata[i];
		if (hlo_op_is(part->op, HLO_OP_COLLECTIVE) || IS_ONE_OF(part->op, HLO_SEND, HLO_RECV))
			return STEP_WAITING;
		only_copies &= IS_ONE_OF(part->op, HLO_COPY, HLO_TRANSPOSE, HLO_RESHAPE);
	}
	return only_copies || launch_of(instr) == LAUNCH_TRANSFER ? STEP_COPIES : STEP_COMPUTING;
}

GHashTable *
timing_index_names(const HloModule *module)
{
	GHashTable *by_name = g_hash_table_new(g_str_hash, g_str_equal);
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			g_hash_table_insert(by_name, (void *)instr->name, instr);
	return by_name;
}

static void
mark_callers(const CallGraph *calls, const HloComputation *computation, bool *marked, bool *encloses)
{
	if (marked[computation->id])
		return;
	marked[computation->id] = true;
	CallSites sites = call_graph_callers(calls, computation);
	for (size_t i = 0; i < sites.n; i++) {
		encloses[sites.at[i].instr->id] = true;
		mark_callers(calls, sites.at[i].instr->computation, marked, encloses);
	}
}

static NameTally *
tallies_new(const ProfiledProgram *program, const HloModule *module)
{
	g_autoptr(GHashTable) by_name = timing_index_names(module);
	g_autoptr(CallGraph) calls = call_graph_new(module);
	g_autofree bool *marked = g_new0(bool, hlo_module_computation_ids(module)),
	                *encloses = g_new0(bool, hlo_module_instr_ids(module));
	NameTally *tallies = g_new0(NameTally, program->names->len);
	for (guint i = 0; i < program->names->len; i++) {
		const HloInstr *instr = g_hash_table_lookup(by_name, program->names->pdata[i]);
		tallies[i] = (NameTally){ instr, .part = instr ? step_part_of(instr) : STEP_UNMATCHED };
		/* On a GPU, a loop's own events are the copies of its condition to the host. */
		if (instr && program->kind != PROFILED_GPU)
			mark_callers(calls, instr->computation, marked, encloses);
	}
	for (guint i = 0; i < program->names->len; i++)
		tallies[i].encloses = tallies[i].instr && encloses[tallies[i].instr->id];
	return tallies;
}

static EventSpan
take_device(const GArray *events, size_t *next, uint32_t device)
{
	while (*next < events->len && profile_event(events, *next)->device < device)
		++*next;
	size_t first = *next;
	while (*next < events->len && profile_event(events, *next)->device == device)
		++*next;
	return (EventSpan){ first < *next ? profile_event(events, first) : NULL, *next - first };
}

/* A GPU records no runs. Most instructions launch one kernel each time, so the count that most agree on is
 * taken. Gives 0 if none runs a known number of times. */
static size_t
count_steps(const ProgramTally *all, const GPtrArray *seen)
{
	g_autoptr(GHashTable) votes = g_hash_table_new(NULL, NULL);
	size_t best = 0, most = 0;
	for (guint i = 0; i < seen->len; i++) {
		const NameTally *tally = seen->pdata[i];
		RunCount runs = tally->instr ? all->runs[tally->instr->computation->id] : (RunCount){ 0 };
		if (runs.count <= 0 || !bounds_are_exact(runs.bounds) || tally->instr->op == HLO_WHILE)
			continue;
		size_t steps = (size_t)ceil(tally->count_here / (double)runs.count),
		       n_votes = GPOINTER_TO_SIZE(g_hash_table_lookup(votes, GSIZE_TO_POINTER(steps))) + 1;
		g_hash_table_insert(votes, GSIZE_TO_POINTER(steps), GSIZE_TO_POINTER(n_votes));
		if (n_votes > most || (n_votes == most && steps < best)) {
			best = steps;
			most = n_votes;
		}
	}
	return best;
}

/* Each step begins where the earliest name that all steps have equally often comes round again. */
static GArray *
infer_runs(const ProgramTally *all, EventSpan events, const GPtrArray *seen, size_t n_steps)
{
	const NameTally *marker = NULL;
	for (guint i = 0; i < seen->len && !marker && n_steps; i++)
		if ((size_t)((NameTally *)seen->pdata[i])->count_here % n_steps == 0)
			marker = seen->pdata[i];
	GArray *runs = g_array_new(FALSE, FALSE, sizeof(ProfileEvent));
	for (size_t i = 0, n_marks = 0; i < events.n; i++) {
		bool is_mark = marker && &all->tallies[events.at[i].name] == marker;
		if (i == 0 || (is_mark && n_marks && n_marks % ((size_t)marker->count_here / n_steps) == 0))
			g_array_append_val(runs, events.at[i]);
		n_marks += is_mark;
		ProfileEvent *run = profile_event(runs, runs->len - 1);
		run->end = MAX(run->end, events.at[i].end);
	}
	return runs;
}

/* Gives `parts` the time in which each went on, and none before it did. */
static void
part_time(const NameTally *tallies, EventSpan events, double *parts)
{
	int64_t covered_to[STEP_IDLE] = { 0 };
	double covered[STEP_IDLE] = { 0 };
	for (size_t i = 0; i < events.n; i++) {
		const ProfileEvent *event = &events.at[i];
		for (StepPart part = tallies[event->name].part;
		     part < STEP_IDLE && !tallies[event->name].encloses; part++) {
			covered[part] += (double)MAX(event->end - MAX(event->start, covered_to[part]), 0);
			covered_to[part] = MAX(covered_to[part], event->end);
		}
	}
	for (StepPart part = 0; part < STEP_IDLE; part++)
		parts[part] = covered[part] - (part ? covered[part - 1] : 0);
}

static void
end_by(ProfileEvent *const *latest, const HloInstr *operand, int64_t time)
{
	while (IS_ONE_OF(operand->op, HLO_BITCAST, HLO_GET_TUPLE_ELEMENT) && operand->n_operands)
		operand = operand->operands[0];
	ProfileEvent *event = latest[operand->id];
	if (event && !hlo_op_is(operand->op, HLO_OP_STARTS))
		event->end = MIN(event->end, time);
}

/* On the CPU, the thread that finishes an instruction may run its users before it records the end. So an
 * instruction ends, at the latest, when a user starts. The caller frees the copy. */
static ProfileEvent *
cut_at_users(const ProgramTally *all, EventSpan events)
{
	ProfileEvent *copy = g_memdup2(events.at, events.n * sizeof *copy);
	for (size_t i = 0; i < events.n; i++) {
		const HloInstr *instr = all->tallies[copy[i].name].instr;
		for (size_t k = 0; instr && k < instr->n_operands; k++) {
			const HloInstr *operand = instr->operands[k];
			end_by(all->latest, operand, copy[i].start);
			for (size_t leaf = 0; operand->op == HLO_TUPLE && leaf < operand->n_operands; leaf++)
				end_by(all->latest, operand->operands[leaf], copy[i].start);
		}
		if (instr)
			all->latest[instr->id] = &copy[i];
	}
	for (size_t i = 0; i < events.n; i++)
		if (all->tallies[copy[i].name].instr)
			all->latest[all->tallies[copy[i].name].instr->id] = NULL;
	return copy;
}

/* Gives the tallies of the names that it has, in the order of their first events. */
static GPtrArray *
count_events(NameTally *tallies, EventSpan events)
{
	GPtrArray *seen = g_ptr_array_new();
	for (size_t i = 0; i < events.n; i++) {
		NameTally *tally = &tallies[events.at[i].name];
		ProfileEvent event = events.at[i];
		if (tally->count_here == 0) {
			g_ptr_array_add(seen, tally);
			tally->covered_to = event.start;
		}
		/* Threads that share the work of one run may each record it. */
		tally->count_here += event.start >= tally->covered_to;
		tally->total_here += (double)MAX(event.end - MAX(event.start, tally->covered_to), 0);
		tally->covered_to = MAX(tally->covered_to, event.end);
	}
	return seen;
}

static json_t *
tally_device(ProgramTally *all, const char *name, EventSpan events, EventSpan runs)
{
	for (size_t i = 0; i < events.n; i++) {
		all->tallies[events.at[i].name].n_recorded++;
		all->tallies[events.at[i].name].recorded += (double)(events.at[i].end - events.at[i].start);
	}
	g_autofree ProfileEvent *cut = all->program->kind == PROFILED_CPU ? cut_at_users(all, events) : NULL;
	events.at = cut ? cut : events.at;
	g_autoptr(GPtrArray) seen = count_events(all->tallies, events);
	g_autoptr(GArray) inferred = NULL;
	if (!runs.n) {
		size_t n_steps = count_steps(all, seen);
		inferred = infer_runs(all, events, seen, n_steps);
		runs = (EventSpan){ profile_event(inferred, 0), inferred->len };
		all->steps_known &= n_steps == runs.n;
	}
	double steps = (double)runs.n, lasting = 0, busy = 0, parts[STEP_IDLE];
	for (size_t i = 0; i < runs.n; i++) {
		lasting += (double)(runs.at[i].end - runs.at[i].start);
		all->between += i ? (double)MAX(runs.at[i].start - runs.at[i - 1].end, 0) : 0;
	}
	part_time(all->tallies, events, parts);
	for (StepPart part = 0; part < STEP_IDLE; part++) {
		all->parts[part] += parts[part];
		busy += parts[part];
	}
	lasting = fmax(lasting, busy);
	all->parts[STEP_IDLE] += lasting - busy;
	all->lasting += lasting;
	all->steps += steps;
	all->n_between += steps - 1;
	for (guint i = 0; i < seen->len; i++) {
		NameTally *tally = seen->pdata[i];
		tally->least =
		    tally->count ? fmin(tally->least, tally->total_here / steps) : tally->total_here / steps;
		tally->most = fmax(tally->most, tally->total_here / steps);
		tally->count += tally->count_here;
		tally->total += tally->total_here;
		tally->count_here = tally->total_here = 0;
	}
	return json_pack("{s:o, s:f, s:f, s:f}", "name", json_of_text(name), "steps", steps, "step",
	                 lasting / steps, "working", (busy - parts[STEP_WAITING]) / steps);
}

/* Only some devices may record transfers, so each is given the mean of those that were seen. */
static void
tally_transfers(ProgramTally *all)
{
	const ProfiledProgram *program = all->program;
	for (guint i = 0; i < program->transfers->len; i++) {
		const ProfileEvent *event = profile_event(program->transfers, i);
		all->tallies[event->name].count_here++;
		all->tallies[event->name].total_here += (double)(event->end - event->start);
	}
	for (NameTally *tally = all->tallies; tally < all->tallies + program->names->len; tally++)
		tally->background =
		    tally->total_here / fmax(tally->count_here, 1) * tally->count / all->steps;
}

static json_t *
json_of_programs(const Profile *profile, const ProfiledProgram *chosen)
{
	json_t *list = json_array();
	for (guint i = 0; i < profile->programs->len; i++) {
		const ProfiledProgram *program = profile->programs->pdata[i];
		json_array_append_new(
		    list,
		    json_pack("{s:o, s:o, s:f, s:b}", "module", json_of_text(program->name), "program_id",
		              program->has_id ? json_sprintf("%" PRIu64, program->id) : json_null(), "ps",
		              program->busy, "current", program == chosen));
	}
	return list;
}

json_t *
timing_summarize(const Profile *profile, const ProfiledProgram *program, const HloModule *module)
{
	g_autofree NameTally *tallies = tallies_new(program, module);
	g_autofree RunCount *counts = run_counts_new(module);
	g_autofree ProfileEvent **latest = g_new0(ProfileEvent *, hlo_module_instr_ids(module));
	ProgramTally all = { program, tallies, counts, latest, .steps_known = true };
	json_t *devices = json_array(), *instrs = json_array(), *parts = json_object();
	for (size_t next = 0, next_run = 0; next < program->events->len;) {
		uint32_t device = profile_event(program->events, next)->device;
		EventSpan events = take_device(program->events, &next, device),
		          runs = take_device(program->runs, &next_run, device);
		json_array_append_new(devices,
		                      tally_device(&all, profile->devices->pdata[device], events, runs));
	}
	tally_transfers(&all);
	for (guint i = 0; i < program->names->len; i++)
		json_array_append_new(
		    instrs, json_pack("[o, f, f, f, f, f, f, f, b]", json_of_text(program->names->pdata[i]),
		                      tallies[i].n_recorded, tallies[i].recorded, tallies[i].count,
		                      tallies[i].total, round(tallies[i].least), round(tallies[i].most),
		                      round(tallies[i].background), tallies[i].encloses));
	for (StepPart part = 0; part < N_STEP_PARTS; part++)
		json_object_set_new(parts, step_part_names[part], json_real(all.parts[part] / all.steps));
	return json_pack("{s:i, s:o, s:f, s:f, s:f, s:b, s:f, s:o, s:f, s:f, s:o, s:o, s:o}", "kind",
	                 program->kind, "model", json_of_text(profile->model), "peak_flops",
	                 profile->peaks.flops, "peak_bytes", profile->peaks.bytes, "steps", all.steps,
	                 "steps_known", all.steps_known, "step", all.lasting / all.steps, "parts", parts,
	                 "between", all.between / fmax(all.n_between, 1), "stray", profile->stray, "devices",
	                 devices, "instructions", instrs, "programs", json_of_programs(profile, program));
}
