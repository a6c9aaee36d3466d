/* The sets of arguments on which two modules are compared, one trial after another. */

#include <math.h>

#include "ir/eval/check/checker.h"
#include "ir/eval/values/lane.h"
#include "ir/eval/values/random.h"

enum { SCALED_ROUNDS = 8, VALUES_AT_A_THRESHOLD = 3 };

static size_t
threshold_rounds(const Trial *trial)
{
	size_t most = 0;
	for (size_t i = 0; i < trial->entry->n_parameters; i++)
		for (size_t leaf = 0; leaf < trial->entry->parameters[i]->shape->n_leaves; leaf++)
			most = MAX(most, ((const ArgumentRole *)trial->roles->pdata[i])[leaf].n_thresholds);
	/* Each value in turn, and then as many rounds of mixtures. */
	return 2 * most * VALUES_AT_A_THRESHOLD;
}

bool
trial_advance(Trial *trial)
{
	size_t rounds = trial->kind == TRIAL_THRESHOLDS ? threshold_rounds(trial)
	                : trial->kind == TRIAL_SCALED   ? SCALED_ROUNDS
	                                                : 1;
	if (++trial->round < rounds)
		return true;
	if (trial->kind == TRIAL_SCALED || trial->entry->n_parameters == 0)
		return false;
	trial->round = 0;
	trial->kind++;
	trial->kind += trial->kind == TRIAL_THRESHOLDS && threshold_rounds(trial) == 0;
	return true;
}

bool
trial_is_extreme(const Trial *trial)
{
	return trial->kind >= TRIAL_TIED;
}

const char *
trial_describe(const Trial *trial)
{
	static const char *const phrases[] = {
		[TRIAL_GIVEN] = "the given arguments",
		[TRIAL_FITTED] = "random arguments fitted to their uses",
		[TRIAL_PLAIN] = "the random arguments of :eval",
		[TRIAL_BELOW_ONE] = "random arguments between 0 and 1",
		[TRIAL_ABOVE_ONE] = "random arguments above 1",
		[TRIAL_TIED] = "random arguments of which many are equal",
		[TRIAL_THRESHOLDS] = "arguments near the constants that they are compared with",
		[TRIAL_SCALED] = "random arguments of very different sizes",
	};
	return phrases[trial->kind];
}

/* One leaf of one argument, as it is filled. */
typedef struct {
	const Trial *trial;
	const ArgumentRole *role;
	const HloShape *shape;
	uint64_t stream;
} ArgumentSource;

/* From 0 to 1, with all the bits of a double, so that any loss of precision shows. */
static double
fraction(uint64_t bits)
{
	return ldexp((double)(bits >> 11) + 0.5, -53);
}

/* Symmetric with a heavy diagonal, and so positive definite and well conditioned. */
static double
matrix_entry(const ArgumentSource *source, int64_t position)
{
	int64_t size = source->shape->dims[source->shape->rank - 1];
	int64_t row = position / size % size, column = position % size;
	int64_t mirrored = position + (column - row) * (size - 1);
	double entry = fraction(hlo_random_branch(source->stream, (uint64_t)MIN(position, mirrored)));
	return row == column ? 1 + entry : (2 * entry - 1) / (double)size;
}

/* False where this element is to have a usual value. */
static bool
near_threshold(const ArgumentSource *source, uint64_t bits, double *value)
{
	size_t choices = source->role->n_thresholds * VALUES_AT_A_THRESHOLD, choice = source->trial->round;
	if (source->trial->kind != TRIAL_THRESHOLDS || choices == 0)
		return false;
	if (choice >= choices && (choice = (bits >> 20) % (choices + choices / 2)) >= choices)
		return false;
	double threshold = source->role->thresholds[choice / VALUES_AT_A_THRESHOLD];
	if (isinf(threshold)) {
		static const double not_finite[VALUES_AT_A_THRESHOLD] = { INFINITY, NAN, -INFINITY };
		*value = not_finite[choice % VALUES_AT_A_THRESHOLD];
		return is_inexact(source->shape->type);
	}
	double step = hlo_type_is_integer(source->shape->type) || threshold == 0
	                  ? 1
	                  : fabs(threshold) * (0.25 + fraction(bits) / 2);
	*value = threshold + step * (1 - (double)(choice % VALUES_AT_A_THRESHOLD));
	return true;
}

static double
make_real(const ArgumentSource *source, int64_t position, uint64_t bits)
{
	const ArgumentRole *role = source->role;
	TrialKind kind = source->trial->kind;
	/* Usual values have a mean square of 0.75, so this keeps the size of what passes through a weight. */
	double value, weight = role->n_terms > 1 ? 1 / sqrt(0.75 * (double)role->n_terms) : 1;
	if (near_threshold(source, bits, &value))
		return value;
	if (role->factored && source->shape->rank >= 2)
		return matrix_entry(source, position);
	if (kind == TRIAL_BELOW_ONE)
		return (0.05 + 0.9 * fraction(bits)) * weight * weight;
	if (kind == TRIAL_ABOVE_ONE)
		return (1.05 + 2 * fraction(bits)) * weight * weight;
	if (kind == TRIAL_TIED) {
		double halves = role->positive ? 1 + (double)(bits % 5) : (double)(bits % 7) - 3;
		return ldexp(halves / 2, ilogb(weight));
	}
	value = (role->positive ? 0.5 + fraction(bits) : 3 * fraction(bits) - 1.5) * weight;
	if (kind != TRIAL_SCALED)
		return value;
	/* The first rounds make all arguments large, all small, all negative. */
	static const double scales[] = { 16, 0x1p-10, -1, 1, 0x1p-20, 1, 256, 0 };
	size_t choice =
	    source->trial->round < 3 ? source->trial->round : source->stream % G_N_ELEMENTS(scales);
	return scales[choice] < 0 ? -fabs(value) : value * scales[choice];
}

static int64_t
make_integer(const ArgumentSource *source, uint64_t bits)
{
	TrialKind kind = source->trial->kind;
	double value;
	if (near_threshold(source, bits, &value))
		return (int64_t)value;
	if (kind == TRIAL_SCALED && source->trial->round % 2 == 0) {
		/* Every number of digits is as likely as any other. */
		int width = hlo_types[source->shape->type].bits > 32 ? 64 : 32;
		int64_t size = (int64_t)(bits >> (64 - width) >> bits % (uint64_t)width >> 1);
		return source->trial->round % 4 ? -size : size;
	}
	if (source->role->n_indices)
		return (int64_t)(bits % (uint64_t)source->role->n_indices);
	/* A lone integer is often a count of iterations, and zero would leave the loop out. */
	if (source->shape->count == 1)
		return 1 + (int64_t)(bits % 4);
	return (int64_t)(bits % 16) + (kind != TRIAL_FITTED);
}

static void
fill(HloValue *array, const ArgumentSource *source)
{
	HloType type = array->shape->type;
	for (int64_t i = 0; i < array->shape->count; i++) {
		uint64_t bits = hlo_random_branch(source->stream, (uint64_t)i);
		Lane lane = { .integer = (int64_t)(bits % 2) };
		if (hlo_type_is_integer(type))
			lane.integer = make_integer(source, bits);
		else if (is_inexact(type))
			lane.pair = make_real(source, i, bits);
		if (type == HLO_F8E8M0FNU_TYPE)
			lane.real = fabs(lane.real);
		if (hlo_type_is_complex(type) && !source->role->factored)
			lane.pair = CMPLX(lane.real, make_real(source, 0, hlo_random_branch(bits, 0)));
		lanes_store(&lane, array, i, 1);
	}
}

HloValue *
trial_argument(size_t number, const HloDevices *devices, size_t device, const void *data)
{
	const Trial *trial = data;
	const HloInstr *parameter = trial->entry->parameters[number];
	if (trial->kind == TRIAL_PLAIN)
		return hlo_random_argument(parameter, devices, device, trial->seed);
	uint64_t seed = hlo_random_branch(hlo_random_branch(trial->seed, trial->kind), trial->round);
	HloValue *value = hlo_value_zeros(parameter->shape);
	for (size_t leaf = 0; leaf < parameter->shape->n_leaves; leaf++) {
		HloValue *array = hlo_value_leaf(value, leaf);
		fill(array, &(ArgumentSource){
		                trial, (const ArgumentRole *)trial->roles->pdata[number] + leaf, array->shape,
		                hlo_random_stream(parameter, leaf, devices, device, seed) });
	}
	return value;
}
