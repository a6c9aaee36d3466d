/* :inspect */
#include "repl/commands/pictures/pictures.h"
#include "repl/server/inspector.h"

/* The variable holds the client's address and port, and then the server's. */
static char *
forwarding_command(int port)
{
	g_auto(GStrv) ends =
	    g_strsplit(g_getenv("SSH_CONNECTION") ? g_getenv("SSH_CONNECTION") : "", " ", -1);
	if (g_strv_length(ends) != 4)
		return NULL;
	bool is_usual = g_str_equal(ends[3], "22");
	return g_strdup_printf("ssh -N -L %d:127.0.0.1:%d %s%s%s%s@%s", port, port, is_usual ? "" : "-p ",
	                       is_usual ? "" : ends[3], is_usual ? "" : " ", g_get_user_name(), ends[2]);
}

static bool
run_inspect(const Call *call, GError **error)
{
	Shell *shell = call->shell;
	if (call_option(call, "--stop")) {
		if (shell->service)
			shell->service->close(shell->service);
		out_text(call->out, "the inspector is closed\n");
		return true;
	}
	int64_t port = 0;
	if (!call_option_int(call, "--port", 1, UINT16_MAX, &port, error))
		return false;
	bool is_there = inspector_server(shell) && (!port || port == http_port(inspector_server(shell)));
	if (!is_there && !inspector_start(shell, (int)port, error))
		return false;
	const HttpServer *server = inspector_server(shell);
	g_autofree char *forwarding = forwarding_command(http_port(server));
	out_text(call->out, "%s\n", http_url(server));
	if (forwarding)
		out_text(call->out, "to reach it, run this on your own machine: %s\n", forwarding);
	out_field(call->out, "url", json_string(http_url(server)));
	out_field(call->out, "port", json_integer(http_port(server)));
	out_field(call->out, "forward", json_of_text(forwarding));
	g_autoptr(GError) trouble = NULL;
	if (shell->interactive && !forwarding && !call_option(call, "--no-browser") && desktop_is_there() &&
	    !inspector_open_browser(shell, DESKTOP_OPENER, &trouble))
		out_note(call->out, "no browser was opened: %s", trouble->message);
	return true;
}

const Command command_inspect = {
	.name = "inspect",
	.usage = ":inspect [--port N] [--no-browser] [--stop]",
	.summary = "Explore the workspace in a browser",
	.help = "Serves a page that follows the shell, and prints its URL. Whoever has that URL can see your "
	        "modules\n"
	        "and step through them, so keep it to yourself. Only this machine can connect; over ssh, it "
	        "prints\n"
	        "the command that forwards the port. The page is served while hlosh waits for a command.",
	.example = ":inspect --no-browser\n:inspect --stop",
	.options = OPTIONS({ "--port", "N", "listen on this port, instead of a free one" },
	                   { "--no-browser", NULL, "only print the URL" }, { "--stop", NULL, "close it" }),
	.run = run_inspect,
};
