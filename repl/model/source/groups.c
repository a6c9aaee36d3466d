#include "repl/model/source/groups.h"

#include "ir/base/suggest.h"
#include "repl/model/workspace/state.h"

/* Smaller parts of a group go unmentioned. */
#define LEAST_SHARE 0.05

static const char *const grouping_names[] = { "instruction", "opcode", "computation", "source", "op_name",
	                                      "scope",       "phase",  "cause",       "axis",   "kind" };

const char *
grouping_name(Grouping grouping)
{
	return grouping_names[grouping];
}

Grouping
grouping_named(const char *name)
{
	Grouping grouping = 0;
	while (!g_str_equal(grouping_names[grouping], name))
		grouping++;
	return grouping;
}

Groups
groups_choose(RevisionView *view, Grouping asked, const char *open)
{
	Groups groups = { asked, asked, .open = open };
	if (!grouping_is_by_provenance(asked))
		return groups;
	HloSourceKinds kinds = hlo_source_kinds(view_provenances(view));
	if (!kinds.lines && !kinds.scopes && !kinds.phases)
		groups.by = BY_INSTRUCTION;
	else if (asked == BY_SOURCE && !kinds.user_lines && (kinds.scopes || !kinds.lines))
		groups.by = BY_SCOPE;
	else if (asked == BY_SCOPE && !kinds.scopes && kinds.lines)
		groups.by = BY_SOURCE;
	groups.scopes_are_functions = kinds.scopes_are_functions;
	groups.is_first_without_metadata =
	    groups.by == BY_INSTRUCTION &&
	    (!view->revision || g_hash_table_add(view->workspace->warned, view->revision->module));
	return groups;
}

void
groups_clear(Groups *groups)
{
	g_clear_pointer(&groups->rows, table_free);
}

/* Whole figures stay whole, and the parts still add up: each is the difference of two rounded running sums.
 */
static double
part_of(double figure, double from, double to)
{
	return isinf(figure) ? figure : round(figure * to) - round(figure * from);
}

static void
split_row(Table *rows, Row *row, const HloProvenances *all)
{
	size_t count = hlo_provenance_count(all, row->instr);
	g_autofree Cell *whole = g_memdup2(row->cells, rows->n_columns * sizeof(Cell));
	double from = 0, share;
	for (size_t place = 0; place < count; place++) {
		if (place)
			table_add(rows, row->instr);
		Row *part = place ? table_row(rows, rows->rows->len - 1) : row;
		part->minor = row->minor;
		row_set_provenance(part, hlo_provenance_at(all, row->instr, place, &share));
		double to = place + 1 < count ? from + share : 1;
		for (size_t i = 0; i < rows->n_columns; i++) {
			Cell cell = whole[i];
			part->cells[i] = (Cell){ part_of(cell.figure, from, to),
				                 { part_of(cell.bounds.least, from, to),
				                   part_of(cell.bounds.most, from, to) },
				                 cell.text,
				                 place ? json_incref(cell.json) : cell.json };
		}
		from = to;
	}
}

bool
table_split_by_provenance(Table *rows, GError **error)
{
	const HloProvenances *all = view_provenances(rows->view);
	for (guint i = 0, count = rows->rows->len; i < count; i++) {
		Row *row = table_row(rows, i);
		if (hlo_interrupted(error))
			return false;
		if (!row->source && hlo_provenance_count(all, row->instr) > 1)
			split_row(rows, row, all);
	}
	return true;
}

static const char *
key_of(const Row *row, Grouping by)
{
	if (row->argument && grouping_is_by_provenance(by))
		return by == BY_PHASE ? "arguments" : hlo_folded(view_scopes(row->view), row->argument);
	switch (by) {
	case BY_INSTRUCTION: return row_label(row);
	case BY_CAUSE:
	case BY_AXIS:
	case BY_KIND: return row->key;
	case BY_OPCODE: return row_opcode(row);
	case BY_COMPUTATION: return row_computation(row);
	case BY_OP_NAME: return row_op_name(row);
	case BY_SOURCE: return row_source(row);
	case BY_SCOPE: return hlo_folded(view_scopes(row->view), row_provenance(row).scope);
	default: return hlo_phase_name(row_provenance(row).phase);
	}
}

static const char *
row_key(const Row *row)
{
	return row->key;
}

/* What the rows of one group have in common, weighed by their leading figure. */
typedef struct {
	GHashTable *instrs, *scopes; /* sets */
	GHashTable *others;          /* from each line of a scope, or scope of a line, to its weight */
	double weight, inferred, phases[HLO_PHASE_RECOMPUTED + 1];
	bool is_argument;
} GroupTally;

static void
tally_free(void *data)
{
	GroupTally *tally = data;
	g_hash_table_unref(tally->instrs);
	g_hash_table_unref(tally->scopes);
	g_hash_table_unref(tally->others);
	g_free(tally);
}

static void
count_row(GHashTable *tallies, const Row *row, double weight, Grouping by)
{
	GroupTally *tally = g_hash_table_lookup(tallies, row->key);
	if (!tally) {
		tally = g_new(GroupTally, 1);
		*tally = (GroupTally){ g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
			               g_hash_table_new_full(NULL, NULL, NULL, g_free),
			               .is_argument = row->argument };
		g_hash_table_insert(tallies, (void *)row->key, tally);
	}
	g_hash_table_add(tally->instrs, (void *)row->instr);
	HloProvenance provenance =
	    row->argument ? (HloProvenance){ .scope = row->argument } : row_provenance(row);
	if (provenance.scope)
		g_hash_table_add(tally->scopes, (void *)provenance.scope);
	tally->weight += weight;
	tally->inferred += hlo_provenance_is_inferred(provenance) ? weight : 0;
	tally->phases[provenance.phase] += weight;
	bool shows_line = by == BY_SCOPE && hlo_source_kinds(view_provenances(row->view)).user_lines;
	const char *other = row->argument     ? NULL
	                    : by == BY_SOURCE ? key_of(row, BY_SCOPE)
	                    : shows_line      ? row_source(row)
	                                      : NULL;
	double *sum = other ? g_hash_table_lookup(tally->others, other) : NULL;
	if (other && !sum)
		g_hash_table_insert(tally->others, (void *)other, sum = g_new0(double, 1));
	if (sum)
		*sum += weight;
}

/* `n_more` gets how many of the others are worth a mention too. */
static const char *
heaviest_other(const GroupTally *tally, int64_t *n_more)
{
	const char *heaviest = NULL;
	double most = -1;
	int64_t n_notable = 0;
	GHashTableIter all;
	g_hash_table_iter_init(&all, tally->others);
	for (void *other, *sum; g_hash_table_iter_next(&all, &other, &sum);) {
		double weight = *(double *)sum;
		n_notable += weight > LEAST_SHARE * tally->weight;
		if (!heaviest || weight > most || (weight == most && strverscmp(other, heaviest) < 0)) {
			heaviest = other;
			most = weight;
		}
	}
	*n_more = MAX(n_notable - 1, 0);
	return heaviest;
}

static int64_t
count_repeats(const GroupTally *tally, const HloFolding *folding, const char *folded)
{
	int64_t count = 0;
	g_autoptr(GList) scopes = g_hash_table_get_keys(tally->scopes);
	for (const GList *item = scopes; item; item = item->next)
		count += hlo_folded(folding, item->data) == folded;
	return MAX(count, 1);
}

static const char *
with_repeats(const Table *groups, const char *name, int64_t repeats)
{
	const char *scope = hlo_folded_briefly(view_scopes(groups->view), name);
	return repeats > 1 ? hlo_intern_printf("%s, %s times", scope, words_number(repeats).text) : scope;
}

/* "backward", "33% forward, 67% backward; 10% inferred". `phases` gets the same shares. */
static Cell
remark_on(const GroupTally *tally, Grouping by, json_t *phases)
{
	g_autoptr(GString) remark = g_string_new(NULL);
	for (HloPhase phase = HLO_PHASE_FORWARD; phase <= HLO_PHASE_RECOMPUTED; phase++) {
		double share = tally->phases[phase] / tally->weight;
		if (share > 0)
			json_object_set_new(phases, hlo_phase_name(phase),
			                    json_real(round(1e4 * share) / 1e4));
		if (by == BY_PHASE || !(share >= LEAST_SHARE))
			continue;
		g_string_append(remark, remark->len ? ", " : "");
		if (share <= 1 - LEAST_SHARE)
			g_string_append_printf(remark, "%.0f%% ", 100 * share);
		g_string_append(remark, hlo_phase_name(phase));
	}
	return cell_text(remark->str);
}

static const char *
with_inference(const char *label, double inferred)
{
	if (inferred < LEAST_SHARE)
		return label;
	return inferred > 1 - LEAST_SHARE ? hlo_intern_printf("%s (inferred)", label)
	                                  : hlo_intern_printf("%s (%.0f%% inferred)", label, 100 * inferred);
}

static void
describe_group(Table *groups, Row *group, const GroupTally *tally, Grouping by)
{
	const char *key = groups_cell(groups, group, GROUPS_KEY)->text;
	int64_t n_more;
	const char *other = heaviest_other(tally, &n_more);
	bool key_is_scope = by == BY_SCOPE || tally->is_argument;
	const char *scope = key_is_scope ? key : other;
	int64_t repeats = scope ? count_repeats(tally, view_scopes(groups->view), scope) : 1;
	double inferred = tally->weight > 0 ? tally->inferred / tally->weight : 0;
	const char *label =
	    !key ? hlo_intern_printf("(no %s)", by == BY_SOURCE ? "line" : grouping_name(by))
	         : with_inference(with_repeats(groups, key, key_is_scope ? repeats : 1), inferred);
	const char *beside = other ? with_repeats(groups, other, key_is_scope ? 1 : repeats) : NULL;
	json_t *phases = json_object();
	*groups_cell(groups, group, GROUPS_LABEL) = cell_text(label);
	*groups_cell(groups, group, GROUPS_OTHER) =
	    cell_text(n_more ? hlo_intern_printf("%s and %" PRId64 " more", beside, n_more) : beside);
	*groups_cell(groups, group, GROUPS_REMARK) =
	    tally->is_argument && by != BY_PHASE ? cell_text("an argument") : remark_on(tally, by, phases);
	groups_cell(groups, group, GROUPS_DETAILS)->json =
	    json_pack("{s:o, s:o, s:I, s:o, s:f, s:b}", "source",
	              json_of_text(tally->is_argument ? NULL
	                           : by == BY_SOURCE  ? key
	                                              : other),
	              "scope", json_of_text(tally->is_argument || by == BY_PHASE ? NULL : scope), "repeats",
	              (json_int_t)repeats, "phases", phases, "inferred", round(1e4 * inferred) / 1e4,
	              "argument", tally->is_argument);
	if (other)
		groups->columns[groups->n_columns - N_GROUPS_COLUMNS + GROUPS_OTHER].heading =
		    by == BY_SOURCE ? "scope" : "source";
}

static void
describe_groups(Table *groups, const Table *rows, const GroupColumn *columns, int weighed, Grouping by)
{
	g_autoptr(GHashTable) tallies = g_hash_table_new_full(NULL, NULL, NULL, tally_free);
	/* The tiny part lets rows without a figure still vote. */
	for (guint i = 0; i < rows->rows->len; i++)
		count_row(tallies, table_row(rows, i),
		          weighed < 0 ? 1 : table_row(rows, i)->cells[weighed].figure + 1e-9, by);
	for (guint i = 0; i < groups->rows->len; i++) {
		Row *group = table_row(groups, i);
		const GroupTally *tally =
		    g_hash_table_lookup(tallies, groups_cell(groups, group, GROUPS_KEY)->text);
		describe_group(groups, group, tally, by);
		/* An instruction that was split among its callers still counts once. */
		for (size_t k = 0; k < groups->n_columns; k++)
			if (columns[k].from == GROUP_SIZE)
				group->cells[k] = cell_exactly(g_hash_table_size(tally->instrs));
	}
}

static Table *
make_groups(const Table *rows, const GroupColumn *columns, size_t n_columns, size_t leading, Grouping by)
{
	const GroupColumn shared[N_GROUPS_COLUMNS] = {
		[GROUPS_INSTRS] = { { .key = "instructions", .type = COLUMN_COUNT }, GROUP_SIZE },
		[GROUPS_KEY] = { { .key = "key", .type = COLUMN_TEXT }, GROUP_KEY },
		[GROUPS_LABEL] = { { .heading = grouping_name(by), .type = COLUMN_TEXT, .absent = "(none)" },
		                   GROUP_KEY },
		[GROUPS_OTHER] = { { .type = COLUMN_TEXT }, GROUP_BLANK },
		[GROUPS_REMARK] = { { .heading = "", .type = COLUMN_TEXT }, GROUP_BLANK },
		[GROUPS_DETAILS] = { { .type = COLUMN_JSON }, GROUP_BLANK },
	};
	g_autofree GroupColumn *all = g_new(GroupColumn, n_columns + N_GROUPS_COLUMNS);
	memcpy(all, columns, n_columns * sizeof *columns);
	memcpy(all + n_columns, shared, sizeof shared);
	Table *groups = table_group(rows, &(Column){ .text_of = row_key }, all, n_columns + N_GROUPS_COLUMNS);
	if (grouping_is_by_provenance(by))
		describe_groups(groups, rows, all, columns[leading].from, by);
	for (guint i = 0; i < groups->rows->len; i++) {
		Row *group = table_row(groups, i);
		const char *key = groups_cell(groups, group, GROUPS_KEY)->text;
		group->key = key ? key : "none";
	}
	TABLE_SORT(groups, leading, n_columns + GROUPS_KEY);
	return groups;
}

static bool
has_key(const Row *row, const void *typed)
{
	if (row->key && g_str_has_prefix(typed, ".../"))
		return g_str_has_suffix(row->key, (const char *)typed + strlen("..."));
	return row->key ? name_is_typed_as(row->key, typed) : g_str_equal(typed, "none");
}

static bool
open_group(const Groups *groups, Table *rows, GError **error)
{
	Suggestion suggestion = { .typed = groups->open };
	for (guint i = 0; i < rows->rows->len; i++) {
		const Row *row = table_row(rows, i);
		if (has_key(row, groups->open)) {
			table_keep(rows, has_key, groups->open);
			return true;
		}
		if (row->key && (i == 0 || row->key != table_row(rows, i - 1)->key))
			suggestion_consider(&suggestion, row->key);
	}
	g_autofree char *advice = suggestion_text(&suggestion, "", "without --open, they are all listed");
	return hlo_fail(error, "no row by %s is named '%s'; %s", grouping_name(groups->by), groups->open,
	                advice);
}

bool
groups_fill(Groups *groups, Table *rows, const GroupColumn *columns, size_t n_columns, size_t leading,
            GError **error)
{
	if (groups->asked == BY_INSTRUCTION)
		return true;
	if (grouping_is_by_provenance(groups->by) && !table_split_by_provenance(rows, error))
		return false;
	for (guint i = 0; i < rows->rows->len; i++) {
		if (hlo_interrupted(error))
			return false;
		table_row(rows, i)->key = cell_text(key_of(table_row(rows, i), groups->by)).text;
	}
	if (groups->open)
		return open_group(groups, rows, error);
	groups->rows = make_groups(rows, columns, n_columns, leading, groups->by);
	return true;
}
