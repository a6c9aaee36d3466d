#include "repl/model/time/profiles.h"

#include "ir/text/read.h"

#define XSPACE_SUFFIX ".xplane.pb"
#define TRACE_SUFFIX ".trace.json.gz"

enum { MOST_NAMED = 6 };

static char *
first_xspace_in(const char *folder, guint *n_hosts)
{
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	g_autofree char *first = NULL;
	*n_hosts = 0;
	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		/* XLA's dump may have been written to the same folder. */
		if (g_str_has_prefix(name, "module_"))
			return NULL;
		if (g_str_has_suffix(name, XSPACE_SUFFIX) && (!(*n_hosts)++ || strverscmp(name, first) < 0)) {
			g_free(first);
			first = g_strdup(name);
		}
	}
	return first ? g_build_filename(folder, first, NULL) : NULL;
}

/* Profiles are in folders that are named by their dates. */
static char *
latest_xspace_below(const char *folder, guint *n_hosts)
{
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	char *latest = NULL;
	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		guint count;
		g_autofree char *dated = g_build_filename(folder, name, NULL),
		                *found = g_ascii_isdigit(*name) ? first_xspace_in(dated, &count) : NULL;
		if (found && g_strcmp0(found, latest) > 0) {
			g_free(latest);
			latest = g_steal_pointer(&found);
			*n_hosts = count;
		}
	}
	return latest;
}

char *
find_xspace(const char *path, guint *n_hosts)
{
	*n_hosts = 1;
	if (g_str_has_suffix(path, TRACE_SUFFIX) && g_file_test(path, G_FILE_TEST_EXISTS)) {
		g_autofree char *beside =
		    g_strdup_printf("%.*s" XSPACE_SUFFIX, (int)(strlen(path) - strlen(TRACE_SUFFIX)), path);
		return g_file_test(beside, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&beside) : NULL;
	}
	char *found = first_xspace_in(path, n_hosts);
	static const char *const below[] = { "plugins/profile", "profile", "" };
	for (size_t i = 0; i < G_N_ELEMENTS(below) && !found; i++) {
		g_autofree char *folder = g_build_filename(path, below[i], NULL);
		found = latest_xspace_below(folder, n_hosts);
	}
	return found;
}

static bool
is_meant(const ProfiledProgram *program, const char *wanted)
{
	guint64 id;
	return g_str_equal(program->name, wanted) ||
	       (program->has_id && g_ascii_string_to_unsigned(wanted, 10, 0, G_MAXUINT64, &id, NULL) &&
	        id == program->id);
}

const ProfiledProgram *
choose_program(const Profile *profile, const char *wanted, const char *path, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);
	for (guint i = 0; i < profile->programs->len; i++) {
		const ProfiledProgram *program = profile->programs->pdata[i];
		if (!wanted || is_meant(program, wanted))
			return program;
		if (i < MOST_NAMED)
			g_string_append_printf(names, "%s%.100s", i ? ", " : "", program->name);
	}
	return hlo_fail_null(error, "no program '%s' ran in %s; it has %s%s", wanted, path, names->str,
	                     profile->programs->len > MOST_NAMED ? " and more" : "");
}

HloModule *
read_profiled_module(const ProfiledProgram *program, const char *path, HloProtoModule *proto, GError **error)
{
	g_autofree char *label = g_strdup_printf("%s (its module %s)", path, program->name);
	return hlo_read_proto(program->proto, label, proto, error)
	           ? hlo_read_module(proto->text, label, error)
	           : NULL;
}

const ProfiledProgram *
match_program(const Profile *profile, const HloModule *module, const char *wanted, const char *path,
              GError **error)
{
	wanted = wanted ? wanted : module->name;
	if (!choose_program(profile, wanted, path, error))
		return NULL;
	g_autoptr(GError) first = NULL;
	for (guint i = 0; i < profile->programs->len; i++) {
		const ProfiledProgram *program = profile->programs->pdata[i];
		if (!is_meant(program, wanted))
			continue;
		g_auto(HloProtoModule) proto = { 0 };
		g_autoptr(HloModule) ran =
		    program->proto.n ? read_profiled_module(program, path, &proto, error) : NULL;
		if (program->proto.n && !ran)
			return NULL;
		if (timing_check_match(program, ran, module, first ? NULL : &first))
			return program;
	}
	return hlo_fail_null(
	    error, "the %s of %s is another program: %s; %s", wanted, path, first->message,
	    hlo_module_is_scheduled(module)
	        ? "dump and profile in one run, or :load the profile by itself"
	        : "only the optimized module fits a profile, so :load that, or the profile by itself");
}

Backend
backend_of_program(const ProfiledProgram *program)
{
	return program->kind == PROFILED_TPU   ? BACKEND_TPU
	       : program->kind == PROFILED_GPU ? BACKEND_GPU
	                                       : BACKEND_CPU;
}

GBytes *
timing_to_keep(const Profile *profile, const ProfiledProgram *program, const HloModule *module)
{
	json_auto_t *summary = timing_summarize(profile, program, module);
	char *text = json_dumps(summary, JSON_COMPACT);
	return g_bytes_new_with_free_func(text, strlen(text), free, text);
}

json_t *
timing_kept(Workspace *ws, const Revision *revision)
{
	g_autoptr(GBytes) text =
	    history_attachment(workspace_history(ws), revision, ATTACHED_TIMING, "", NULL);
	return text ? json_loadb(hlo_text_of(text).at, g_bytes_get_size(text), 0, NULL) : NULL;
}

const Revision *
timed_revision(Workspace *ws, const LoadedModule *module)
{
	for (guint i = module->revisions->len; i-- > 0;) {
		g_autoptr(GBytes) text = history_attachment(
		    workspace_history(ws), module->revisions->pdata[i], ATTACHED_TIMING, "", NULL);
		if (text)
			return module->revisions->pdata[i];
	}
	return NULL;
}

Revision *
last_snapshot_from(Revision *revision)
{
	const GPtrArray *all = revision->module->revisions;
	while (revision->kind == REVISION_DUMP && revision->number < all->len) {
		Revision *next = all->pdata[revision->number];
		if (next->kind != REVISION_DUMP || next->parent != revision || revision_origin(next) == next)
			break;
		revision = next;
	}
	return revision;
}
