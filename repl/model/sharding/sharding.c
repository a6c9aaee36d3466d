#include "repl/model/sharding/sharding.h"

#include "ir/graph/query.h"
#include "repl/model/sharding/sources.h"

enum { NAME, SPEC, WHOLE, SHARD_BYTES, COPIES = SHARDING_COPIES, SOURCE, SHARD, WASTED, DETAILS };

static const Column columns[] = {
	[NAME] = { "name", "value", .type = COLUMN_TEXT },
	[SPEC] = { "spec", "sharding", .type = COLUMN_TEXT },
	[WHOLE] = { "whole_shape", "whole shape", .type = COLUMN_TEXT },
	[SHARD_BYTES] = { "shard_bytes", "on a device", .type = COLUMN_BYTES },
	[COPIES] = { "copies", "copies", .type = COLUMN_COUNT },
	[SOURCE] = { "source", "source", .type = COLUMN_SOURCE },
	[SHARD] = { "shard_shape", NULL, .type = COLUMN_TEXT },
	[WASTED] = { .type = COLUMN_BYTES },
	[DETAILS] = { .type = COLUMN_JSON },
};

static bool
has_shard(RevisionView *view, const PartitionerSides *sides, const HloInstr *whole, const HloShape *shape)
{
	const HloSpec *spec = hlo_shape_is_array(whole->shape)
	                          ? propagated_spec(sides->propagated, (HloLeaf){ whole, 0 })
	                          : NULL;
	return spec &&
	       (hlo_module_is_partitioned(view->module) ? hlo_shard_shape(view_mesh(view), spec, whole->shape)
	                                                : whole->shape)
	               ->count == shape->count;
}

/* The partitioner keeps only metadata. Of the instructions of that operation and line, it takes one whose
 * shard has the value's size, and rather one of its opcode or name. */
static const HloInstr *
find_whole_instr(RevisionView *view, const PartitionerSides *sides, HloLeaf value)
{
	const HloInstr *maker = hlo_leaf_maker(view_calls(view), view_provenances(view), value), *best = NULL;
	HloProvenance source = view_provenance(view, maker);
	const HloProvenances *all = view_provenances(sides->whole);
	int best_score = 0;
	double share;
	HLO_EACH_COMPUTATION (computation, sides->whole->module) {
		HLO_EACH_INSTR (other, computation) {
			for (size_t i = 0; source.primitive && !hlo_instr_only_names(other) &&
			                   i < hlo_provenance_count(all, other);
			     i++) {
				HloProvenance there = hlo_provenance_at(all, other, i, &share);
				if (there.primitive != source.primitive || there.scope != source.scope ||
				    there.phase != source.phase ||
				    hlo_provenance_line(there) != hlo_provenance_line(source) ||
				    !has_shard(view, sides, other,
				               hlo_shape_leaf(value.instr->shape, value.leaf)))
					continue;
				int score = 1 + 4 * (there.stack == source.stack) +
				            2 * (other->op == maker->op) +
				            g_str_equal(other->name, maker->name);
				best = score >= best_score ? other : best;
				best_score = MAX(score, best_score);
			}
		}
	}
	return best;
}

static HloLeaf
find_whole(RevisionView *view, const PartitionerSides *sides, HloLeaf value, bool *is_inferred)
{
	const HloComputation *entry = sides->whole->module->entry;
	const HloInstr *instr = value.instr;
	if (sides->whole == view)
		return value;
	const HloInstr *same =
	    hlo_instr_is_argument(instr)
	        ? (instr->parameter_number < entry->n_parameters ? entry->parameters[instr->parameter_number]
	                                                         : NULL)
	    : instr == view->module->entry->root ? entry->root
	                                         : NULL;
	if (same && same->shape->n_leaves == instr->shape->n_leaves)
		return (HloLeaf){ same, value.leaf };
	*is_inferred = true;
	return (HloLeaf){ sides->is_propagated ? find_whole_instr(view, sides, value) : NULL, 0 };
}

static ValueSharding
describe(RevisionView *view, HloLeaf at, bool is_whole)
{
	const HloMesh *mesh = view_mesh(view);
	const HloShape *shape = hlo_shape_leaf(at.instr->shape, at.leaf)->plain;
	ValueSharding answer = { .sharding = hlo_sharding_leaf(hlo_instr_sharding(at.instr), at.instr->shape,
		                                               at.leaf) };
	answer.follows_mesh = hlo_spec_of(mesh, answer.sharding, &answer.spec);
	answer.text = answer.follows_mesh && view_notation(view)
	                  ? hlo_spec_text(mesh, &answer.spec, shape->rank)
	              : answer.sharding ? answer.sharding->text
	                                : "{replicated}";
	answer.whole_shape = is_whole              ? shape
	                     : answer.follows_mesh ? hlo_whole_shape(mesh, &answer.spec, shape)
	                                           : NULL;
	answer.shard_shape = !is_whole             ? shape
	                     : answer.follows_mesh ? hlo_shard_shape(mesh, &answer.spec, shape)
	                                           : NULL;
	if (!answer.follows_mesh)
		return answer;
	answer.n_copies =
	    hlo_axes_size(mesh, ~(hlo_spec_axes(&answer.spec) | answer.spec.manual | answer.spec.unreduced));
	answer.padding_bytes = MAX(
	    saturating_product(answer.shard_shape->bytes, hlo_axes_size(mesh, hlo_spec_axes(&answer.spec))) -
	        answer.whole_shape->bytes,
	    0);
	return answer;
}

/* Before propagation, a value without a sharding has none yet, and that of a free output is a placeholder. */
static bool
is_settled(const PartitionerSides *sides, HloLeaf whole)
{
	const HloModule *module = sides->whole->module;
	return sides->is_propagated ||
	       (hlo_instr_sharding(whole.instr) &&
	        !(whole.instr == module->entry->root &&
	          hlo_sharding_is_free(module, HLO_ATTR_PROPAGATE_TO_OUTPUT, whole.leaf)));
}

bool
ask_value_sharding(RevisionView *view, HloLeaf value, ValueSharding *answer, GError **error)
{
	const PartitionerSides *sides = view_sides(view, error);
	if (!sides)
		return false;
	if (view_mesh(view)->n_partitions < 2)
		return hlo_fail(
		    error,
		    "the module has one partition, so nothing is split; if it has more, :set partitions");
	bool is_inferred = false;
	HloLeaf whole = sides->whole ? find_whole(view, sides, value, &is_inferred) : (HloLeaf){ 0 };
	if (whole.instr && is_settled(sides, whole))
		*answer = describe(view, whole, true);
	else if (hlo_instr_is_argument(value.instr) && sides->whole != view)
		*answer = describe(view, value, false);
	else if (sides->is_propagated)
		return hlo_fail(
		    error, "%s matches no value from before partitioning; ask about an operand or a user",
		    hlo_leaf_label(value.instr, value.leaf));
	else
		return hlo_fail(error,
		                "only a snapshot between propagation and partitioning has the sharding of "
		                "%s; dump with " SPMD_DUMP_ADVICE,
		                hlo_leaf_label(value.instr, value.leaf));
	answer->value = value;
	answer->whole = whole;
	answer->is_inferred = is_inferred;
	return true;
}

static void
add_row(Table *table, const char *name, const ValueSharding *sharding, const HloInstr *instr)
{
	Cell *cells = table_add(table, instr);
	cells[NAME] = cell_text(name);
	cells[SPEC] = cell_text(sharding->text);
	cells[WHOLE] = cell_text(sharding->whole_shape ? hlo_shape_text(sharding->whole_shape) : NULL);
	cells[SHARD] = cell_text(sharding->shard_shape ? hlo_shape_text(sharding->shard_shape) : NULL);
	cells[SHARD_BYTES] = sharding->shard_shape ? cell_exactly((double)sharding->shard_shape->bytes)
	                                           : cell_within(0, bounds_at_least(0));
	cells[COPIES] = sharding->follows_mesh ? cell_exactly((double)sharding->n_copies)
	                                       : cell_within(0, bounds_at_least(0));
	cells[WASTED] = cell_exactly(cells[SHARD_BYTES].figure * (1 - 1 / MAX(cells[COPIES].figure, 1)));
	cells[DETAILS].json = json_pack("{s:o}", "sharding",
	                                json_of_text(sharding->sharding ? sharding->sharding->text : NULL));
}

static void
add_borders(RevisionView *view, Table *table)
{
	const HloComputation *entry = view->module->entry;
	table->columns[SOURCE].heading = NULL;
	for (size_t i = 0; i <= entry->n_parameters; i++) {
		const HloInstr *instr = i < entry->n_parameters ? entry->parameters[i] : entry->root;
		for (size_t leaf = 0; leaf < instr->shape->n_leaves; leaf++) {
			ValueSharding sharding;
			if (ask_value_sharding(view, (HloLeaf){ instr, leaf }, &sharding, NULL))
				add_row(table,
				        i < entry->n_parameters ? hlo_argument_label((HloLeaf){ instr, leaf })
				                                : hlo_intern_printf("output %zu", leaf),
				        &sharding, instr);
		}
	}
}

/* A broadcast or an iota is rarely written out. */
static Table *
list_unsplit(RevisionView *view, RevisionView *whole)
{
	Table *table = TABLE_IN(whole, columns);
	HLO_EACH_COMPUTATION (computation, whole->module) {
		HLO_EACH_INSTR (instr, computation) {
			if (!hlo_shape_is_array(instr->shape) || instr->shape->count <= 1 ||
			    hlo_instr_only_names(instr) || instr->op == HLO_BROADCAST ||
			    instr->op == HLO_IOTA || instr->op == HLO_CALL)
				continue;
			ValueSharding sharding = describe(view, (HloLeaf){ instr, 0 }, true);
			if (sharding.n_copies > 1)
				add_row(table, hlo_instr_label(instr), &sharding, instr);
		}
	}
	TABLE_SORT(table, WASTED);
	return table;
}

bool
ask_shardings(RevisionView *view, ShardingSummary *answer, GError **error)
{
	const PartitionerSides *sides = view_sides(view, error);
	if (!sides)
		return false;
	*answer = (ShardingSummary){ TABLE_IN(view, columns),
		                     sides->is_propagated ? list_unsplit(view, sides->whole) : NULL };
	add_borders(view, answer->borders);
	return !hlo_interrupted(error);
}

void
sharding_summary_clear(ShardingSummary *answer)
{
	g_clear_pointer(&answer->borders, table_free);
	g_clear_pointer(&answer->unsplit, table_free);
}

Explanation *
why_sharding(RevisionView *view, HloLeaf value, GError **error)
{
	ValueSharding sharding;
	if (!ask_value_sharding(view, value, &sharding, error))
		return NULL;
	if (!sharding.whole.instr || !sharding.follows_mesh)
		return hlo_fail_null(
		    error, "%s is %s, %s", hlo_leaf_label(value.instr, value.leaf), sharding.text,
		    sharding.follows_mesh
		        ? "as in_shardings or the array that was passed says"
		        : "which does not follow the axes of a mesh, so hlosh cannot trace it");
	Explanation *why = explanation_new(sharding.whole.instr);
	why->headline = g_strdup_printf("%s is %s; by inference,", hlo_leaf_label(value.instr, value.leaf),
	                                sharding.text);
	GArray *facts = facts_new();
	HloAxes all = hlo_mesh_all_axes(view_mesh(view));
	add_source_facts(view, facts, (SourceTopic){ sharding.whole, all, all, "it", NULL });
	if (!facts->len)
		facts_add(facts, sharding.whole.instr, "source", "%s",
		          sharding.spec.manual ? "a shard_map has cut it already"
		                               : "a scalar cannot be split");
	explanation_add(why, (Chain){ "facts", NULL, false, facts });
	json_object_update_new(why->fields,
	                       json_pack("{s:o, s:o, s:b}", "spec", json_of_text(sharding.text), "then",
	                                 json_of_instr(sharding.whole.instr), "inferred", true));
	return why;
}
