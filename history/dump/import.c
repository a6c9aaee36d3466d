/* Turning a dump's snapshots into revisions. */
#include "history/dump/allocations.h"
#include "history/dump/fusion_notes.h"
#include "history/dump/parts.h"
#include "history/lineage/links.h"
#include "history/store/store.h"
#include "ir/text/read.h"

enum { MOST_BYTES_READ_AT_ONCE = 256 << 10 };

typedef struct {
	History *history;
	const DumpModule *dump;
	GArray *allocations; /* of the latest file, if that is a proto */
	LoadedModule *loaded;
	GPtrArray *skipped;

	Revision *first, *last;
	const char *script; /* of a branch; NULL for a module of its own */
	GBytes *last_text;
	bool is_up_to_date; /* `last` has the text of the latest file */

	GString *gap;         /* what is missing since `last` */
	const char *gap_pass; /* the pass of the latest file that was skipped */
	int64_t next_sequence;
} DumpImport;

/* The gap's text, ready for one more clause. */
static GString *
next_gap_clause(DumpImport *import)
{
	return g_string_append(import->gap, import->gap->len ? "; " : "");
}

static void
notice_missing_files(DumpImport *import, const DumpFile *file)
{
	if (!file->after)
		return;
	int64_t first = import->next_sequence, last = file->sequence - 1;
	if (first == last)
		g_string_append_printf(next_gap_clause(import), "file %04" PRId64 " is missing", first);
	else if (first < last)
		g_string_append_printf(next_gap_clause(import),
		                       "files %04" PRId64 " to %04" PRId64 " are missing", first, last);
	import->next_sequence = file->sequence + 1;
}

static void
notice_unreadable_file(DumpImport *import, const DumpFile *file, const GError *fault)
{
	g_ptr_array_add(import->skipped, g_strdup(hlo_error_line(fault)));
	GString *gap = next_gap_clause(import);
	if (file->after)
		g_string_append_printf(gap, "file %04" PRId64, file->sequence);
	else
		g_string_append_printf(gap, "the %s file", file->sequence == DUMP_FIRST ? "first" : "last");
	if (file->pass_is_known) {
		g_string_append_printf(gap, " (%s)", file->pass);
		import->gap_pass = file->pass;
	}
	g_string_append(gap, " is unreadable");
}

/* Copy insertion adds only copies, and the tuples and extractions around them. */
static void
doubt_new_copies(Links *links, const HloModule *module)
{
	for (guint i = 0; i < links->len; i++) {
		Link *link = &g_array_index(links, Link, i);
		HloOpcode op =
		    link->change == LINK_CREATED ? instr_name_find(module, link->to)->op : HLO_UNKNOWN;
		link->inferred |= op == HLO_COPY || op == HLO_TUPLE || op == HLO_GET_TUPLE_ELEMENT;
	}
}

Links *
dump_links(const Revision *revision, HloModule *before, HloModule *after)
{
	Links *links = links_by_matching(before, after);
	if (revision_includes_copy_insertion(revision))
		doubt_new_copies(links, after);
	return links;
}

static void
add_revision(DumpImport *import, Revision draft, GBytes *text)
{
	draft.module = import->loaded;
	draft.kind = REVISION_DUMP;
	draft.parent = import->last;
	draft.start = import->last ? import->last->snapshot : 0;
	draft.gap = import->gap->len ? import->gap->str : NULL;
	draft.parent_cursor = import->last ? import->last->cursor : 0;
	/* The files of a branch do not last. */
	draft.path = import->script ? NULL : draft.path;
	draft.script = import->first ? NULL : import->script;
	import->last = history_add_counted(import->history, draft, text);
	import->first = import->first ? import->first : import->last;
	g_string_truncate(import->gap, 0);
	import->gap_pass = NULL;
}

/* `allocations` may be NULL. */
static GBytes *
read_text(const DumpModule *dump, const DumpFile *file, GArray **allocations, GError **error)
{
	g_autoptr(GBytes) bytes = dump_file_bytes(dump, file->path, error);
	if (!bytes || !hlo_is_proto(hlo_text_of(bytes)))
		return g_steal_pointer(&bytes);
	g_auto(HloProtoModule) proto = { 0 };
	if (!hlo_read_proto(hlo_text_of(bytes), file->path, &proto, error))
		return NULL;
	if (allocations)
		*allocations = g_steal_pointer(&proto.allocations);
	return g_steal_pointer(&proto.text);
}

static HloModule *
read_snapshot(const DumpFile *file, GBytes *text, GError **error)
{
	g_autoptr(HloModule) module = hlo_read_module(text, file->path, error);
	/* XLA writes the entry last and always marks it. A file cut between two computations reads well
	 * without. */
	if (module && !strstr(g_bytes_get_data(text, NULL), "ENTRY "))
		return hlo_fail_null(error, "%s: it is cut off before its entry computation", file->path);
	return g_steal_pointer(&module);
}

HloModule *
dump_read_end(const DumpModule *dump, int64_t end, GError **error)
{
	const DumpFile *file = dump_file(dump->files, end == DUMP_FIRST ? 0 : dump->files->len - 1);
	g_autoptr(GBytes) text = read_text(dump, file, NULL, error);
	return text ? read_snapshot(file, text, error) : NULL;
}

GBytes *
dump_side_file(const DumpModule *dump, const char *part)
{
	const char *first = NULL;
	for (guint i = 0; i < dump->side_files->len; i++) {
		const char *path = dump->side_files->pdata[i], *slash = strrchr(path, '/');
		if (strstr(slash ? slash : path, part) && (!first || strverscmp(path, first) < 0))
			first = path;
	}
	return first ? dump_file_bytes(dump, first, NULL) : NULL;
}

/* A later run overwrites the file, so an earlier one has none. */
GBytes *
dump_flags(const DumpModule *dump)
{
	return dump->runs_ago ? NULL : dump_side_file(dump, ".debug_options");
}

/* A large snapshot is read only when a question needs it, unless it is the last or looks damaged. */
static bool
count_snapshot(const DumpModule *dump, const DumpFile *file, GBytes *text, InstrCounts *counts,
               GError **error)
{
	if (g_bytes_get_size(text) > MOST_BYTES_READ_AT_ONCE &&
	    file != dump_file(dump->files, dump->files->len - 1) &&
	    hlo_count_lines(hlo_text_of(text), counts))
		return true;
	g_autoptr(HloModule) module = read_snapshot(file, text, error);
	if (module)
		*counts = hlo_count_instrs(module);
	return module;
}

static bool
take_file(DumpImport *import, const DumpFile *file, GError **error)
{
	g_clear_pointer(&import->allocations, g_array_unref);
	g_autoptr(GBytes) text = read_text(import->dump, file, &import->allocations, error);
	if (!text)
		return false;
	if (import->first && g_bytes_equal(text, import->last_text)) {
		if (strcmp(file->pass, DUMP_LAYOUT_PASS) == 0 &&
		    strcmp(import->last->pass, DUMP_LAYOUT_PASS) != 0)
			history_tag(import->history, import->last, layout_pass_tag(import->last));
		return true;
	}
	InstrCounts counts;
	if (!count_snapshot(import->dump, file, text, &counts, error))
		return false;
	const char *pass = import->gap_pass && !file->pass_is_known ? import->gap_pass : file->pass;
	Revision draft = { .pass = import->first    ? pass
		                   : import->script ? REVISION_GIVEN_TO_XLA
		                                    : "input",
		           .path = file->path,
		           .pipeline = file->pipeline,
		           .counts = counts };
	add_revision(import, draft, text);
	g_bytes_unref(import->last_text);
	import->last_text = g_steal_pointer(&text);
	return true;
}

static bool
take_files(DumpImport *import, const GArray *files, GError **error)
{
	for (guint i = 0; i < files->len && !import->history->db->failure; i++) {
		const DumpFile *file = &g_array_index(files, DumpFile, i);
		hlo_progress("reading snapshots", i, files->len);
		notice_missing_files(import, file);
		g_autoptr(GError) fault = NULL;
		import->is_up_to_date = take_file(import, file, &fault);
		if (hlo_interrupted(error))
			return false;
		if (fault)
			notice_unreadable_file(import, file, fault);
	}
	return import->first || hlo_fail(error, "no snapshot of the dump can be read; the first says: %s",
	                                 (char *)import->skipped->pdata[0]);
}

/* The last files say most, so they are asked first. */
static Backend
backend_of_dump(const DumpModule *dump, GBytes *last_text)
{
	Backend backend = BACKEND_UNKNOWN;
	for (guint i = dump->files->len; !backend && i-- > 0;)
		backend = backend_of_file(dump_file(dump->files, i)->path);
	for (guint i = 0; !backend && i < dump->side_files->len; i++)
		backend = backend_of_file(dump->side_files->pdata[i]);
	g_autoptr(HloModule) last = backend ? NULL : hlo_read_module(last_text, dump->name, NULL);
	return last ? backend_of_module(last) : backend;
}

/* The GPU's layouts go by its compute capability. One of another make has none, and counts as 0. */
static void
attach_device(const DumpImport *import)
{
	g_autoptr(GBytes) text = dump_side_file(import->dump, ".gpu_target_config.");
	if (!text)
		return;
	const char *found = strstr(hlo_text_of(text).at, "cuda_compute_capability");
	found = found ? strstr(found, "major: ") : NULL;
	found = found ? found + strlen("major: ") : "0";
	g_autoptr(GBytes) digits = g_bytes_new(found, strspn(found, G_CSET_DIGITS));
	history_attach(import->history, import->first, ATTACHED_BACKEND, ATTACHED_CAPABILITY, digits);
}

/* Those of one run. A snapshot that also has the result is the better. */
static void
attach_values(const DumpImport *import)
{
	const char *const parts[] = { ".snapshot.", ".hlo_snapshot.", ".hlo_unoptimized_snapshot." };
	g_autoptr(GBytes) snapshot = NULL;
	for (size_t i = 0; !snapshot && !import->dump->runs_ago && i < G_N_ELEMENTS(parts); i++)
		snapshot = dump_side_file(import->dump, parts[i]);
	if (snapshot && hlo_is_proto(hlo_text_of(snapshot)))
		history_attach(import->history, import->first, ATTACHED_SNAPSHOT, "", snapshot);
}

static void
finish(DumpImport *import, const DumpModule *dump)
{
	/* A gap is marked on the revision after it, so one at the end needs a revision of its own. */
	if (import->gap->len)
		add_revision(import,
		             (Revision){ .pass = "end-of-dump",
		                         .path = import->last->path,
		                         .counts = import->last->counts },
		             import->last_text);
	g_autoptr(GBytes) flags = dump_flags(dump);
	if (flags)
		history_attach(import->history, import->first, ATTACHED_FLAGS, "", flags);
	if (dump_is_complete(dump) && import->is_up_to_date)
		attach_allocations(import->history, import->last, dump);
	if (import->allocations)
		attach_allocation_list(import->history, import->last, import->allocations);
	attach_device(import);
	attach_values(import);
	attach_fusion_notes(import->history, import->first, dump);
	history_set_backend(import->history, import->first, backend_of_dump(dump, import->last_text));
}

static bool
import_all(DumpImport *import, GError **error)
{
	/* Nothing can be written, and the commit will say why. */
	if (import->history->db->failure)
		return true;
	g_autoptr(GString) gap = g_string_new(NULL);
	import->gap = gap;
	bool taken = take_files(import, import->dump->files, error);
	if (taken)
		finish(import, import->dump);
	g_bytes_unref(import->last_text);
	g_clear_pointer(&import->allocations, g_array_unref);
	return taken;
}

bool
dump_import(History *history, const DumpModule *dump, const char *name, GPtrArray *skipped, GError **error)
{
	return import_all(
	    &(DumpImport){ history, dump, .loaded = history_add_module(history, name), .skipped = skipped },
	    error);
}

bool
dump_import_branch(History *history, const DumpModule *dump, Revision *parent, const char *script,
                   GPtrArray *skipped, GError **error)
{
	return import_all(&(DumpImport){ history, dump, .loaded = parent->module, .skipped = skipped,
	                                 .last = parent, .script = script },
	                  error);
}

const char *
layout_pass_tag(const Revision *revision)
{
	const Revision *origin = revision_origin(revision);
	return origin->parent ? hlo_intern_printf(DUMP_LAYOUT_PASS "-%" PRId64, origin->number)
	                      : DUMP_LAYOUT_PASS;
}
