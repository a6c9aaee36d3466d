#include "passes/replication/check.h"

enum { BYTES_OF_A_FIRST_VALUE = 64 };

/* The first value seen for one leaf, in one iteration and call, among devices that are said to agree. They
 * must agree in every bit, so a hash of the value is enough. */
typedef struct {
	uint64_t key; /* first, for g_int64_hash */
	uint64_t bits;
	size_t device;
} FirstValue;

typedef struct {
	const Replication *analysis;
	GHashTable *first_values;
	HloArena arena;
	size_t room;
	ClaimCheck *check;
	GError *failure;
} ClaimTester;

static bool
report(ClaimTester *tester, const HloEvalEvent *event, size_t leaf, size_t other_device)
{
	const HloDevices *devices = replication_devices(tester->analysis);
	g_autofree char *here = hlo_device_phrase(devices, event->device),
	                *there = hlo_device_phrase(devices, other_device);
	g_autoptr(GString) name = g_string_new(event->instr->name);
	int64_t index[HLO_MAX_NESTING];
	for (size_t i = 0, depth = hlo_shape_leaf_index(event->instr->shape, leaf, index); i < depth; i++)
		hlo_int_append(g_string_append_c(name, '#'), index[i]);
	tester->check->culprit = event->instr;
	return hlo_fail(&tester->failure, "%%%s is said to be the same%s and%s, but is not", name->str, there,
	                here);
}

static bool
test_leaf(ClaimTester *tester, const HloEvalEvent *event, size_t leaf)
{
	const HloValue *array = hlo_value_leaf(event->value, leaf);
	if (!hlo_shape_is_array(array->shape))
		return true;
	int64_t partitions = replication_devices(tester->analysis)->partitions.n,
	        device = (int64_t)event->device;
	uint32_t class =
	    replication_class(tester->analysis, event->instr, leaf, device / partitions, device % partitions);
	uint64_t key[] = { event->context_hash, event->instr->id, leaf, class };
	FirstValue now = { hlo_hash_bytes(key, sizeof key),
		           hlo_hash_bytes(array->data, (size_t)array->shape->bytes), event->device };
	const FirstValue *first = g_hash_table_lookup(tester->first_values, &now);
	if (first) {
		tester->check->n_compared++;
		return first->bits == now.bits || report(tester, event, leaf, first->device);
	}
	g_hash_table_add(tester->first_values, hlo_arena_copy(&tester->arena, &now, sizeof now));
	if (g_hash_table_size(tester->first_values) < tester->room)
		return true;
	g_set_error(&tester->failure, HLO_ERROR, HLO_ERROR_UNDECIDED,
	            "the run has too many values to compare within the memory budget");
	return false;
}

static bool
test_claims(const HloEvalEvent *event, void *data)
{
	ClaimTester *tester = data;
	if (!replication_covers(tester->analysis, event->instr->computation))
		return true;
	for (size_t leaf = 0; leaf < event->instr->shape->n_leaves; leaf++)
		if (!test_leaf(tester, event, leaf))
			return false;
	return true;
}

HloVerdict
replication_check(const Replication *analysis, const HloModule *module, const HloEvalOptions *options,
                  ClaimCheck *check, GError **error)
{
	const HloDevices *devices = replication_devices(analysis);
	*check = (ClaimCheck){ 0 };
	if (hlo_devices_total(devices) == 1) {
		g_set_error(error, HLO_ERROR, HLO_ERROR_UNDECIDED,
		            "there is one device, so nothing to compare; if the header gives no count, :set "
		            "replicas 4");
		return HLO_NOT_CHECKED;
	}
	HloEvalOptions run = options ? *options : (HloEvalOptions){ 0 };
	g_autoptr(GHashTable) first_values = g_hash_table_new(g_int64_hash, g_int64_equal);
	ClaimTester tester = { .analysis = analysis, .first_values = first_values, .check = check };
	tester.room =
	    (size_t)(run.budget.bytes ? run.budget.bytes : HLO_DEFAULT_EVAL_BYTES) / BYTES_OF_A_FIRST_VALUE;
	run.replicas = devices->replicas.n;
	run.partitions = devices->partitions.n;
	run.everything = true;
	run.observe = test_claims;
	run.data = &tester;
	g_autoptr(GError) cause = NULL;
	g_autoptr(HloEvaluation) evaluation = hlo_evaluate(module, &run, &cause);
	hlo_arena_clear(&tester.arena);
	if (evaluation && !tester.failure)
		return HLO_SAME;
	if (cause && cause->code == HLO_ERROR_FAILED)
		cause->code = HLO_ERROR_UNDECIDED;
	g_propagate_error(error, tester.failure ? tester.failure : g_steal_pointer(&cause));
	return check->culprit ? HLO_DIFFERENT : HLO_NOT_CHECKED;
}
