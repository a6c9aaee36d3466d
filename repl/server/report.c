/* A report asks beforehand what the page would ask, and keeps each answer under the words of its question. It
 * starts from each view, and follows the links in the answers. The current revision gets all its views;
 * others get their change and their tables, the most eventful first, while the work and the size allow. */
#include "repl/server/report.h"

#include "repl/model/workspace/jobs.h"
#include "repl/server/questions.h"
#include "repl/views/picture/drawing.h"
#include "viz/page.h"

/* Work is counted in instructions read, so that a report is the same on any machine. A drawing counts as some
 * too. */
enum { MOST_WORK = 350000, WORK_OF_A_REVISION = 12000, WORK_OF_PEAKS = 800000 };
enum {
	PANELS_OF_CURRENT = 400,
	PANELS_OF_OTHER = 40,
	MOST_EXPLAINED = 40,
	MOST_LISTS = 60,
	LINKS_OF_A_TABLE = 12,
	MOST_NEIGHBOURHOODS = 4
};

/* Kept free for the note on what was left out. */
enum { SPARE_BYTES = 500, FIELD_BYTES = 20 };

typedef struct {
	Shell *shell;
	RevisionView *view;
	json_t *answers;          /* by the words of their questions, joined by line ends */
	json_t *instrs, *filters; /* sets, in the order in which answers linked to them */
} RevisionAnswers;

static void
note_link(RevisionAnswers *all, const json_t *link)
{
	const char *name = json_string_value(json_object_get(link, "to"));
	if (name && !json_object_get(link, "revision"))
		json_object_set_new(all->instrs, name, json_true());
}

static void
note_links(RevisionAnswers *all, const json_t *list, size_t most)
{
	for (size_t i = 0; i < MIN(json_array_size(list), most); i++) {
		const json_t *item = json_array_get(list, i);
		const char *filter = json_string_value(json_object_get(item, "filter"));
		if (!json_is_true(json_object_get(item, "stub")))
			note_link(all, json_object_get(item, "link"));
		if (filter && !json_array_size(json_object_get(item, "parts")))
			json_object_set_new(all->filters, filter, json_true());
		note_links(all, json_object_get(item, "parts"), most);
	}
}

/* Gives the answer's blocks. */
static const json_t *
ask_words(RevisionAnswers *all, const char *const *words)
{
	Sheet sheet = { all->view, PAGE_ROWS, .is_shared = true };
	g_autofree char *key = g_strjoinv("\n", (char **)words);
	json_t *answer = hlo_interrupted(NULL) ? NULL : page_ask(all->shell, &sheet, (char *const *)words),
	       *block;
	json_object_set_new(all->answers, key, answer);
	size_t i;
	json_array_foreach (json_object_get(answer, "blocks"), i, block) {
		note_links(all, json_object_get(block, "nodes"), SIZE_MAX);
		note_links(all, json_object_get(block, "rows"),
		           json_is_true(json_object_get(block, "listing")) ? SIZE_MAX : LINKS_OF_A_TABLE);
		note_links(all, json_object_get(json_object_get(block, "root"), "parts"), LINKS_OF_A_TABLE);
	}
	return json_object_get(answer, "blocks");
}

#define ASK(all, ...) ask_words(all, (const char *const[]){ __VA_ARGS__, NULL })

static void
ask_groups(RevisionAnswers *all, const char *question, const char *grouping)
{
	const json_t *blocks = ASK(all, question, "--by", grouping);
	for (size_t i = 0; i < json_array_size(blocks); i++) {
		const json_t *rows = json_object_get(json_array_get(blocks, i), "rows");
		for (size_t k = 0; k < MIN(json_array_size(rows), LINKS_OF_A_TABLE / 4); k++) {
			const char *key = json_string_value(json_object_get(json_array_get(rows, k), "key"));
			if (key)
				ASK(all, question, "--by", grouping, "--open", key);
		}
	}
}

static void
ask_tabs(RevisionAnswers *all, bool with_groups)
{
	HloSourceKinds kinds = hlo_source_kinds(view_provenances(all->view));
	for (const Command *const *each = command_all(); *each; each++) {
		const Command *command = *each;
		bool groups = command->options && option_find(command->options, "--by");
		if (command->page.place != PAGE_TAB || !(groups || with_groups))
			continue;
		ASK(all, command->name);
		if (groups && with_groups)
			ask_groups(all, command->name, "opcode");
		if (groups && with_groups && (kinds.lines || kinds.scopes)) {
			ask_groups(all, command->name, "source");
			ask_groups(all, command->name, "scope");
		}
	}
}

static void
ask_graphs(RevisionAnswers *all)
{
	g_autoptr(GPtrArray) tabled = g_ptr_array_new();
	for (void *at = json_object_iter(all->instrs); at && tabled->len < MOST_NEIGHBOURHOODS;
	     at = json_object_iter_next(all->instrs, at))
		g_ptr_array_add(tabled, (void *)json_object_iter_key(at));
	bool is_cut = json_integer_value(json_object_get(json_array_get(ASK(all, "dot"), 0), "left_out")) > 0;
	g_auto(GStrv) overlays = g_strsplit(OVERLAY_NAMES, "|", -1);
	for (char **overlay = overlays; *overlay; overlay++) {
		ASK(all, "dot", "--color", *overlay, WITHOUT_DRAWING);
		/* These choose other instructions. */
		if (is_cut && g_strv_contains((const char *[]){ "cost", "memory", "time", NULL }, *overlay))
			ASK(all, "dot", "--color", *overlay);
	}
	for (guint i = 0; i < tabled->len; i++)
		ASK(all, "dot", tabled->pdata[i]);
}

static void
ask_panels(RevisionAnswers *all, size_t most, size_t most_explained)
{
	json_auto_t *names = json_copy(all->instrs);
	size_t count = 0;
	for (void *at = json_object_iter(names); at && count < most;
	     at = json_object_iter_next(names, at), count++)
		for (const Command *const *command = command_all(); *command; command++)
			if ((*command)->page.place == PAGE_PANEL &&
			    (count < most_explained || !command_is_in_group(*command, "why")))
				ASK(all, (*command)->name, json_object_iter_key(at));
}

static void
ask_lists(RevisionAnswers *all)
{
	json_auto_t *filters = json_copy(all->filters);
	size_t count = 0;
	for (void *at = json_object_iter(filters); at && count++ < MOST_LISTS;
	     at = json_object_iter_next(filters, at))
		ASK(all, "find", json_object_iter_key(at));
}

static json_t *
packed_answers(Shell *shell, RevisionView *view, bool is_whole)
{
	json_auto_t *answers = json_object(), *instrs = json_object(), *filters = json_object();
	RevisionAnswers all = { shell, view, answers, instrs, filters };
	if (is_whole)
		ask_tabs(&all, true);
	if (view->revision->parent) {
		ASK(&all, "dot", "--diff");
		ASK(&all, "diff");
	}
	if (is_whole || !view->revision->parent) {
		ask_graphs(&all);
		ASK(&all, "scopes");
		ASK(&all, "findings");
	}
	if (!is_whole)
		ask_tabs(&all, false);
	if (is_whole)
		ask_lists(&all);
	ask_panels(&all, is_whole ? PANELS_OF_CURRENT : PANELS_OF_OTHER, is_whole ? MOST_EXPLAINED : 0);
	return page_pack(answers);
}

static double
eventfulness(const Revision *revision)
{
	if (!revision->parent)
		return INFINITY;
	InstrCounts now = revision->counts, before = revision->parent->counts;
	return (now.copies != before.copies) + (now.collectives != before.collectives) +
	       fabs((double)(now.instructions - before.instructions)) / (double)MAX(before.instructions, 1);
}

static int
most_eventful_first(const void *left, const void *right)
{
	const Revision *a = *(Revision *const *)left, *b = *(Revision *const *)right;
	if (a->number == a->module->current || b->number == b->module->current)
		return (b->number == b->module->current) - (a->number == a->module->current);
	double x = eventfulness(a), y = eventfulness(b);
	return x != y ? (x < y) - (x > y) : (a->number < b->number) - (a->number > b->number);
}

typedef struct {
	Shell *shell;
	RevisionView *shown;
	GPtrArray *turns; /* the current revision, and then the others */
	int64_t room;
} ReportPlan;

static GBytes *
pack_revision(Workspace *ws, guint turn, void *data)
{
	const ReportPlan *plan = data;
	const Revision *revision = plan->turns->pdata[turn];
	hlo_progress("asking about revisions", turn, plan->turns->len);
	g_autoptr(HloModule) module = turn ? workspace_read(ws, revision, NULL) : NULL;
	g_autoptr(RevisionView) view = !turn    ? view_ref(plan->shown)
	                               : module ? view_new(ws, module, revision)
	                                        : NULL;
	json_auto_t *packed = view ? packed_answers(plan->shell, view, turn == 0) : NULL;
	if (turn == 0 && (int64_t)json_string_length(packed) + FIELD_BYTES > plan->room) {
		json_decref(packed);
		packed = packed_answers(plan->shell, view, false);
	}
	return packed ? g_bytes_new(json_string_value(packed), json_string_length(packed)) : NULL;
}

/* False on Ctrl-C. */
static bool
add_packs(Shell *shell, json_t *packs, int64_t room, GError **error)
{
	g_autoptr(GPtrArray) turns = g_ptr_array_new();
	g_ptr_array_extend(turns, workspace_current(shell->workspace)->module->revisions, NULL, NULL);
	g_ptr_array_sort(turns, most_eventful_first);
	ReportPlan plan = { shell, workspace_view(shell->workspace, error), turns, room };
	if (!plan.shown)
		return false;
	/* Otherwise each job would trace the history for itself. */
	view_lineage(plan.shown, NULL);
	Tasks tasks = { pack_revision, .data = &plan };
	while (tasks.count < turns->len && tasks.instrs < MOST_WORK) {
		const Revision *revision = turns->pdata[tasks.count++];
		/* Its change takes reading its parent too. */
		tasks_read(&tasks, revision,
		           WORK_OF_A_REVISION +
		               (revision->parent ? revision->parent->counts.instructions : 0));
	}
	g_ptr_array_set_size(turns, (int)tasks.count);
	g_autoptr(GPtrArray) results = workspace_run_tasks(shell->workspace, tasks, error);
	for (guint i = 0; results && i < results->len; i++) {
		HloText packed = results->pdata[i] ? hlo_text_of(results->pdata[i]) : (HloText){ 0 };
		room -= (int64_t)packed.n + FIELD_BYTES;
		if (packed.n && room >= 0)
			json_object_set_new(
			    packs, hlo_intern_printf("%" PRId64, ((Revision *)turns->pdata[i])->number),
			    json_stringn(packed.at, packed.n));
	}
	return results;
}

bool
report_make(Shell *shell, int64_t most_bytes, Report *report, GError **error)
{
	const LoadedModule *module = workspace_current(shell->workspace)->module;
	g_autoptr(Peaks) peaks = peaks_new();
	bool has_all_peaks = peaks_seek(peaks, shell->workspace, module, WORK_OF_PEAKS);
	json_auto_t *outline =
	    json_pack("{s:o, s:o}", "state", page_state(shell, false), "peaks", page_peaks(shell, peaks));
	json_auto_t *data = json_pack("{s:o, s:{}, s:s}", "outline", page_pack(outline), "packs", "note", "");
	g_autoptr(GBytes) empty = page_html(data);
	int64_t room = most_bytes - (int64_t)g_bytes_get_size(empty) - SPARE_BYTES;
	if (room < 0)
		return hlo_fail(error, "the list of revisions alone takes %s; allow more with :set report-kb",
		                words_bytes((int64_t)g_bytes_get_size(empty)).text);
	if (!add_packs(shell, json_object_get(data, "packs"), room, error))
		return false;
	*report = (Report){ .n_detailed = (int64_t)json_object_size(json_object_get(data, "packs")) };
	int64_t n_left = module->revisions->len - report->n_detailed;
	if (n_left)
		report->note = hlo_intern_printf("the details of %s are left out%s; :inspect shows them all",
		                                 words_count(n_left, "revision").text,
		                                 has_all_peaks ? "" : ", and some peaks");
	json_object_set_new(data, "note", json_string(report->note ? report->note : ""));
	report->page = page_html(data);
	return true;
}
