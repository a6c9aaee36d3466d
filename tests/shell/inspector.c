/* The inspector's guards, each on a server that the test starts, and its life at the prompt. */
#include <arpa/inet.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

#include "tests/shell/dialogue.h"

#define START "hlosh examples/train_step.hlo"

typedef struct {
	Dialogue shell;
	int port;
	char token[33];
} Served;

static Served
hear_url(Dialogue shell)
{
	Served served = { .shell = shell };
	g_free(dialogue_hear(&served.shell, "http://127.0.0.1:"));
	g_autofree char *rest = dialogue_hear(&served.shell, "\n");
	g_assert_nonnull(rest);
	char *slash;
	served.port = (int)g_ascii_strtoll(rest, &slash, 10);
	g_strlcpy(served.token, slash + 1, sizeof served.token);
	return served;
}

static Served
serve(const char *commands)
{
	Dialogue shell = dialogue_on_pipes("exec " START);
	dialogue_say(&shell, commands);
	return hear_url(shell);
}

static void
served_end(Served *served)
{
	dialogue_end(&served->shell, NULL);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Served, served_end)

/* -1 if nothing listens there. */
static int
connect_to(const char *host, int port)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
		                       .sin_port = htons((uint16_t)port),
		                       .sin_addr = { inet_addr(host) } };
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){ .tv_sec = 60 }, sizeof(struct timeval));
	if (connect(fd, (struct sockaddr *)&address, sizeof address) == 0)
		return fd;
	close(fd);
	return -1;
}

static char *
read_to_end(int fd)
{
	GString *response = g_string_new(NULL);
	char buffer[4096];
	ssize_t count;
	while ((count = read(fd, buffer, sizeof buffer)) > 0)
		g_string_append_len(response, buffer, count);
	g_assert_false(count < 0 && errno == EAGAIN);
	close(fd);
	return g_string_free(response, FALSE);
}

/* In `target`, TOKEN stands for the server's. */
static char *
exchange(const Served *served, const char *method, const char *target, const char *headers)
{
	g_autoptr(GString) request = g_string_new(NULL);
	g_string_printf(request, "%s %s HTTP/1.1\r\n%sConnection: close\r\n\r\n", method, target,
	                headers ? headers : "Host: 127.0.0.1\r\n");
	g_string_replace(request, "TOKEN", served->token, 0);
	int fd = connect_to("127.0.0.1", served->port);
	g_assert_cmpint(send(fd, request->str, request->len, MSG_NOSIGNAL), >, 0);
	return read_to_end(fd);
}

static void
assert_answer(const Served *served, const char *method, const char *target, const char *headers,
              const char *part)
{
	g_autofree char *response = exchange(served, method, target, headers);
	assert_contains(response, part);
}

TEST(inspector, needs_its_own_token)
{
	g_auto(Served) served = serve(":inspect\n"), other = serve(":inspect\n");
	g_assert_cmpstr(served.token, !=, other.token);
	assert_answer(&served, "GET", "/TOKEN/state", NULL, "\"module\":\"train_step\"");
	g_autofree char *wrong = g_strdup_printf("/%s/state", other.token),
	                *cut = g_strdup_printf("/%.31s/state", served.token);
	const char *const targets[] = {
		"/", "/state", "/TOKEN", "/TOKENx/state", "/x/TOKEN/state", "/state?token=TOKEN", wrong, cut
	};
	for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
		assert_answer(&served, "GET", targets[i], NULL, "HTTP/1.1 403");
}

TEST(inspector, checks_host_and_origin)
{
	g_auto(Served) served = serve(":inspect\n");
	const char *const refused[] = {
		"Host: rebound.invalid\r\n",
		"Host: localhost.rebound.invalid:80\r\n",
		"Host: 127.0.0.1.rebound.invalid\r\n",
		"Host: localhost:1\r\nOrigin: http://localhost:2\r\n",
		"Host: localhost:1\r\nOrigin: null\r\n",
		"Host: localhost\r\nOrigin: http://other.invalid\r\n",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
		assert_answer(&served, "POST", "/TOKEN/act?action=step&argument=dce", refused[i],
		              "HTTP/1.1 403");
	assert_answer(&served, "GET", "/TOKEN/state", "Host: localhost:1\r\nOrigin: http://localhost:1\r\n",
	              "\"current\":1");
	assert_answer(&served, "GET", "/TOKEN/", NULL, "Content-Security-Policy: default-src 'none';");
}

TEST(inspector, listens_on_one_address_and_only_while_it_is_open)
{
	g_auto(Served) served = serve(":inspect\n");
	/* A server on all addresses would answer on this one too. */
	g_assert_cmpint(connect_to("127.0.0.2", served.port), ==, -1);
	g_autofree char *same_port = g_strdup_printf(":inspect --port %d", served.port);
	g_auto(Run) second = run_hlosh("-c", same_port, NULL);
	assert_contains(second.err, "try another --port");

	dialogue_say(&served.shell, ":inspect --stop\n");
	g_free(dialogue_hear(&served.shell, "closed\n"));
	g_assert_cmpint(connect_to("127.0.0.1", served.port), ==, -1);
	g_autofree char *over_ssh = g_strdup_printf(
	                    "SSH_CONNECTION='192.0.2.1 5000 192.0.2.2 2222' hlosh -c '%s'", same_port),
	                *forward = g_strdup_printf("ssh -N -L %d:127.0.0.1:%d -p 2222 %s@192.0.2.2\n",
	                                           served.port, served.port, g_get_user_name());
	g_auto(Run) third = run_sh(over_ssh);
	assert_contains(third.out, forward);
}

TEST(inspector, answers_only_its_list_of_questions)
{
	g_auto(Served) served = serve(":inspect\n");
	const char *const refused[] = {
		"w=sql&w=select+1",
		"w=save&w=stolen",
		"w=load&w=examples/dump",
		"w=reduce&w=--exec&w=true",
		"w=set",
		"",
		"w=dot&w=-o&w=stolen.svg",
		"w=memory&w=-o&w=stolen.svg",
		"w=dot&w=--force",
		"w=source&w=train.py",
		"w=diff&w=examples/dump&w=examples/dump",
		"w=diff&w=1&w=1&w=--module&w=x",
		"w=cost&w=main&w=%3E&w=stolen",
	};
	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
		g_autofree char *target = g_strconcat("/TOKEN/ask?", refused[i], NULL);
		assert_answer(&served, "GET", target, NULL, "\"error\":\"a page may not");
	}
	assert_answer(&served, "GET", "/TOKEN/ask?w=find&w=op%3Ddot+%3E+stolen", NULL, "\"blocks\"");
	assert_answer(&served, "GET", "/TOKEN/../../etc/passwd", NULL, "HTTP/1.1 404");
	assert_answer(&served, "GET", "/TOKEN/ask?w=show", NULL, "lacks an argument");
	assert_answer(&served, "GET", "/TOKEN/ask?w=cost&revision=9", NULL, "no such revision");
	g_assert_null(run_read("stolen"));
	g_assert_null(run_read("stolen.svg"));
}

TEST(inspector, does_only_its_list_of_actions)
{
	g_auto(Served) served = serve(":inspect\n");
	const char *const refused[] = { "action=quit",
		                        "action=save&argument=stolen",
		                        "action=goto&argument=1+%3E+stolen",
		                        "action=goto&argument=1%0A:quit",
		                        "action=step&argument=--help",
		                        "action=back&argument=1",
		                        "" };
	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
		g_autofree char *target = g_strconcat("/TOKEN/act?", refused[i], NULL);
		assert_answer(&served, "POST", target, NULL, "a page may not");
	}
	assert_answer(&served, "POST", "/TOKEN/act?action=remedy&argument=0", NULL, "ask again");
	assert_answer(&served, "GET", "/TOKEN/act?action=step&argument=dce", NULL, "HTTP/1.1 404");
	assert_answer(&served, "PUT", "/TOKEN/act?action=step&argument=dce", NULL, "HTTP/1.1 405");
	assert_answer(&served, "GET", "/TOKEN/state", NULL, "\"current\":1");
	g_assert_null(run_read("stolen"));
}

TEST(inspector, limits_the_size_and_time_of_a_request)
{
	g_auto(Served) served = serve(":set inspect-ms 1\n:inspect\n");
	g_autofree char *filler = g_strnfill(40000, 'x'),
	                *target = g_strconcat("/TOKEN/ask?w=", filler, NULL);
	g_autofree char *response = exchange(&served, "GET", target, NULL);
	g_assert_null(strstr(response, "200 OK"));
	assert_answer(&served, "POST", "/TOKEN/act?action=undo",
	              "Host: localhost\r\nContent-Length: 1000000000\r\n", "HTTP/1.1 413");
	/* No drawing is done within a millisecond, since it starts a program. */
	assert_answer(&served, "GET", "/TOKEN/ask?w=dot", NULL, "took too long");
	dialogue_say(&served.shell, ":set inspect-ms 60000\n:find op=dot\n");
	g_autofree char *heard = dialogue_hear(&served.shell, "3 matches\n");
	g_assert_nonnull(heard);
	assert_answer(&served, "GET", "/TOKEN/ask?w=dot", NULL, "<svg");
}

TEST(inspector, stalled_clients_hold_up_nobody)
{
	g_auto(Served) served = serve(":inspect\n");
	int stalled[100];
	for (size_t i = 0; i < G_N_ELEMENTS(stalled); i++) {
		stalled[i] = connect_to("127.0.0.1", served.port);
		send(stalled[i], "GET /", strlen("GET /"), MSG_NOSIGNAL);
	}
	/* This one has the token, and never reads. */
	int deaf = connect_to("127.0.0.1", served.port);
	g_autofree char *request =
	    g_strdup_printf("GET /%s/ HTTP/1.1\r\nHost: localhost\r\n\r\n", served.token);
	for (int i = 0; i < 200; i++)
		send(deaf, request, strlen(request), MSG_NOSIGNAL);
	dialogue_say(&served.shell, ":echo still here\n");
	g_autofree char *heard = dialogue_hear(&served.shell, "still here\n");
	g_assert_nonnull(heard);
	assert_answer(&served, "GET", "/TOKEN/state", NULL, "200 OK");
	for (size_t i = 0; i < G_N_ELEMENTS(stalled); i++)
		g_free(read_to_end(stalled[i]));
	close(deaf);
}

TEST(inspector, an_action_is_typed_at_the_prompt_and_keeps_the_users_line)
{
	Served served = hear_url(dialogue_on_terminal("NO_COLOR=1 exec " START " --inspect"));
	dialogue_say(&served.shell, ":echo half");
	g_free(dialogue_hear(&served.shell, ":echo half"));
	assert_answer(&served, "POST", "/TOKEN/act?action=step&argument=dce", NULL, "{\"blocks\":[]}");
	g_autofree char *shown = dialogue_hear(&served.shell, "dce 1/");
	assert_contains(shown, "step dce");
	dialogue_say(&served.shell, "-typed\n");
	g_autofree char *echoed = dialogue_hear(&served.shell, "\rhalf-typed\r\n");
	g_assert_nonnull(echoed);
	dialogue_say(&served.shell, ":quit\n");
	g_assert_cmpint(dialogue_end(&served.shell, NULL), ==, 0);
	g_auto(Run) typed =
	    run_sh("grep -r '^:step dce$' \"$HOME\" \"$XDG_STATE_HOME\" --include=typed-lines");
	assert_contains(typed.out, ":step dce");
}

TEST(inspector, the_browser_gets_the_token_from_a_private_file)
{
	run_write("bin/xdg-open", "#!/bin/sh\n{ echo \"$1\"; stat -c %a \"$1\"; cat \"$1\"; } > opened.part; "
	                          "mv opened.part opened\n");
	Served served = hear_url(dialogue_on_terminal(
	    "chmod +x bin/xdg-open; unset SSH_CONNECTION; DISPLAY=:9 PATH=\"$PWD/bin:$PATH\" exec " START
	    " --inspect"));
	g_auto(Run) opened = run_sh("for i in $(seq 600); do [ -f opened ] || sleep 0.1; done; cat opened");
	g_auto(GStrv) lines = g_strsplit(opened.out, "\n", 3);
	g_assert_cmpuint(g_strv_length(lines), ==, 3);
	g_assert_null(strstr(lines[0], served.token));
	g_assert_cmpstr(lines[1], ==, "600");
	assert_contains(lines[2], served.token);
	dialogue_say(&served.shell, ":quit\n");
	dialogue_end(&served.shell, NULL);
	g_assert_false(g_file_test(lines[0], G_FILE_TEST_EXISTS));
}
