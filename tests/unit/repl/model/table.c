#include "repl/model/table.h"

#include "tests/support/test.h"

enum { BYTES, OPCODE };

static const Column columns[] = {
	[BYTES] = { .type = COLUMN_BYTES },
	[OPCODE] = { .type = COLUMN_TEXT, .text_of = row_opcode },
};

static const char text[] =
    "ENTRY e { a = f32[2] parameter(0) b = f32[8] parameter(1) c = negate(b) d = negate(a) r = tuple(c, d) }";

/* The size of %b has no upper bound. */
static Table *
table_of_arrays(const HloModule *module)
{
	Table *table = TABLE_OF(columns);
	HLO_EACH_INSTR (instr, module->entry) {
		double bytes = (double)instr->shape->bytes;
		if (hlo_shape_is_array(instr->shape))
			table_add(table, instr)[BYTES] = g_str_equal(instr->name, "b")
			                                     ? cell_within(bytes, bounds_at_least(bytes))
			                                     : cell_exactly(bytes);
	}
	return table;
}

static void
assert_rows(const Table *table, const char *names)
{
	g_autoptr(GString) found = g_string_new(NULL);
	for (guint i = 0; i < table->rows->len; i++)
		g_string_append(found, table_row(table, i)->instr->name);
	g_assert_cmpstr(found->str, ==, names);
}

TEST(table, sorts_and_filters)
{
	g_autoptr(HloModule) module = test_module(text);
	g_autoptr(Table) table = table_of_arrays(module);
	TABLE_SORT(table, BYTES);
	assert_rows(table, "bcad");
	TABLE_SORT(table, OPCODE, BYTES);
	assert_rows(table, "cdba");
	g_autoptr(Filter) filter = filter_parse(NULL, (char *[]){ "op=parameter" }, 1, NULL);
	table_filter(table, filter);
	assert_rows(table, "ba");
}

TEST(table, groups_add_up_figures_and_bounds)
{
	static const GroupColumn totals[] = {
		{ { .type = COLUMN_TEXT }, GROUP_KEY },
		{ { .type = COLUMN_COUNT }, GROUP_SIZE },
		{ { .type = COLUMN_BYTES }, BYTES },
	};
	g_autoptr(HloModule) module = test_module(text);
	g_autoptr(Table) table = table_of_arrays(module);
	table_cut(table, 1);
	g_autoptr(Table) groups = TABLE_GROUP(table, &table->columns[OPCODE], totals);
	assert_rows(groups, "ac");
	const Cell *parameters = table_row(groups, 0)->cells, *negates = table_row(groups, 1)->cells;
	g_assert_cmpstr(parameters[0].text, ==, "parameter");
	g_assert_cmpfloat(parameters[1].figure, ==, 2);
	g_assert_cmpfloat(parameters[2].figure, ==, 40);
	g_assert_true(bounds_are_open(parameters[2].bounds));
	g_assert_true(bounds_are_exact(negates[2].bounds));
}
