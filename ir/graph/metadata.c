#include "ir/graph/metadata.h"

#include "ir/graph/query.h"
#include "ir/text/scanner.h"

static const char *
table_name(const char *const *names, size_t count, int64_t id)
{
	return id >= 1 && (uint64_t)id <= count ? names[id - 1] : NULL;
}

int64_t
hlo_module_frame(const HloModule *module, int64_t frame, HloSourceLine *source)
{
	const HloLocationTables *tables = &module->tables;
	*source = (HloSourceLine){ 0 };
	if (frame < 1 || (uint64_t)frame > tables->n_frames)
		return 0;
	HloStackFrame row = tables->frames[frame - 1];
	if (row.location >= 1 && (uint64_t)row.location <= tables->n_locations) {
		const HloFileLocation *location = &tables->locations[row.location - 1];
		source->file = table_name(tables->files, tables->n_files, location->file);
		source->function = table_name(tables->functions, tables->n_functions, location->function);
		source->line = location->line;
		source->end_line = location->end_line;
		source->column = location->column;
		source->end_column = location->end_column;
	}
	/* XLA numbers a caller before its callees, so demanding that rules out loops. */
	return row.parent > 1 && row.parent <= frame ? row.parent - 1 : 0;
}

static bool
scan_string_field(Scanner *s, const char **field)
{
	HloText text;
	if (!scan_string(s, &text))
		return false;
	*field = text.n ? text.at : NULL;
	return true;
}

static bool
scan_field(Scanner *s, HloText key, HloMetadata *metadata)
{
	HloText ignored;
	if (hlo_text_is(key, "op_type"))
		return scan_string_field(s, &metadata->op_type);
	if (hlo_text_is(key, "op_name"))
		return scan_string_field(s, &metadata->op_name);
	if (hlo_text_is(key, "source_file"))
		return scan_string_field(s, &metadata->source.file);
	if (hlo_text_is(key, "source_line"))
		return scan_int(s, &metadata->source.line);
	if (hlo_text_is(key, "source_end_line"))
		return scan_int(s, &metadata->source.end_line);
	if (hlo_text_is(key, "source_column"))
		return scan_int(s, &metadata->source.column);
	if (hlo_text_is(key, "source_end_column"))
		return scan_int(s, &metadata->source.end_column);
	if (hlo_text_is(key, "stack_frame_id"))
		return scan_int(s, &metadata->frame);
	return scan_raw(s, &ignored);
}

HloMetadata
hlo_instr_metadata(const HloInstr *instr)
{
	HloMetadata metadata = { 0 };
	const HloAttr *attr = hlo_instr_attr(instr, HLO_ATTR_METADATA);
	if (!attr)
		return metadata;
	Scanner s = scanner_new(attr->text, NULL, NULL);
	HloText key;
	scan_take(&s, '{');
	while (scan_name(&s, "a key", &key) && scan_take(&s, '=') && scan_field(&s, key, &metadata))
		scan_take(&s, ',');

	HloSourceLine framed;
	hlo_module_frame(instr->computation->module, metadata.frame, &framed);
	if (framed.file)
		metadata.source = framed;
	/* PyTorch/XLA writes "function@file". */
	const char *file = metadata.source.file;
	size_t length = file && metadata.op_type && !framed.file ? strcspn(file, "@/") : 0;
	if (length && file[length] == '@' && file[length + 1]) {
		metadata.source.function = hlo_intern_string((HloText){ file, length });
		metadata.source.file = hlo_intern_string(hlo_text(file + length + 1));
	}
	return metadata;
}
