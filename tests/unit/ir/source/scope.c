#include "ir/source/scope.h"

#include "ir/source/folding.h"
#include "tests/support/test.h"

TEST(scope, reads_op_names)
{
	static const struct {
		const char *op_name, *op_type, *scope;
		HloPhase phase;
	} cases[] = {
		{ "jit(f)/add", NULL, NULL, HLO_PHASE_NONE },
		{ "jit(f)/jit(main)/jvp(a/b)/while/body/mul", NULL, "a/b", HLO_PHASE_FORWARD },
		{ "jit(f)/transpose(jvp(a))/b/ij,jk->ik/dot_general", NULL, "a/b", HLO_PHASE_BACKWARD },
		{ "jit(f)/o/transpose(jvp(a))/b/jvp(a)/b/checkpoint/rematted_computation/c/exp", NULL,
		  "o/a/b/c", HLO_PHASE_RECOMPUTED },
		{ "jit(f)/transpose(jvp(outer))/jvp(outermost)/mul", NULL, "outer/outermost",
		  HLO_PHASE_BACKWARD },
		{ "jit(f)/vmap(a)/jit(_where)/select_n", NULL, "a", HLO_PHASE_NONE },
		{ "jit(f)/a/reduce_sum[axes=(0,) name=x/y]", NULL, "a", HLO_PHASE_NONE },
		{ "jit(f)/a/mul;jit(f)/b/add", NULL, "a", HLO_PHASE_NONE },
		{ "jit(f)/transpose(jvp(l1/(att))/add:mlp))/transpose)", NULL, "l1", HLO_PHASE_BACKWARD },
		{ "jit(f)/(jvp(l1)/add:transpose(jvp(l10))/add)", NULL, NULL, HLO_PHASE_NONE },
		{ "gradient_tape/model/dense/MatMul", "MatMul", "model/dense", HLO_PHASE_BACKWARD },
		{ "while/Sqrt_1", "Sqrt", "Sqrt_1", HLO_PHASE_NONE },
		{ "aten__tanh_backward", "aten__tanh_backward", "tanh_backward", HLO_PHASE_BACKWARD },
	};
	g_autoptr(GHashTable) none = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		HloOpName name = hlo_op_name_read(
		    &(HloMetadata){ .op_name = cases[i].op_name, .op_type = cases[i].op_type }, none);
		g_assert_cmpstr(name.scope, ==, cases[i].scope);
		g_assert_cmpint(name.phase, ==, cases[i].phase);
	}
}

static const char *
added(HloFolding *folding, const char *name, const void *kind)
{
	const char *interned = hlo_intern_string(hlo_text(name));
	hlo_folding_add(folding, interned, kind);
	return interned;
}

TEST(folding, stars_only_the_numbers_that_differ)
{
	g_autoptr(HloFolding) folding = hlo_folding_new();
	const char *first = added(folding, "layer0/conv2d", NULL), *dense = added(folding, "dense", NULL),
	           *wide = added(folding, "args[0]", "wide");
	added(folding, "layer11/conv2d", NULL);
	added(folding, "dense_1", NULL);
	added(folding, "args[1]", "narrow");
	g_assert_cmpstr(hlo_folded(folding, first), ==, "layer*/conv2d");
	g_assert_cmpstr(hlo_folded(folding, dense), ==, "dense*");
	g_assert_cmpstr(hlo_folded(folding, wide), ==, "args[0]");
}

TEST(folding, shortens_to_an_end_that_no_other_has)
{
	g_autoptr(HloFolding) folding = hlo_folding_new();
	const char *query =
	    added(folding, "Transformer/decoder/self_attention/AttentionOp/query_projection", NULL);
	added(folding, "Transformer/encoder/self_attention/AttentionOp/query_projection", NULL);
	const char *mlp = added(folding, "Transformer/decoder/feed_forward_block/gated_mlp/up", NULL);
	g_assert_cmpstr(hlo_folded_briefly(folding, query), ==,
	                ".../decoder/self_attention/AttentionOp/query_projection");
	g_assert_cmpstr(hlo_folded_briefly(folding, mlp), ==, ".../decoder/feed_forward_block/gated_mlp/up");
}
