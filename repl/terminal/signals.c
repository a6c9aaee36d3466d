#include <sys/time.h>

#include "repl/terminal/terminal.h"

static volatile sig_atomic_t exit_wanted, time_ran_out;

static void
on_signal(int number)
{
	if (number == SIGHUP || number == SIGTERM)
		exit_wanted = true;
	time_ran_out |= number == SIGALRM;
	if (number != SIGPIPE && number != SIGXFSZ)
		hlo_set_interrupted(true);
}

void
signals_install(void)
{
	/* A handler that does nothing, unlike SIG_IGN, is not inherited by the programs that we start. */
	static const int numbers[] = { SIGINT, SIGHUP, SIGTERM, SIGPIPE, SIGXFSZ, SIGALRM };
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

void
signals_start_timer(int64_t ms)
{
	time_ran_out = false;
	setitimer(ITIMER_REAL, &(struct itimerval){ .it_value = { ms / 1000, ms % 1000 * 1000 } }, NULL);
}

bool
signals_stop_timer(void)
{
	setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
	if (time_ran_out)
		hlo_set_interrupted(exit_wanted);
	return time_ran_out;
}
