/* An HTTP server on loopback that lets in only those who know its URL. It runs from the caller's loop, and
 * never waits for a client. */
#ifndef HLOSH_REPL_SERVER_HTTP_H
#define HLOSH_REPL_SERVER_HTTP_H

#include "ir/base/error.h"

typedef struct HttpServer HttpServer;

typedef struct {
	bool is_post;
	const char *path; /* what follows the token and its slash */
	GPtrArray *query; /* names and values in turn */
} HttpRequest;

/* The first value under that name, or NULL. */
const char *http_query(const HttpRequest *request, const char *name);

/* Gives the body and sets its media type; or NULL if there is no such thing. */
typedef GBytes *(*HttpHandler)(void *data, const HttpRequest *request, const char **type);

/* With port 0 the system picks one. `policy` is the content security policy of every response. */
HttpServer *http_start(int port, const char *policy, HttpHandler handler, void *data, GError **error);
void http_stop(HttpServer *server);

int http_port(const HttpServer *server);
const char *http_url(const HttpServer *server);

/* Can be read when there is work. */
int http_fd(const HttpServer *server);

/* Does it, and gives the milliseconds after which to call again in any case, or -1. */
int http_serve(HttpServer *server);

#endif
