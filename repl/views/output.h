/* Where an answer is rendered: as text, as the fields of `--json`, or as a sheet of the page.
 * A view gives its text and its fields in one go, and the mode decides which are kept. */
#ifndef HLOSH_REPL_VIEWS_OUTPUT_H
#define HLOSH_REPL_VIEWS_OUTPUT_H

#include "repl/model/words.h"
#include "repl/views/sheet.h"

typedef struct Output Output;

/* Control bytes other than newline and tab, and invalid UTF-8, come out escaped: text stays text. */
void out_text(Output *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
void out_styled(Output *out, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Prints `lead`, the instruction in brief, and a line end. A very long one loses its middle. */
void out_instr(Output *out, Style style, const char *lead, const HloInstr *instr);

/* Starts a line with an indented label, padded to `width`. An empty one continues the row above. */
void out_label(Output *out, const char *label, int width);

/* The next line is about this instruction, so the page can point at it. */
void out_about(Output *out, const HloInstr *instr);

/* A document, such as a module: byte for byte, unless it goes to a terminal. In JSON, the field `key`. */
void out_document(Output *out, const char *key, GBytes *bytes);

/* Lets a command skip building the form that will be dropped. */
bool out_is_json(const Output *out);

bool out_is_terminal(const Output *out);

/* Sends the escape sequence of an inline image to the terminal at once, after the text so far. */
bool out_image(Output *out, GString *sequence, GError **error);

/* Both forms will be dropped. */
bool out_is_dropped(const Output *out);

/* Columns of the terminal that the text goes to; 0 for a file or pipe, where lines may be any length. */
int out_width(const Output *out);

/* Takes over `value`. */
void out_field(Output *out, const char *key, json_t *value);

/* Takes over an object, and adds all its fields. */
void out_fields(Output *out, json_t *fields);

/* The fields so far, to be added to in place. */
json_t *out_object(const Output *out);

/* The sheet that is being written, or NULL in the other modes. */
Sheet *out_sheet(const Output *out);

/* A line on standard error, in either mode; `format` has no line end. */
void out_note(Output *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds to `work_ms`. A command that never does counts its whole time. */
void out_add_work(Output *out, gint64 microseconds);

/* Counts all the time so far as work, and none of what follows. */
void out_end_work(Output *out);

/* For the dispatcher, which makes one for each command. Text gathers in `text` until it is delivered. */
typedef struct {
	bool json;
	bool terminal; /* the text is bound for one */
	bool color;
	bool direct; /* it goes to standard output unpaged, so a note need not wait for the end */
	bool dropped;
	Sheet *sheet; /* if not NULL, the text goes there */
	bool silent;  /* notes are dropped */
} OutputMode;

Output *out_new(GString *text, OutputMode mode);

/* Appends the JSON object to the text, if that is the mode. `failure` may be NULL. */
void out_finish(Output *out, const char *command, const GError *failure, gint64 microseconds);

/* Prints the notes that waited. */
void out_free(Output *out);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, out_free)

/* Says how far the field `key` is certain: the object gets `exact`, which is false if any such field is not,
 * and `bounds`, with { least, most } under the key of each that is not. */
void json_add_bounds(json_t *object, const char *key, Bounds bounds);

#endif
