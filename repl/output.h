/* What a command says: text for people, or fields for `--json`. A command gives both, and one is dropped. */
#ifndef HLOSH_REPL_OUTPUT_H
#define HLOSH_REPL_OUTPUT_H

#include <jansson.h>

#include "ir/module.h"
#include "repl/terminal.h"

typedef struct Output Output;

/* Control bytes other than newline and tab, and invalid UTF-8, come out escaped: text stays text. */
void out_text(Output *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
void out_styled(Output *out, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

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

/* A line on standard error, in either mode; `format` has no line end. */
void out_note(Output *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds to `work_ms`. A command that never does counts its whole time. */
void out_add_work(Output *out, gint64 microseconds);

/* For the dispatcher, which makes one for each command. Text gathers in `text` until it is delivered. */
typedef struct {
	bool json;
	bool terminal; /* the text is bound for one */
	bool color;
	bool direct; /* it goes to standard output unpaged, so a note need not wait for the end */
	bool dropped;
	bool silent; /* notes are dropped */
} OutputMode;

Output *out_new(GString *text, OutputMode mode);

/* Appends the JSON object to the text, if that is the mode. `failure` may be NULL. */
void out_finish(Output *out, const char *command, const GError *failure, gint64 microseconds);

/* Prints the notes that waited. */
void out_free(Output *out);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, out_free)

/* A JSON string of any bytes, or null for NULL. */
json_t *json_of_text(const char *text);
/* { computation, instruction, opcode } */
json_t *json_of_instr(const HloInstr *instr);
json_t *json_of_instrs(HloInstr *const *instrs, size_t count);
json_t *json_of_ints(HloInts ints);

/* A whole number: an integer up to this, and above it a real. */
#define LARGEST_INTEGER_FIGURE 9e18
json_t *json_of_figure(double figure);

#endif
