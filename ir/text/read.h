/* Reading HLO text. An error gives file, line and column, the cause, the source line and a caret. */
#ifndef HLOSH_IR_TEXT_READ_H
#define HLOSH_IR_TEXT_READ_H

#include "ir/graph/module.h"

/* The bytes of a file, unpacked if it is gzip; "-" is standard input. They are followed by a NUL. */
GBytes *hlo_read_bytes(const char *path, GError **error);

/* The two halves of that. Bytes that are not gzip come back as they are. */
GBytes *hlo_read_raw(const char *path, GError **error);
GBytes *hlo_gunzip(GBytes *raw, const char *path, GError **error);

/* They start as a zip, tar, xz, zstd or bzip2 file does. */
bool hlo_starts_packed(HloText bytes);

/* Copies text into the form that the readers below need: followed by a NUL. */
GBytes *hlo_bytes_of(HloText text);

/* Every module of a text: several stand between `// -----` lines, or each under its own header.
 * Their sources, joined, are the text. `path` is what messages call it. The array owns its HloModules. */
GPtrArray *hlo_read_modules(GBytes *text, const char *path, GError **error);

/* The same for a text that must hold exactly one. */
HloModule *hlo_read_module(GBytes *text, const char *path, GError **error);

/* It was printed by XLA, which always marks the entry, and has no ENTRY. For a module as it was read. */
bool hlo_module_seems_cut_off(const HloModule *module);

/* Single values, as typed in a command. */
const HloShape *hlo_read_shape(const char *text, GError **error);
const HloLayout *hlo_read_layout(const char *text, GError **error);
/* For any key that is not KEPT and names no computation or instruction. */
const HloAttr *hlo_read_attr(HloAttrKey key, const char *text, GError **error);

#endif
