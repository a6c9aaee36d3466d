#include "repl/model/questions/memory.h"

#include "ir/graph/query.h"
#include "repl/model/buffers/donating.h"
#include "repl/model/buffers/held.h"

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
static const char *
words_held(const MemoryBuffer *buffer, const Holding *holding)
{
	if (buffer->kind == BUFFER_PARAMETER)
		return buffer->value->is_donated ? "as a donated parameter" : "as a parameter";
	if (buffer->kind != BUFFER_TEMPORARY)
		return buffer->kind == BUFFER_OUTPUT ? "as an output" : "as a constant";
	if (!holding->reader)
		return buffer->last_user == buffer->value->at.instr ? "though never read" : "as a result";
	return hlo_intern_printf("until %%%s%s", holding->reader->name,
	                         holding->is_for_backward ? ", in the backward pass" : "");
}

static void
add_buffer(RevisionView *view, MemoryAnswer *answer, const MemoryBuffer *buffer)
{
	HloLeaf leaf = buffer->value->at;
	Holding holding = holding_of(view, buffer);
	HloProvenance made = holding.made;
	bool is_kept = holding.is_for_backward;
	const HloShape *shape = buffer->value->shape;
	Cell *cells = table_add(answer->buffers, leaf.instr);
	Row *row = table_row(answer->buffers, answer->buffers->rows->len - 1);
	row_set_provenance(row, made);
	HloArgument argument = hlo_leaf_argument(view_calls(view), leaf);
	if (argument.parameter.instr && (buffer->kind == BUFFER_PARAMETER || !made.stack))
		row->argument = hlo_argument_label(argument.parameter);
	cells[ARGUMENT] = cell_text(argument.parameter.instr ? hlo_argument_label(argument.parameter) : NULL);
	cells[KEPT] = cell_exactly(is_kept ? (double)buffer->bytes : 0);
	answer->kept_bytes += is_kept ? buffer->bytes : 0;
	cells[BYTES] = cell_exactly((double)buffer->bytes);
	cells[NAME] = cell_text(hlo_leaf_label(leaf.instr, leaf.leaf));
	cells[SHAPE] = cell_text(hlo_shape_text(shape));
	cells[HELD] = cell_text(words_held(buffer, &holding));
	cells[KIND] = cell_text(buffer_kind_name(buffer->kind));
	cells[LAST_USER] = cell_text(holding.reader ? holding.reader->name : NULL);
	cells[INDEX].json = json_of_index(leaf.instr->shape, leaf.leaf);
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
	*answer = (MemoryAnswer){ view,
		                  memory,
		                  position < 0 ? memory->peak_position : (size_t)position,
		                  position < 0,
		                  .assumed = words_assumed_donations(view),
		                  .buffers = TABLE_IN(view, columns),
		                  .groups = groups };
	answer->path = memory_path_at(memory, answer->position);
	for (AllocatedPart part = 0; part < N_ALLOCATED; part++)
		answer->allocated[part] =
		    view->revision && !answer->assumed
		        ? history_allocated(workspace_history(view->workspace), view->revision, part)
		        : -1;
	g_autoptr(GArray) alive = memory_alive_at(memory, answer->position);
	for (guint i = 0; i < alive->len; i++)
		add_buffer(view, answer, &g_array_index(alive, MemoryBuffer, i));
	return !hlo_interrupted(error) && group_buffers(answer, error);
}

void
memory_answer_clear(MemoryAnswer *answer)
{
	g_clear_pointer(&answer->buffers, table_free);
	groups_clear(&answer->groups);
	g_clear_pointer(&answer->path, g_ptr_array_unref);
}
