#include "ir/eval/values/lane.h"
#include "ir/eval/values/shards.h"
#include "ir/graph/query.h"
#include "tests/support/test.h"

enum { N_AXES = 3, RANK = 3, N_SEEDS = 300 };

/* Each axis splits one dimension, or with RANK none. `order` has the slowest first. */
typedef struct {
	int sizes[N_AXES], dims[N_AXES], order[N_AXES];
} RandomSpec;

static RandomSpec
random_spec(GRand *dice)
{
	static const int sizes[] = { 2, 3, 4, 6 };
	RandomSpec spec = { .order = { 0, 1, 2 } };
	for (int i = 0; i < N_AXES; i++) {
		spec.sizes[i] = sizes[g_rand_int_range(dice, 0, G_N_ELEMENTS(sizes))];
		spec.dims[i] = g_rand_int_range(dice, 0, RANK + 1);
		int other = g_rand_int_range(dice, 0, i + 1), was = spec.order[other];
		spec.order[other] = spec.order[i];
		spec.order[i] = was;
	}
	return spec;
}

/* As JAX writes it for XLA, and as its user wrote it. */
static void
spell(const RandomSpec *spec, GString *tiles, GString *words)
{
	g_autoptr(GString) order = g_string_new(NULL);
	for (int dim = 0; dim <= RANK; dim++) {
		g_autoptr(GString) names = g_string_new(NULL);
		int n_tiles = 1, n_names = 0;
		for (int i = 0; i < N_AXES; i++) {
			int axis = spec->order[i];
			if (spec->dims[axis] != dim)
				continue;
			n_tiles *= spec->sizes[axis];
			g_string_append_printf(order, "%s%d", order->len ? "," : "", axis);
			g_string_append_printf(names, "%s'%c'", n_names++ ? ", " : "", 'a' + axis);
		}
		g_string_append_printf(tiles, "%s%d", dim ? "," : "{devices=[", n_tiles);
		if (dim < RANK)
			g_string_append_printf(words, n_names > 1 ? "%s(%s)" : "%s%s", dim ? ", " : "P(",
			                       n_names ? names->str : "None");
	}
	g_string_append_printf(tiles, "]<=[%d,%d,%d]T(%s) last_tile_dim_replicate}", spec->sizes[0],
	                       spec->sizes[1], spec->sizes[2], order->str);
	g_string_append_c(words, ')');
}

static const HloSharding *
read_sharding(const char *text)
{
	g_autofree char *whole =
	    g_strdup_printf("ENTRY e { x = s32[1,1,1] parameter(0), sharding=%s }", text);
	g_autoptr(HloModule) module = test_module(whole);
	return hlo_instr_sharding(module->entry->root);
}

/* The tile of each partition is the one that the sharding's own list gives it. */
static void
assert_cut_and_joined(const HloMesh *mesh, const HloSpec *spec, const HloSharding *sharding, GRand *dice)
{
	int64_t dims[RANK];
	for (int d = 0; d < RANK; d++)
		dims[d] = g_rand_int_range(dice, 1, 10);
	g_autoptr(HloValue) whole = hlo_value_new(hlo_shape_array(HLO_S32_TYPE, (HloInts){ dims, RANK })),
	                    joined = hlo_value_zeros(whole->shape);
	for (int64_t i = 0; i < whole->shape->count; i++)
		lanes_store(&(Lane){ .integer = i + 1 }, whole, i, 1);
	for (int64_t position = 0; position < mesh->n_partitions; position++) {
		int64_t partition = hlo_device_list_at(&sharding->devices, (size_t)position),
		        rest = position / sharding->tiles.at[RANK];
		g_autoptr(HloValue) shard = hlo_value_shard(mesh, spec, whole, partition);
		for (int d = RANK; d-- > 0; rest /= sharding->tiles.at[d])
			g_assert_cmpint(hlo_shard_range(mesh, spec, (size_t)d, dims[d], partition).start, ==,
			                MIN(rest % sharding->tiles.at[d] * shard->shape->dims[d], dims[d]));
		hlo_value_join(mesh, spec, joined, shard, partition);
	}
	g_assert_true(hlo_value_identical(whole, joined));
}

TEST(spec, survives_tiles_and_cutting)
{
	for (guint32 seed = 0; seed < N_SEEDS; seed++) {
		g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
		RandomSpec random = random_spec(dice);
		g_autofree char *axes =
		    g_strdup_printf("a=%d,b=%d,c=%d", random.sizes[0], random.sizes[1], random.sizes[2]);
		g_autoptr(GString) tiles = g_string_new(NULL), words = g_string_new(NULL);
		spell(&random, tiles, words);
		const HloSharding *sharding = read_sharding(tiles->str);
		HloMesh mesh;
		HloSpec spec;
		g_assert_true(hlo_mesh_parse(axes, &mesh, NULL));
		g_assert_cmpstr(hlo_mesh_text(&mesh), ==, axes);
		g_assert_true(hlo_spec_of(&mesh, sharding, &spec));
		g_assert_cmpstr(hlo_spec_text(&mesh, &spec, RANK), ==, words->str);
		if (sharding->kind == HLO_SHARDING_TILED)
			assert_cut_and_joined(&mesh, &spec, sharding, dice);
	}
}

TEST(spec, names_parts_of_axes_and_refuses_other_orders)
{
	HloMesh mesh;
	HloSpec spec;
	g_assert_true(hlo_mesh_parse("data=2, one=1, model=4", &mesh, NULL));
	g_assert_true(hlo_spec_of(&mesh, read_sharding("{devices=[4,1,2]0,1,2,3,4,5,6,7}"), &spec));
	g_assert_cmpstr(hlo_spec_text(&mesh, &spec, RANK), ==,
	                "P(('data', 'model:(1)2'), None, 'model:(2)2')");
	g_assert_false(hlo_spec_of(&mesh, read_sharding("{devices=[4,1,2]0,1,2,3,4,5,7,6}"), &spec));
	g_assert_false(hlo_spec_of(&mesh, read_sharding("{devices=[4,1,1]<=[4]}"), &spec));
	g_assert_false(hlo_mesh_parse("data=2,data=4", &mesh, NULL));
}
