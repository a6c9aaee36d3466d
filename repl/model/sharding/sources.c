#include "repl/model/sharding/sources.h"

#include "ir/graph/query.h"
#include "repl/model/buffers/donating.h"
#include "repl/model/words.h"

enum { MOST_TIES_NAMED = 3 };

const char *
words_whole_spec(RevisionView *view, const PartitionerSides *sides, HloLeaf value)
{
	const HloSpec *spec = propagated_spec(sides->propagated, value);
	const HloSharding *sharding =
	    hlo_sharding_leaf(hlo_instr_sharding(value.instr), value.instr->shape, value.leaf);
	if (spec && (view_notation(view) || !hlo_mesh_has_names(view_mesh(view))))
		return hlo_spec_text(view_mesh(view), spec,
		                     hlo_shape_leaf(value.instr->shape, value.leaf)->rank);
	return sharding ? sharding->text : "{replicated}";
}

const char *
words_sharding_source(const PartitionerSides *sides, const ShardingSource *source)
{
	if (source->kind == SOURCE_ARGUMENT)
		return words_argument(source->at);
	if (source->kind == SOURCE_OUTPUT)
		return source->at.instr->shape->n_leaves > 1
		           ? hlo_intern_printf("out_shardings, for output %zu", source->at.leaf)
		           : "out_shardings";
	HloProvenance provenance = view_provenance(sides->whole, source->at.instr);
	const char *line = hlo_provenance_line(provenance);
	const char *call = source->kind == SOURCE_SHARD_MAP
	                       ? (hlo_instr_border(source->at.instr) ? "the out_specs of shard_map"
	                                                             : "the in_specs of shard_map")
	                   : g_strcmp0(provenance.primitive, "reshard") == 0 ? "reshard"
	                                                                     : "with_sharding_constraint";
	return hlo_intern_printf("%s %s %s", call, line ? "at" : "as",
	                         line ? line : hlo_instr_label(source->at.instr));
}

typedef struct {
	const PartitionerSides *sides;
	GPtrArray *names; /* of the sources so far, each once */
	json_t *list;
	const HloInstr *first;
} SourceList;

static void
add_sources(SourceList *found, ShardingQuestion question)
{
	g_autoptr(GArray) sources = find_sharding_sources(found->sides->propagated, question);
	for (guint i = 0; i < sources->len; i++) {
		const ShardingSource *source = &g_array_index(sources, ShardingSource, i);
		const char *name = words_sharding_source(found->sides, source);
		if (g_ptr_array_find_with_equal_func(found->names, name, g_str_equal, NULL))
			continue;
		g_ptr_array_add(found->names, (void *)name);
		found->first = found->first ? found->first : source->at.instr;
		bool has_line = source->kind == SOURCE_CONSTRAINT || source->kind == SOURCE_SHARD_MAP;
		json_t *object = json_of_instr(source->at.instr);
		json_object_update_new(
		    object,
		    json_pack(
		        "{s:s, s:o, s:o, s:i}", "kind", sharding_source_name(source->kind), "argument",
		        json_of_text(source->kind == SOURCE_ARGUMENT ? hlo_argument_label(source->at) : NULL),
		        "source",
		        json_of_text(has_line ? hlo_provenance_line(
		                                    view_provenance(found->sides->whole, source->at.instr))
		                              : NULL),
		        "distance", source->distance));
		json_array_append_new(found->list, object);
	}
}

/* Propagation runs both ways, so the nearest on each side may be the one that won. */
static SourceList
list_sources(const PartitionerSides *sides, ShardingQuestion question)
{
	SourceList found = { sides, g_ptr_array_new(), json_array(), NULL };
	question.through_operands = question.through_users = true;
	add_sources(&found, question);
	question.through_users = false;
	add_sources(&found, question);
	question.through_users = true;
	question.through_operands = false;
	add_sources(&found, question);
	return found;
}

static const char *
words_sources(const GPtrArray *names)
{
	g_autoptr(GString) text = g_string_new(NULL);
	for (guint i = 0; i < MIN(names->len, MOST_TIES_NAMED); i++)
		g_string_append_printf(text, "%s%s", i ? ", or from " : "", (const char *)names->pdata[i]);
	if (names->len > MOST_TIES_NAMED)
		g_string_append_printf(text, ", or from %s",
		                       words_count(names->len - MOST_TIES_NAMED, "other").text);
	return hlo_intern_string(hlo_text(text->str));
}

static void
add_source_fact(RevisionView *view, GArray *facts, ShardingQuestion question, const char *subject)
{
	SourceList found = list_sources(view_sides(view, NULL), question);
	g_autoptr(GPtrArray) names = found.names;
	if (names->len)
		facts_add(facts, found.first, "source", "%s comes from %s", subject, words_sources(names));
	else
		facts_add(facts, question.start.instr, "source",
		          "%s leads to no argument, constraint or fixed output", subject);
	Fact *fact = fact_at(facts, facts->len - 1);
	fact->weight = FACT_ROUTINE;
	json_object_update_new(fact->fields,
	                       json_pack("{s:o, s:o}", "dimension",
	                                 question.dim == NO_DIM ? json_null() : json_integer(question.dim),
	                                 "sources", found.list));
	for (guint i = 0; i + 1 < facts->len; i++)
		if (g_str_equal(fact_at(facts, i)->text, fact_at(facts, facts->len - 1)->text))
			g_array_set_size(facts, facts->len - 1);
}

void
add_source_facts(RevisionView *view, GArray *facts, SourceTopic topic)
{
	const HloSpec *spec = propagated_spec(view_sides(view, NULL)->propagated, topic.value);
	const HloMesh *mesh = view_mesh(view);
	size_t rank = hlo_shape_leaf(topic.value.instr->shape, topic.value.leaf)->rank, n_splits = 0;
	if (!spec || !rank)
		return;
	for (size_t dim = 0; dim < rank; dim++)
		n_splits += hlo_spec_dim_axes(spec, dim) != 0;
	HloAxes unsplit = topic.unsplit & ~hlo_spec_axes(spec) & ~spec->manual;
	for (size_t dim = 0; dim < rank; dim++) {
		HloAxes axes = hlo_spec_dim_axes(spec, dim);
		const char *split = view_notation(view)
		                        ? hlo_axes_text(mesh, axes)
		                        : hlo_intern_printf("the split of dimension %zu", dim);
		if (axes & topic.split)
			add_source_fact(
			    view, facts,
			    (ShardingQuestion){ topic.value, axes, (int64_t)dim, .barrier = topic.barrier },
			    n_splits == 1 && !unsplit ? topic.what
			                              : hlo_intern_printf("%s in %s", split, topic.what));
	}
	ShardingQuestion lack = { topic.value, unsplit, NO_DIM, true, true, topic.barrier };
	g_autoptr(GArray) for_all = find_sharding_sources(view_sides(view, NULL)->propagated, lack);
	/* If no one source lacks all those axes, each may have its own. */
	for (HloAxes left = unsplit; left; left &= ~lack.axes) {
		lack.axes = for_all->len
		                ? left
		                : left & hlo_mesh_axis(mesh, mesh->factors[g_bit_nth_lsf(left, -1)].axis);
		const char *words = view_notation(view)
		                        ? hlo_intern_printf("the lack of %s", hlo_axes_text(mesh, lack.axes))
		                        : "the replication";
		add_source_fact(view, facts, lack,
		                n_splits || lack.axes != unsplit
		                    ? hlo_intern_printf("%s in %s", words, topic.what)
		                    : topic.what);
	}
}
