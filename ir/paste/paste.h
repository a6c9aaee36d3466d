/* HLO as people paste it: inside logs, messages and quotes, and with parts left out. This stage stands in
 * front of the strict reader. It finds the HLO, keeps its line numbers, and writes a `missing` instruction
 * for what is not there. docs/internals/inputs.md has the rules. */
#ifndef HLOSH_IR_PASTE_PASTE_H
#define HLOSH_IR_PASTE_PASTE_H

#include "ir/graph/module.h"

/* What was done to a text to read it. All zero if it was read as it stood. */
typedef struct {
	size_t n_skipped;       /* lines */
	uint32_t first_skipped; /* line */
	GPtrArray *removed;     /* "log prefixes"; interned, as are the next */
	GPtrArray *assumed;     /* sentences */
} PasteReport;

void paste_report_clear(PasteReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PasteReport, paste_report_clear)

/* All of it in a sentence, or NULL if there is nothing to say. The caller frees it. */
char *paste_report_words(const PasteReport *report);

/* As hlo_read_modules, for any text. Clear the report in any case. */
GPtrArray *hlo_find_modules(GBytes *text, const char *path, PasteReport *report, GError **error);

/* Its lines, without colours, log prefixes and quote marks. The caller frees them. */
char **paste_plain_lines(const char *text);

/* It has a module, a computation or an instruction somewhere. */
bool hlo_text_holds_hlo(const char *text);

#endif
