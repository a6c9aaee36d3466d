#include "repl/server/http.h"

#include <arpa/inet.h>
#include <errno.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <sys/random.h>
#include <unistd.h>

enum { TOKEN_BYTES = 16, MOST_CONNECTIONS = 64, MOST_REQUEST_BYTES = 32 << 10, IDLE_SECONDS = 30 };

/* A connection that has not shown the token by then is dropped, however slowly it keeps sending. */
enum { STRANGER_MS = 3000 };

struct HttpServer {
	struct MHD_Daemon *daemon;
	int port;
	char *token, *url, *policy;
	HttpHandler handler;
	void *data;
	GQueue strangers; /* of Stranger, the oldest first */
};

typedef struct {
	struct MHD_Connection *connection;
	gint64 deadline;
} Stranger;

const char *
http_query(const HttpRequest *request, const char *name)
{
	for (guint i = 0; i < request->query->len; i += 2)
		if (g_str_equal(request->query->pdata[i], name))
			return request->query->pdata[i + 1];
	return NULL;
}

static void
forget_stranger(HttpServer *server, const struct MHD_Connection *connection)
{
	for (GList *item = server->strangers.head; item; item = item->next) {
		if (((Stranger *)item->data)->connection == connection) {
			g_free(item->data);
			g_queue_delete_link(&server->strangers, item);
			return;
		}
	}
}

static void
drop_oldest_stranger(HttpServer *server)
{
	g_autofree Stranger *oldest = g_queue_pop_head(&server->strangers);
	shutdown(MHD_get_connection_info(oldest->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
	         SHUT_RDWR);
}

static void
on_connection(void *data, struct MHD_Connection *connection, G_GNUC_UNUSED void **context,
              enum MHD_ConnectionNotificationCode event)
{
	HttpServer *server = data;
	if (event != MHD_CONNECTION_NOTIFY_STARTED) {
		forget_stranger(server, connection);
		return;
	}
	/* Strangers never hold all the room. */
	if (server->strangers.length >= MOST_CONNECTIONS / 2)
		drop_oldest_stranger(server);
	Stranger stranger = { connection, g_get_monotonic_time() + STRANGER_MS * G_TIME_SPAN_MILLISECOND };
	g_queue_push_tail(&server->strangers, g_memdup2(&stranger, sizeof stranger));
}

/* A name of someone else's that resolves to this machine is refused. The port may differ, as ssh forwards it.
 */
static bool
is_from_own_page(struct MHD_Connection *connection)
{
	const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host"),
	           *origin = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
	g_autofree char *own = g_strconcat("http://", host, NULL);
	return host &&
	       g_regex_match_simple("^(127\\.0\\.0\\.1|localhost|\\[::1\\])(:[0-9]+)?\\z", host, G_REGEX_RAW,
	                            0) &&
	       (!origin || g_str_equal(origin, own));
}

/* The path after the token, or NULL. How long it takes does not tell how much was right. */
static const char *
past_token(const HttpServer *server, const char *url)
{
	size_t length = strlen(server->token);
	if (strlen(url) < length + 2 || url[0] != '/' || url[length + 1] != '/')
		return NULL;
	volatile unsigned differences = 0;
	for (size_t i = 0; i < length; i++)
		differences |= (unsigned)(url[i + 1] ^ server->token[i]);
	return differences ? NULL : url + length + 2;
}

/* Takes over the body. */
static enum MHD_Result
respond(const HttpServer *server, struct MHD_Connection *connection, unsigned status, const char *type,
        GBytes *body)
{
	struct MHD_Response *response = MHD_create_response_from_buffer(
	    g_bytes_get_size(body), (void *)g_bytes_get_data(body, NULL), MHD_RESPMEM_MUST_COPY);
	g_bytes_unref(body);
	const char *const headers[][2] = {
		{ "Content-Type", type },
		{ "Content-Security-Policy", server->policy },
		{ "Cache-Control", "no-store" },
		{ "Referrer-Policy", "same-origin" },
		{ "X-Content-Type-Options", "nosniff" },
		{ "Cross-Origin-Resource-Policy", "same-origin" },
	};
	for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
		MHD_add_response_header(response, headers[i][0], headers[i][1]);
	if (status != MHD_HTTP_OK)
		MHD_add_response_header(response, "Connection", "close");
	enum MHD_Result result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result
refuse(const HttpServer *server, struct MHD_Connection *connection, unsigned status, const char *why)
{
	return respond(server, connection, status, "text/plain", g_bytes_new_static(why, strlen(why)));
}

static enum MHD_Result
add_to_query(void *query, G_GNUC_UNUSED enum MHD_ValueKind kind, const char *name, const char *value)
{
	g_ptr_array_add(query, (void *)name);
	g_ptr_array_add(query, (void *)(value ? value : ""));
	return MHD_YES;
}

static bool
has_body(struct MHD_Connection *connection)
{
	const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Length");
	return (length && !g_str_equal(length, "0")) ||
	       MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Transfer-Encoding");
}

static enum MHD_Result
on_request(void *data, struct MHD_Connection *connection, const char *url, const char *method,
           G_GNUC_UNUSED const char *version, G_GNUC_UNUSED const char *upload,
           G_GNUC_UNUSED size_t *upload_size, void **context)
{
	HttpServer *server = data;
	const char *path = past_token(server, url), *type = NULL;
	if (!path || !is_from_own_page(connection))
		return refuse(server, connection, MHD_HTTP_FORBIDDEN, "use the URL that :inspect printed\n");
	if (!g_str_equal(method, "GET") && !g_str_equal(method, "POST"))
		return refuse(server, connection, MHD_HTTP_METHOD_NOT_ALLOWED,
		              "only GET and POST are served\n");
	if (has_body(connection))
		return refuse(server, connection, MHD_HTTP_CONTENT_TOO_LARGE, "a request has no body\n");
	forget_stranger(server, connection);
	/* An answer to the first call would close the connection. */
	if (!*context) {
		*context = server;
		return MHD_YES;
	}
	g_autoptr(GPtrArray) query = g_ptr_array_new();
	MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_to_query, query);
	GBytes *body =
	    server->handler(server->data, &(HttpRequest){ g_str_equal(method, "POST"), path, query }, &type);
	return body ? respond(server, connection, MHD_HTTP_OK, type, body)
	            : refuse(server, connection, MHD_HTTP_NOT_FOUND, "there is no such view\n");
}

static int
listen_on_loopback(int *port, GError **error)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
		                       .sin_port = htons((uint16_t)*port),
		                       .sin_addr = { htonl(INADDR_LOOPBACK) } };
	socklen_t size = sizeof address;
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) == 0 &&
	    bind(fd, (struct sockaddr *)&address, size) == 0 && listen(fd, SOMAXCONN) == 0 &&
	    getsockname(fd, (struct sockaddr *)&address, &size) == 0) {
		*port = ntohs(address.sin_port);
		return fd;
	}
	hlo_set_error(error, "cannot listen on port %d: %s; try another --port, or none", *port,
	              g_strerror(errno));
	if (fd >= 0)
		close(fd);
	return -1;
}

HttpServer *
http_start(int port, const char *policy, HttpHandler handler, void *data, GError **error)
{
	uint64_t secret[TOKEN_BYTES / sizeof(uint64_t)];
	if (getentropy(secret, sizeof secret) != 0)
		return hlo_fail_null(error, "cannot make a random token: %s; try :report", g_strerror(errno));
	int fd = listen_on_loopback(&port, error);
	if (fd < 0)
		return NULL;
	HttpServer *server = g_new(HttpServer, 1);
	*server = (HttpServer){ .port = port,
		                .token = g_strdup_printf("%016" PRIx64 "%016" PRIx64, secret[0], secret[1]),
		                .policy = g_strdup(policy),
		                .handler = handler,
		                .data = data };
	server->url = g_strdup_printf("http://127.0.0.1:%d/%s/", port, server->token);
	server->daemon = MHD_start_daemon(
	    MHD_USE_EPOLL, 0, NULL, NULL, on_request, server, MHD_OPTION_LISTEN_SOCKET, fd,
	    MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
	    (size_t)MOST_REQUEST_BYTES, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
	    MHD_OPTION_NOTIFY_CONNECTION, on_connection, server, MHD_OPTION_END);
	if (server->daemon)
		return server;
	http_stop(server);
	return hlo_fail_null(error, "libmicrohttpd did not start; try :report");
}

void
http_stop(HttpServer *server)
{
	if (server->daemon)
		MHD_stop_daemon(server->daemon);
	g_queue_clear_full(&server->strangers, g_free);
	g_free(server->token);
	g_free(server->url);
	g_free(server->policy);
	g_free(server);
}

int
http_port(const HttpServer *server)
{
	return server->port;
}

const char *
http_url(const HttpServer *server)
{
	return server->url;
}

int
http_fd(const HttpServer *server)
{
	return MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

int
http_serve(HttpServer *server)
{
	/* A request that came in while another was answered is read before its sender is judged. */
	gint64 start = g_get_monotonic_time();
	MHD_run(server->daemon);
	while (server->strangers.length && ((Stranger *)server->strangers.head->data)->deadline < start)
		drop_oldest_stranger(server);
	MHD_UNSIGNED_LONG_LONG ms;
	if (MHD_get_timeout(server->daemon, &ms) != MHD_YES)
		return -1;
	return (int)MIN(ms, server->strangers.length ? STRANGER_MS / 4 : IDLE_SECONDS * 1000);
}
