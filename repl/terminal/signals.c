#include "repl/terminal/terminal.h"

static volatile sig_atomic_t exit_wanted;

static void
on_signal(int number)
{
	if (number == SIGHUP || number == SIGTERM)
		exit_wanted = true;
	if (number != SIGPIPE && number != SIGXFSZ)
		hlo_set_interrupted(true);
}

void
signals_install(void)
{
	/* A handler that does nothing, unlike SIG_IGN, is not inherited by the programs that we start. */
	static const int numbers[] = { SIGINT, SIGHUP, SIGTERM, SIGPIPE, SIGXFSZ };
	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
		struct sigaction old, action = { .sa_handler = on_signal };
		bool under_nohup =
		    numbers[i] == SIGHUP && sigaction(SIGHUP, NULL, &old) == 0 && old.sa_handler == SIG_IGN;
		if (!under_nohup)
			sigaction(numbers[i], &action, NULL);
	}
}

bool
signals_want_exit(void)
{
	return exit_wanted;
}
