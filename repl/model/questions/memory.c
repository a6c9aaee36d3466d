#include "repl/model/questions/memory.h"

#include "ir/graph/query.h"

enum { BYTES, NAME, SHAPE, SOURCE, HELD, KIND, LAST_USER, INDEX };

static const Column columns[] = {
	[BYTES] = { "bytes", "size", .type = COLUMN_BYTES },
	[NAME] = { NULL, "buffer", .type = COLUMN_TEXT },
	[SHAPE] = { "shape", "shape", .type = COLUMN_TEXT },
	[SOURCE] = { "source", "source", COLUMN_TEXT, .text_of = row_source, .absent = "-" },
	[HELD] = { NULL, "held", .type = COLUMN_TEXT },
	[KIND] = { "kind", NULL, .type = COLUMN_TEXT },
	[LAST_USER] = { "last_user", NULL, .type = COLUMN_TEXT },
	[INDEX] = { "index", NULL, .type = COLUMN_JSON },
};

/* What keeps it alive. */
static char *
why_held(const MemoryBuffer *buffer)
{
	if (buffer->kind == BUFFER_PARAMETER || buffer->kind == BUFFER_OUTPUT)
		return g_strdup(buffer->kind == BUFFER_OUTPUT ? "as an output" : "as a parameter");
	if (!buffer->last_user)
		return g_strdup("as a result");
	if (buffer->last_user == buffer->instr)
		return g_strdup("though never read");
	return g_strconcat("until %", buffer->last_user->name, NULL);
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

static void
add_buffer(MemoryAnswer *answer, const MemoryBuffer *buffer)
{
	const HloShape *shape = hlo_shape_leaf(buffer->instr->shape, buffer->leaf);
	g_autofree char *held = why_held(buffer);
	Cell *cells = table_add(answer->buffers, buffer->instr);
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

bool
ask_memory(RevisionView *view, MemoryAnswer *answer, GError **error)
{
	const Memory *memory = view_memory(view, error);
	if (!memory)
		return false;
	*answer = (MemoryAnswer){ view->module, memory,
		                  history_buffer_bytes(workspace_history(view->workspace), view->revision),
		                  .awaits_partitioning = awaits_partitioning(view->module),
		                  .buffers = TABLE_OF(columns) };
	for (guint i = 0; i < memory->buffers->len; i++)
		add_buffer(answer, &g_array_index(memory->buffers, MemoryBuffer, i));
	return true;
}

void
memory_answer_clear(MemoryAnswer *answer)
{
	g_clear_pointer(&answer->buffers, table_free);
}
