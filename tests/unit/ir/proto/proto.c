#include "ir/proto/proto.h"

#include "ir/text/read.h"
#include "tests/support/test.h"

static GBytes *
sample(const char *name)
{
	g_autofree char *relative = g_strconcat("tests/data/protos/", name, NULL),
	                *path = test_source_path(relative);
	GBytes *bytes = hlo_read_bytes(path, NULL);
	g_assert_nonnull(bytes);
	return bytes;
}

/* Wraps the text so far in a field with a length. */
static void
wrap(GString *message, const char *before, uint8_t tag)
{
	g_autoptr(GString) head = g_string_append_c(g_string_new(before), (char)tag);
	size_t size = message->len;
	for (; size >= 0x80; size >>= 7)
		g_string_append_c(head, (char)(size | 0x80));
	g_string_append_c(head, (char)size);
	g_string_prepend_len(message, head->str, (gssize)head->len);
}

/* A module whose one instruction has these further fields. */
static GString *
module_around(GString *instr)
{
	g_string_prepend(instr, "\x0a\x01x\x12\x09parameter");
	wrap(instr, "\x0a\x01m", 0x12);
	wrap(instr, "\x0a\x01m", 0x1a);
	return instr;
}

TEST(proto, one_that_is_cut_anywhere_is_refused_or_whole)
{
	g_autoptr(GBytes) bytes = sample("snapshot.pb");
	g_auto(HloProtoModule) whole = { 0 };
	g_assert_true(hlo_read_proto(hlo_text_of(bytes), "whole", &whole, NULL));
	for (size_t size = 0; size < g_bytes_get_size(bytes); size += 7) {
		g_autoptr(GBytes) part = g_bytes_new(g_bytes_get_data(bytes, NULL), size);
		g_auto(HloProtoModule) cut = { 0 };
		g_autoptr(GError) error = NULL;
		if (hlo_read_proto(hlo_text_of(part), "cut", &cut, &error))
			g_assert_true(g_bytes_equal(cut.text, whole.text));
		else
			assert_contains(error->message, "cut");
	}
}

TEST(proto, an_unknown_field_of_an_instruction_gets_a_warning)
{
	g_autoptr(GString) bytes = module_around(g_string_new("\x1a\x02\x10\x0b\xc0\x07\x01"));
	g_auto(HloProtoModule) module = { 0 };
	g_assert_true(hlo_read_proto((HloText){ bytes->str, bytes->len }, "m", &module, NULL));
	assert_contains(g_bytes_get_data(module.text, NULL), "ROOT %x = f32[] parameter(0)");
	assert_contains(module.warning, "%x has the field 120");
}

TEST(proto, deep_shapes_are_refused)
{
	GString *shape = g_string_new("\x10\x0b");
	for (int depth = 0; depth < 3000; depth++)
		wrap(shape, "\x10\x0d", 0x22);
	wrap(shape, "", 0x1a);
	g_autoptr(GString) bytes = module_around(shape);
	g_auto(HloProtoModule) module = { 0 };
	g_autoptr(GError) error = NULL;
	g_assert_false(hlo_read_proto((HloText){ bytes->str, bytes->len }, "m", &module, &error));
	assert_contains(error->message, "nested more than 200 deep");
}

TEST(proto, text_that_starts_with_blank_lines_is_none)
{
	g_assert_false(hlo_is_proto(hlo_text("\n\n\nHloModule m\nENTRY e {\n x = f32[] parameter(0)\n}\n")));
}

TEST(proto, a_recovery_table_keeps_its_arrays_and_their_module)
{
	static const char scalar[] = "\x1a\x02\x10\x0b";
	g_autoptr(GString) table = module_around(g_string_new(scalar)),
	                   bytes = module_around(g_string_new(scalar));
	wrap(table, "\x0a\x03\x0a\x01o\x12\x05\x0a\x01n\x10\x02", 0x1a);
	wrap(table, "", 0x0a);
	/* The tag of field 20 takes two bytes. */
	wrap(table, "\xa2", 0x01);
	g_string_append_len(bytes, table->str, (gssize)table->len);
	g_auto(HloProtoModule) proto = { 0 };
	g_assert_true(hlo_read_proto((HloText){ bytes->str, bytes->len }, "m", &proto, NULL));
	assert_contains(g_bytes_get_data(proto.text, NULL),
	                "{\"o\"} : {\"n\" {2}}, \"HloModule m\\n\\nENTRY %m {");
	g_autoptr(HloModule) module = hlo_read_module(proto.text, "m", NULL);
	g_assert_nonnull(hlo_attrs_find(module->attrs, HLO_ATTR_ORIGIN_RECOVERY_TABLE));
}
