/* The lines or scopes whose figures differ between two runs. */
#include "ir/graph/query.h"
#include "repl/model/source/line_match.h"
#include "repl/model/source/runs.h"

/* Smaller changes, as a share of the module's figure, are only in JSON. */
#define LEAST_SHARE 0.001
#define MOSTLY 0.75

/* Measured times differ by about this share of the whole from run to run. A larger change outranks all else.
 */
#define TIME_NOISE 0.02
#define TIME_WEIGHT 1000

enum { WEIGHT = N_FIGURES, KEY, LABEL, WHAT, DETAILS, N_COLUMNS };

/* One line, scope or argument of one run. */
typedef struct {
	MatchedLine line; /* without a frame for all but lines */
	const char *key;
	Cell figures[N_FIGURES];
	GHashTable *opcodes; /* from an opcode's name to its OpcodeUse */
} RunPart;

typedef struct {
	const HloInstr *largest;
	const HloInstr *last; /* that was counted */
	int64_t count;
	double work, flops;
} OpcodeUse;

typedef struct {
	GHashTable *by_key;
	GPtrArray *parts, *lines;
	double totals[N_FIGURES];
} RunParts;

static void
part_free(void *data)
{
	RunPart *part = data;
	g_hash_table_unref(part->line.features);
	g_hash_table_unref(part->opcodes);
	g_free(part);
}

static void
run_parts_clear(RunParts *run)
{
	g_clear_pointer(&run->by_key, g_hash_table_unref);
	g_clear_pointer(&run->parts, g_ptr_array_unref);
	g_clear_pointer(&run->lines, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunParts, run_parts_clear)

static void
add_features(RunPart *part, const HloInstr *instr, HloProvenance source)
{
	HloSourceLine at = hlo_frame_lead(source.stack)->at;
	uint64_t primitive = (uintptr_t)source.primitive,
	         columns = hlo_hash_mix(hlo_hash_mix(1, (uint64_t)at.column), (uint64_t)at.end_column);
	uint64_t features[] = { primitive, hlo_hash_mix(primitive, (uintptr_t)instr->shape->dims),
		                hlo_hash_mix(primitive, columns), columns };
	for (size_t i = 0; i < G_N_ELEMENTS(features) - (at.end_column ? 0 : 2); i++)
		g_hash_table_add(part->line.features, GSIZE_TO_POINTER(features[i]));
}

/* The user wrote none of these, and they come and go as fusions change. */
static bool
is_glue(const HloInstr *instr)
{
	return hlo_instr_only_names(instr) ||
	       IS_ONE_OF(instr->op, HLO_FUSION, HLO_CALL, HLO_BITCAST, HLO_RESHAPE, HLO_CONSTANT) ||
	       (instr->op == HLO_BROADCAST && instr->operands[0]->shape->rank == 0);
}

static void
add_opcode(RunPart *part, const Row *row)
{
	const HloInstr *instr = row->instr;
	if (is_glue(instr) || row->cells[FIGURE_PEAK].figure + row->cells[FIGURE_TIME].figure > 0)
		return;
	void *name = (void *)cell_text(hlo_instr_opcode_name(instr)).text;
	OpcodeUse *use = g_hash_table_lookup(part->opcodes, name);
	if (!use)
		g_hash_table_insert(part->opcodes, name, use = g_new0(OpcodeUse, 1));
	bool is_count = row->cells[FIGURE_COPIES].figure + row->cells[FIGURE_COLLECTIVES].figure > 0;
	use->count += !is_count && use->last != instr;
	use->last = instr;
	use->work += row->cells[FIGURE_FLOPS].figure + row->cells[FIGURE_ACCESSED].figure +
	             row->cells[FIGURE_SENT].figure;
	use->flops += row->cells[FIGURE_FLOPS].figure;
	use->largest =
	    use->largest && use->largest->shape->bytes >= instr->shape->bytes ? use->largest : instr;
}

static void
add_row(RunParts *run, const Row *row, Grouping by, const HloFolding *folding)
{
	HloProvenance source =
	    row->argument ? (HloProvenance){ .scope = row->argument } : row_provenance(row);
	bool is_line = by == BY_SOURCE && !row->argument;
	const char *key = is_line ? hlo_provenance_line(source) : hlo_folded(folding, source.scope);
	RunPart *part = g_hash_table_lookup(run->by_key, key);
	if (!part) {
		part = g_new(RunPart, 1);
		*part = (RunPart){ { is_line ? hlo_frame_lead(source.stack) : NULL,
			             g_hash_table_new(NULL, NULL), NULL },
			           key,
			           .opcodes = g_hash_table_new_full(NULL, NULL, NULL, g_free) };
		g_hash_table_insert(run->by_key, (void *)key, part);
		g_ptr_array_add(run->parts, part);
		if (part->line.frame)
			g_ptr_array_add(run->lines, &part->line);
	}
	for (Figure i = 0; i < N_FIGURES; i++) {
		cell_add(&part->figures[i], row->cells[i]);
		run->totals[i] += row->cells[i].figure;
	}
	add_opcode(part, row);
	if (part->line.frame && source.basis == HLO_FROM_ITSELF && row->instr->op != HLO_CONSTANT &&
	    row->cells[FIGURE_PEAK].figure == 0)
		add_features(part, row->instr, source);
}

static bool
read_parts(RunParts *run, RevisionView *view, Grouping by, const HloFolding *folding, GError **error)
{
	*run = (RunParts){ g_hash_table_new(NULL, NULL),
		           g_ptr_array_new_with_free_func(part_free),
		           g_ptr_array_new(),
		           { 0 } };
	g_autoptr(Table) rows = ask_figures(view, error);
	for (guint i = 0; rows && i < rows->rows->len; i++)
		add_row(run, table_row(rows, i), by, folding);
	return rows && !hlo_interrupted(error);
}

static const OpcodeUse *
use_of(const RunPart *part, const char *opcode)
{
	static const OpcodeUse none = { 0 };
	const OpcodeUse *use = part ? g_hash_table_lookup(part->opcodes, opcode) : NULL;
	return use ? use : &none;
}

/* The opcode of `part` whose work is furthest above that in `other`, or NULL. */
static const char *
most_gained(const RunPart *part, const RunPart *other, double *gain)
{
	const char *best = NULL;
	*gain = 0;
	g_autoptr(GList) names = part ? g_hash_table_get_keys(part->opcodes) : NULL;
	for (const GList *item = names; item; item = item->next) {
		double more = use_of(part, item->data)->work - use_of(other, item->data)->work;
		if (more > *gain || (best && more == *gain && strcmp(item->data, best) < 0)) {
			best = item->data;
			*gain = more;
		}
	}
	return best;
}

static const char *
words_uses(const char *opcode, const OpcodeUse *use)
{
	if (use->count > 1)
		return hlo_intern_printf("%s", words_count(use->count, opcode).text);
	return hlo_intern_printf("%s %s", strchr("aeio", *opcode) ? "an" : "a", opcode);
}

/* What happened to the opcode that accounts for most of the change; NULL if only the memory differs. */
static const char *
describe_change(const RunPart *before, const RunPart *after)
{
	double gain, loss;
	const char *gained = most_gained(after, before, &gain), *lost = most_gained(before, after, &loss);
	if (gained && lost && !use_of(before, gained)->largest && !use_of(after, lost)->largest)
		return hlo_intern_printf("%s became %s", words_uses(lost, use_of(before, lost)),
		                         words_uses(gained, use_of(after, gained)));
	const char *opcode = gain >= loss ? gained : lost;
	if (!opcode)
		return NULL;
	const OpcodeUse *old = use_of(before, opcode), *new = use_of(after, opcode);
	if (!old->largest || !new->largest)
		return hlo_intern_printf("%s %s", new->largest ? "gained" : "lost",
		                         words_uses(opcode, new->largest ? new : old));
	if (old->count != new->count)
		return hlo_intern_printf("%s became %s", words_count(old->count, opcode).text,
		                         words_number(new->count).text);
	const HloShape *was = old->largest->shape->plain, *is = new->largest->shape->plain;
	if (was != is && hlo_shape_is_array(was) && hlo_shape_is_array(is))
		return hlo_intern_printf("%s %s became %s", opcode, hlo_shape_text(was), hlo_shape_text(is));
	return hlo_intern_printf(old->flops == new->flops ? "%s moves %s data" : "%s does %s work", opcode,
	                         gain >= loss ? "more" : "less");
}

static const char *
label_of(const RunPart *before, const RunPart *after, Grouping by)
{
	const RunPart *either = after ? after : before;
	if (!either->key)
		return by == BY_SOURCE ? "(no line)" : "(no scope)";
	if (!before || !after)
		return hlo_intern_printf(after                ? "%s (new)"
		                         : either->line.frame ? "%s (of the first run)"
		                                              : "%s (gone)",
		                         either->key);
	if (before->key == after->key)
		return after->key;
	if (before->line.frame->file != after->line.frame->file)
		return hlo_intern_printf("%s (was %s)", after->key, before->key);
	return hlo_intern_printf("%s (was line %" PRId64 ")", after->key, before->line.frame->at.line);
}

static void
add_change(Table *changes, const RunPart *before, const RunPart *after, const double *totals, Grouping by)
{
	Cell cells[N_COLUMNS] = { 0 };
	bool is_exact = true;
	double peak_weight = 0;
	for (Figure i = 0; i < N_FIGURES; i++) {
		Cell old = before ? before->figures[i] : (Cell){ 0 },
		     new = after ? after->figures[i] : (Cell){ 0 };
		double change = totals[i] > 0 ? new.figure - old.figure : 0;
		cells[i] = (Cell){ .figure = change, .bounds = { change, change } };
		is_exact &= change == 0 || (bounds_are_exact(old.bounds) && bounds_are_exact(new.bounds));
		/* One copy of a scalar among few copies is no large change. */
		double weight = i == FIGURE_COPIES || i == FIGURE_COLLECTIVES ? LEAST_SHARE : 1 / totals[i];
		if (i == FIGURE_TIME)
			weight *= fabs(change) > TIME_NOISE * totals[i] ? TIME_WEIGHT : LEAST_SHARE;
		cells[WEIGHT].figure += change == 0 ? 0 : fabs(change) * weight;
		peak_weight += i == FIGURE_PEAK && change != 0 ? fabs(change) * weight : 0;
	}
	if (cells[WEIGHT].figure == 0)
		return;
	const char *what = describe_change(before, after);
	if (before && after && peak_weight > MOSTLY * cells[WEIGHT].figure)
		what = cells[FIGURE_PEAK].figure > 0 ? "holds more at the peak" : "holds less at the peak";
	if (!what && cells[FIGURE_TIME].figure != 0)
		what = "the same work, in another time";
	cells[KEY].text = after ? after->key : before->key;
	cells[LABEL] = cell_text(label_of(before, after, by));
	cells[WHAT] = cell_text(what && !is_exact ? hlo_intern_printf("%s, as far as known", what) : what);
	cells[DETAILS].json =
	    json_pack("{s:o, s:o, s:b}", "before", json_of_text(before ? before->key : NULL), "after",
	              json_of_text(after ? after->key : NULL), "exact", is_exact);
	memcpy(table_add(changes, NULL), cells, sizeof cells);
	Row *row = table_row(changes, changes->rows->len - 1);
	row->minor = cells[WEIGHT].figure < LEAST_SHARE;
	for (Figure i = 0; i < N_FIGURES && !row->minor; i++)
		if (cells[i].figure != 0)
			changes->columns[i].heading = figure_columns[i].heading;
}

static Table *
new_changes(Grouping by)
{
	Column columns[N_COLUMNS] = {
		[WEIGHT] = { .type = COLUMN_SHARE },
		[KEY] = { "key", .type = COLUMN_TEXT },
		[LABEL] = { NULL, grouping_name(by), .type = COLUMN_TEXT },
		[WHAT] = { "change", "", .type = COLUMN_TEXT },
		[DETAILS] = { .type = COLUMN_JSON },
	};
	for (Figure i = 0; i < N_FIGURES; i++)
		columns[i] =
		    (Column){ figure_columns[i].key, NULL, figure_columns[i].type, .is_change = true };
	Table *changes = TABLE_OF(columns);
	changes->grouped = true;
	return changes;
}

/* Lines go by their match, and all else by its key. */
static RunPart *
counterpart(const RunPart *part, const RunParts *other)
{
	return part->line.frame ? (RunPart *)part->line.other : g_hash_table_lookup(other->by_key, part->key);
}

bool
ask_changes(RunDiff *answer, Grouping by, GError **error)
{
	RevisionView *before = answer->diff->before.view, *after = answer->diff->after.view;
	/* The run that says less decides. */
	answer->groups = groups_choose(after, by, NULL);
	if (answer->groups.by == by)
		answer->groups = groups_choose(before, by, NULL);
	by = answer->groups.by;
	if (by == BY_INSTRUCTION)
		return true;
	g_autoptr(HloFolding) folding = hlo_folding_new();
	hlo_folding_merge(folding, view_scopes(before));
	hlo_folding_merge(folding, view_scopes(after));
	g_auto(RunParts) old = { 0 }, new = { 0 };
	if (!read_parts(&old, before, by, folding, error) || !read_parts(&new, after, by, folding, error))
		return false;
	match_lines(old.lines, new.lines);
	double totals[N_FIGURES];
	for (Figure i = 0; i < N_FIGURES; i++)
		totals[i] = fmax(old.totals[i], new.totals[i]);
	totals[FIGURE_TIME] *= view_timing(before) && view_timing(after);
	Table *changes = answer->groups.rows = new_changes(by);
	for (guint i = 0; i < new.parts->len; i++)
		add_change(changes, counterpart(new.parts->pdata[i], &old), new.parts->pdata[i], totals, by);
	for (guint i = 0; i < old.parts->len; i++)
		if (!counterpart(old.parts->pdata[i], &new))
			add_change(changes, old.parts->pdata[i], NULL, totals, by);
	TABLE_SORT(changes, WEIGHT, KEY);
	return true;
}
