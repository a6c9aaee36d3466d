/* Headless Chromium on a local file, driven by the DevTools protocol through two pipes. */
#ifndef HLOSH_TESTS_SHELL_BROWSER_H
#define HLOSH_TESTS_SHELL_BROWSER_H

#include "tests/shell/run.h"

typedef struct Browser Browser;

/* Opens a file of the test's folder. Without a browser it skips the test and gives NULL. The browser is
 * $HLOSH_BROWSER, or else Chromium or Chrome on the PATH. */
Browser *browser_open(const char *name);

/* Asserts that the page logged nothing, threw nothing and requested nothing. */
void browser_close(Browser *browser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Browser, browser_close)

/* Waits until a JavaScript expression, as a string, is `expected`. In it `text(selector)` is an element's
 * text, and `count(selector)` the number of elements. */
void browser_expect(Browser *browser, const char *expression, const char *expected);

/* With the mouse, on the first element that matches `selector` and whose text holds `text`. */
void browser_click(Browser *browser, const char *selector, const char *text);

/* "ArrowLeft", "/" */
void browser_press(Browser *browser, const char *key);
void browser_type(Browser *browser, const char *text);

/* A DevTools command, whose `parameters` it takes over. */
void browser_send(Browser *browser, const char *method, json_t *parameters);

#endif
