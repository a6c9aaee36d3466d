#include "repl/terminal/line_editor.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <readline/history.h>
#include <readline/readline.h>

#include "repl/model/words.h"

enum { LINES_KEPT = 2000, LONGEST_KEPT = 4096 };

/* Readline's callbacks take no argument of ours. */
static struct {
	const char *lines_path;
	WordCompleter complete;
	void *data;
	Typed typed;
	char *line;
	GPtrArray *matches;

	bool is_prompting;
	char *set_aside; /* the half-typed line, or NULL */
	int set_aside_point;
} editor;

const char *
line_editor_version(void)
{
	return rl_library_version;
}

static char *
next_match(G_GNUC_UNUSED const char *word, int n_given)
{
	return (guint)n_given < editor.matches->len ? strdup(editor.matches->pdata[n_given]) : NULL;
}

static char **
complete_at_cursor(const char *word, int start, G_GNUC_UNUSED int end)
{
	g_autofree char *before = g_strndup(rl_line_buffer, (gsize)start);
	g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func(g_free);
	bool paths = editor.complete(editor.data, before, word, matches);

	/* Without this, readline goes on to complete file names. */
	rl_attempted_completion_over = !paths;
	if (matches->len == 1 && g_str_has_suffix(matches->pdata[0], "="))
		rl_completion_append_character = '\0';
	/* A first Tab only inserts what all matches begin with, so the 40,000 names of a model need no
	 * sorting. */
	rl_sort_completion_matches = rl_completion_type != TAB;
	editor.matches = matches;
	return rl_completion_matches(word, next_match);
}

/* Driven by callbacks, readline does not ask before a long list, so we cut the list where it would ask. */
static void
list_matches(char **matches, int count, int widest)
{
	int shown = rl_completion_query_items > 0 ? MIN(count, rl_completion_query_items) : count;
	char *first_unshown = g_steal_pointer(&matches[shown + 1]);
	rl_display_match_list(matches, shown, widest);
	matches[shown + 1] = first_unshown;
	if (shown < count)
		fprintf(rl_outstream, "and %s; type more to narrow them\n",
		        words_count(count - shown, "other").text);
	rl_forced_update_display();
}

void
line_editor_start(const char *lines_path, WordCompleter complete, void *data)
{
	editor.lines_path = lines_path;
	editor.complete = complete;
	editor.data = data;

	static char word_breaks[] = " \t\n\"'>,";
	rl_readline_name = "hlosh";
	rl_catch_signals = 0;
	rl_catch_sigwinch = 0;
	rl_change_environment = 0;
	rl_outstream = isatty(STDOUT_FILENO) ? stdout : stderr;
	rl_attempted_completion_function = complete_at_cursor;
	rl_completion_display_matches_hook = list_matches;
	rl_completer_word_break_characters = word_breaks;
	rl_completer_quote_characters = "\"'";
	rl_filename_quote_characters = " \t#([{";
	rl_initialize();

	/* With time stamps between them, entries of several lines stay whole. */
	history_comment_char = '#';
	history_write_timestamps = 1;
	using_history();
	stifle_history(LINES_KEPT);
	if (lines_path && read_history(lines_path) == 0 && history_length == LINES_KEPT)
		write_history(lines_path);
}

static void
remember(const char *line, const char *lines_path)
{
	const HIST_ENTRY *last = history_get(history_base + history_length - 1);
	if (!line[strspn(line, " \t\n")] || strlen(line) > LONGEST_KEPT ||
	    (last && strcmp(last->line, line) == 0))
		return;
	add_history(line);
	if (lines_path && append_history(1, lines_path) == ENOENT)
		write_history(lines_path);
}

static char *
prompt_text(const char *name, const char *place)
{
	GString *prompt = g_string_new(name);
	/* Between \001 and \002, readline counts no width. */
	bool color = place && terminal_has_color(fileno(rl_outstream));
	if (place) {
		g_string_append_printf(prompt, color ? " \001%s\002" : " ", terminal_style(STYLE_NAME));
		terminal_append(prompt, hlo_text(place), STYLE_PLAIN);
	}
	return g_string_free(g_string_append(prompt, color ? "\001" TERMINAL_RESET "\002> " : "> "), FALSE);
}

static void
on_line(char *line)
{
	rl_callback_handler_remove();
	editor.is_prompting = false;
	editor.line = line;
	editor.typed = line ? TYPED_LINE : TYPED_END;
}

static void
abandon_line(Typed why)
{
	rl_free_line_state();
	rl_callback_sigcleanup();
	rl_point = rl_end;
	rl_redisplay();
	/* First, since readline leaves the cursor at the start of the line. */
	fputs(why == TYPED_CTRL_C ? "^C\n" : "\n", rl_outstream);
	rl_callback_handler_remove();
	editor.is_prompting = false;
	editor.typed = why;
}

/* Those that call for drawing the line anew. At the prompt they are blocked, and read from a descriptor. */
static sigset_t
screen_signals(void)
{
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGTSTP);
	sigaddset(&signals, SIGCONT);
	sigaddset(&signals, SIGWINCH);
	return signals;
}

static void
answer_screen_signal(int fd)
{
	struct signalfd_siginfo caught;
	if (read(fd, &caught, sizeof caught) != sizeof caught)
		return;
	if (caught.ssi_signo == SIGWINCH) {
		rl_resize_terminal();
		return;
	}
	/* The user's shell gets the terminal in its usual modes, and gives it back in them. */
	sigset_t signals = screen_signals();
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	rl_cleanup_after_signal();
	if (caught.ssi_signo == SIGTSTP)
		raise(SIGTSTP);
	rl_reset_after_signal();
	sigprocmask(SIG_BLOCK, &signals, NULL);
	rl_reset_screen_size();
	rl_forced_update_display();
}

/* Signals are let in only during the wait, so none is missed just before it. False if the wakening came
 * first. */
static bool
wait_for_key(int screen_fd, Wakening wakening)
{
	sigset_t all, usual;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &usual);
	struct pollfd ends[] = { { .fd = fileno(stdin), .events = POLLIN },
		                 { .fd = screen_fd, .events = POLLIN },
		                 { .fd = wakening.fd, .events = POLLIN } };
	struct timespec patience = { wakening.ms / 1000, wakening.ms % 1000 * 1000000L };
	if (!hlo_interrupted(NULL))
		ppoll(ends, G_N_ELEMENTS(ends), wakening.ms < 0 ? NULL : &patience, &usual);
	sigprocmask(SIG_SETMASK, &usual, NULL);

	if (signals_want_exit() || (ends[0].revents & ~POLLIN))
		abandon_line(TYPED_END);
	else if (hlo_interrupted(NULL))
		abandon_line(TYPED_CTRL_C);
	else if (ends[1].revents)
		answer_screen_signal(screen_fd);
	else if (ends[0].revents)
		rl_callback_read_char();
	else
		return false;
	return true;
}

static void
start_prompt(const char *name, const char *place)
{
	g_autofree char *prompt = prompt_text(name, place);
	hlo_set_interrupted(signals_want_exit());
	rl_reset_screen_size();
	rl_callback_handler_install(prompt, on_line);
	editor.is_prompting = true;
}

Typed
line_editor_read(const char *name, const char *place, Wakening wakening, char **line)
{
	editor.typed = TYPED_NOTHING_YET;
	sigset_t signals = screen_signals();
	sigprocmask(SIG_BLOCK, &signals, NULL);
	int screen_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
	if (!editor.is_prompting)
		start_prompt(name, place);
	g_autofree char *resumed = g_steal_pointer(&editor.set_aside);
	if (resumed) {
		rl_insert_text(resumed);
		rl_point = editor.set_aside_point;
		rl_redisplay();
	}
	while (editor.typed == TYPED_NOTHING_YET && wait_for_key(screen_fd, wakening))
		continue;
	close(screen_fd);
	/* While the terminal is in readline's modes, they stay pending for the next call. */
	if (!editor.is_prompting)
		sigprocmask(SIG_UNBLOCK, &signals, NULL);
	*line = g_steal_pointer(&editor.line);
	if (*line)
		remember(*line, editor.lines_path);
	return editor.typed;
}

void
line_editor_interject(const char *name, const char *place, const char *line)
{
	if (editor.is_prompting) {
		editor.set_aside = g_strndup(rl_line_buffer, (gsize)rl_end);
		editor.set_aside_point = rl_point;
	} else {
		start_prompt(name, place);
	}
	rl_replace_line(line, true);
	abandon_line(TYPED_NOTHING_YET);
	sigset_t signals = screen_signals();
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	remember(line, editor.lines_path);
}
