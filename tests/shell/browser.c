#include "tests/shell/browser.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/wait.h>

enum { COMMANDS_FD = 3, ANSWERS_FD = 4 };
enum { PATIENCE_SECONDS = 120, RETRY_MICROSECONDS = 20000 };

#define HELPERS                                                                                              \
	"const text = (selector) => document.querySelector(selector)?.textContent;"                          \
	"const count = (selector) => document.querySelectorAll(selector).length;"

struct Browser {
	GPid pid;
	int commands, answers;
	GString *unread;
	json_int_t n_sent;
	char *url, *session;
	GString *complaints;
};

static char *
find_browser(void)
{
	const char *const names[] = { g_getenv("HLOSH_BROWSER"), "chromium", "chromium-browser",
		                      "google-chrome" };
	char *program = NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(names) && !program; i++)
		program = names[i] ? g_find_program_in_path(names[i]) : NULL;
	return program;
}

static void
start(Browser *browser, const char *program)
{
	g_autofree char *profile = g_strconcat("--user-data-dir=", run_folder(), "/browser", NULL);
	/* Chromium does not start as root with its sandbox. */
	const char *const arguments[] = {
		program,
		"--headless",
		"--disable-gpu",
		"--disable-quic",
		"--no-first-run",
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-sync",
		"--remote-debugging-pipe",
		"--window-size=1400,900",
		profile,
		geteuid() == 0 ? "--no-sandbox" : NULL,
		NULL,
	};
	int commands[2], answers[2];
	g_autoptr(GError) error = NULL;
	if (!g_unix_open_pipe(commands, FD_CLOEXEC, &error) ||
	    !g_unix_open_pipe(answers, FD_CLOEXEC, &error) ||
	    !g_spawn_async_with_pipes_and_fds(
	        NULL, arguments, NULL,
	        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
	        NULL, -1, -1, -1, (int[]){ commands[0], answers[1] }, (int[]){ COMMANDS_FD, ANSWERS_FD }, 2,
	        &browser->pid, NULL, NULL, NULL, &error))
		g_error("cannot start %s: %s", program, error->message);
	close(commands[0]);
	close(answers[1]);
	browser->commands = commands[1];
	browser->answers = answers[0];
}

/* Each message ends in a NUL. */
static json_t *
receive(Browser *browser)
{
	while (!memchr(browser->unread->str, '\0', browser->unread->len)) {
		char buffer[1 << 16];
		struct pollfd end = { .fd = browser->answers, .events = POLLIN };
		ssize_t count =
		    poll(&end, 1, 1000 * PATIENCE_SECONDS) > 0 ? read(end.fd, buffer, sizeof buffer) : 0;
		if (count <= 0)
			g_error("the browser does not answer");
		g_string_append_len(browser->unread, buffer, count);
	}
	json_t *message = json_loads(browser->unread->str, 0, NULL);
	g_string_erase(browser->unread, 0, (gssize)strlen(browser->unread->str) + 1);
	return message;
}

static bool
is_complaint(const Browser *browser, json_t *message)
{
	static const char *const troubles[] = { "Runtime.exceptionThrown", "Runtime.consoleAPICalled",
		                                "Log.entryAdded", "Page.javascriptDialogOpening", NULL };
	const char *method = json_string_value(json_object_get(message, "method")), *url = NULL;
	if (!method)
		return json_object_get(message, "error") != NULL;
	if (g_str_equal(method, "Network.requestWillBeSent") &&
	    json_unpack(message, "{s:{s:{s:s}}}", "params", "request", "url", &url) == 0)
		return !g_str_equal(url, browser->url) && !g_str_has_prefix(url, "data:");
	return g_strv_contains(troubles, method);
}

static json_t *
call(Browser *browser, const char *method, json_t *parameters)
{
	json_auto_t *command =
	    json_pack("{s:I, s:s, s:o, s:s*}", "id", ++browser->n_sent, "method", method, "params",
	              parameters ? parameters : json_object(), "sessionId", browser->session);
	g_autofree char *text = json_dumps(command, 0);
	g_assert_cmpint(write(browser->commands, text, strlen(text) + 1), >, 0);
	for (;;) {
		json_auto_t *message = receive(browser);
		if (is_complaint(browser, message)) {
			g_autofree char *complaint = json_dumps(message, 0);
			g_string_append(browser->complaints, complaint);
		}
		if (json_integer_value(json_object_get(message, "id")) == browser->n_sent)
			return json_incref(json_object_get(message, "result"));
	}
}

void
browser_send(Browser *browser, const char *method, json_t *parameters)
{
	json_decref(call(browser, method, parameters));
}

Browser *
browser_open(const char *name)
{
	g_autofree char *program = find_browser();
	if (!program) {
		g_test_skip("no browser: install chromium, or name one in HLOSH_BROWSER");
		return NULL;
	}
	g_autofree char *path = g_build_filename(run_folder(), name, NULL);
	Browser *browser = g_new(Browser, 1);
	*browser = (Browser){ .unread = g_string_new(NULL),
		              .complaints = g_string_new(NULL),
		              .url = g_filename_to_uri(path, NULL, NULL) };
	start(browser, program);
	json_auto_t *target = call(browser, "Target.createTarget", json_pack("{s:s}", "url", "about:blank"));
	json_auto_t *attached =
	    call(browser, "Target.attachToTarget",
	         json_pack("{s:O, s:b}", "targetId", json_object_get(target, "targetId"), "flatten", true));
	browser->session = g_strdup(json_string_value(json_object_get(attached, "sessionId")));
	static const char *const watches[] = { "Runtime.enable", "Log.enable", "Network.enable",
		                               "Page.enable" };
	for (size_t i = 0; i < G_N_ELEMENTS(watches); i++)
		browser_send(browser, watches[i], NULL);
	browser_send(browser, "Page.navigate", json_pack("{s:s}", "url", browser->url));
	browser_expect(browser, "count('#view > *') > 0", "true");
	return browser;
}

void
browser_close(Browser *browser)
{
	g_assert_cmpstr(browser->complaints->str, ==, "");
	/* It exits when its commands end. */
	close(browser->commands);
	waitpid(browser->pid, NULL, 0);
	close(browser->answers);
	g_string_free(browser->unread, true);
	g_string_free(browser->complaints, true);
	g_free(browser->url);
	g_free(browser->session);
	g_free(browser);
}

static json_t *
evaluate(Browser *browser, const char *expression)
{
	json_auto_t *answer =
	    call(browser, "Runtime.evaluate",
	         json_pack("{s:o, s:b}", "expression", json_sprintf("{" HELPERS "%s}", expression),
	                   "returnByValue", true));
	return json_incref(json_object_get(json_object_get(answer, "result"), "value"));
}

void
browser_expect(Browser *browser, const char *expression, const char *expected)
{
	g_autofree char *as_string = g_strdup_printf("String(%s)", expression);
	gint64 deadline = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
	for (;; g_usleep(RETRY_MICROSECONDS)) {
		json_auto_t *value = evaluate(browser, as_string);
		if (g_strcmp0(json_string_value(value), expected) == 0)
			return;
		if (g_test_failed() || browser->complaints->len || g_get_monotonic_time() > deadline) {
			g_test_message("%s", expression);
			g_assert_cmpstr(json_string_value(value), ==, expected);
			return;
		}
	}
}

void
browser_click(Browser *browser, const char *selector, const char *text)
{
	g_autofree char *find = g_strdup_printf(
	    "const box = [...document.querySelectorAll('%s')]"
	    ".find((each) => each.textContent.includes('%s')).getBoundingClientRect();"
	    "({ x: box.x + box.width / 2, y: box.y + box.height / 2, button: 'left', clickCount: 1 })",
	    selector, text);
	json_auto_t *event = evaluate(browser, find);
	g_assert_nonnull(event);
	static const char *const types[] = { "mousePressed", "mouseReleased" };
	for (size_t i = 0; event && i < G_N_ELEMENTS(types); i++) {
		json_object_set_new(event, "type", json_string(types[i]));
		browser_send(browser, "Input.dispatchMouseEvent", json_incref(event));
	}
}

void
browser_press(Browser *browser, const char *key)
{
	browser_send(browser, "Input.dispatchKeyEvent",
	             json_pack("{s:s, s:s}", "type", "keyDown", "key", key));
}

void
browser_type(Browser *browser, const char *text)
{
	browser_send(browser, "Input.insertText", json_pack("{s:s}", "text", text));
}
