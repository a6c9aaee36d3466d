#include "ir/eval/values/arguments.h"

#include "ir/eval/values/npy.h"
#include "ir/graph/metadata.h"
#include "ir/text/read.h"
#include "ir/text/scanner.h"

enum { MOST_NPY_HEADER_BYTES = 1 << 16, WIDEST_ELEMENT_BYTES = 16 };

void
hlo_arguments_clear(HloArguments *arguments)
{
	g_clear_pointer(&arguments->values, g_ptr_array_unref);
}

static bool
add_array(HloArguments *arguments, const HloInstr *parameter, const char *name, GBytes *bytes, GError **error)
{
	bool untyped;
	HloValue *array = hlo_npy_parse(name, bytes, parameter->shape, &untyped, error);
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
		if (!bytes || !add_array(arguments, entry->parameters[i], paths[i], bytes, error))
			return false;
	}
	return true;
}

/* The first of a parameter's names that the archive has: its own, the argument's in the user's program, its
 * own without XLA's number, and the one that numpy.savez gives by position. NULL if there is none. */
static const char *
member_for(const HloInstr *parameter, GHashTable *members)
{
	g_autofree char *stem = g_strndup(parameter->name, strcspn(parameter->name, "."));
	g_autofree char *by_position = g_strdup_printf("arr_%" PRId64, (int64_t)parameter->parameter_number);
	const char *names[] = { parameter->name, hlo_instr_metadata(parameter).op_name, stem, by_position };
	void *member = NULL;
	for (size_t i = 0; !member && i < G_N_ELEMENTS(names); i++)
		member = names[i] ? g_hash_table_lookup(members, names[i]) : NULL;
	return member;
}

/* Fills `takers` with the parameter for each member that is needed. */
static bool
match_members(const char *path, const HloComputation *entry, GPtrArray *names, GHashTable *takers,
              GError **error)
{
	g_autoptr(GHashTable) members = g_hash_table_new(g_str_hash, g_str_equal);
	for (guint i = 0; i < names->len; i++)
		g_hash_table_add(members, names->pdata[i]);
	for (size_t i = 0; i < entry->n_parameters; i++) {
		const HloInstr *parameter = entry->parameters[i];
		const char *member = member_for(parameter, members),
		           *own = hlo_instr_metadata(parameter).op_name;
		if (!member)
			return hlo_fail(
			    error, "%s has no array for parameter %zu, %%%s; name one \"%s\" or \"arr_%zu\"",
			    path, i, parameter->name, own && *own ? own : parameter->name, i);
		const HloInstr *rival = g_hash_table_lookup(takers, member);
		if (rival)
			return hlo_fail(
			    error, "\"%s\" in %s may be for %%%s or %%%s; name the arrays \"%s\" and \"%s\"",
			    member, path, rival->name, parameter->name, rival->name, parameter->name);
		g_hash_table_insert(takers, (void *)member, (void *)parameter);
	}
	return true;
}

static bool
read_archive(const char *path, const HloComputation *entry, HloArguments *arguments, GError **error)
{
	g_autoptr(GPtrArray) names = hlo_npz_names(path, error);
	g_autoptr(GHashTable) takers = g_hash_table_new(g_str_hash, g_str_equal);
	if (!names || !match_members(path, entry, names, takers, error))
		return false;
	g_autoptr(HloNpz) archive = hlo_npz_open(path, error);
	for (guint i = 0; archive && i < names->len; i++) {
		const HloInstr *parameter = g_hash_table_lookup(takers, names->pdata[i]);
		g_hash_table_remove(takers, names->pdata[i]);
		double most =
		    parameter ? MOST_NPY_HEADER_BYTES + WIDEST_ELEMENT_BYTES * (double)parameter->shape->count
		              : 0;
		g_autoptr(GBytes) bytes = hlo_npz_next(archive, most, error);
		g_autofree char *name = g_strdup_printf("\"%s\" in %s", (char *)names->pdata[i], path);
		if (!bytes || (parameter && !add_array(arguments, parameter, name, bytes, error)))
			return false;
	}
	return archive != NULL;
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
	return (is_archive ? read_archive : read_arrays)(source, entry, arguments, error);
}
