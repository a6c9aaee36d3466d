#include "tests/shell/browser.h"

#define CAMERA_TRANSFORM "document.querySelector('.canvas > svg > g').getAttribute('transform')"

static Browser *
open_report(const char *module, const char *command)
{
	g_auto(Run) run = run_hlosh(module, "-c", command, "-c", ":report r.html", NULL);
	g_assert_cmpint(run.status, ==, 0);
	return browser_open("r.html");
}

static void
check_stepping(Browser *browser)
{
	browser_expect(browser, "count('#timeline button') + ' ' + count('#plots .plot')", "3 3");
	browser_expect(browser, "text('#revision')", "3 · dce");
	browser_press(browser, "ArrowLeft");
	browser_expect(browser, "text('#revision')", "2 · cse");
	browser_expect(browser, "text('.caption b')", "0 added, 1 removed, 1 changed");
}

static void
check_click(Browser *browser)
{
	browser_click(browser, ".instruction", "%error.1");
	browser_expect(browser, "text('#details h3')", "%error.1");
	browser_expect(browser, "text('#details pre').includes('subtract(%output, %targets)')", "true");
	browser_expect(browser,
	               "['source', 'replication', 'steps', 'blame', 'why this replication'].filter("
	               "(heading) => !text('#details dl').includes(heading))",
	               "");
	browser_press(browser, "Escape");
	browser_expect(browser, "count('#details[hidden]')", "1");
}

static void
check_overlay(Browser *browser)
{
	browser_click(browser, ".switch button", "replication");
	browser_expect(browser, "text('.legend') + ' ' + text('.badge')", "unique unique");
	browser_click(browser, ".switch button", "plain");
	browser_expect(browser, "count('.badge')", "0");
}

static void
send_mouse(Browser *browser, const char *type, int x, int wheel)
{
	browser_send(browser, "Input.dispatchMouseEvent",
	             json_pack("{s:s, s:i, s:i, s:s, s:i, s:i}", "type", type, "x", x, "y", 600, "button",
	                       wheel ? "none" : "left", "deltaX", 0, "deltaY", wheel));
}

static void
check_pan_and_zoom(Browser *browser)
{
	browser_expect(browser, "Boolean(window.place = " CAMERA_TRANSFORM ")", "true");
	send_mouse(browser, "mouseWheel", 700, 200);
	browser_expect(browser, "window.place !== (window.place = " CAMERA_TRANSFORM ")", "true");
	send_mouse(browser, "mousePressed", 700, 0);
	send_mouse(browser, "mouseMoved", 760, 0);
	send_mouse(browser, "mouseReleased", 760, 0);
	browser_expect(browser, "window.place !== " CAMERA_TRANSFORM, "true");
}

static void
check_search_and_tables(Browser *browser)
{
	browser_click(browser, "#tabs button", "Collectives");
	browser_click(browser, "tbody tr", "%summed");
	browser_expect(browser, "text('#details h3')", "%summed");
	browser_click(browser, "#tabs button", "Text diff");
	browser_expect(browser, "count('.diff .removed') + ' ' + count('.diff .added')", "2 1");

	browser_click(browser, "#tabs button", "Graph");
	browser_press(browser, "/");
	browser_type(browser, "%worst");
	browser_expect(browser, "count('.instruction.found') + ' ' + text('#matches')", "1 1 here");
	browser_expect(browser, "text('#timeline .found .pass')", "dce");
}

TEST(report, the_page_works_in_a_browser)
{
	g_autoptr(Browser) browser = open_report("examples/train_step.hlo", ":run cse,dce");
	if (!browser)
		return;
	check_stepping(browser);
	check_click(browser);
	check_overlay(browser);
	check_pan_and_zoom(browser);
	check_search_and_tables(browser);
}

TEST(report, awkward_text_stays_text_in_a_browser)
{
	g_autoptr(Browser) browser = open_report("tests/data/awkward-text.hlo", ":run dce");
	if (!browser)
		return;
	browser_click(browser, ".instruction", "parameter");
	browser_expect(browser, "text('#details dd + dd')",
	               "</script><script>alert(1)</script> \"q\" \\N \uFFFD\uFFFD[31m\uFFFD");
	browser_click(browser, "#tabs button", "Graph");
	browser_expect(browser, "text('.canvas').includes('</text></svg></script>&amp;')", "true");
	browser_click(browser, "#tabs button", "Text diff");
	browser_expect(browser, "text('.diff').includes('<img src=x') + ' ' + count('img, script')",
	               "true 2");
}

TEST(report, a_long_history_keeps_to_the_size)
{
	g_autoptr(GString) script = g_string_new(":set report-kb 100\n");
	for (int i = 0; i < 40; i++)
		g_string_append(script, ":goto 1\n:run cse\n");
	run_write("long.hlorc", script->str);
	g_auto(Run) run =
	    run_hlosh("--json", "examples/train_step.hlo", "long.hlorc", "-c", ":report r.html", NULL);
	json_auto_t *answer = run_last_json(&run);
	json_int_t detailed = json_integer_value(json_object_get(answer, "revisions"));
	g_assert_cmpint(detailed, >, 0);
	g_assert_cmpint(detailed, <, 41);
	g_assert_cmpint(json_integer_value(json_object_get(answer, "left_out")), ==, 41 - detailed);
	g_autofree char *page = run_read("r.html");
	g_assert_cmpuint(page ? strlen(page) : SIZE_MAX, <=, 100000);
	assert_contains(page, "revisions are left out");
}
