#include "ir/base/error.h"

#include "ir/base/intern.h"

G_DEFINE_QUARK(hlosh, hlo_error)

volatile sig_atomic_t hlo_stop_wanted;
static void (*progress_listener)(const char *, guint64, guint64);

void
hlo_set_error(GError **error, const char *format, ...)
{
	if (!error)
		return;
	va_list args;
	va_start(args, format);
	g_propagate_error(error, g_error_new_valist(HLO_ERROR, HLO_ERROR_FAILED, format, args));
	va_end(args);
}

void
hlo_set_interrupted(bool interrupted)
{
	hlo_stop_wanted = interrupted;
}

void
hlo_progress(const char *what, guint64 done, guint64 total)
{
	if (progress_listener)
		progress_listener(what, done, total);
}

void
hlo_progress_listen(void (*listener)(const char *, guint64, guint64))
{
	progress_listener = listener;
}

const char *
hlo_error_line(const GError *error)
{
	return hlo_intern_string((HloText){ error->message, strcspn(error->message, "\n") });
}
