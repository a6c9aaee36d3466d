/* The one HTML page, which the inspector serves and a report holds. viz/page/types.d.ts describes its data.
 */
#ifndef HLOSH_VIZ_PAGE_H
#define HLOSH_VIZ_PAGE_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* With a report's data inside it, or with NULL the live one, which asks its server. */
GBytes *page_html(const json_t *report);

/* The content security policy: the browser runs no other script, and fetches from nobody else. The caller
 * frees it. */
char *page_policy(bool is_live);

/* A value as compressed text, which the page unpacks when it is needed. */
json_t *page_pack(const json_t *value);

#endif
