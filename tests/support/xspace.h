/* Writes profiles in the .xplane.pb form. */
#ifndef HLOSH_TESTS_SUPPORT_XSPACE_H
#define HLOSH_TESTS_SUPPORT_XSPACE_H

#include <glib.h>
#include <stdint.h>

typedef struct {
	const char *name; /* NULL ends a list */
	uint64_t number;
	const char *text; /* if NULL, the number is its value */
} XStat;

#define XSTATS(...) ((const XStat[]){ __VA_ARGS__, { 0 } })

typedef struct XPlane XPlane;

XPlane *xplane_new(const char *name);
void xplane_line(XPlane *plane, const char *name, int64_t nanosecond);

/* Adds to the last line. `shared` are the stats of all events of that name. Either list may be NULL. */
void xplane_event(XPlane *plane, const char *name, int64_t start, int64_t duration, const XStat *own,
                  const XStat *shared);

/* Appends the plane to a profile, and frees it. */
void xplane_finish(XPlane *plane, GString *profile);

#endif
