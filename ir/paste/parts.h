/* The steps of hlo_find_modules. Private to ir/paste/. */
#ifndef HLOSH_IR_PASTE_PARTS_H
#define HLOSH_IR_PASTE_PARTS_H

#include "ir/graph/query.h"
#include "ir/paste/paste.h"

typedef enum {
	LINE_OTHER,
	LINE_BLANK,
	LINE_COMMENT,
	LINE_ELLIPSIS,
	LINE_SUSPECT, /* it has HLO's signs, so it continues a line or holds a typo */
	LINE_HEADER,
	LINE_TABLE,
	LINE_OPEN,
	LINE_CLOSE,
	LINE_INSTR,
	LINE_QUOTED, /* an instruction, taken out of a sentence */
} PasteLineKind;

/* A line without its decorations. Its strings last as long as the search's arena. */
typedef struct {
	PasteLineKind kind;
	char *text;
	char *sentence;          /* of LINE_QUOTED: the whole line */
	uint32_t number, column; /* where `text` stood; the column counts from 0 */
	const char *writer,
	    *site; /* interned: the process and thread, and the line that logged it; "" without a prefix */
	int depth; /* of the brackets that it leaves open */
	bool is_unended;            /* the text stops here without a line end */
	bool is_loose;              /* an instruction outside any computation */
	const char *before, *after; /* what mending adds around it, or NULL */
} PasteLine;

/* The lines of one module. */
typedef struct {
	GArray *lines; /* of PasteLine */
	bool has_header, has_tables, has_computation, has_instr, entry_is_closed;
	bool is_open, is_in_entry; /* after its last line */
	bool is_elided;
	const char *tail;     /* what mending adds after its last line */
	uint32_t string_line; /* of the string that it stood in, whose own lines are then counted; or 0 */
} PastePiece;

typedef struct {
	HloArena arena;
	PasteReport *report;
	GPtrArray *pieces;
	GHashTable *writers;
	struct PasteWriter *last_writer;
	uint32_t string_line; /* of the string that is being read, or 0 */
} PasteSearch;

static inline PasteLine *
piece_line(const PastePiece *piece, guint i)
{
	return &g_array_index(piece->lines, PasteLine, i);
}

/* paste.c */

/* Compiles the pattern once, into `*regex`. `end` may be NULL, and gets where a match from the start ends. */
bool paste_matches(GRegex **regex, const char *pattern, const char *text, size_t *end);

#define MATCHES_TO(pattern, text, end)                                                                       \
	__extension__({                                                                                      \
		static GRegex *regex_;                                                                       \
		paste_matches(&regex_, pattern, text, end);                                                  \
	})
#define MATCHES(pattern, text) MATCHES_TO(pattern, text, NULL)

#define PASTE_NAME "%?[A-Za-z_][\\w.-]*+"
#define PASTE_TYPE "(?:pred|token|opaque|bf16|[sufc]\\d+\\w*+)\\["
#define PASTE_SHAPE_START "(?:" PASTE_TYPE "|(?:\\(\\s*+)++(?:" PASTE_TYPE "|\\)))"

void paste_note_removed(PasteSearch *search, const char *what);
void paste_assume(PasteSearch *search, const char *format, ...) G_GNUC_PRINTF(2, 3);
void paste_skip(PasteSearch *search, uint32_t number);

/* lines.c: calls pieces_take for each line. Fails only on Ctrl-C. */
bool lines_read(PasteSearch *search, const char *text, GError **error);

/* Two writers' prefixes stand in the text, so its lines may be interleaved. */
bool lines_have_two_writers(const char *text);

/* pieces.c */
void pieces_take(PasteSearch *search, PasteLine line);
void piece_free(void *piece);

/* mend.c: adds to its lines what the reader needs to take it. */
void piece_mend(PasteSearch *search, PastePiece *piece);

/* outline.c: the parts of an instruction's text, found by its brackets alone. */
typedef struct {
	HloText name, shape, opcode, operands; /* the last without its brackets */
	const char *end; /* of the operands, or of its last whole attribute; NULL if the operands are cut */
	bool is_root;
} InstrOutline;

InstrOutline outline_instr(const char *text);

/* Past a group in brackets, or a string; NULL if it does not end. */
const char *outline_past_group(const char *at);

/* The next item of a list with commas, which it takes off `list`. Empty at the end. */
HloText outline_next_item(HloText *list);

/* The last word of an operand, without `%`. `shape` gets what stands before it. */
HloText outline_operand_name(HloText operand, HloText *shape);

/* The next `, key=value` from `*at`, which it moves on. False if there is no whole one. */
bool outline_next_attr(const char **at, HloText *key, HloText *value);

int outline_depth(const char *text);

#endif
