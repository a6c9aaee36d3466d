#include "ir/source/frames.h"

struct HloFrames {
	GHashTable *names;        /* from a path to what answers call the file */
	GHashTable *lone_frames;  /* those of older dumps, by their interned HloSourceLine */
	const HloFrame **of_rows; /* by the ids of the table of stack frames */
	size_t n_rows;
};

/* The part of the path inside an installed package or Python's own library, or NULL. */
static const char *
path_in_library(const char *path)
{
	static const char *const folders[] = { "site-packages/", "dist-packages/", "third_party/py/" };
	for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
		const char *found = g_strrstr(path, folders[i]);
		if (found)
			return found + strlen(folders[i]);
	}
	const char *python = strstr(path, "/lib/python3."),
	           *inside = python ? strchr(python + strlen("/lib/"), '/') : NULL;
	if (inside)
		return inside + 1;
	/* Containers often hold a framework as a checkout, outside site-packages. */
	static const char *const packages[] = { "jax/_src/",
		                                "jax/experimental/",
		                                "flax/core/",
		                                "flax/linen/",
		                                "flax/nnx/",
		                                "flax/training/",
		                                "optax/_src/",
		                                "haiku/_src/",
		                                "keras/src/",
		                                "tensorflow/python/",
		                                "transformer_engine/jax/" };
	for (size_t i = 0; i < G_N_ELEMENTS(packages); i++) {
		const char *found = g_strrstr(path, packages[i]);
		if (found && (found == path || found[-1] == '/'))
			return found;
	}
	return g_str_has_prefix(path, "<frozen ") ? path : NULL;
}

bool
hlo_path_ends_with(const char *path, const char *end)
{
	if (!g_str_has_suffix(path, end))
		return false;
	const char *start = path + strlen(path) - strlen(end);
	return start == path || start[-1] == '/';
}

/* The end of the path that has one more folder than `end`, which is not yet the whole of it. */
static const char *
longer_end(const char *path, const char *end)
{
	const char *slash = memrchr(path, '/', (size_t)(end - path) - 1);
	return slash ? slash + 1 : path;
}

static const char *
base_name(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash && slash[1] ? slash + 1 : path;
}

/* Files that share a name get folders until they differ. A library's file always shows its package. */
static void
name_files(GHashTable *names)
{
	enum { MOST_FOLDERS = 32 };
	g_autoptr(GList) paths = g_hash_table_get_keys(names);
	bool lengthened = true;
	for (int round = 0; lengthened && round < MOST_FOLDERS; round++) {
		g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal),
		                      shared = g_hash_table_new(g_str_hash, g_str_equal);
		for (const GList *item = paths; item; item = item->next)
			if (!g_hash_table_add(seen, g_hash_table_lookup(names, item->data)))
				g_hash_table_add(shared, g_hash_table_lookup(names, item->data));
		lengthened = false;
		for (const GList *item = paths; item; item = item->next) {
			const char *path = item->data, *name = g_hash_table_lookup(names, path);
			if (name == path || !g_hash_table_contains(shared, name))
				continue;
			g_hash_table_insert(names, item->data, (void *)longer_end(path, name));
			lengthened = true;
		}
	}
}

static void
add_file(GHashTable *names, const char *path)
{
	if (!path || !*path || g_hash_table_contains(names, path))
		return;
	const char *inside = path_in_library(path);
	g_hash_table_insert(names, (void *)path, (void *)(inside && *inside ? inside : base_name(path)));
}

static const HloFrame *
make_frame(const HloFrames *frames, HloSourceLine at, const HloFrame *caller)
{
	const char *name = g_hash_table_lookup(frames->names, at.file);
	if (!name)
		return caller;
	const HloFrame *lead = hlo_frame_lead(caller);
	HloFrame frame = {
		.at = at,
		.file = hlo_intern_string(hlo_text(name)),
		.caller = caller,
		.user = lead && !lead->in_library ? lead : NULL,
		.in_library = path_in_library(at.file) != NULL,
	};
	frame.label = at.line ? hlo_intern_printf("%s:%" PRId64, name, at.line) : frame.file;
	return hlo_intern_bytes(&frame, sizeof frame);
}

HloFrames *
hlo_frames_new(const HloModule *module, const HloMetadata *metadata)
{
	HloFrames *frames = g_new(HloFrames, 1);
	*frames =
	    (HloFrames){ g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
		         g_new0(const HloFrame *, module->tables.n_frames + 1), module->tables.n_frames };
	for (size_t i = 0; i < module->tables.n_files; i++)
		add_file(frames->names, module->tables.files[i]);
	for (uint32_t id = 0; id < hlo_module_instr_ids(module); id++)
		add_file(frames->names, metadata[id].source.file);
	name_files(frames->names);
	for (size_t row = 1; row <= frames->n_rows; row++) {
		HloSourceLine at;
		int64_t caller = hlo_module_frame(module, (int64_t)row, &at);
		frames->of_rows[row] = make_frame(frames, at, frames->of_rows[caller]);
	}
	return frames;
}

void
hlo_frames_free(HloFrames *frames)
{
	g_hash_table_unref(frames->names);
	g_hash_table_unref(frames->lone_frames);
	g_free(frames->of_rows);
	g_free(frames);
}

const HloFrame *
hlo_frames_find(HloFrames *frames, const HloMetadata *metadata)
{
	bool has_row = metadata->frame > 0 && (uint64_t)metadata->frame <= frames->n_rows;
	if (has_row && frames->of_rows[metadata->frame])
		return frames->of_rows[metadata->frame];
	if (!metadata->source.file)
		return NULL;
	void *key = (void *)hlo_intern_bytes(&metadata->source, sizeof metadata->source);
	if (!g_hash_table_contains(frames->lone_frames, key))
		g_hash_table_insert(frames->lone_frames, key,
		                    (void *)make_frame(frames, metadata->source, NULL));
	return g_hash_table_lookup(frames->lone_frames, key);
}

const char *
hlo_function_name(const char *qualified)
{
	g_auto(GStrv) parts = g_strsplit(qualified ? qualified : "", ".", -1);
	for (guint i = g_strv_length(parts); i-- > 0;)
		if (*parts[i] && *parts[i] != '<' && (i == 0 || !g_str_has_prefix(parts[i], "__")))
			return hlo_intern_string(hlo_text(parts[i]));
	return NULL;
}
