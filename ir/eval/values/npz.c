/* NumPy's .npz files: zip archives of .npy files, compressed or not. */
#include "ir/eval/values/npy.h"

#include <archive.h>
#include <archive_entry.h>

enum { BLOCK_BYTES = 1 << 16 };

struct HloNpz {
	struct archive *archive;
	const char *path;
};

static void *
fail_reading(const HloNpz *npz, GError **error)
{
	const char *cause = archive_error_string(npz->archive);
	return hlo_fail_null(error, "cannot read %s: %s; write it with numpy.savez", npz->path,
	                     cause ? cause : "it is damaged");
}

HloNpz *
hlo_npz_open(const char *path, GError **error)
{
	g_autoptr(HloNpz) npz = g_new(HloNpz, 1);
	*npz = (HloNpz){ archive_read_new(), path };
	archive_read_support_format_zip(npz->archive);
	if (archive_read_open_filename(npz->archive, path, BLOCK_BYTES) != ARCHIVE_OK)
		return fail_reading(npz, error);
	return g_steal_pointer(&npz);
}

void
hlo_npz_close(HloNpz *npz)
{
	archive_read_free(npz->archive);
	g_free(npz);
}

GPtrArray *
hlo_npz_names(const char *path, GError **error)
{
	g_autoptr(HloNpz) npz = hlo_npz_open(path, error);
	if (!npz)
		return NULL;
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	struct archive_entry *entry;
	for (int status; (status = archive_read_next_header(npz->archive, &entry)) != ARCHIVE_EOF;) {
		if (status < ARCHIVE_WARN)
			return fail_reading(npz, error);
		const char *name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "";
		g_ptr_array_add(
		    names,
		    g_strndup(name, strlen(name) - (g_str_has_suffix(name, ".npy") ? strlen(".npy") : 0)));
	}
	return g_steal_pointer(&names);
}

GBytes *
hlo_npz_next(HloNpz *npz, double enough, GError **error)
{
	struct archive_entry *entry;
	int status = archive_read_next_header(npz->archive, &entry);
	if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
		return fail_reading(npz, error);
	g_autoptr(GString) bytes = g_string_new(NULL);
	char block[BLOCK_BYTES];
	for (la_ssize_t size = 1; size > 0 && (double)bytes->len < enough;) {
		if (hlo_interrupted(error))
			return NULL;
		if ((size = archive_read_data(npz->archive, block, sizeof block)) < 0)
			return fail_reading(npz, error);
		g_string_append_len(bytes, block, size);
	}
	return g_string_free_to_bytes(g_steal_pointer(&bytes));
}
