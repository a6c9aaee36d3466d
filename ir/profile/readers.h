/* What the readers of the two forms share. */
#ifndef HLOSH_IR_PROFILE_READERS_H
#define HLOSH_IR_PROFILE_READERS_H

#include "ir/profile/profile.h"

/* Two times of this size can be added. It is 26 days. */
#define LATEST_PICOSECOND (INT64_C(1) << 61)

bool xspace_read(Profile *profile, HloText bytes, const char *path, GError **error);
bool chrome_trace_read(Profile *profile, HloText bytes, const char *path, GError **error);

/* Gives the name of the device, "TPU:0", or an empty text if the plane is not that of a whole device. */
HloText profile_plane_device(HloText plane, ProfiledKind *kind);

typedef enum { LINE_IGNORED, LINE_INSTRUCTIONS, LINE_TRANSFERS, LINE_RUNS } ProfileLine;
ProfileLine profile_line_role(ProfiledKind kind, HloText line);

/* These make what they do not find. */
uint32_t profile_device(Profile *profile, HloText name);
uint32_t profile_cpu_device(Profile *profile, int64_t ordinal);
ProfiledProgram *profile_program(Profile *profile, uint64_t id);
ProfiledProgram *profile_program_named(Profile *profile, HloText name);

/* The same for "NAME(ID)"; NULL for any other text. */
ProfiledProgram *profile_program_titled(Profile *profile, HloText title);

/* `name` may be the instruction's whole text, or the last of a chain joined by "::". Gives false for a host's
 * event that only times a launch. */
bool profile_add_event(Profile *profile, ProfiledProgram *program, ProfiledKind kind, ProfileLine line,
                       HloText name, ProfileEvent event);

/* Gives the place in `runs` of the run that has this id on the event's device. The event is stretched to its
 * end only later, so it keeps that place. */
uint32_t profile_run_place(Profile *profile, ProfiledProgram *program, int64_t id, ProfileEvent event);

/* An event on the CPU, which lasts until a later one says that its work is done. */
typedef struct {
	ProfiledProgram *program;
	uint64_t link; /* which that one has too */
	uint32_t event, run;
} OpenEvent;

typedef struct {
	uint64_t link;
	int64_t end;
} EventEnd;

/* Gives each open event the first unused end of its link that is not before its start. */
void profile_close_events(GArray *open, GArray *ends);

#endif
