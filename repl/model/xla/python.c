#include "repl/model/xla/python.h"

#include "ir/base/child.h"
#include "ir/graph/label.h"
#include "ir/text/read.h"

#define MARK "hlosh "

/* With -c, Python would import from the working folder, where a dump may have brought a jax.py. */
#define BOOTSTRAP                                                                                            \
	"import sys; sys.path[:] = [p for p in sys.path if p.startswith('/')]; i = sys.stdin.buffer; "       \
	"exec(compile(i.read(int(i.readline())), 'hlosh-child', 'exec'))"

enum { LONGEST_FRAME_LINE = 48, MOST_LOG_LINES = 6, LONGEST_MESSAGE = 2000 };

/* The build makes it from repl/xla/child.py. */
extern const unsigned char python_child[];

static Child *child;
static const char *started_from; /* interned */

typedef struct {
	bool is_rubbish, is_whole;
	size_t start, n_json, n_data;
} ReplyFrame;

static ReplyFrame
read_frame(const GString *output)
{
	ReplyFrame frame = { .is_rubbish = strncmp(output->str, MARK, MIN(output->len, strlen(MARK))) != 0 };
	const char *end = memchr(output->str, '\n', MIN(output->len, LONGEST_FRAME_LINE));
	if (frame.is_rubbish || !end) {
		frame.is_rubbish |= output->len >= LONGEST_FRAME_LINE;
		return frame;
	}
	char *at;
	frame.start = (size_t)(end + 1 - output->str);
	frame.n_json = g_ascii_strtoull(output->str + strlen(MARK), &at, 10);
	frame.n_data = g_ascii_strtoull(at, &at, 10);
	frame.is_rubbish = at != end || frame.n_json > G_MAXUINT32 || frame.n_data > G_MAXSSIZE / 2 ||
	                   output->len > frame.start + frame.n_json + frame.n_data;
	frame.is_whole = !frame.is_rubbish && output->len == frame.start + frame.n_json + frame.n_data;
	return frame;
}

static bool
is_answer(const GString *output)
{
	ReplyFrame frame = read_frame(output);
	return frame.is_rubbish || frame.is_whole;
}

static const char *
interpreter(const Workspace *ws)
{
	const char *set = workspace_setting(ws, "python"), *given = g_getenv("HLOSH_PYTHON");
	return g_intern_string(set ? set : given && *given ? given : "python3");
}

/* Gives what must be sent before the first request. */
static GString *
ensure_started(const Workspace *ws, GError **error)
{
	const char *python = interpreter(ws);
	if (child && started_from == python && child_is_running(child))
		return g_string_new(NULL);
	g_clear_pointer(&child, child_free);
	g_autoptr(GError) cause = NULL;
	child = child_start((const char *[]){ python, "-c", BOOTSTRAP, NULL }, CHILD_WORKER, &cause);
	started_from = python;
	if (!child)
		return hlo_fail_null(
		    error,
		    "this needs Python with JAX, and %s cannot be started; pip install jax, and "
		    "name that Python with :set python PATH or $HLOSH_PYTHON",
		    python);
	GString *source = g_string_new(NULL);
	g_string_printf(source, "%zu\n%s", strlen((const char *)python_child), python_child);
	return source;
}

/* XLA says why it aborts in a line that starts with F, and a stack follows that. */
static char *
last_words(const GString *log)
{
	g_autofree char *text = g_utf8_make_valid(log->str, (gssize)log->len);
	g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
	guint count = g_strv_length(lines), first = count - MIN(count, MOST_LOG_LINES);
	for (guint i = 0; i < count; i++)
		if (lines[i][0] == 'F' && g_ascii_isdigit(lines[i][1]))
			return g_strdup_printf("\n  %.*s", LONGEST_MESSAGE, lines[i]);
	GString *words = g_string_new(NULL);
	for (guint i = first; i < count; i++)
		g_string_append_printf(words, "\n  %.*s", LONGEST_MESSAGE / MOST_LOG_LINES, lines[i]);
	return g_string_free(words, FALSE);
}

static bool
fail_without_reply(int64_t seconds, GError **error)
{
	g_autofree char *end = child_describe_end(child), *words = last_words(child->log);
	if (child->timed_out)
		return hlo_fail(error,
		                "%s gave no answer in %" PRId64
		                " s, and was stopped; :set xla-seconds allows longer",
		                started_from, seconds);
	if (child->pid || read_frame(child->output).is_rubbish)
		return hlo_fail(
		    error,
		    "%s printed '%.*s' in place of an answer; name a plain Python with :set python PATH",
		    started_from, (int)MIN(strcspn(child->output->str, "\n"), LONGEST_FRAME_LINE),
		    child->output->str);
	return hlo_fail(error, "%s ended with %s; the next command starts it again%s", started_from, end,
	                words);
}

static bool
exchange(const Workspace *ws, const json_t *request, GBytes *data, PythonReply *reply, GError **error)
{
	GString *message = ensure_started(ws, error);
	if (!message)
		return false;
	g_autofree char *text = json_dumps(request, JSON_COMPACT);
	HloText bytes = data ? hlo_text_of(data) : hlo_text("");
	g_string_append_printf(message, MARK "%zu %zu\n%s", strlen(text), bytes.n, text);
	g_autoptr(GBytes) input =
	    g_string_free_to_bytes(g_string_append_len(message, bytes.at, (gssize)bytes.n));
	g_string_truncate(child->log, 0);

	int64_t seconds = workspace_setting_int(ws, "xla-seconds", 600);
	bool waited = child_wait_for(child, input, is_answer, 1000 * seconds, error);
	ReplyFrame frame = read_frame(child->output);
	const char *json = child->output->str + frame.start;
	reply->fields = waited && frame.is_whole ? json_loadb(json, frame.n_json, 0, NULL) : NULL;
	if (json_is_object(reply->fields)) {
		reply->data = hlo_bytes_of((HloText){ json + frame.n_json, frame.n_data });
		g_string_truncate(child->output, 0);
		return true;
	}
	if (waited)
		fail_without_reply(seconds, error);
	g_clear_pointer(&child, child_free);
	return false;
}

bool
python_ask(const Workspace *ws, const char *verb, json_t *request, GBytes *data, PythonReply *reply,
           GError **error)
{
	json_auto_t *whole = request;
	json_object_set_new(whole, "verb", json_string(verb));
	if (!exchange(ws, whole, data, reply, error))
		return false;
	if (json_object_get(reply->fields, "restart")) {
		python_reply_clear(reply);
		g_clear_pointer(&child, child_free);
		if (!exchange(ws, whole, data, reply, error))
			return false;
	}
	const char *message = json_string_value(json_object_get(reply->fields, "error"));
	return !message || hlo_fail(error, "%.*s", LONGEST_MESSAGE, message);
}

void
python_reply_clear(PythonReply *reply)
{
	json_decref(g_steal_pointer(&reply->fields));
	g_clear_pointer(&reply->data, g_bytes_unref);
}

GBytes *
python_convert(const Workspace *ws, GBytes *stablehlo, const char *path, GError **error)
{
	g_auto(PythonReply) reply = { 0 };
	g_autoptr(GError) cause = NULL;
	if (python_ask(ws, "convert", json_pack("{s:o}", "name", json_of_text(path)), stablehlo, &reply,
	               &cause))
		return g_steal_pointer(&reply.data);
	if (hlo_interrupted(error))
		return NULL;
	g_autoptr(GRegex) located =
	    g_regex_new("(?:^|\\s|\")-\"?:(\\d+:\\d+)\\)?: (?:error: )?([^\\n]*)", G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	if (!g_regex_match(located, cause->message, 0, &match))
		return hlo_fail_null(error, "%s is StableHLO, which jaxlib converts: %s", path,
		                     cause->message);
	g_autofree char *place = g_match_info_fetch(match, 1), *words = g_match_info_fetch(match, 2);
	return hlo_fail_null(error,
	                     "%s:%s: %s; mend that StableHLO, or print it again with lower(...).as_text()",
	                     path, place, words);
}
