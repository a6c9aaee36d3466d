#include "ir/graph/module.h"

#include "ir/graph/graph.h"

HloModule *
graph_new_module(void)
{
	HloModule *module = g_new0(HloModule, 1);
	module->references = 1;
	module->computations = g_ptr_array_new();
	module->journal = g_array_new(FALSE, FALSE, sizeof(JournalEdit));
	return module;
}

HloModule *
hlo_module_ref(HloModule *module)
{
	module->references++;
	return module;
}

void
hlo_module_unref(HloModule *module)
{
	if (!module || --module->references)
		return;
	g_bytes_unref(module->source);
	g_bytes_unref(module->scanned);
	g_free(module->instrs);
	g_free(module->opcodes);
	g_ptr_array_unref(module->computations);
	g_array_unref(module->journal);
	hlo_table_clear(&module->instr_names);
	hlo_table_clear(&module->computation_names);
	hlo_table_clear(&module->name_counters);
	hlo_arena_clear(&module->instr_arena);
	hlo_arena_clear(&module->arena);
	g_free(module);
}

HloInstr *
hlo_module_next_of(const HloModule *module, HloOpcode op, const HloInstr *after)
{
	const uint8_t *first = module->opcodes, *end = first + module->n_instr_ids;
	for (const uint8_t *at = first + (after ? after->id + 1 : 0);
	     (at = memchr(at, (int)op, (size_t)(end - at))); at++)
		if (hlo_instr_is_live(module->instrs[at - first]))
			return module->instrs[at - first];
	return NULL;
}

HloInstr *
hlo_module_next_with(const HloModule *module, HloOpTrait traits, const HloInstr *after)
{
	for (uint32_t id = after ? after->id + 1 : 0; id < module->n_instr_ids; id++)
		if (hlo_op_is(module->opcodes[id], traits) && hlo_instr_is_live(module->instrs[id]))
			return module->instrs[id];
	return NULL;
}

HloComputation *
hlo_module_find_computation(const HloModule *module, const char *name)
{
	HloComputation *computation = hlo_table_find(&module->computation_names, hlo_text(name));
	return computation && !computation->removed ? computation : NULL;
}

static HloInstr *
first_live(HloInstr *instr)
{
	while (instr && !hlo_instr_is_live(instr))
		instr = instr->same_name;
	return instr;
}

HloInstr *
hlo_module_first_named(const HloModule *module, const char *name)
{
	return first_live(hlo_table_find(&module->instr_names, hlo_text(name)));
}

HloInstr *
hlo_instr_next_named(const HloInstr *instr)
{
	return first_live(instr->same_name);
}

/* Walks the instructions of that name and those of the computation in step: either list may be huge, but
 * seldom both. */
HloInstr *
hlo_computation_find(const HloComputation *computation, const char *name)
{
	HloInstr *candidate = hlo_module_first_named(computation->module, name);
	HloInstr *member = computation->first;
	for (; candidate && member; candidate = hlo_instr_next_named(candidate), member = member->next) {
		if (candidate->computation == computation)
			return candidate;
		if (member->name == candidate->name)
			return member;
	}
	return NULL;
}

static void
index_lines(HloModule *module)
{
	size_t size;
	const char *text = g_bytes_get_data(module->source, &size);
	g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	for (const char *line = text; line;) {
		uint32_t offset = (uint32_t)(line - text);
		g_array_append_val(starts, offset);
		const char *newline = memchr(line, '\n', size - offset);
		line = newline ? newline + 1 : NULL;
	}
	module->line_starts = hlo_arena_copy(&module->arena, starts->data, starts->len * sizeof(uint32_t));
	module->n_lines = starts->len;
}

bool
hlo_instr_place(const HloInstr *instr, uint32_t *line, uint32_t *column)
{
	HloModule *module = instr->computation->module;
	if (instr->span.end == 0)
		return false;
	if (!module->line_starts)
		index_lines(module);
	uint32_t low = 0, high = module->n_lines;
	while (high - low > 1) {
		uint32_t middle = low + (high - low) / 2;
		if (module->line_starts[middle] <= instr->span.start)
			low = middle;
		else
			high = middle;
	}
	*line = module->first_line + low;
	*column = instr->span.start - module->line_starts[low] + 1;
	return true;
}

char *
hlo_place_text(const HloModule *module, const HloInstr *instr)
{
	uint32_t line, column;
	if (instr && hlo_instr_place(instr, &line, &column))
		return g_strdup_printf("%s:%u:%u", module->path, line, column);
	return g_strdup(module->path);
}
