#include "repl/model/questions/log.h"

/* Each count is followed by the column of its change. */
enum {
	NUMBER,
	IDENTITY,
	PASS,
	INSTRS,
	INSTRS_CHANGE,
	COPIES,
	COPIES_CHANGE,
	COLLECTIVES,
	COLLECTIVES_CHANGE,
	REMARKS,
	STATE
};

static const Column columns[] = {
	[NUMBER] = { NULL, "  rev", .type = COLUMN_TEXT },
	[IDENTITY] = { NULL, NULL, .type = COLUMN_JSON },
	[PASS] = { "pass", "pass", .type = COLUMN_TEXT },
	[INSTRS] = { "instructions", "instructions", .type = COLUMN_COUNT },
	[INSTRS_CHANGE] = { NULL, NULL, .type = COLUMN_TEXT },
	[COPIES] = { "copies", "copies", .type = COLUMN_COUNT },
	[COPIES_CHANGE] = { NULL, NULL, .type = COLUMN_TEXT },
	[COLLECTIVES] = { "collectives", "collectives", .type = COLUMN_COUNT },
	[COLLECTIVES_CHANGE] = { NULL, NULL, .type = COLUMN_TEXT },
	[REMARKS] = { NULL, "", .type = COLUMN_TEXT },
	[STATE] = { NULL, NULL, .type = COLUMN_JSON },
};

/* A column of changes is shown only if it holds any. */
static void
set_count(Table *table, Cell *cells, size_t column, int64_t count, int64_t before)
{
	cells[column] = cell_exactly((double)count);
	if (count == before)
		return;
	g_autofree char *change =
	    g_strconcat(count > before ? "+" : "-", words_number(ABS(count - before)).text, NULL);
	cells[column + 1] = cell_text(change);
	table->columns[column + 1].heading = "";
}

static Cell
remarks_on(const Revision *revision, const json_t *tags)
{
	g_autoptr(GString) line = g_string_new(NULL);
	const Revision *parent = revision->parent;
	if (revision_interrupts_parent(revision))
		g_string_append_printf(line, "  from step %s of %" PRId64,
		                       words_number(revision->parent_cursor).text, parent->number);
	else if (parent && parent->number != revision->number - 1)
		g_string_append_printf(line, "  from %" PRId64, parent->number);
	if (revision_is_half_played(revision))
		g_string_append_printf(
		    line, "  %s at step %s of %s", revision->aborted ? "aborted" : "waiting",
		    words_number(revision->cursor).text, words_number(revision->steps).text);
	for (size_t i = 0; i < json_array_size(tags); i++)
		g_string_append_printf(line, "  [%s]", json_string_value(json_array_get(tags, i)));
	if (revision->gap)
		g_string_append_printf(line, "  after a gap: %s", revision->gap);
	return cell_text(g_strchug(line->str));
}

static void
add_revision(Table *table, const Revision *revision, bool is_current)
{
	const Revision *parent = revision->parent;
	json_t *tags = json_array();
	for (guint i = 0; i < revision->module->tags->len; i++) {
		const Tag *tag = revision->module->tags->pdata[i];
		if (tag->revision == revision->number)
			json_array_append_new(tags, json_string(tag->name));
	}
	/* A parent's counts are those at the end of its pass, so they say nothing about its middle. */
	InstrCounts now = revision->counts,
	            before = parent && !revision_interrupts_parent(revision) ? parent->counts : now;
	g_autofree char *number = g_strdup_printf("%c%4" PRId64, is_current ? '*' : ' ', revision->number);
	Cell *cells = table_add(table, NULL);
	cells[NUMBER] = cell_text(number);
	cells[PASS] = cell_text(revision->pass);
	set_count(table, cells, INSTRS, now.instructions, before.instructions);
	set_count(table, cells, COPIES, now.copies, before.copies);
	set_count(table, cells, COLLECTIVES, now.collectives, before.collectives);
	cells[REMARKS] = remarks_on(revision, tags);
	cells[IDENTITY].json = json_pack("{sI so}", "revision", (json_int_t)revision->number, "parent",
	                                 parent ? json_integer(parent->number) : json_null());
	cells[STATE].json =
	    json_pack("{sb sI sI sI sb so so so}", "current", is_current, "steps",
	              (json_int_t)revision->steps, "cursor", (json_int_t)revision->cursor, "parent_cursor",
	              (json_int_t)revision->parent_cursor, "aborted", revision->aborted != 0, "tags", tags,
	              "path", json_of_text(revision->path), "gap", json_of_text(revision->gap));
}

LogAnswer
ask_log(Revision *current, bool all)
{
	GPtrArray *every = current->module->revisions;
	g_autoptr(GPtrArray) listed = all ? g_ptr_array_ref(every) : revision_ancestry(current);
	LogAnswer answer = { TABLE_OF(columns), every->len - listed->len };
	for (guint i = 0; i < listed->len; i++)
		add_revision(answer.revisions, listed->pdata[i], listed->pdata[i] == current);
	return answer;
}
