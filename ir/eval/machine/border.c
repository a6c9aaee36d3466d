/* The borders of a manual region. Outside it every partition holds whole arrays. Entering, each takes its
 * piece; leaving, the last to arrive joins the pieces of all. */
#include <math.h>

#include "ir/devices/partitioning.h"
#include "ir/eval/machine/machine.h"
#include "ir/eval/values/lane.h"
#include "ir/eval/values/shards.h"

static bool
read_spec(const EvalMachine *machine, const HloInstr *border, size_t operand, HloSpec *spec, GError **error)
{
	bool enters = hlo_instr_border(border) == HLO_ENTERS_MANUAL;
	const HloShape *given = border->operands[operand]->shape,
	               *made = border->shape->n_leaves == border->n_operands
	                           ? hlo_shape_leaf(border->shape, operand)
	                           : NULL;
	if (!made || !hlo_shape_is_array(given) || !hlo_shape_is_array(made) ||
	    !hlo_border_spec(&machine->mesh, border, operand, spec) ||
	    hlo_shard_shape(&machine->mesh, spec, enters ? given : made) != (enters ? made : given)->plain)
		return kernel_refuse(border, error,
		                     "its shardings do not say how its arrays are cut among %" PRId64
		                     " partitions",
		                     machine->mesh.n_partitions);
	return !spec->unreduced ||
	       kernel_refuse(border, error, "it holds partial sums, which have no whole value");
}

static HloValue *
packed(const HloInstr *border, GPtrArray *parts)
{
	return hlo_shape_is_tuple(border->shape) ? value_packed(border->shape, (HloValue **)parts->pdata)
	                                         : hlo_value_ref(parts->pdata[0]);
}

static EvalOutcome
enter_region(const EvalMachine *machine, EvalDevice *device, GError **error)
{
	const HloInstr *border = frame_instr(device->top);
	g_autoptr(GPtrArray) parts = hlo_value_list_new();
	for (size_t i = 0; i < border->n_operands; i++) {
		HloSpec spec;
		if (!read_spec(machine, border, i, &spec, error))
			return STEP_FAILED;
		g_ptr_array_add(parts, hlo_value_shard(&machine->mesh, &spec, frame_operands(device->top)[i],
		                                       (int64_t)device->number));
	}
	device->top->answer = packed(border, parts);
	return STEP_DONE;
}

/* Devices may add the same terms in different orders, so floats need only share half their digits. */
static bool
are_far_apart(const HloValue *a, const HloValue *b)
{
	HloType type = a->shape->type;
	if (hlo_value_identical(a, b) || !hlo_type_is_float(type) || a->shape != b->shape)
		return !hlo_value_identical(a, b) && !hlo_type_is_complex(type);
	g_autofree Lane *first = lanes_of(a, type), *second = lanes_of(b, type);
	double largest = 0, gap = 0;
	for (int64_t i = 0; i < a->shape->count; i++) {
		largest = fmax(largest, fabs(first[i].real));
		gap = fmax(gap, fabs(first[i].real - second[i].real));
	}
	return gap > ldexp(largest, -hlo_types[type].mantissa_bits / 2);
}

static const HloValue *
piece_of(const EvalMachine *machine, int64_t device, size_t operand)
{
	return frame_operands(machine->devices[device].top)[operand];
}

/* Of those that should hold the same piece, the first counts, as it does in Python. */
static HloValue *
join_pieces(EvalMachine *machine, const HloInstr *border, const GArray *members, size_t operand,
            const HloSpec *spec)
{
	const HloMesh *mesh = &machine->mesh;
	HloValue *whole = hlo_value_zeros(hlo_shape_leaf(border->shape, operand));
	HloAxes alike = spec->manual & ~hlo_spec_axes(spec), differing = 0;
	for (guint k = 0; k < members->len; k++) {
		int64_t member = g_array_index(members, int64_t, k);
		if (hlo_axes_first(mesh, alike, member) == member)
			hlo_value_join(mesh, spec, whole, piece_of(machine, member, operand), member);
		for (size_t i = 0; i < mesh->n_factors; i++)
			if ((alike & ~differing) >> i & 1 &&
			    are_far_apart(piece_of(machine, member, operand),
			                  piece_of(machine, hlo_axes_first(mesh, 1U << i, member), operand)))
				differing |= 1U << i;
	}
	if (differing && !machine->disagreement.border)
		machine->disagreement = (HloDisagreement){ border, operand, hlo_axes_text(mesh, differing) };
	return whole;
}

static EvalOutcome
leave_region(EvalMachine *machine, const EvalDevice *device, GError **error)
{
	const HloInstr *border = frame_instr(device->top);
	HloSpec spec;
	if (!read_spec(machine, border, 0, &spec, error))
		return STEP_FAILED;
	g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(int64_t));
	int64_t first = hlo_axes_first(&machine->mesh, spec.manual, (int64_t)device->number);
	for (int64_t other = (int64_t)machine->n_devices - 1; other >= first; other--) {
		const EvalFrame *frame = machine->devices[other].top;
		if (hlo_axes_first(&machine->mesh, spec.manual, other) != first)
			continue;
		if (!frame || !frame->begun || frame->answer || frame_instr(frame) != border)
			return STEP_PENDING;
		g_array_append_val(members, other);
	}
	g_autoptr(GPtrArray) parts = hlo_value_list_new();
	for (size_t i = 0; i < border->n_operands; i++) {
		HloAxes manual = spec.manual;
		if (!read_spec(machine, border, i, &spec, error))
			return STEP_FAILED;
		spec.manual &= manual;
		g_ptr_array_add(parts, join_pieces(machine, border, members, i, &spec));
	}
	for (guint k = 0; k < members->len; k++)
		machine->devices[g_array_index(members, int64_t, k)].top->answer = packed(border, parts);
	return STEP_DONE;
}

EvalOutcome
step_border(EvalMachine *machine, EvalDevice *device, GError **error)
{
	if (device->top->answer)
		return STEP_DONE;
	return hlo_instr_border(frame_instr(device->top)) == HLO_ENTERS_MANUAL
	           ? enter_region(machine, device, error)
	           : leave_region(machine, device, error);
}
