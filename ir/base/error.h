/* Failures that a user or a file can cause, and the signals that cross a long job. */
#ifndef HLOSH_IR_BASE_ERROR_H
#define HLOSH_IR_BASE_ERROR_H

#include <glib.h>
#include <signal.h>
#include <stdbool.h>

#define HLO_ERROR hlo_error_quark()
GQuark hlo_error_quark(void);

typedef enum {
	HLO_ERROR_FAILED,
	HLO_ERROR_INTERRUPTED, /* Ctrl-C */
	HLO_ERROR_UNDECIDED,   /* the question has no answer here: neither a yes nor a no */
} HloErrorCode;

/* Sets a HLO_ERROR_FAILED. Messages start in lower case, have no full stop, and end with what to try. */
void hlo_set_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* hlo_set_error as an expression that is false, or NULL. */
#define hlo_fail(...) (hlo_set_error(__VA_ARGS__), false)
#define hlo_fail_null(...) (hlo_set_error(__VA_ARGS__), NULL)

/* Its message, without the excerpt that may follow. Interned. */
const char *hlo_error_line(const GError *error);

/* Asks the running job to stop, or withdraws that. Safe in a signal handler. */
void hlo_set_interrupted(bool interrupted);

/* True, with a HLO_ERROR_INTERRUPTED, once a stop was asked for. Cheap enough for a loop. */
static inline bool
hlo_interrupted(GError **error)
{
	extern volatile sig_atomic_t hlo_stop_wanted;
	if (G_LIKELY(!hlo_stop_wanted))
		return false;
	g_set_error_literal(error, HLO_ERROR, HLO_ERROR_INTERRUPTED, "interrupted");
	return true;
}

/* Says how far a long job has come; `total` is 0 if unknown. Call freely: the listener decides what to show.
 */
void hlo_progress(const char *what, guint64 done, guint64 total);
void hlo_progress_listen(void (*listener)(const char *what, guint64 done, guint64 total));

#endif
