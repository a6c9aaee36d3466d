#include "ir/eval/values/arguments.h"

#include "ir/devices/partitioning.h"
#include "ir/eval/values/npy.h"
#include "ir/text/read.h"
#include "ir/text/scanner.h"

void
hlo_arguments_clear(HloArguments *arguments)
{
	g_clear_pointer(&arguments->values, g_ptr_array_unref);
	g_clear_pointer(&arguments->result, hlo_value_unref);
}

bool
arguments_add_npy(HloArguments *arguments, const HloInstr *parameter, const char *name, GBytes *bytes,
                  GError **error)
{
	bool untyped;
	HloValue *array = hlo_npy_parse(name, bytes, parameter->shape, hlo_parameter_whole_shape(parameter),
	                                &untyped, error);
	if (!array)
		return false;
	arguments->values->pdata[parameter->parameter_number] = array;
	if (untyped && !arguments->untyped)
		arguments->untyped = parameter;
	return true;
}

static bool
read_arrays(const char *list, const HloComputation *entry, HloArguments *arguments, GError **error)
{
	g_auto(GStrv) paths = g_strsplit(list, ",", -1);
	if (g_strv_length(paths) != entry->n_parameters)
		return hlo_fail(error,
		                "%%%s has %u parameters, but --args names %u files; name one for each, with "
		                "commas between",
		                entry->name, entry->n_parameters, g_strv_length(paths));
	for (size_t i = 0; paths[i]; i++) {
		g_autoptr(GMappedFile) file = g_mapped_file_new(paths[i], FALSE, error);
		g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
		if (!bytes || !arguments_add_npy(arguments, entry->parameters[i], paths[i], bytes, error))
			return false;
	}
	return true;
}

/* A dynamic dimension takes any size up to its bound. */
static bool
fits(const HloShape *given, const HloShape *wanted)
{
	if (given->type != wanted->type || given->rank != wanted->rank ||
	    given->n_elements != wanted->n_elements)
		return false;
	for (size_t d = 0; d < wanted->rank; d++)
		if (wanted->dynamic >> d & 1 ? wanted->dims[d] >= 0 && given->dims[d] > wanted->dims[d]
		                             : given->dims[d] != wanted->dims[d])
			return false;
	for (size_t i = 0; i < wanted->n_elements; i++)
		if (!fits(given->elements[i], wanted->elements[i]))
			return false;
	return true;
}

static bool
scan_argument(Scanner *s, const HloComputation *entry, GPtrArray *arguments)
{
	scan_peek(s);
	const char *start = s->at;
	if (arguments->len == entry->n_parameters)
		return scan_fail(s, start, "%%%s has only %u parameters; remove this line", entry->name,
		                 entry->n_parameters);
	const HloInstr *parameter = entry->parameters[arguments->len];
	g_auto(HloArena) arena = { 0 };
	const HloLiteral *literal = scan_shaped_literal(s, &arena);
	if (!literal)
		return false;
	if (literal->elided)
		return scan_fail(s, start, "this literal lacks its values; write them all");
	if (!fits(literal->shape, parameter->shape))
		return scan_fail(s, start, "this is %s, but parameter %u, %%%s, is %s",
		                 hlo_shape_text(literal->shape), arguments->len, parameter->name,
		                 hlo_shape_text(parameter->shape->plain));
	g_ptr_array_add(arguments, hlo_value_of_literal(literal));
	return true;
}

static bool
read_literals(const char *path, const HloComputation *entry, GPtrArray *arguments, GError **error)
{
	g_autoptr(GBytes) bytes = hlo_read_bytes(path, error);
	if (!bytes)
		return false;
	Scanner s = scanner_new(hlo_text(g_bytes_get_data(bytes, NULL)), path, error);
	for (; scan_peek(&s); s.at += strcspn(s.at, "\n"))
		if (scan_take_word(&s, "argument") && !scan_argument(&s, entry, arguments))
			return false;
	return arguments->len == entry->n_parameters ||
	       hlo_fail(error,
	                "%s gives %u arguments, but %%%s has %u parameters; write a line `argument f32[2] "
	                "{1, 2}` for each",
	                path, arguments->len, entry->name, entry->n_parameters);
}

bool
hlo_read_arguments(const char *source, const HloComputation *entry, HloArguments *arguments, GError **error)
{
	*arguments = (HloArguments){ .values = hlo_value_list_new() };
	bool is_archive = g_str_has_suffix(source, ".npz");
	if (!is_archive && !g_str_has_suffix(source, ".npy"))
		return read_literals(source, entry, arguments->values, error);
	g_ptr_array_set_size(arguments->values, (gint)entry->n_parameters);
	return (is_archive ? arguments_read_npz : read_arrays)(source, entry, arguments, error);
}
