#include "repl/model/questions/memory.h"

#include "ir/graph/query.h"

enum { BYTES, NAME, SHAPE, SOURCE, HELD, KIND, LAST_USER, INDEX, ARGUMENT, KEPT };

static const Column columns[] = {
	[BYTES] = { "bytes", "size", .type = COLUMN_BYTES },
	[NAME] = { NULL, "buffer", .type = COLUMN_TEXT },
	[SHAPE] = { "shape", "shape", .type = COLUMN_TEXT },
	[SOURCE] = { "source", "source", COLUMN_SOURCE, .absent = "-" },
	[HELD] = { NULL, "held", .type = COLUMN_TEXT },
	[KIND] = { "kind", NULL, .type = COLUMN_TEXT },
	[LAST_USER] = { "last_user", NULL, .type = COLUMN_TEXT },
	[INDEX] = { "index", NULL, .type = COLUMN_JSON },
	[ARGUMENT] = { "argument", NULL, .type = COLUMN_TEXT },
	[KEPT] = { "kept_bytes", NULL, .type = COLUMN_BYTES },
};

/* What keeps it alive. */
static char *
why_held(const MemoryBuffer *buffer, bool is_kept)
{
	if (buffer->kind == BUFFER_PARAMETER || buffer->kind == BUFFER_OUTPUT)
		return g_strdup(buffer->kind == BUFFER_OUTPUT ? "as an output" : "as a parameter");
	if (!buffer->last_user)
		return g_strdup("as a result");
	if (buffer->last_user == buffer->instr)
		return g_strdup("though never read");
	return g_strconcat("until %", buffer->last_user->name, is_kept ? ", in the backward pass" : "", NULL);
}

/* The partitioner leaves some shardings behind, but none of these annotations. */
static bool
awaits_partitioning(const HloModule *module)
{
	HLO_EACH_COMPUTATION (computation, module) {
		HLO_EACH_INSTR (instr, computation) {
			const HloSharding *sharding = hlo_instr_sharding(instr);
			if (sharding && sharding->kind == HLO_SHARDING_TILED &&
			    hlo_instr_is_custom_call(instr, "Sharding"))
				return true;
		}
	}
	return false;
}

static bool
is_kept_for_backward(RevisionView *view, const MemoryBuffer *buffer, HloProvenance made)
{
	return made.phase == HLO_PHASE_FORWARD && buffer->kind == BUFFER_TEMPORARY && buffer->last_user &&
	       view_provenance(view, buffer->instr).phase < HLO_PHASE_BACKWARD &&
	       view_provenance(view, buffer->last_user).phase >= HLO_PHASE_BACKWARD;
}

static void
add_buffer(RevisionView *view, MemoryAnswer *answer, const MemoryBuffer *buffer)
{
	HloLeaf leaf = { buffer->instr, buffer->leaf };
	HloProvenance made =
	    view_provenance(view, hlo_leaf_maker(view_calls(view), view_provenances(view), leaf));
	bool is_kept = is_kept_for_backward(view, buffer, made);
	const HloShape *shape = hlo_shape_leaf(buffer->instr->shape, buffer->leaf);
	g_autofree char *held = why_held(buffer, is_kept);
	Cell *cells = table_add(answer->buffers, buffer->instr);
	Row *row = table_row(answer->buffers, answer->buffers->rows->len - 1);
	row_set_provenance(row, made);
	HloArgument argument = hlo_leaf_argument(view_calls(view), leaf);
	if (argument.parameter.instr && (buffer->kind == BUFFER_PARAMETER || !made.stack))
		row->argument = hlo_argument_label(argument.parameter);
	cells[ARGUMENT] = cell_text(argument.parameter.instr ? hlo_argument_label(argument.parameter) : NULL);
	cells[KEPT] = cell_exactly(is_kept ? (double)buffer->bytes : 0);
	answer->kept_bytes += is_kept ? buffer->bytes : 0;
	cells[BYTES] = cell_exactly((double)buffer->bytes);
	cells[NAME] = cell_text(hlo_leaf_label(buffer->instr, buffer->leaf));
	cells[SHAPE] = cell_text(hlo_shape_text(shape));
	cells[HELD] = cell_text(held);
	cells[KIND] = cell_text(buffer_kind_name(buffer->kind));
	cells[LAST_USER] = cell_text(buffer->last_user ? buffer->last_user->name : NULL);
	cells[INDEX].json = json_of_index(buffer->instr->shape, buffer->leaf);
	answer->bytes[buffer->kind] += buffer->bytes;
	answer->counts[buffer->kind]++;
	answer->padding_bytes += MAX(buffer->bytes - shape->bytes, 0);
}

static bool
group_buffers(MemoryAnswer *answer, GError **error)
{
	enum { TOTAL, TOTAL_KEPT };
	const GroupColumn sums[] = {
		[TOTAL] = { columns[BYTES], BYTES }, [TOTAL_KEPT] = { columns[KEPT], KEPT }
	};
	if (!GROUPS_FILL(&answer->groups, answer->buffers, sums, TOTAL, error))
		return false;
	Table *groups = answer->groups.rows;
	for (guint i = 0; groups && i < groups->rows->len; i++) {
		Row *group = table_row(groups, i);
		double kept = group->cells[TOTAL_KEPT].figure, total = group->cells[TOTAL].figure;
		if (kept > 0.95 * total)
			*groups_cell(groups, group, GROUPS_REMARK) = cell_text("kept for the backward pass");
		else if (kept > 0.05 * total)
			groups_cell(groups, group, GROUPS_REMARK)->text =
			    hlo_intern_printf("%s kept for the backward pass", words_size(kept).text);
	}
	return true;
}

bool
ask_memory(RevisionView *view, int64_t position, Groups groups, MemoryAnswer *answer, GError **error)
{
	const Memory *memory = view_memory(view, error);
	if (!memory)
		return false;
	if (position >= (int64_t)memory->n_positions)
		return hlo_fail(error, "the curve ends at position %zu; give an earlier one",
		                memory->n_positions - 1);
	Memory *elsewhere = position < 0 ? NULL : memory_estimate_at(view->module, (size_t)position, error);
	if (position >= 0 && !(memory = elsewhere))
		return false;
	*answer = (MemoryAnswer){ view,
		                  memory,
		                  elsewhere,
		                  !view->revision ? 0
		                                  : history_buffer_bytes(workspace_history(view->workspace),
		                                                         view->revision),
		                  .awaits_partitioning = awaits_partitioning(view->module),
		                  .buffers = TABLE_IN(view, columns),
		                  .groups = groups };
	for (guint i = 0; i < memory->buffers->len; i++)
		add_buffer(view, answer, &g_array_index(memory->buffers, MemoryBuffer, i));
	return !hlo_interrupted(error) && group_buffers(answer, error);
}

void
memory_answer_clear(MemoryAnswer *answer)
{
	g_clear_pointer(&answer->buffers, table_free);
	groups_clear(&answer->groups);
	g_clear_pointer(&answer->elsewhere, memory_free);
}
