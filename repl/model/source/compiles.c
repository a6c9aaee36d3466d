#include "repl/model/source/compiles.h"

#include "ir/graph/query.h"
#include "ir/text/read.h"
#include "passes/analysis/unrolled.h"

enum { SHAPES_NAMED = 3, ARGUMENTS_NAMED = 3, MOST_REMARKS_OF_A_KIND = 3 };

/* Fewer compilations than this, or a single operation that ran outside `jit`, is nothing to act on. */
enum { LEAST_RECOMPILATIONS = 3, SMALL_PROGRAM = 4 };

enum { COUNT, INSTRS, TOTAL, CONSTANTS, NAME, VARIES, DETAILS };

static const Column columns[] = {
	[COUNT] = { "count", "compiled", .type = COLUMN_COUNT },
	[INSTRS] = { "instructions", "instructions", .type = COLUMN_COUNT },
	[TOTAL] = { "total_instructions", NULL, .type = COLUMN_COUNT },
	[CONSTANTS] = { "constant_bytes", NULL, COLUMN_BYTES, .absent = "" },
	[NAME] = { "name", "program", .type = COLUMN_TEXT },
	[VARIES] = { NULL, NULL, .type = COLUMN_TEXT },
	[DETAILS] = { .type = COLUMN_JSON },
};

/* What one parameter was in all compilations of a program. */
typedef struct {
	const char *label;
	GPtrArray *shapes; /* the distinct ones, as they came */
	GHashTable *forms; /* those with their layouts and shardings */
} ParameterHistory;

typedef struct {
	const char *name;
	int64_t count, total_instrs;
	RevisionView *largest;
	GPtrArray *parameters; /* of ParameterHistory */
	bool arity_varies;
} CompiledProgram;

static void
parameter_history_free(void *data)
{
	ParameterHistory *parameter = data;
	g_ptr_array_unref(parameter->shapes);
	g_hash_table_unref(parameter->forms);
	g_free(parameter);
}

static void
add_parameters(CompiledProgram *program, const HloComputation *entry)
{
	program->arity_varies |= program->largest && entry->n_parameters != program->parameters->len;
	for (guint i = 0; i < entry->n_parameters; i++) {
		const HloInstr *parameter = entry->parameters[i];
		if (i == program->parameters->len) {
			const char *name = hlo_argument_name(parameter);
			ParameterHistory added = { name ? name : hlo_intern_printf("parameter %u", i),
				                   g_ptr_array_new(), g_hash_table_new(NULL, NULL) };
			g_ptr_array_add(program->parameters, g_memdup2(&added, sizeof added));
		}
		ParameterHistory *known = program->parameters->pdata[i];
		if (!g_ptr_array_find(known->shapes, parameter->shape->plain, NULL))
			g_ptr_array_add(known->shapes, (void *)parameter->shape->plain);
		const void *form[] = { parameter->shape->filled, hlo_instr_sharding(parameter) };
		g_hash_table_add(known->forms, (void *)hlo_intern_bytes((const void *)form, sizeof form));
	}
}

static void
add_compilation(Workspace *ws, CompiledProgram *program, const DumpModule *dump, GPtrArray *skipped)
{
	program->count++;
	g_autoptr(GError) fault = NULL;
	g_autoptr(HloModule) module = dump_read_end(dump, DUMP_FIRST, &fault);
	if (!module) {
		g_ptr_array_add(skipped, g_strdup(hlo_error_line(fault)));
		return;
	}
	program->total_instrs += module->n_instrs;
	add_parameters(program, module->entry);
	if (program->largest && program->largest->module->n_instrs >= module->n_instrs)
		return;
	g_clear_pointer(&program->largest, view_unref);
	program->largest = view_new(ws, module, NULL);
}

/* "tokens is s32[5], s32[9], s32[12] and 2 more" */
static void
append_shapes(GString *text, const ParameterHistory *parameter)
{
	guint count = parameter->shapes->len, shown = count > SHAPES_NAMED + 1 ? SHAPES_NAMED : count;
	g_string_append_printf(text, "%s%s was ", text->len ? "; " : "", parameter->label);
	for (guint i = 0; i < shown; i++)
		g_string_append_printf(text, "%s%s",
		                       !i               ? ""
		                       : i + 1 == count ? " and "
		                                        : ", ",
		                       hlo_shape_text(parameter->shapes->pdata[i]));
	if (shown < count)
		g_string_append_printf(text, " and %u more", count - shown);
}

static json_t *
json_of_parameter(const ParameterHistory *parameter, guint number)
{
	json_t *shapes = json_array();
	for (guint i = 0; i < parameter->shapes->len; i++)
		json_array_append_new(shapes, json_of_text(hlo_shape_text(parameter->shapes->pdata[i])));
	return json_pack("{s:i, s:o, s:o}", "parameter", (int)number, "name", json_of_text(parameter->label),
	                 "shapes", shapes);
}

static bool
sizes_vary(const ParameterHistory *parameter)
{
	for (guint i = 1; i < parameter->shapes->len; i++)
		if (((const HloShape *)parameter->shapes->pdata[i])->dims !=
		    ((const HloShape *)parameter->shapes->pdata[0])->dims)
			return true;
	return false;
}

/* Fills in what varied, and gives the remark that it calls for. */
static CompileRemark
describe_variation(const CompiledProgram *program, Cell *cells)
{
	g_autoptr(GString) names = g_string_new(NULL), shapes = g_string_new(NULL);
	json_t *numbers = json_array(), *arguments = json_array();
	const char *placed = NULL;
	bool any_size_varies = false;
	for (guint i = 0; i < program->parameters->len; i++) {
		const ParameterHistory *parameter = program->parameters->pdata[i];
		if (parameter->shapes->len == 1) {
			placed =
			    !placed && g_hash_table_size(parameter->forms) > 1 ? parameter->label : placed;
			continue;
		}
		if (json_array_size(numbers) < ARGUMENTS_NAMED) {
			g_string_append_printf(names, "%s%s", names->len ? ", " : "", parameter->label);
			append_shapes(shapes, parameter);
		}
		any_size_varies |= sizes_vary(parameter);
		json_array_append_new(numbers, json_integer(i));
		json_array_append_new(arguments, json_of_parameter(parameter, i));
	}
	if (json_array_size(numbers) > ARGUMENTS_NAMED)
		g_string_append_printf(names, " and %zu more", json_array_size(numbers) - ARGUMENTS_NAMED);
	cells[VARIES] = cell_text(program->arity_varies ? "the number of arguments"
	                          : names->len          ? names->str
	                                                : placed);
	cells[DETAILS].json = json_pack("{s:o, s:o}", "varying", numbers, "arguments", arguments);

	const char *cause = "its arguments had the same shapes and types each time",
	           *advice = "look for a static argument that changes, or a function that is defined anew "
	                     "for each call; JAX_EXPLAIN_CACHE_MISSES=1 names the reason";
	if (program->arity_varies) {
		cause = "the number of its arguments varied, or several functions have this name";
		advice = "keep the structure of the arguments the same";
	} else if (shapes->len) {
		cause = shapes->str;
		advice = any_size_varies ? "pad to a few fixed sizes, and mask the padding"
		                         : "convert the arguments to one type before the call";
	} else if (placed) {
		cause = hlo_intern_printf("the sharding or layout of %s varied", placed);
		advice = "place the arguments alike with jax.device_put before each call";
	}
	return (CompileRemark){ REMARK_RECOMPILED, program->name,
		                hlo_intern_printf("was compiled %s times: %s",
		                                  words_number(program->count).text, cause),
		                advice, .figure = program->count };
}

static void
remark_on_loops(GArray *remarks, const CompiledProgram *program)
{
	RevisionView *view = program->largest;
	g_autoptr(GArray) loops = find_unrolled_loops(view->module, view_provenances(view));
	for (guint i = 0; i < MIN(loops->len, MOST_REMARKS_OF_A_KIND); i++) {
		const UnrolledLoop *loop = &g_array_index(loops, UnrolledLoop, i);
		HloProvenance source = view_provenance(view, loop->instr);
		g_autoptr(GString) text = g_string_new(NULL);
		g_string_printf(text, "seems to hold an unrolled loop: %s", hlo_provenance_line(source));
		if (loop->n_lines > 1)
			g_string_append_printf(text, " and %s",
			                       words_count(loop->n_lines - 1, "other line").text);
		if (loop->around && hlo_function_name(loop->around->at.function))
			g_string_append_printf(text, ", called from %s,", loop->around->label);
		g_string_append_printf(text, " %s traced %s times, which makes %s of its %s",
		                       loop->n_lines > 1 ? "were" : "was", words_number(loop->repeats).text,
		                       words_number(loop->n_instrs).text,
		                       words_count(view->module->n_instrs, "instruction").text);
		CompileRemark remark = { REMARK_UNROLLED,
			                 program->name,
			                 cell_text(text->str).text,
			                 "write the loop with jax.lax.scan or fori_loop, or with jax.vmap if "
			                 "its iterations are independent",
			                 source,
			                 loop->repeats };
		g_array_append_val(remarks, remark);
	}
}

/* Gives their bytes. */
static int64_t
remark_on_constants(GArray *remarks, const CompiledProgram *program)
{
	g_autoptr(GPtrArray) constants = find_large_constants(program->largest->module);
	int64_t total = 0;
	for (guint i = 0; i < constants->len; i++) {
		const HloInstr *constant = constants->pdata[i];
		total = saturating_sum(total, constant->shape->bytes);
		if (i >= MOST_REMARKS_OF_A_KIND)
			continue;
		HloProvenance source = view_provenance(program->largest, constant);
		const char *line = hlo_provenance_line(source) && !hlo_frame_lead(source.stack)->in_library
		                       ? hlo_provenance_line(source)
		                       : words_source(source);
		CompileRemark remark = {
			REMARK_CONSTANT,
			program->name,
			hlo_intern_printf("holds a constant of %s, %s%s%s",
			                  words_bytes(constant->shape->bytes).text,
			                  hlo_shape_text(constant->shape->plain), line ? ", used at " : "",
			                  line ? line : ""),
			"pass the array as an argument, rather than letting the function capture it",
			source,
			constant->shape->bytes
		};
		g_array_append_val(remarks, remark);
	}
	return total;
}

static void
add_program(CompilesAnswer *answer, const CompiledProgram *program)
{
	Table *table = answer->programs;
	Cell *cells = table_add(table, NULL);
	int64_t n_instrs = program->largest ? program->largest->module->n_instrs : 0;
	cells[COUNT] = cell_exactly((double)program->count);
	cells[INSTRS] = cell_exactly((double)n_instrs);
	cells[TOTAL] = cell_exactly((double)program->total_instrs);
	cells[NAME] = cell_text(program->name);
	CompileRemark recompiled = describe_variation(program, cells);
	if (program->count >= LEAST_RECOMPILATIONS && n_instrs > SMALL_PROGRAM)
		g_array_append_val(answer->remarks, recompiled);
	if (program->largest) {
		remark_on_loops(answer->remarks, program);
		cells[CONSTANTS] = cell_exactly((double)remark_on_constants(answer->remarks, program));
	}
	if (cells[CONSTANTS].figure > 0)
		table->columns[CONSTANTS].heading = "large constants";
	if (cells[VARIES].text)
		table->columns[VARIES].heading = "what varied";
}

static int
by_name_and_id(const void *left, const void *right)
{
	const DumpModule *a = *(DumpModule *const *)left, *b = *(DumpModule *const *)right;
	return a->name != b->name ? strcmp(a->name, b->name) : (a->id > b->id) - (a->id < b->id);
}

static int
by_program(const void *left, const void *right, void *places)
{
	return GPOINTER_TO_INT(g_hash_table_lookup(places, ((const CompileRemark *)left)->program)) -
	       GPOINTER_TO_INT(g_hash_table_lookup(places, ((const CompileRemark *)right)->program));
}

static void
rank_programs(CompilesAnswer *answer)
{
	TABLE_SORT(answer->programs, TOTAL, NAME);
	g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < answer->programs->rows->len; i++)
		g_hash_table_insert(places, (void *)table_row(answer->programs, i)->cells[NAME].text,
		                    GINT_TO_POINTER(i));
	g_array_sort_with_data(answer->remarks, by_program, places);
}

bool
ask_compiles(Workspace *ws, const char *folder, CompilesAnswer *answer, GError **error)
{
	g_autoptr(GPtrArray) dumps = dump_scan(folder, error);
	if (!dumps)
		return false;
	*answer =
	    (CompilesAnswer){ folder, TABLE_OF(columns), g_array_new(FALSE, FALSE, sizeof(CompileRemark)),
		              g_ptr_array_new_with_free_func(g_free),
		              .n_earlier = dump_keep_latest_run(dumps) };
	answer->n_compilations = dumps->len;
	g_ptr_array_sort(dumps, by_name_and_id);
	for (guint i = 0; i < dumps->len && !hlo_interrupted(NULL);) {
		g_autoptr(GPtrArray) parameters = g_ptr_array_new_with_free_func(parameter_history_free);
		CompiledProgram program = { .name = ((DumpModule *)dumps->pdata[i])->name,
			                    .parameters = parameters };
		for (; i < dumps->len && ((DumpModule *)dumps->pdata[i])->name == program.name &&
		       !hlo_interrupted(NULL);
		     i++) {
			hlo_progress("reading programs", i, dumps->len);
			add_compilation(ws, &program, dumps->pdata[i], answer->skipped);
		}
		add_program(answer, &program);
		g_clear_pointer(&program.largest, view_unref);
	}
	rank_programs(answer);
	return !hlo_interrupted(error);
}

void
compiles_answer_clear(CompilesAnswer *answer)
{
	g_clear_pointer(&answer->programs, table_free);
	g_clear_pointer(&answer->remarks, g_array_unref);
	g_clear_pointer(&answer->skipped, g_ptr_array_unref);
}

const char *
workspace_dump_folder(Workspace *ws, GError **error)
{
	const Revision *current = workspace_current(ws),
	               *first = current ? history_revision(current->module, 1) : NULL;
	if (!first || first->kind != REVISION_DUMP || !first->path)
		return hlo_fail_null(
		    error,
		    "no dump is loaded; name the folder that --xla_dump_to wrote, as in :compiles dump");
	g_autofree char *folder = dump_folder_of(first->path);
	return cell_text(folder).text;
}
