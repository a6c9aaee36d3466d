/* Sorts lines into modules. Each writer of a log has its own, so interleaved modules never mix. A line that
 * looks like HLO stays where it may be a typo, so that the reader reports it. */
#include "ir/paste/parts.h"

typedef struct PasteWriter {
	PastePiece *piece; /* NULL between modules */
	PasteLine
	    opening;  /* waits for an instruction to show that it opens a computation; its text may be NULL */
	bool skipped; /* a line of something else came after the last one of the piece */
	const char *shape, *metadata; /* what an out-of-memory message gave ahead of its instruction */
} PasteWriter;

void
piece_free(void *piece)
{
	g_array_unref(((PastePiece *)piece)->lines);
	g_free(piece);
}

/* Only the first line of a long message has a prefix. */
static PasteWriter *
writer_of(PasteSearch *search, const PasteLine *line)
{
	if (!*line->writer && search->last_writer)
		return search->last_writer;
	PasteWriter *writer = g_hash_table_lookup(search->writers, line->writer);
	if (!writer)
		g_hash_table_insert(search->writers, (void *)line->writer, writer = g_new0(PasteWriter, 1));
	return writer;
}

static PasteLine *
last_line(const PastePiece *piece)
{
	return piece ? piece_line(piece, piece->lines->len - 1) : NULL;
}

static void
keep(PasteSearch *search, PasteWriter *writer, PasteLine line)
{
	if (!writer->piece) {
		writer->piece = g_new(PastePiece, 1);
		*writer->piece = (PastePiece){ g_array_new(FALSE, FALSE, sizeof line),
			                       .string_line = search->string_line };
		g_ptr_array_add(search->pieces, writer->piece);
	}
	PastePiece *piece = writer->piece;
	bool is_entry = line.kind == LINE_OPEN && MATCHES("\\s*ENTRY\\s", line.text);
	line.is_loose = !piece->is_open && IS_ONE_OF(line.kind, LINE_INSTR, LINE_QUOTED);
	piece->has_header |= line.kind == LINE_HEADER;
	piece->has_tables |= line.kind == LINE_TABLE;
	piece->has_computation |= line.kind == LINE_OPEN;
	piece->has_instr |= IS_ONE_OF(line.kind, LINE_INSTR, LINE_QUOTED, LINE_OPEN);
	piece->is_elided |= line.kind == LINE_ELLIPSIS;
	piece->entry_is_closed |= (line.kind == LINE_CLOSE && piece->is_in_entry) ||
	                          (is_entry && g_str_has_suffix(line.text, "}") && !line.depth);
	if (IS_ONE_OF(line.kind, LINE_OPEN, LINE_CLOSE)) {
		piece->is_open = line.kind == LINE_OPEN && (line.depth || !g_str_has_suffix(line.text, "}"));
		piece->is_in_entry = is_entry && piece->is_open;
	}
	g_array_append_val(piece->lines, line);
	writer->skipped = false;
	const PastePiece *latest = search->last_writer ? search->last_writer->piece : NULL;
	if (piece->has_header || piece->has_computation || !latest ||
	    !(latest->has_header || latest->has_computation))
		search->last_writer = writer;
}

static void
skip(PasteSearch *search, PasteWriter *writer, const PasteLine *line)
{
	const char *text = line->text + strspn(line->text, " \t");
	if (g_str_has_prefix(text, "Shape: "))
		writer->shape = text + strlen("Shape: ");
	if (g_str_has_prefix(text, "Operator: ") && !outline_depth(text))
		writer->metadata = text + strlen("Operator: ");
	writer->skipped = true;
	paste_skip(search, search->string_line ? search->string_line : line->number);
}

static void
drop_opening(PasteSearch *search, PasteWriter *writer)
{
	if (writer->opening.text)
		skip(search, writer, &writer->opening);
	writer->opening.text = NULL;
}

/* The line goes on with the instruction or header before it. */
static bool
continues(const PastePiece *piece, const PasteLine *line)
{
	const PasteLine *last = last_line(piece);
	if (!last || !IS_ONE_OF(last->kind, LINE_INSTR, LINE_HEADER, LINE_COMMENT) ||
	    IS_ONE_OF(line->kind, LINE_HEADER, LINE_ELLIPSIS) || (*line->site && line->site != last->site))
		return false;
	if (last->depth > 0 && last->kind != LINE_COMMENT)
		return !MATCHES("(?s).*(?:\\.\\.\\.|\xe2\x80\xa6|(?i)truncated\\W*)$",
		                last->text + MAX(strlen(last->text), 16) - 16) &&
		       (piece->is_open || line->kind == LINE_SUSPECT);
	if (last->kind == LINE_COMMENT)
		return MATCHES("\\s*/\\*", last->text) && !strstr(last->text, "*/");
	return line->kind == LINE_SUSPECT &&
	       (g_str_has_suffix(last->text, ",") || line->text[strspn(line->text, " \t")] == ',');
}

static void
join(PasteSearch *search, PasteLine *last, const PasteLine *line)
{
	enum { LONGEST_JOINED = 1 << 16 };
	size_t length = strlen(last->text);
	uint32_t n_ends = line->number - last->number;
	for (const char *at = last->text; (at = strchr(at, '\n')); at++)
		n_ends--;
	g_autofree char *ends = g_strnfill(MIN(n_ends, LONGEST_JOINED), '\n');
	last->text = hlo_arena_printf(&search->arena, "%s%s%s", last->text, ends, line->text);
	last->depth += line->depth;
	last->is_unended = line->is_unended;
	/* Joining costs the whole length each time, so a very long one goes on as lines that are kept as they
	 * are. */
	if (length > LONGEST_JOINED)
		last->kind = LINE_SUSPECT;
}

/* An old out-of-memory message gives the shape and the metadata on lines of their own. */
static void
complete_label(PasteSearch *search, PasteWriter *writer, PasteLine *line)
{
	InstrOutline outline = outline_instr(line->text);
	if (!outline.shape.n && outline.opcode.n && writer->shape)
		line->text = hlo_arena_printf(&search->arena, "%.*s = %s %s", HLO_TEXT_ARGS(outline.name),
		                              writer->shape, outline.opcode.at);
	if (writer->metadata && !line->depth && !strstr(line->text, "metadata="))
		line->text =
		    hlo_arena_printf(&search->arena, "%s, metadata={%s}", line->text, writer->metadata);
	writer->shape = writer->metadata = NULL;
}

static void
take_instr(PasteSearch *search, PasteWriter *writer, PasteLine line)
{
	if (writer->opening.text && line.kind == LINE_INSTR) {
		keep(search, writer, writer->opening);
		writer->opening.text = NULL;
	}
	drop_opening(search, writer);
	PastePiece *piece = writer->piece;
	if (line.kind == LINE_QUOTED && piece &&
	    (piece->is_open || (piece->has_header && !piece->entry_is_closed))) {
		/* Within a module, it is another message or else a typo. */
		if (*line.site && line.site != last_line(piece)->site) {
			skip(search, writer, &line);
			return;
		}
		line.column -= (uint32_t)(strstr(line.sentence, line.text) - line.sentence);
		line.text = line.sentence;
		line.kind = LINE_SUSPECT;
	} else if (line.kind == LINE_QUOTED) {
		complete_label(search, writer, &line);
		paste_note_removed(search, "the words around an instruction");
	}
	if (piece && piece->entry_is_closed && !piece->is_open &&
	    (writer->skipped || line.kind == LINE_QUOTED))
		writer->piece = NULL;
	keep(search, writer, line);
}

static void
take_opening(PasteSearch *search, PasteWriter *writer, PasteLine line)
{
	drop_opening(search, writer);
	if (writer->piece && writer->piece->entry_is_closed && writer->skipped)
		writer->piece = NULL;
	const PastePiece *piece = writer->piece;
	if ((piece && piece->has_header && !piece->entry_is_closed) ||
	    !MATCHES("\\s*+[\\w.-]++\\s*+\\{$", line.text))
		keep(search, writer, line);
	else
		writer->opening = line;
}

static bool
belongs(const PasteWriter *writer, const PasteLine *line)
{
	const PastePiece *piece = writer->piece;
	if (line->kind == LINE_TABLE)
		return piece ? !piece->has_instr && (piece->has_tables || strstr(line->text, "FileNames"))
		             : strstr(line->text, "FileNames") != NULL;
	if (!piece || line->kind == LINE_OTHER ||
	    (*line->site && line->site != last_line(piece)->site && line->kind != LINE_CLOSE))
		return false;
	if (piece->is_open)
		return true;
	if (line->kind == LINE_CLOSE)
		return !writer->skipped || !piece->entry_is_closed;
	if (piece->entry_is_closed)
		return line->kind == LINE_COMMENT && !writer->skipped;
	return line->kind != LINE_SUSPECT ||
	       (piece->has_header && MATCHES("\\s*+(?:[%{}]|ROOT\\s|.*\\{$|.*" PASTE_TYPE ")", line->text));
}

void
pieces_take(PasteSearch *search, PasteLine line)
{
	PasteWriter *writer = writer_of(search, &line);
	if (writer->piece && writer->piece->string_line != search->string_line)
		writer->piece = NULL;
	if (line.kind == LINE_BLANK)
		return;
	if (continues(writer->piece, &line)) {
		join(search, last_line(writer->piece), &line);
	} else if (line.kind == LINE_HEADER) {
		drop_opening(search, writer);
		writer->piece = NULL;
		keep(search, writer, line);
	} else if (line.kind == LINE_OPEN) {
		take_opening(search, writer, line);
	} else if (IS_ONE_OF(line.kind, LINE_INSTR, LINE_QUOTED)) {
		take_instr(search, writer, line);
	} else if (line.kind == LINE_ELLIPSIS && writer->opening.text) {
		keep(search, writer, writer->opening);
		writer->opening.text = NULL;
		keep(search, writer, line);
	} else if (!writer->opening.text && belongs(writer, &line)) {
		keep(search, writer, line);
	} else {
		if (line.kind != LINE_COMMENT)
			drop_opening(search, writer);
		skip(search, writer, &line);
	}
}
