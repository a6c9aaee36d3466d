#include "repl/views/answers/sharding.h"

#include "repl/views/explanation.h"
#include "repl/views/table.h"

enum { MOST_TILES_DRAWN = 8, MOST_HOLDERS_NAMED = 4, MOST_OPERANDS_EXPLAINED = 3, LABEL_WIDTH = 12 };

void
out_mesh(Output *out, RevisionView *view)
{
	const HloMesh *mesh = view_mesh(view);
	const char *given = workspace_setting(view->workspace, "mesh");
	HloMesh set;
	out_field(out, "mesh", json_of_text(hlo_mesh_text(mesh)));
	if (given && hlo_mesh_parse(given, &set, NULL) && set.n_partitions != mesh->n_partitions)
		out_styled(out, STYLE_WARNING,
		           "the mesh that was set has %s, and this module %s, so it is not used\n",
		           words_count(set.n_partitions, "device").text,
		           words_count(mesh->n_partitions, "partition").text);
	else if (!hlo_mesh_has_names(mesh) && mesh->n_partitions > 1)
		out_styled(out, STYLE_FAINT,
		           "nothing names the axes of the mesh; give them as in :set mesh data=2,model=4\n");
}

/* What the coordinates along some factors add to a partition's number, where they count up to `index`. */
static int64_t
partition_offset(const HloMesh *mesh, const uint8_t *factors, size_t count, int64_t index)
{
	int64_t partition = 0;
	for (size_t i = count; i-- > 0; index /= mesh->factors[factors[i]].size)
		partition += index % mesh->factors[factors[i]].size * mesh->factors[factors[i]].stride;
	return partition;
}

static int64_t
tile_offset(const HloMesh *mesh, const HloSpec *spec, int64_t dim, int64_t tile)
{
	uint8_t factors[HLO_MOST_FACTORS];
	size_t count = dim == NO_DIM ? 0 : hlo_spec_dim_factors(spec, (size_t)dim, factors);
	return partition_offset(mesh, factors, count, tile);
}

static const char *
words_holders(const HloMesh *mesh, const HloSpec *spec, int64_t first)
{
	uint8_t factors[HLO_MOST_FACTORS];
	size_t count = 0;
	for (size_t i = 0; i < mesh->n_factors; i++)
		if (!(hlo_spec_axes(spec) >> i & 1))
			factors[count++] = (uint8_t)i;
	int64_t n_holders = hlo_axes_size(mesh, ~hlo_spec_axes(spec));
	g_autoptr(GString) text = g_string_new(NULL);
	for (int64_t i = 0; i < MIN(n_holders, MOST_HOLDERS_NAMED); i++)
		g_string_append_printf(text, "%s%" PRId64, i ? "," : "",
		                       first + partition_offset(mesh, factors, count, i));
	return hlo_intern_printf("%s%s", text->str, n_holders > MOST_HOLDERS_NAMED ? ",..." : "");
}

static const char *
words_range(const HloMesh *mesh, const ValueSharding *sharding, int64_t dim, int64_t tile)
{
	if (dim == NO_DIM)
		return "all";
	HloShardRange range =
	    hlo_shard_range(mesh, &sharding->spec, (size_t)dim, sharding->whole_shape->dims[dim],
	                    tile_offset(mesh, &sharding->spec, dim, tile));
	return hlo_intern_printf("%" PRId64 ":%" PRId64, range.start, range.start + range.size);
}

/* The first two split dimensions run down and across. Of any others it shows the first tile. */
static void
print_tiles(Output *out, const HloMesh *mesh, const ValueSharding *sharding)
{
	const HloSpec *spec = &sharding->spec;
	int64_t dims[2] = { NO_DIM, NO_DIM }, counts[2] = { 1, 1 }, n_split = 0;
	for (size_t dim = 0; dim < sharding->whole_shape->rank; dim++) {
		if (hlo_spec_dim_axes(spec, dim) && n_split++ < 2) {
			dims[n_split - 1] = (int64_t)dim;
			counts[n_split - 1] = hlo_axes_size(mesh, hlo_spec_dim_axes(spec, dim));
		}
	}
	if (!n_split)
		return;
	Column columns[MOST_TILES_DRAWN + 2] = {
		{ .heading = n_split > 1
		                 ? hlo_intern_printf("dimension %" PRId64 " \\ %" PRId64, dims[0], dims[1])
		                 : hlo_intern_printf("dimension %" PRId64, dims[0]),
		  .type = COLUMN_TEXT }
	};
	int64_t across = MIN(counts[1], MOST_TILES_DRAWN + 1);
	for (int64_t k = 0; k < across; k++)
		columns[k + 1] =
		    (Column){ .heading = n_split < 2            ? "partitions"
			                 : k < MOST_TILES_DRAWN ? words_range(mesh, sharding, dims[1], k)
			                                        : "...",
			      .type = COLUMN_TEXT };
	g_autoptr(Table) table = table_new(columns, (size_t)across + 1);
	for (int64_t i = 0; i < MIN(counts[0], MOST_TILES_DRAWN + 1); i++) {
		Cell *cells = table_add(table, NULL);
		cells[0] = cell_text(i < MOST_TILES_DRAWN ? words_range(mesh, sharding, dims[0], i) : "...");
		for (int64_t k = 0; i < MOST_TILES_DRAWN && k < MIN(across, MOST_TILES_DRAWN); k++)
			cells[k + 1] = cell_text(words_holders(mesh, spec,
			                                       tile_offset(mesh, spec, dims[0], i) +
			                                           tile_offset(mesh, spec, dims[1], k)));
	}
	out_table(out, NULL, table, rows_for(out));
	if (n_split > 2)
		out_styled(out, STYLE_FAINT, "these hold the first tile of the other dimensions\n");
}

static void
print_size(Output *out, const char *label, const HloShape *shape)
{
	out_label(out, label, LABEL_WIDTH);
	out_text(out, "%s, %s\n", hlo_shape_text(shape), words_bytes(shape->bytes).text);
}

json_t *
out_value_sharding(Output *out, RevisionView *view, const ValueSharding *sharding)
{
	const HloMesh *mesh = view_mesh(view);
	out_styled(out, STYLE_NAME, "%s", hlo_leaf_label(sharding->value.instr, sharding->value.leaf));
	out_text(out, " is %s%s\n", sharding->text,
	         sharding->is_inferred ? " (inferred from its line and size)" : "");
	if (sharding->follows_mesh) {
		print_size(out, "whole", sharding->whole_shape);
		print_size(out, "on a device", sharding->shard_shape);
	}
	if (sharding->padding_bytes) {
		out_label(out, "padding", LABEL_WIDTH);
		out_text(out, "%s in all\n", words_bytes(sharding->padding_bytes).text);
	}
	HloAxes unused = hlo_mesh_all_axes(mesh) &
	                 ~(hlo_spec_axes(&sharding->spec) | sharding->spec.manual | sharding->spec.unreduced);
	if (sharding->follows_mesh) {
		out_label(out, "replicated", LABEL_WIDTH);
		if (unused)
			out_text(out, "%s%s%s\n", words_count(sharding->n_copies, "time").text,
			         hlo_mesh_has_names(mesh) ? ", along " : "",
			         hlo_mesh_has_names(mesh) ? hlo_axes_text(mesh, unused) : "");
		else
			out_text(out, "not at all\n");
		print_tiles(out, mesh, sharding);
	}
	json_t *fields = json_of_instr(sharding->value.instr);
	json_object_update_new(
	    fields,
	    json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:I, s:b}", "index",
	              json_of_index(sharding->value.instr->shape, sharding->value.leaf), "spec",
	              json_of_text(sharding->text), "sharding",
	              json_of_text(sharding->sharding ? sharding->sharding->text : NULL), "whole_shape",
	              json_of_text(sharding->whole_shape ? hlo_shape_text(sharding->whole_shape) : NULL),
	              "shard_shape",
	              json_of_text(sharding->shard_shape ? hlo_shape_text(sharding->shard_shape) : NULL),
	              "copies", sharding->follows_mesh ? json_integer(sharding->n_copies) : json_null(),
	              "padding_bytes", (json_int_t)sharding->padding_bytes, "inferred",
	              sharding->is_inferred));
	return fields;
}

void
out_shardings(Output *out, const ShardingSummary *summary)
{
	out_table(out, "borders", summary->borders, (UsualLength){ 20, "--all" });
	if (!summary->unsplit) {
		out_field(out, "unsplit", json_null());
		out_styled(out, STYLE_FAINT,
		           "for the shardings of other values, dump with " SPMD_DUMP_ADVICE "\n");
		return;
	}
	if (summary->unsplit->rows->len)
		out_styled(out, STYLE_HEADING,
		           "\nthe largest values that several devices hold, as of revision %" PRId64 "\n",
		           summary->unsplit->view->revision ? summary->unsplit->view->revision->number : 1);
	if (out_sheet(out))
		out_sheet(out)->as_of = summary->unsplit->view->revision;
	out_table(out, "unsplit", summary->unsplit, (UsualLength){ 5, "--all" });
}

static bool
is_among_largest(const HloInstr *collective, size_t operand)
{
	int64_t own = collective->operands[operand]->shape->bytes, n_ahead = 0;
	for (size_t i = 0; i < collective->n_operands && n_ahead < MOST_OPERANDS_EXPLAINED; i++)
		n_ahead += collective->operands[i]->shape->bytes > own ||
		           (collective->operands[i]->shape->bytes == own && i < operand);
	return n_ahead < MOST_OPERANDS_EXPLAINED;
}

void
out_collective_answer(Output *out, RevisionView *view, const CollectiveAnswer *answer, bool whole)
{
	const GPtrArray *all = answer->explanations;
	const HloInstr *collective = answer->collective;
	out_text(out, "%s\n", answer->headline);
	out_fields(out, json_of_instr(collective));
	json_t *reasons = json_array(), *fields = NULL;
	bool is_combined = all->pdata[0] != all->pdata[all->len - 1];
	int64_t n_left = 0;
	for (guint i = 0; i < all->len; i++) {
		if (is_combined && !whole && !out_is_json(out) && !is_among_largest(collective, i)) {
			n_left++;
			continue;
		}
		bool is_new = !fields || all->pdata[i] != all->pdata[i - 1];
		if (is_new && is_combined)
			out_styled(out, STYLE_HEADING, "operand %u, %s\n", i,
			           hlo_shape_text(collective->operands[i]->shape->plain));
		fields =
		    is_new ? out_explanation(out, answer->as_of, all->pdata[i], true) : json_copy(fields);
		json_object_set_new(fields, "bytes", json_integer(collective->operands[i]->shape->bytes));
		json_array_append_new(reasons, fields);
	}
	if (n_left)
		out_styled(out, STYLE_FAINT, "... and %s; --all explains them\n",
		           words_count(n_left, "smaller operand").text);
	out_field(out, "reasons", reasons);
	out_field(out, "runs", json_integer(view_runs(view)[collective->computation->id].count));
	if (answer->caveat)
		out_styled(out, STYLE_FAINT, "%s\n", answer->caveat);
}
