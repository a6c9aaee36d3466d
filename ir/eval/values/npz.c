/* Arguments from NumPy's .npz files: zip archives of .npy files, compressed or not. */
#include <archive.h>
#include <archive_entry.h>

#include "ir/devices/partitioning.h"
#include "ir/eval/values/arguments.h"
#include "ir/graph/metadata.h"

enum { BLOCK_BYTES = 1 << 16, MOST_NPY_HEADER_BYTES = 1 << 16, WIDEST_ELEMENT_BYTES = 16 };

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

static void *
fail_reading(Archive *archive, const char *path, GError **error)
{
	const char *cause = archive_error_string(archive);
	return hlo_fail_null(error, "cannot read %s: %s; write it with numpy.savez", path,
	                     cause ? cause : "it is damaged");
}

static Archive *
open_archive(const char *path, GError **error)
{
	g_autoptr(Archive) archive = archive_read_new();
	archive_read_support_format_zip(archive);
	if (archive_read_open_filename(archive, path, BLOCK_BYTES) != ARCHIVE_OK)
		return fail_reading(archive, path, error);
	return g_steal_pointer(&archive);
}

/* Without `.npy`. The caller frees it. */
static char *
member_name(struct archive_entry *member)
{
	const char *name = archive_entry_pathname(member) ? archive_entry_pathname(member) : "";
	return g_strndup(name, strlen(name) - (g_str_has_suffix(name, ".npy") ? strlen(".npy") : 0));
}

static GHashTable *
member_names(const char *path, GError **error)
{
	g_autoptr(Archive) archive = open_archive(path, error);
	if (!archive)
		return NULL;
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct archive_entry *member;
	for (int status; (status = archive_read_next_header(archive, &member)) != ARCHIVE_EOF;) {
		if (status < ARCHIVE_WARN)
			return fail_reading(archive, path, error);
		g_hash_table_add(names, member_name(member));
	}
	return g_steal_pointer(&names);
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
match_members(const char *path, const HloComputation *entry, GHashTable *members, GHashTable *takers,
              GError **error)
{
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

/* Of the present member. Reading stops once there are more than an array of that shape can need. */
static GBytes *
member_bytes(Archive *archive, const char *path, const HloShape *shape, GError **error)
{
	double enough = MOST_NPY_HEADER_BYTES + WIDEST_ELEMENT_BYTES * (double)shape->count;
	g_autoptr(GString) bytes = g_string_new(NULL);
	char block[BLOCK_BYTES];
	for (la_ssize_t size = 1; size > 0 && (double)bytes->len < enough;) {
		if (hlo_interrupted(error))
			return NULL;
		if ((size = archive_read_data(archive, block, sizeof block)) < 0)
			return fail_reading(archive, path, error);
		g_string_append_len(bytes, block, size);
	}
	return g_string_free_to_bytes(g_steal_pointer(&bytes));
}

bool
arguments_read_npz(const char *path, const HloComputation *entry, HloArguments *arguments, GError **error)
{
	g_autoptr(GHashTable) names = member_names(path, error);
	g_autoptr(GHashTable) takers = g_hash_table_new(g_str_hash, g_str_equal);
	if (!names || !match_members(path, entry, names, takers, error))
		return false;
	g_autoptr(Archive) archive = open_archive(path, error);
	for (struct archive_entry *member; archive && g_hash_table_size(takers);) {
		int status = archive_read_next_header(archive, &member);
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			return fail_reading(archive, path, error) != NULL;
		g_autofree char *name = member_name(member);
		const HloInstr *parameter = g_hash_table_lookup(takers, name);
		if (!g_hash_table_remove(takers, name))
			continue;
		const HloShape *whole = hlo_parameter_whole_shape(parameter);
		g_autoptr(GBytes) bytes =
		    member_bytes(archive, path, whole ? whole : parameter->shape, error);
		g_autofree char *label = g_strdup_printf("\"%s\" in %s", name, path);
		if (!bytes || !arguments_add_npy(arguments, parameter, label, bytes, error))
			return false;
	}
	return archive != NULL;
}
