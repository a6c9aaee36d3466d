#include "viz/page.h"

#include <zlib.h>

enum { SHA256_BYTES = 32 };

/* The sources in viz/page/, which the build turns into these strings. */
extern const unsigned char page_body[], page_style[], page_script[];

json_t *
page_pack(const json_t *value)
{
	g_autofree char *text = json_dumps(value, JSON_COMPACT);
	uLong length = strlen(text), size = compressBound(length);
	g_autofree Bytef *packed = g_malloc(size);
	compress(packed, &size, (const Bytef *)text, length);
	g_autofree char *encoded = g_base64_encode(packed, size);
	return json_string(encoded);
}

static char *
digest_of(const unsigned char *text)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	g_checksum_update(checksum, text, -1);
	guint8 digest[SHA256_BYTES];
	gsize size = sizeof digest;
	g_checksum_get_digest(checksum, digest, &size);
	return g_base64_encode(digest, size);
}

char *
page_policy(bool is_live)
{
	g_autofree char *script = digest_of(page_script), *style = digest_of(page_style);
	return g_strdup_printf("default-src 'none'; script-src 'sha256-%s'; style-src 'sha256-%s'; img-src "
	                       "data:; base-uri 'none'; form-action 'none'%s",
	                       script, style, is_live ? "; connect-src 'self'; frame-ancestors 'none'" : "");
}

GBytes *
page_html(const json_t *report)
{
	g_autofree char *json = report ? json_dumps(report, JSON_COMPACT) : g_strdup("null"),
	                *policy = page_policy(false);
	g_autoptr(GString) data = g_string_new(json);
	g_string_replace(data, "<", "\\u003c", 0);
	/* The server sends its policy as a header. */
	g_autofree char *meta =
	    report ? g_strdup_printf("<meta http-equiv=\"Content-Security-Policy\" content=\"%s\">\n", policy)
	           : g_strdup("");
	char *page =
	    g_strdup_printf("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n%s"
	                    "<meta name=\"viewport\" content=\"width=device-width\">\n"
	                    "<title>hlosh</title>\n<link rel=\"icon\" href=\"data:,\">\n<style>%s</style>\n%s"
	                    "<script id=\"data\" type=\"application/json\">%s</script>\n"
	                    "<script type=\"module\">%s</script>\n</html>\n",
	                    meta, page_style, page_body, data->str, page_script);
	return g_bytes_new_take(page, strlen(page));
}
