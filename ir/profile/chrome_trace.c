/* The trace.json form. It has no modules, and tells programs apart by name alone. */
#include "ir/profile/readers.h"

#include <jansson.h>
#include <math.h>

#define EVENT_LIST "\"traceEvents\""

enum { MOST_BYTES_BEFORE_LIST = 4096 };

typedef struct {
	ProfiledKind kind;
	HloText device;
} TracedPlane;

/* An event that is kept until all have been read. */
typedef struct {
	ProfileEvent event;
	const char *name;
	ProfiledProgram *program;
	int64_t run;
} HeldEvent;

typedef struct {
	Profile *profile;
	GHashTable *planes;    /* from a pid to its TracedPlane */
	GHashTable *lines;     /* from a pid and a tid to the line's name */
	GArray *on_host, *tpu; /* of HeldEvent; the second has runs too, which alone have a program */
	GArray *ends;
} TraceReader;

static const char *
find_list(HloText bytes)
{
	return memmem(bytes.at, MIN(bytes.n, MOST_BYTES_BEFORE_LIST), EVENT_LIST, strlen(EVENT_LIST));
}

bool
profile_is_trace(HloText bytes)
{
	return bytes.n && *bytes.at == '{' && find_list(bytes);
}

static const char *
text_at(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));
	return text ? text : "";
}

static int64_t
picoseconds_at(const json_t *event, const char *key)
{
	return llround(
	    CLAMP(1e6 * json_number_value(json_object_get(event, key)), 0, (double)LATEST_PICOSECOND));
}

static void
read_event(TraceReader *reader, const TracedPlane *plane, ProfileLine line, const json_t *json)
{
	Profile *profile = reader->profile;
	const json_t *args = json_object_get(json, "args");
	const char *title = text_at(json, "name"), *name = text_at(args, "hlo_op"),
	           *module = text_at(args, "hlo_module");
	HeldEvent held = { { .start = picoseconds_at(json, "ts") },
		           .run = g_ascii_strtoll(text_at(args, "run_id"), NULL, 10) };
	held.event.end = held.event.start + picoseconds_at(json, "dur");
	held.event.device = plane->kind ? profile_device(profile, plane->device) : 0;

	if (plane->kind == PROFILED_TPU) {
		held.name = hlo_intern_string(hlo_text(title));
		held.program = line == LINE_RUNS ? profile_program_titled(profile, hlo_text(title)) : NULL;
		if (line == LINE_INSTRUCTIONS || held.program)
			g_array_append_val(reader->tpu, held);
	} else if (*name && *module && plane->kind == PROFILED_GPU) {
		profile_add_event(profile, profile_program_named(profile, hlo_text(module)), plane->kind,
		                  line, hlo_text(name), held.event);
	} else if (*name && *module) {
		held.name = hlo_intern_string(hlo_text(name));
		held.program = profile_program_named(profile, hlo_text(module));
		held.event.device =
		    profile_cpu_device(profile, g_ascii_strtoll(text_at(args, "device_ordinal"), NULL, 10));
		g_array_append_val(reader->on_host, held);
	} else if (plane->kind == PROFILED_GPU) {
		profile->stray += (double)(held.event.end - held.event.start);
	} else if (g_str_has_prefix(title, "end: ")) {
		EventEnd end = { (uintptr_t)hlo_intern_string(hlo_text(title + strlen("end: "))),
			         held.event.end };
		g_array_append_val(reader->ends, end);
	}
}

static void
read_entry(TraceReader *reader, const json_t *json)
{
	uint64_t pid = (uint64_t)json_integer_value(json_object_get(json, "pid")),
	         tid = (uint64_t)json_integer_value(json_object_get(json, "tid"));
	void *line_key = GSIZE_TO_POINTER(pid << 32 ^ tid);
	const char *phase = text_at(json, "ph"), *name = text_at(json, "name");
	if (g_str_equal(phase, "M")) {
		const char *given =
		    hlo_intern_string(hlo_text(text_at(json_object_get(json, "args"), "name")));
		TracedPlane plane;
		plane.device = profile_plane_device(hlo_text(given), &plane.kind);
		if (g_str_equal(name, "process_name") && (plane.device.n || plane.kind == PROFILED_CPU))
			g_hash_table_insert(reader->planes, GSIZE_TO_POINTER(pid),
			                    g_memdup2(&plane, sizeof plane));
		else if (g_str_equal(name, "thread_name"))
			g_hash_table_insert(reader->lines, line_key, (void *)given);
		return;
	}
	const TracedPlane *plane = g_hash_table_lookup(reader->planes, GSIZE_TO_POINTER(pid));
	const char *line = g_hash_table_lookup(reader->lines, line_key);
	ProfileLine role = plane ? profile_line_role(plane->kind, hlo_text(line ? line : "")) : LINE_IGNORED;
	if (role && g_str_equal(phase, "X"))
		read_event(reader, plane, role, json);
}

static int
compare_held(const void *left, const void *right)
{
	const HeldEvent *a = left, *b = right;
	if (a->event.device != b->event.device)
		return a->event.device < b->event.device ? -1 : 1;
	if (a->event.start != b->event.start)
		return a->event.start < b->event.start ? -1 : 1;
	return !a->program - !b->program;
}

/* On the TPU, an instruction belongs to the run around it. */
static void
add_tpu_events(Profile *profile, GArray *held)
{
	g_array_sort(held, compare_held);
	const HeldEvent *run = NULL;
	for (guint i = 0; i < held->len; i++) {
		const HeldEvent *each = &g_array_index(held, HeldEvent, i);
		run = each->program ? each : run;
		if (run && run->event.device == each->event.device && each->event.start <= run->event.end)
			profile_add_event(profile, run->program, PROFILED_TPU,
			                  each == run ? LINE_RUNS : LINE_INSTRUCTIONS, hlo_text(each->name),
			                  each->event);
		else
			profile->stray += (double)(each->event.end - each->event.start);
	}
}

/* Starts and ends are paired by name, in order. A wrong pairing between devices leaves the sum the same. */
static void
add_host_events(Profile *profile, const GArray *held, GArray *ends)
{
	g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(OpenEvent));
	for (guint i = 0; i < held->len; i++) {
		const HeldEvent *each = &g_array_index(held, HeldEvent, i);
		if (profile_add_event(profile, each->program, PROFILED_CPU, LINE_INSTRUCTIONS,
		                      hlo_text(each->name), each->event))
			g_array_append_vals(
			    open,
			    &(OpenEvent){ each->program, (uintptr_t)each->name,
			                  each->program->events->len - 1,
			                  profile_run_place(profile, each->program, each->run, each->event) },
			    1);
	}
	profile_close_events(open, ends);
}

static const char *
skip_any(const char *at, const char *end, const char *characters)
{
	while (at < end && *at && strchr(characters, *at))
		at++;
	return at;
}

/* Events are parsed one at a time, since a million of them as one tree would take a gigabyte. */
bool
chrome_trace_read(Profile *profile, HloText bytes, const char *path, GError **error)
{
	g_autoptr(GHashTable) planes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
	                      lines = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) on_host = g_array_new(FALSE, FALSE, sizeof(HeldEvent)),
	                  tpu = g_array_new(FALSE, FALSE, sizeof(HeldEvent)),
	                  ends = g_array_new(FALSE, FALSE, sizeof(EventEnd));
	TraceReader reader = { profile, planes, lines, on_host, tpu, ends };
	const char *end = bytes.at + bytes.n,
	           *at = skip_any(find_list(bytes) + strlen(EVENT_LIST), end, " \t\r\n:[");
	while (at == end || *at != ']') {
		json_error_t fault;
		json_auto_t *entry = json_loadb(at, (size_t)(end - at), JSON_DISABLE_EOF_CHECK, &fault);
		if (!entry)
			return hlo_fail(
			    error,
			    "%s: at byte %td, the trace is cut off or damaged (%s); fetch the file again",
			    path, at - bytes.at + fault.position, fault.text);
		if (hlo_interrupted(error))
			return false;
		read_entry(&reader, entry);
		at = skip_any(at + fault.position, end, " \t\r\n,");
	}
	add_tpu_events(profile, tpu);
	add_host_events(profile, on_host, ends);
	return true;
}
