/* A module's header, tables, computations and instructions. */
#include "ir/base/error.h"
#include "ir/base/limits.h"
#include "ir/proto/parts.h"
#include "ir/text/print.h"

enum {
	MODULE_NAME = 1,
	MODULE_ENTRY_NAME,
	MODULE_COMPUTATIONS,
	MODULE_SIGNATURE,
	MODULE_ENTRY_ID = 6,
	MODULE_SCHEDULE,
	MODULE_ALIASES,
	MODULE_DEVICES = 15,
	MODULE_FRAMES = 17,
	MODULE_DONORS,
	MODULE_FRONTEND,
	MODULE_RECOVERY_TABLE,
	MODULE_PAYLOADS = 22
};
enum {
	COMPUTATION_NAME = 1,
	COMPUTATION_INSTRS,
	COMPUTATION_ID = 5,
	COMPUTATION_ROOT,
	COMPUTATION_THREAD = 8
};

/* The fields below 100 that are not read. The last is a dot's old sparsity, and the others are long out of
 * use. */
static const uint32_t unread_fields[] = { 4, 5, 6, 10, 12, 39, 41, 42, 44, 53, 64, 83, 84, 86 };

const ProtoInstr *
proto_find_instr(const ProtoPrinter *printer, ProtoFile *file, int64_t id)
{
	const ProtoInstr *found = g_hash_table_lookup(printer->instrs, GUINT_TO_POINTER((uint32_t)id));
	if (!found)
		proto_fail(file, NULL, "instruction %" PRId64 " is needed before it is defined", id);
	return found;
}

static const char *
keep_name(ProtoPrinter *printer, HloText name, const char *stem, int64_t id)
{
	size_t start = printer->out->len;
	proto_append_name(
	    printer->out,
	    name.n ? name : hlo_text(hlo_arena_printf(&printer->arena, "%s.%" PRIu32, stem, (uint32_t)id)));
	return hlo_arena_string(&printer->arena,
	                        (HloText){ printer->out->str + start, printer->out->len - start });
}

static void
warn_of_unknown_fields(ProtoPrinter *printer, const Proto *instr, const char *name)
{
	uint32_t unknown = instr->too_high;
	for (size_t i = 0; i < G_N_ELEMENTS(unread_fields); i++)
		unknown = proto_has(instr, unread_fields[i]) ? unread_fields[i] : unknown;
	if (unknown && !printer->warning)
		printer->warning =
		    g_strdup_printf("%%%s has the field %u, which hlosh does not know and leaves out; it may "
		                    "change the meaning, so compare with a dump as text",
		                    name, unknown);
}

static void
append_constant(GString *out, const Proto *instr)
{
	g_auto(HloArena) arena = { 0 };
	g_autoptr(HloValue) value =
	    proto_has(instr, INSTR_LITERAL) ? proto_literal(instr, proto_bytes(instr, INSTR_LITERAL)) : NULL;
	size_t to = out->len;
	if (value)
		hlo_literal_append(out, hlo_value_to_literal(&arena, value));
	else
		g_string_append(out, "{...}");
	/* As in XLA's own text, a negative zero is "-0". */
	for (const char *from = out->str + to; *from;) {
		bool is_zero = *from == '-' && g_str_has_prefix(from, "-0.0") && !g_ascii_isalnum(from[4]);
		out->str[to++] = *from;
		from += is_zero ? strlen("-0.") : 1;
	}
	g_string_truncate(out, to);
}

static bool
still_fits(const GString *out, ProtoFile *file)
{
	if (out->len > HLO_MAX_TEXT_BYTES)
		proto_fail(file, NULL, "as text it is over %d MiB, which is hlosh's limit",
		           HLO_MAX_TEXT_BYTES >> 20);
	return !file->fault;
}

static ProtoInstr *
append_instr(ProtoPrinter *printer, const Proto *computation, HloText bytes)
{
	GString *out = printer->out;
	Proto instr;
	proto_open_within(&instr, computation, bytes);
	uint32_t id = (uint32_t)proto_int(&instr, INSTR_ID);
	ProtoInstr *made = hlo_arena_new(&printer->arena, ProtoInstr, 1);
	made->start = out->len;
	proto_put(out, id == (uint32_t)proto_int(computation, COMPUTATION_ROOT) ? "  ROOT %" : "  %");
	made->name = keep_name(printer, proto_bytes(&instr, INSTR_NAME), "unnamed", id);
	made->shape = proto_shape_text(printer, &instr, proto_bytes(&instr, INSTR_SHAPE));
	g_string_append_c(proto_put(proto_put(out, " = "), made->shape), ' ');
	proto_append_name(out, proto_bytes(&instr, INSTR_OPCODE));
	g_string_append_c(out, '(');
	HloOpcode op = hlo_opcode_from_name(proto_bytes(&instr, INSTR_OPCODE));
	if (op == HLO_PARAMETER)
		hlo_int_append(out, proto_int(&instr, INSTR_PARAMETER_NUMBER));
	if (op == HLO_CONSTANT)
		append_constant(out, &instr);
	const char *first_shape = "token[]";
	PROTO_EACH_INT (item, &instr, INSTR_OPERANDS) {
		const ProtoInstr *operand = proto_find_instr(printer, instr.file, item.value);
		if (!operand || !still_fits(out, instr.file))
			break;
		first_shape = item.index ? first_shape : operand->shape;
		proto_put(proto_put(out, item.index ? ", %" : "%"), operand->name);
	}
	g_string_append_c(out, ')');
	proto_append_attributes(printer, &instr, op, first_shape);
	made->end = g_string_append_c(out, '\n')->len;
	warn_of_unknown_fields(printer, &instr, made->name);
	g_hash_table_insert(printer->instrs, GUINT_TO_POINTER(id), made);
	return made;
}

/* The lines from `start` on are in stored order, which is often not that of the schedule. */
static void
put_in_sequence(ProtoPrinter *printer, const Proto *computation, HloText sequence, size_t start)
{
	Proto ids;
	proto_open_within(&ids, computation, sequence);
	g_autoptr(GString) ordered = g_string_sized_new(printer->out->len - start);
	PROTO_EACH_INT (id, &ids, 1) {
		ProtoInstr *instr = (ProtoInstr *)proto_find_instr(printer, ids.file, id.value);
		if (instr && !instr->is_placed)
			g_string_append_len(ordered, printer->out->str + instr->start,
			                    (gssize)(instr->end - instr->start));
		if (instr)
			instr->is_placed = true;
	}
	if (ordered->len == printer->out->len - start)
		memcpy(printer->out->str + start, ordered->str, ordered->len);
	else
		proto_fail(ids.file, NULL, "the schedule leaves out an instruction");
}

static void
append_computation(ProtoPrinter *printer, const Proto *computation, bool is_entry, const HloText *sequence)
{
	GString *out = printer->out;
	int64_t id = proto_int(computation, COMPUTATION_ID);
	proto_put(out, is_entry ? "\nENTRY %" : "\n%");
	proto_put(proto_put(out, g_hash_table_lookup(printer->computations, &id)), " {\n");
	size_t start = out->len;
	g_hash_table_remove_all(printer->instrs);
	for (ProtoList item = proto_list(computation, COMPUTATION_INSTRS);
	     still_fits(out, computation->file) && !hlo_interrupted(NULL) && proto_list_next(&item);)
		append_instr(printer, computation, item.field.bytes);
	proto_find_instr(printer, computation->file, proto_int(computation, COMPUTATION_ROOT));
	if (sequence)
		put_in_sequence(printer, computation, *sequence, start);
	g_string_append_c(out, '}');
	HloText thread = proto_bytes(computation, COMPUTATION_THREAD);
	if (thread.n && !hlo_text_is(thread, "main"))
		hlo_string_append(g_string_append(out, ", execution_thread="), thread);
	g_string_append_c(out, '\n');
}

static void
append_aliases(GString *out, const Proto *module, uint32_t number)
{
	Proto list, entry;
	proto_open_field(&list, module, number);
	PROTO_EACH (item, &list, 1) {
		proto_open_within(&entry, &list, item.field.bytes);
		g_string_append(out, item.index                ? ", "
		                     : number == MODULE_DONORS ? ", buffer_donor={ "
		                                               : ", input_output_alias={ ");
		uint32_t parameter = number == MODULE_DONORS ? 1 : 2;
		if (number == MODULE_ALIASES) {
			proto_append_ints(g_string_append_c(out, '{'), &entry, 1);
			g_string_append(out, "}: ");
		}
		g_string_append_printf(out, "(%" PRId64 ", {", proto_int(&entry, parameter));
		proto_append_ints(out, &entry, parameter + 1);
		g_string_append(out, number == MODULE_DONORS     ? "})"
		                     : proto_int(&entry, 4) == 2 ? "}, must-alias)"
		                                                 : "}, may-alias)");
	}
	g_string_append(out, proto_has(&list, 1) ? " }" : "");
}

static void
append_header(ProtoPrinter *printer, const Proto *module)
{
	GString *out = printer->out;
	Proto part;
	proto_append_name(g_string_append(out, "HloModule "), proto_bytes(module, MODULE_NAME));
	g_string_append(out, proto_has(module, MODULE_SCHEDULE) ? ", is_scheduled=true" : "");
	append_aliases(out, module, MODULE_ALIASES);
	append_aliases(out, module, MODULE_DONORS);
	proto_open_field(&part, module, MODULE_SIGNATURE);
	if (proto_has(&part, 2)) {
		g_string_append(out, ", entry_computation_layout={(");
		PROTO_EACH (shape, &part, 1)
			g_string_append_printf(out, "%s%s", shape.index ? ", " : "",
			                       proto_shape_text(printer, &part, shape.field.bytes));
		g_string_append_printf(out, ")->%s}",
		                       proto_shape_text(printer, &part, proto_bytes(&part, 2)));
	}
	proto_open_field(&part, module, MODULE_DEVICES);
	if (proto_int(&part, 1) > 1)
		g_string_append_printf(out, ", replica_count=%" PRId64, proto_int(&part, 1));
	if (proto_int(&part, 2) > 1)
		g_string_append_printf(out, ", num_partitions=%" PRId64, proto_int(&part, 2));
	proto_open_field(&part, module, MODULE_FRONTEND);
	if (proto_has(&part, 1))
		proto_append_dictionary(g_string_append(out, ", frontend_attributes="), &part);
}

/* How to get each value of the user's program back from those that passes left. */
static void
append_recovery_table(ProtoPrinter *printer, const Proto *module)
{
	enum { ENTRY_OLD = 1, ENTRY_NEW, ENTRY_MODULE };
	GString *out = printer->out;
	Proto table, entry, part;
	proto_open_field(&table, module, MODULE_RECOVERY_TABLE);
	PROTO_EACH (item, &table, 1) {
		g_string_append(out, item.index ? "\n  " : ", origin_recovery_table={\n  ");
		proto_open_within(&entry, &table, item.field.bytes);
		for (uint32_t side = ENTRY_OLD; side <= ENTRY_NEW; side++) {
			proto_open_field(&part, &entry, side);
			proto_append_original_array(g_string_append(out, side == ENTRY_NEW ? " : " : ""),
			                            &part, 1);
		}
		if (!proto_has(&entry, ENTRY_MODULE) || !still_fits(out, module->file))
			continue;
		proto_open_field(&part, &entry, ENTRY_MODULE);
		g_autoptr(GString) text = proto_module_text(&part, false, &printer->warning);
		hlo_string_append(g_string_append(out, ", "), (HloText){ text->str, text->len });
	}
	g_string_append(out, proto_has(&table, 1) ? "\n}" : "");
}

static void
append_tables(GString *out, const Proto *tables)
{
	enum { FILES = 1, FUNCTIONS, LOCATIONS, FRAMES };
	static const char *const titles[] = {
		[FILES] = "FileNames", "FunctionNames", "FileLocations", "StackFrames"
	};
	for (uint32_t table = FILES; table <= FRAMES && proto_has(tables, FRAMES); table++) {
		g_string_append_printf(out, "\n%s\n", titles[table]);
		PROTO_EACH (item, tables, table) {
			Proto row;
			proto_open_within(&row, tables, table >= LOCATIONS ? item.field.bytes : hlo_text(""));
			g_string_append_printf(out, "%zu ", item.index + 1);
			if (table == LOCATIONS)
				g_string_append_printf(
				    out,
				    "{file_name_id=%" PRId64 " function_name_id=%" PRId64 " line=%" PRId64
				    " end_line=%" PRId64 " column=%" PRId64 " end_column=%" PRId64 "}",
				    proto_int(&row, 1), proto_int(&row, 2), proto_int(&row, 3),
				    proto_int(&row, 5), proto_int(&row, 4), proto_int(&row, 6));
			else if (table == FRAMES)
				g_string_append_printf(
				    out, "{file_location_id=%" PRId64 " parent_frame_id=%" PRId64 "}",
				    proto_int(&row, 1), saturating_sum(proto_int(&row, 2), 1));
			else
				hlo_string_append(out, item.field.bytes);
			g_string_append_c(out, '\n');
		}
	}
}

static int64_t *
keep_id(ProtoPrinter *printer, int64_t id)
{
	return hlo_arena_copy(&printer->arena, &id, sizeof id);
}

static void
append_module(ProtoPrinter *printer, const Proto *module, bool is_outermost)
{
	Proto part, entry;
	PROTO_EACH (payload, module, MODULE_PAYLOADS)
		g_array_append_val(printer->payloads, payload.field.bytes);
	g_autoptr(GHashTable) sequences = g_hash_table_new(g_int64_hash, g_int64_equal);
	proto_open_field(&part, module, MODULE_SCHEDULE);
	PROTO_EACH (item, &part, 1) {
		proto_open_within(&entry, &part, item.field.bytes);
		HloText sequence = proto_bytes(&entry, 2);
		g_hash_table_insert(sequences, keep_id(printer, proto_int(&entry, 1)),
		                    hlo_arena_copy(&printer->arena, &sequence, sizeof sequence));
	}
	PROTO_EACH (item, module, MODULE_COMPUTATIONS) {
		proto_open_within(&part, module, item.field.bytes);
		int64_t id = proto_int(&part, COMPUTATION_ID);
		g_hash_table_insert(
		    printer->computations, keep_id(printer, id),
		    (void *)keep_name(printer, proto_bytes(&part, COMPUTATION_NAME), "computation", id));
		g_string_truncate(printer->out, 0);
	}
	append_header(printer, module);
	/* XLA nests them one deep, and each further level would double the escapes. */
	if (is_outermost)
		append_recovery_table(printer, module);
	g_string_append_c(printer->out, '\n');
	proto_open_field(&part, module, MODULE_FRAMES);
	append_tables(printer->out, &part);
	int64_t entry_id = proto_int(module, MODULE_ENTRY_ID);
	if (!g_hash_table_contains(printer->computations, &entry_id))
		proto_fail(module->file, NULL, "its entry computation is missing, so it may be cut off");
	PROTO_EACH (item, module, MODULE_COMPUTATIONS) {
		proto_open_within(&part, module, item.field.bytes);
		int64_t id = proto_int(&part, COMPUTATION_ID);
		append_computation(printer, &part, id == entry_id, g_hash_table_lookup(sequences, &id));
	}
}

GString *
proto_module_text(const Proto *module, bool is_outermost, char **warning)
{
	g_autoptr(GHashTable) computations = g_hash_table_new(g_int64_hash, g_int64_equal),
	                      instrs = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) payloads = g_array_new(FALSE, FALSE, sizeof(HloText));
	ProtoPrinter printer = { g_string_new(NULL), .computations = computations, .instrs = instrs,
		                 .payloads = payloads, .warning = *warning };
	append_module(&printer, module, is_outermost);
	*warning = printer.warning;
	hlo_table_clear(&printer.shapes);
	hlo_arena_clear(&printer.arena);
	return printer.out;
}
