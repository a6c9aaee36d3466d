/* Finding the messages in a log. The patterns take the wordings of XLA from 2019 to jaxlib 0.10.2. */
#include "ir/paste/paste.h"
#include "repl/model/messages/messages.h"
#include "repl/model/words.h"

#include <math.h>

#define SIZE "(\\d[\\d.]*+ ?(?:[KMGTP]i?B?|B|bytes)?)"
#define ARRAY "([a-z]\\w*+\\[[\\d,<=]*+\\])"

enum { MOST_MESSAGES = 200, MOST_ITEMS = 100, LONGEST_LINE_READ = 4000 };

typedef struct {
	GPtrArray *messages;
	XlaMessage *open;      /* which the next lines may add to, or NULL */
	int n_lines_for_instr; /* that may still hold its instruction */
	GHashTable *regexes;
	GMatchInfo *match;
} MessageReader;

const char *
message_kind_name(MessageKind kind)
{
	static const char *const names[] = { "out-of-memory",    "rematerialization", "constant-folding",
		                             "slow-compilation", "unused-donation",   "verifier" };
	return names[kind];
}

static void
message_free(void *data)
{
	g_array_unref(((XlaMessage *)data)->items);
	g_free(data);
}

static bool
finds(MessageReader *reader, const char *pattern, const char *line)
{
	GRegex *regex = g_hash_table_lookup(reader->regexes, pattern);
	if (!regex)
		g_hash_table_insert(reader->regexes, (void *)pattern,
		                    regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
	g_clear_pointer(&reader->match, g_match_info_unref);
	return g_regex_match(regex, line, 0, &reader->match);
}

/* Of the last match; NULL if it is empty. */
static const char *
part(const MessageReader *reader, int number)
{
	g_autofree char *text = g_match_info_fetch(reader->match, number);
	return text && *text ? hlo_intern_string(hlo_text(text)) : NULL;
}

/* All of XLA's units are powers of 1,024, however they are spelled. */
static double
bytes_of(const char *size)
{
	static const char units[] = "KMGTP";
	char *unit;
	double figure = g_ascii_strtod(size, &unit);
	const char *power = unit[*unit == ' '] ? strchr(units, unit[*unit == ' ']) : NULL;
	return figure_capped(power ? ldexp(figure, 10 * (int)(power - units + 1)) : figure);
}

static void
open_message(MessageReader *reader, MessageKind kind, const char *meaning, const char *advice)
{
	XlaMessage message = { kind, meaning, advice, .items = g_array_new(FALSE, FALSE, sizeof(MessageItem)),
		               .count = 1 };
	g_ptr_array_add(reader->messages, reader->open = g_memdup2(&message, sizeof message));
	reader->n_lines_for_instr = 0;
}

static MessageItem *
add_item(XlaMessage *message, MessageItem item)
{
	g_array_append_val(message->items, item);
	return message_item(message, message->items->len - 1);
}

static void
read_metadata(MessageReader *reader, const char *line, MessageItem *item)
{
	if (finds(reader, "op_name=\"((?:[^\"\\\\]|\\\\.)*+)\"", line)) {
		g_autofree char *name = g_strcompress(part(reader, 1) ? part(reader, 1) : "");
		item->op_name = hlo_intern_string(hlo_text(name));
	}
	if (finds(reader, "source_file=\"(?:[^\"/]*+/)*+([^\"]++)\" source_line=(\\d++)", line))
		item->source = hlo_intern_printf("%s:%s", part(reader, 1), part(reader, 2));
}

/* "%name = f32[4]{0} opcode(", where the shape may be a tuple or missing. */
static bool
read_instr(MessageReader *reader, const char *line, MessageItem *item)
{
	if (!finds(reader,
	           "(?<![\\w.-])%?([A-Za-z_][\\w.-]*+) = (?:" ARRAY
	           "\\S*+ |\\(.*?\\) )?([a-z][a-z0-9-]*+)\\(",
	           line))
		return false;
	item->name = part(reader, 1);
	item->shape = item->shape ? item->shape : part(reader, 2);
	item->opcode = part(reader, 3);
	read_metadata(reader, line, item);
	return true;
}

static const char *
words_shortage(MessageReader *reader, const char *line)
{
	if (finds(reader, "Ran out of memory in memory space (\\w++)\\W++Used " SIZE " of " SIZE, line))
		return hlo_intern_printf("out of memory: the program needs %s of %s, and the device has %s",
		                         words_size(bytes_of(part(reader, 2))).text, part(reader, 1),
		                         words_size(bytes_of(part(reader, 3))).text);
	if (finds(reader,
	          "(?:[Oo]ut of memory (?:while )?(?:trying to allocate|allocating)|Attempting to "
	          "(?:allocate|reserve)) " SIZE,
	          line))
		return hlo_intern_printf("out of memory: the device had no room for %s more",
		                         words_size(bytes_of(part(reader, 1))).text);
	if (finds(reader, "Can't reduce memory use below " SIZE ".*?only reduced to " SIZE, line))
		return hlo_intern_printf("short of memory: even with values recomputed, the program needs "
		                         "%s, where XLA aims at %s",
		                         words_size(bytes_of(part(reader, 2))).text,
		                         words_size(bytes_of(part(reader, 1))).text);
	return NULL;
}

static bool
read_buffer_line(MessageReader *reader, const char *line)
{
	XlaMessage *open = reader->open && reader->open->kind == MESSAGE_OUT_OF_MEMORY ? reader->open : NULL;
	const char *shortage = words_shortage(reader, line);
	bool is_heading = strstr(line, "Peak buffers:") || strstr(line, "Largest program allocations in");
	bool is_numbered = finds(reader, "^\\s*+(?:Buffer \\d++:|\\d++\\. Size: )", line);
	if (shortage || (is_heading && (!open || open->items->len)) || (is_numbered && !open))
		open_message(
		    reader, MESSAGE_OUT_OF_MEMORY,
		    shortage ? shortage : "out of memory: these are the largest buffers at the peak",
		    "make the largest buffers smaller, hold fewer at once, or split them over more devices");
	open = reader->open;
	if (shortage || !open || open->kind != MESSAGE_OUT_OF_MEMORY || open->items->len > MOST_ITEMS)
		return shortage;
	if (finds(reader, "^\\s*+(?:\\d++\\. )?Size: " SIZE, line))
		return add_item(open, (MessageItem){ .bytes = bytes_of(part(reader, 1)) });
	MessageItem *item = open->items->len ? message_item(open, open->items->len - 1) : NULL;
	if (item && finds(reader, "^\\s*+(Shape|Entry Parameter Subshape): " ARRAY, line)) {
		item->is_argument = *part(reader, 1) == 'E';
		item->shape = part(reader, 2);
	} else if (item && finds(reader, "^\\s*+XLA Label: ([a-z-]++)\\s*+$", line)) {
		item->opcode = part(reader, 1);
	} else if (item && strstr(line, "XLA label: ")) {
		read_instr(reader, line, item);
	} else if (item && strstr(line, "Operator: ")) {
		read_metadata(reader, line, item);
	} else if (item && finds(reader, "^\\s*+Unpadded size: " SIZE, line) &&
	           bytes_of(part(reader, 1)) < item->bytes / 1.5) {
		item->remark = hlo_intern_printf("all but %s of it is padding",
		                                 words_size(bytes_of(part(reader, 1))).text);
	} else {
		return is_heading || is_numbered;
	}
	return true;
}

/* JAX writes NumPy's names. */
static const char *
hlo_spelling(const char *type, const char *dims)
{
	static const char *const names[][2] = { { "bool", "pred" }, { "bfloat", "bf" }, { "float", "f" },
		                                { "uint", "u" },    { "int", "s" },     { "complex", "c" },
		                                { "_", "" } };
	g_autoptr(GString) text = g_string_new(type);
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		g_string_replace(text, names[i][0], names[i][1], 0);
	g_string_append_printf(text, "[%s]", dims ? dims : "");
	return hlo_intern_string(hlo_text(text->str));
}

static void
read_donation(MessageReader *reader, const char *list)
{
	open_message(reader, MESSAGE_UNUSED_DONATION,
	             "a donation does nothing: no result has the shape and type of these arguments",
	             "return a value of the same shape, type and sharding, or stop donating them");
	for (finds(reader, "([a-z]\\w*+)\\[([\\d,]*+)", list);
	     g_match_info_matches(reader->match) && reader->open->items->len < MOST_ITEMS;
	     g_match_info_next(reader->match, NULL))
		add_item(reader->open, (MessageItem){ .shape = hlo_spelling(part(reader, 1), part(reader, 2)),
		                                      .is_argument = true });
}

static bool
read_compiler_line(MessageReader *reader, const char *line)
{
	/* Python repeats the line of source that warned, which lists nothing. */
	const char *donated = strchr(line, '[') ? strstr(line, "donated buffers were not usable: ") : NULL;
	if (finds(reader,
	          "Involuntary full rematerialization.*?from sharding (\\{.*?\\}) to (\\{.*?\\}) "
	          "(?:without|efficiently)",
	          line)) {
		open_message(
		    reader, MESSAGE_REMATERIALIZATION,
		    hlo_intern_printf("involuntary rematerialization: to turn %s into %s, XLA gathers the "
		                      "whole array on every "
		                      "device and slices it",
		                      part(reader, 1), part(reader, 2)),
		    "make the two shardings agree, or put one between them that moves a single axis");
		reader->open->detail = part(reader, 1);
		reader->n_lines_for_instr = 1;
	} else if (finds(reader, "Constant folding an instruction is taking(?: > ([\\w.]++))?", line)) {
		open_message(
		    reader, MESSAGE_CONSTANT_FOLDING,
		    "slow constant folding: XLA computes this while it compiles, since it depends on "
		    "constants alone",
		    "pass the large array as an argument, rather than letting the function capture it");
		reader->n_lines_for_instr = 4;
	} else if (finds(reader,
	                 "(?:\\[Compiling module ([\\w.-]++)[^\\]]*+\\] )?(?:Very slow|Slow) compile\\?",
	                 line)) {
		open_message(
		    reader, MESSAGE_SLOW_COMPILATION,
		    hlo_intern_printf("slow compilation: XLA has been at %s for a long while",
		                      part(reader, 1) ? part(reader, 1) : "one module"),
		    "the usual causes are a Python loop that tracing unrolled, and large captured constants");
		reader->open->detail = part(reader, 1);
	} else if (donated) {
		read_donation(reader, donated);
	} else if (finds(reader,
	                 "during context \\[([^\\]]*+)\\]: (.*?):?\\s*+$|(Expected instruction to have shape "
	                 "equal to.*?):?\\s*+$",
	                 line)) {
		open_message(
		    reader, MESSAGE_VERIFIER,
		    hlo_intern_printf("XLA's verifier refuses the module: %.300s",
		                      part(reader, 3)   ? part(reader, 3)
		                      : part(reader, 2) ? part(reader, 2)
		                                        : ""),
		    "if the first revision verifies, a pass of XLA's broke it, which is worth a bug report");
		reader->n_lines_for_instr = 3;
	} else {
		return false;
	}
	return true;
}

static void
read_line(MessageReader *reader, const char *line)
{
	if (!read_compiler_line(reader, line) && read_buffer_line(reader, line))
		return;
	MessageItem item = { 0 };
	if (reader->n_lines_for_instr-- > 0 && read_instr(reader, line, &item)) {
		add_item(reader->open, item);
		reader->n_lines_for_instr = 0;
	}
	reader->n_lines_for_instr = MAX(reader->n_lines_for_instr, 0);
	if (reader->open && reader->open->kind == MESSAGE_VERIFIER &&
	    finds(reader, "Failed after ([\\w.-]++)", line))
		reader->open->detail = part(reader, 1);
}

/* Every process of a job writes the same message. */
static void
merge_last(GPtrArray *messages, GHashTable *seen)
{
	if (messages->len == g_hash_table_size(seen))
		return;
	XlaMessage *last = messages->pdata[g_hash_table_size(seen)];
	GString *key = g_string_new(last->meaning);
	for (guint i = 0; i < last->items->len; i++)
		g_string_append_printf(key, " %p %p", (const void *)message_item(last, i)->name,
		                       (const void *)message_item(last, i)->shape);
	XlaMessage *earlier = g_hash_table_lookup(seen, key->str);
	if (earlier) {
		earlier->count++;
		g_ptr_array_remove_index(messages, g_hash_table_size(seen));
		g_string_free(key, TRUE);
	} else {
		g_hash_table_insert(seen, g_string_free(key, FALSE), last);
	}
}

GPtrArray *
read_messages(const char *text, const char *path, GError **error)
{
	g_autoptr(GPtrArray) messages = g_ptr_array_new_with_free_func(message_free);
	g_autoptr(GHashTable) regexes =
	                          g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_regex_unref),
	                      seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	MessageReader reader = { messages, .regexes = regexes };
	g_auto(GStrv) lines = paste_plain_lines(text);
	for (char **line = lines; *line && messages->len <= MOST_MESSAGES && !hlo_interrupted(NULL); line++) {
		const XlaMessage *before = reader.open;
		(*line)[strnlen(*line, LONGEST_LINE_READ)] = '\0';
		read_line(&reader, *line);
		if (before && reader.open != before)
			merge_last(messages, seen);
	}
	merge_last(messages, seen);
	g_clear_pointer(&reader.match, g_match_info_unref);
	if (hlo_interrupted(error))
		return NULL;
	if (messages->len)
		return g_steal_pointer(&messages);
	return hlo_fail_null(
	    error,
	    "%s holds no message that hlosh knows; it knows those about running out of memory, involuntary "
	    "rematerialization, slow folding or compiling, unusable donations, and XLA's verifier",
	    path);
}
