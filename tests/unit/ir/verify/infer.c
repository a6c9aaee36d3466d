#include "ir/verify/infer.h"

#include "ir/graph/edit.h"
#include "ir/graph/query.h"
#include "tests/support/test.h"

typedef struct {
	const char *instr;    /* over the values and computations below */
	const char *expected; /* its shape, or a part of the error */
} Case;

static const char module_format[] =
    "add { a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = f32[] add(a, b) }\n"
    "less { a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = pred[] compare(a, b), direction=LT }\n"
    "both { a = f32[] parameter(0) b = s32[] parameter(1) c = f32[] parameter(2) d = s32[] parameter(3)\n"
    "  ROOT r = (f32[], s32[]) tuple(a, d) }\n"
    "step { a = f32[3] parameter(0) b = f32[3] parameter(1) ROOT r = (f32[3], f32[3]) tuple(a, b) }\n"
    "same { ROOT a = f32[2,3]{0,1} parameter(0) }\n"
    "stop { a = f32[2,3] parameter(0) ROOT r = pred[] constant(false) }\n"
    "ENTRY main {\n"
    "  x = f32[2,3] parameter(0)      col = f32[2,3]{0,1} parameter(1)  half = bf16[2,3] parameter(2)\n"
    "  n = s32[2,3] parameter(3)      mask = pred[2,3] parameter(4)     z = c64[2,3] parameter(5)\n"
    "  zero = f32[] parameter(6)      i = s32[] parameter(7)            flag = pred[] parameter(8)\n"
    "  row = f32[3] parameter(9)      square = f32[3,3] parameter(10)   at = s32[5,1] parameter(11)\n"
    "  rows = f32[5,3] parameter(12)  some = f32[<=2,3] parameter(13)   pair = (f32[2], s32[]) "
    "parameter(14)\n"
    "  image = f32[4,8,8,6] parameter(15)  kernel = f32[3,3,2,9] parameter(16)  tok = token[] after-all()\n"
    "  counts = s32[4] parameter(17)  stack = f32[4,3,7] parameter(18)\n"
    "  ROOT it = %s\n"
    "}\n";

#define GATHER                                                                                               \
	"gather(x, at), offset_dims={1}, collapsed_slice_dims={0}, start_index_map={0}, index_vector_dim=1"
#define SCATTER                                                                                              \
	", update_window_dims={1}, inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, "             \
	"index_vector_dim=1, to_apply=add"
#define CONVOLUTION "convolution(image, kernel), dim_labels=b01f_01io->bf01"

static const Case inferred[] = {
	{ "negate(col)", "f32[2,3]{0,1}" },
	{ "abs(z)", "f32[2,3]{1,0}" },
	{ "is-finite(col)", "pred[2,3]{0,1}" },
	{ "add(half, col)", "f32[2,3]{1,0}" },
	{ "add(x, some)", "f32[<=2,3]{1,0}" },
	{ "compare(col, x), direction=LT", "pred[2,3]{0,1}" },
	{ "complex(x, x)", "c64[2,3]{1,0}" },
	{ "select(mask, col, half)", "f32[2,3]{1,0}" },
	{ "select(mask, s4[2,3]{1,0:E(4)} convert(n), s4[2,3] convert(n))", "s4[2,3]{1,0:E(4)}" },
	{ "reduce-window(x, bf16[] convert(zero)), window={size=1x1}, to_apply=add", "bf16[2,3]{1,0}" },
	{ "clamp(zero, col, x)", "f32[2,3]{0,1}" },
	{ "transpose(x), dimensions={1,0}", "f32[3,2]{0,1}" },
	{ "reverse(col), dimensions={1}", "f32[2,3]{0,1}" },
	{ "concatenate(col, rows, some), dimensions={0}", "f32[<=9,3]{1,0}" },
	{ "pad(col, zero), padding=1_2_1x0_-1_0", "f32[6,2]{1,0}" },
	{ "set-dimension-size(x, i), dimensions={1}", "f32[2,<=3]{1,0}" },
	{ GATHER ", slice_sizes={1,2}", "f32[5,2]{1,0}" },
	{ "scatter(col, at, rows)" SCATTER, "f32[2,3]{0,1}" },
	{ "reduce(col, zero), dimensions={0}, to_apply=add", "f32[3]{0}" },
	{ "reduce(x, n, zero, i), dimensions={1}, to_apply=both", "(f32[2]{0}, s32[2]{0})" },
	{ "reduce-window(x, zero), window={size=1x2 stride=1x2 pad=0_0x1_0 lhs_dilate=3x1}, to_apply=add",
	  "f32[4,2]{1,0}" },
	{ "select-and-scatter(col, x, zero), window={size=1x1}, select=less, scatter=add", "f32[2,3]{0,1}" },
	{ "map(x, x), to_apply=less", "pred[2,3]{1,0}" },
	{ "sort(col), dimensions={1}, to_apply=less", "f32[2,3]{0,1}" },
	{ "topk(x), k=1", "(f32[2,1]{1,0}, s32[2,1]{1,0})" },
	{ "scan(rows, row), dimensions={0}, num_carries=1, to_apply=step", "(f32[5,3]{1,0}, f32[3]{0})" },
	{ "dot(half, rows), lhs_contracting_dims={1}, rhs_contracting_dims={1}", "f32[2,5]{1,0}" },
	{ "dot(x, square), lhs_batch_dims={1}, rhs_batch_dims={0}", "f32[3,2,3]{2,1,0}" },
	{ "ragged-dot(rows, stack, counts), lhs_contracting_dims={1}, rhs_contracting_dims={1}, "
	  "lhs_ragged_dims={0}, rhs_group_dims={0}",
	  "f32[5,7]{1,0}" },
	{ CONVOLUTION ", window={size=3x3 stride=2x1}, feature_group_count=3", "f32[4,9,3,6]{3,2,1,0}" },
	{ "fft(x), fft_type=RFFT, fft_length={3}", "c64[2,2]{1,0}" },
	{ "fft(z), fft_type=IRFFT, fft_length={2,5}", "f32[2,5]{1,0}" },
	{ "triangular-solve(square, col)", "f32[2,3]{0,1}" },
	{ "batch-norm-training(x, row, row), epsilon=0.1, feature_index=1",
	  "(f32[2,3]{1,0}, f32[3]{0}, f32[3]{0})" },
	{ "tuple(col, i)", "(f32[2,3]{0,1}, s32[])" },
	{ "get-tuple-element(pair), index=1", "s32[]" },
	{ "call(x), to_apply=same", "f32[2,3]{0,1}" },
	{ "while(col), condition=stop, body=same", "f32[2,3]{0,1}" },
	{ "conditional(flag, x, x), true_computation=same, false_computation=same", "f32[2,3]{0,1}" },
	{ "send(row, tok), channel_id=1", "(f32[3]{0}, u32[], token[])" },
	{ "f32[9] slice(x), slice={[0:2], [0:3:2]}", "f32[2,2]{1,0}" },
	{ "f32[9] dynamic-slice(x, i, i), dynamic_slice_sizes={1,2}", "f32[1,2]{1,0}" },
	{ "u8[9] bitcast-convert(x)", "u8[2,3,4]{2,1,0}" },
	{ "(f32[8,3], f32[9]) all-gather(x, row), dimensions={0}", "(f32[8,3]{1,0}, f32[12]{0})" },
	{ "(f32[], f32[], u32[]) collective-permute-start(row), source_target_pairs={{0,1}}",
	  "(f32[3]{0}, f32[3]{0}, u32[])" },
};

static const Case refused[] = {
	{ "f32[2,3] add(x, row)", "operand 1 (%row): expected f32[2,3], found f32[3]" },
	{ "f32[2,3] add(x, n)", "operand 1 (%n): expected an array of f32, found s32[2,3]" },
	{ "s32[2,3] sqrt(n)", "expected a floating-point or complex array, found s32[2,3]" },
	{ "f32[2,3] select(n, x, x)", "operand 0 (%n): expected an array of pred" },
	{ "f64[2] bitcast-convert(x)", "expected a last dimension of 2" },
	{ "f32[7] reshape(x)", "expected the 6 elements of f32[2,3], found 7 in f32[7]" },
	{ "f32[3,2] broadcast(row), dimensions={1}", "expected size 3 in dimension 1" },
	{ "f32[3,2] transpose(x), dimensions={1,1}", "dimensions: expected dimension 1 to be used once" },
	{ "f32[2,3] reverse(x), dimensions={-1}", "expected dimension numbers from 0 to 1, found {-1}" },
	{ "f32[2,6] concatenate(x, rows), dimensions={1}", "the sizes of f32[2,3] outside dimension 1" },
	{ "f32[0] pad(row, zero), padding=-2_-2", "no more cut from dimension 0" },
	{ "f32[3] pad(row, zero), padding=0_0_9223372036854775807", "2^58 elements" },
	{ "f32[4] slice(row), slice={[0:4]}", "expected 0 <= start <= limit <= 3 in dimension 0" },
	{ "f32[1,1] dynamic-slice(x, i), dynamic_slice_sizes={1,1}", "operands: expected 3, found 2" },
	{ "f32[2,3] dynamic-update-slice(x, rows, i, i)", "an update that fits in f32[2,3]" },
	{ "f32[5,3] " GATHER ", slice_sizes={2,3}", "at most 1 for dimension 0" },
	{ "f32[2,3] scatter(x, at, square)" SCATTER, "expected size 5 in dimension 0" },
	{ "f32[3] reduce(x, zero), dimensions={0}, to_apply=less", "result 0 of %less: expected f32[]" },
	{ "f32[2,3] sort(x), dimensions={0}, to_apply=add", "root of %add: expected pred[], found f32[]" },
	{ "f32[2,3] reduce-window(x, zero), window={size=1x1 stride=0x1}, to_apply=add", "at least 1" },
	{ "f32[2,2] dot(x, x), lhs_contracting_dims={0}, rhs_contracting_dims={1}", "size 2 in dimension 1" },
	{ "f32[4,9,6,6] " CONVOLUTION ", window={size=3x3}", "expected 6 input features in dimension 2" },
	{ "f32[2,3] cholesky(x)", "square matrices" },
	{ "s32[] get-tuple-element(pair), index=2", "index: expected 0 to 1" },
	{ "f32[2,3] call(row), to_apply=same", "parameter 0 of %same: expected f32[3], found f32[2,3]" },
	{ "f32[2,3] while(x), condition=same, body=same", "root of %same: expected pred[]" },
	{ "f32[2] reduce-scatter(row), dimensions={0}, to_apply=add", "a divisor of 3 in dimension 0" },
	{ "pred[4] iota(), iota_dimension=0", "result: expected an array of numbers" },
};

static HloModule *
module_around(const Case *example)
{
	g_autofree char *text = g_strdup_printf(module_format, example->instr);
	return test_module(text);
}

TEST(infer, gives_shapes_and_layouts)
{
	for (size_t i = 0; i < G_N_ELEMENTS(inferred); i++) {
		g_autoptr(HloModule) module = module_around(&inferred[i]);
		const HloInstr *instr = module->entry->root;
		g_autoptr(GError) error = NULL;
		const HloShape *shape = hlo_infer_shape(instr, &error);
		g_assert_no_error(error);
		if (!hlo_op_is(instr->op, HLO_OP_NEEDS_SHAPE)) {
			g_assert_true(hlo_shape_compatible(shape, instr->shape));
			shape = instr->shape;
		}
		g_assert_cmpstr(hlo_shape_text(shape->filled), ==, inferred[i].expected);
	}
}

TEST(infer, says_expected_and_found)
{
	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
		g_autoptr(HloModule) module = module_around(&refused[i]);
		g_autoptr(GError) error = NULL;
		g_assert_null(hlo_infer_shape(module->entry->root, &error));
		assert_contains(error->message, refused[i].expected);
	}
}

TEST(infer, stretches_scalars_only_for_the_reader)
{
	g_autoptr(HloModule) module = module_around(&(Case){ .instr = "multiply(zero, col)" });
	g_assert_cmpstr(hlo_shape_text(module->entry->root->shape), ==, "f32[2,3]");
	g_assert_null(hlo_infer_shape(module->entry->root, NULL));
}

static int64_t
odd_number(GRand *dice)
{
	static const int64_t numbers[] = { 0, 0, 1, 1, 2, 3, -1, 63, 64, INT64_MAX, INT64_MIN };
	return numbers[g_rand_int_range(dice, 0, G_N_ELEMENTS(numbers))];
}

static void
spoil_attribute(HloInstr *instr, GRand *dice)
{
	const HloAttr *attr = instr->attrs.at[g_rand_int_range(dice, 0, (int)instr->attrs.n)];
	HloValueKind kind = hlo_attr_info[attr->key].kind;
	int64_t numbers[9];
	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
		numbers[i] = odd_number(dice);
	size_t count = (size_t)g_rand_int_range(dice, 0, 4);
	if (kind == HLO_VALUE_INT)
		attr = hlo_attr_of_int(attr->key, numbers[0]);
	else if (kind == HLO_VALUE_INTS)
		attr = hlo_attr_of_ints(attr->key, (HloInts){ numbers, count });
	else if (kind == HLO_VALUE_SLICE || kind == HLO_VALUE_PADDING)
		attr = hlo_attr_of_ints(attr->key, (HloInts){ numbers, 3 * count });
	hlo_set_attr(instr, attr->key, attr);
}

static void
spoil(HloInstr *instr, GRand *dice)
{
	const HloComputation *entry = instr->computation;
	HloInstr *other = entry->parameters[g_rand_int_range(dice, 0, (int)entry->n_parameters)];
	int choice = g_rand_int_range(dice, 0, 3);
	if (choice == 0 && instr->attrs.n > 0)
		spoil_attribute(instr, dice);
	else if (choice == 1 && instr->n_operands > 0)
		hlo_set_operand(instr, (size_t)g_rand_int_range(dice, 0, (int)instr->n_operands), other);
	else
		hlo_set_shape(instr, other->shape);
}

TEST(infer, answers_for_any_operands_and_attributes)
{
	g_autoptr(GRand) dice = g_rand_new_with_seed(1);
	for (size_t i = 0; i < G_N_ELEMENTS(inferred) + G_N_ELEMENTS(refused); i++) {
		size_t n_good = G_N_ELEMENTS(inferred);
		g_autoptr(HloModule) module = module_around(i < n_good ? &inferred[i] : &refused[i - n_good]);
		for (int round = 0; round < 600; round++) {
			if (round % 3 == 0)
				hlo_journal_seek(module, 0);
			spoil(module->entry->root, dice);
			g_autoptr(GError) error = NULL;
			const HloShape *shape = hlo_infer_shape(module->entry->root, &error);
			g_assert_true((shape == NULL) == (error != NULL));
		}
	}
}
