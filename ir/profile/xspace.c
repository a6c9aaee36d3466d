/* The .xplane.pb form: planes of lines of events, each plane with its own tables of names. */
#include "ir/profile/readers.h"
#include "ir/proto/wire.h"

#include <math.h>

enum { SPACE_PLANE = 1 };
enum { PLANE_NAME = 2, PLANE_LINE, PLANE_EVENT_KIND, PLANE_STAT_KIND, PLANE_STAT };
enum { LINE_NAME = 2, LINE_NANOSECOND, LINE_EVENT };
enum { EVENT_KIND = 1, EVENT_OFFSET, EVENT_DURATION, EVENT_STAT };
enum { MAP_KEY = 1, MAP_VALUE, KIND_NAME = 2, KIND_STAT = 5 };
enum { STAT_KIND = 1, STAT_DOUBLE, STAT_REFERENCE = 7 };

typedef enum {
	STAT_UNREAD,
	STAT_INSTRUCTION,
	STAT_MODULE,
	STAT_PROGRAM,
	STAT_RUN,
	STAT_ORDINAL,
	STAT_BEGUN_TYPE,
	STAT_BEGUN,
	STAT_ENDED_TYPE,
	STAT_ENDED,
	STAT_PROTO,
	STAT_MODEL,
	STAT_TERAFLOPS,
	STAT_GIGABYTES,
	STAT_BANDWIDTH,
	N_STATS
} StatKey;

static const struct {
	const char *name;
	StatKey key;
} stat_keys[] = {
	{ "hlo_op", STAT_INSTRUCTION },
	{ "hlo_module", STAT_MODULE },
	{ "program_id", STAT_PROGRAM },
	{ "run_id", STAT_RUN },
	{ "device_ordinal", STAT_ORDINAL },
	{ "_pt", STAT_BEGUN_TYPE },
	{ "_p", STAT_BEGUN },
	{ "_ct", STAT_ENDED_TYPE },
	{ "_c", STAT_ENDED },
	{ "Hlo Proto", STAT_PROTO },
	{ "HLO Proto", STAT_PROTO },
	{ "device_type_string", STAT_MODEL },
	{ "gpu_device_name", STAT_MODEL },
	{ "peak_teraflops_per_second", STAT_TERAFLOPS },
	{ "peak_hbm_bw_gigabytes_per_second", STAT_GIGABYTES },
	{ "memory_bandwidth", STAT_BANDWIDTH },
};

/* What a plane's table says of a kind of stat, or of event. */
typedef struct {
	HloText name;
	StatKey key;
	bool has_program;
	int64_t program;
} PlaneEntry;

typedef struct {
	unsigned present;
	ProtoField of[N_STATS];
} EventStats;

typedef struct {
	Profile *profile;
	ProtoFile file;
	GArray *open, *ends;

	/* Of the plane that is being read. */
	GHashTable *stat_kinds, *event_kinds;
	ProfiledKind kind;
	uint32_t device;
} XSpaceReader;

static bool
has_stat(const EventStats *stats, StatKey key)
{
	return stats->present >> key & 1;
}

static int64_t
stat_number(const EventStats *stats, StatKey key)
{
	return has_stat(stats, key) ? stats->of[key].value : 0;
}

static double
stat_rate(const EventStats *stats, StatKey key)
{
	int64_t bits = stat_number(stats, key);
	double rate =
	    has_stat(stats, key) && stats->of[key].number == STAT_DOUBLE ? proto_double(bits) : (double)bits;
	return rate > 0 && rate < 1e24 ? rate : 0;
}

static HloText
stat_text(const XSpaceReader *reader, const EventStats *stats, StatKey key)
{
	if (has_stat(stats, key) && stats->of[key].is_bytes)
		return stats->of[key].bytes;
	const PlaneEntry *named =
	    has_stat(stats, key) && stats->of[key].number == STAT_REFERENCE
	        ? g_hash_table_lookup(reader->stat_kinds, GSIZE_TO_POINTER(stats->of[key].value))
	        : NULL;
	return named ? named->name : (HloText){ "", 0 };
}

static void
read_stat(XSpaceReader *reader, HloText bytes, EventStats *stats)
{
	int64_t kind = 0;
	ProtoField field, value = { 0 };
	while (proto_next(&reader->file, &bytes, &field))
		if (field.number == STAT_KIND)
			kind = field.value;
		else
			value = field;
	const PlaneEntry *entry = g_hash_table_lookup(reader->stat_kinds, GSIZE_TO_POINTER(kind));
	if (entry) {
		stats->present |= 1U << entry->key;
		stats->of[entry->key] = value;
	}
}

static EventStats
stats_of(XSpaceReader *reader, const Proto *message, uint32_t number)
{
	EventStats stats = { 0 };
	PROTO_EACH (item, message, number)
		read_stat(reader, item.field.bytes, &stats);
	return stats;
}

/* Opens `value` at the entry's message. */
static PlaneEntry *
add_entry(GHashTable *table, const Proto *plane, HloText bytes, Proto *value)
{
	Proto pair;
	proto_open_within(&pair, plane, bytes);
	proto_open_field(value, &pair, MAP_VALUE);
	PlaneEntry *entry = g_new0(PlaneEntry, 1);
	entry->name = proto_bytes(value, KIND_NAME);
	g_hash_table_insert(table, GSIZE_TO_POINTER(proto_int(&pair, MAP_KEY)), entry);
	return entry;
}

static void
read_tables(XSpaceReader *reader, const Proto *plane)
{
	Proto value;
	PROTO_EACH (item, plane, PLANE_STAT_KIND) {
		PlaneEntry *entry = add_entry(reader->stat_kinds, plane, item.field.bytes, &value);
		for (size_t i = 0; i < G_N_ELEMENTS(stat_keys); i++)
			entry->key =
			    hlo_text_is(entry->name, stat_keys[i].name) ? stat_keys[i].key : entry->key;
	}
	PROTO_EACH (item, plane, PLANE_EVENT_KIND) {
		PlaneEntry *entry = add_entry(reader->event_kinds, plane, item.field.bytes, &value);
		EventStats stats = stats_of(reader, &value, KIND_STAT);
		entry->has_program = has_stat(&stats, STAT_PROGRAM);
		entry->program = stat_number(&stats, STAT_PROGRAM);
		ProfiledProgram *program = has_stat(&stats, STAT_PROTO)
		                               ? profile_program_titled(reader->profile, entry->name)
		                               : NULL;
		if (program)
			program->proto = stat_text(reader, &stats, STAT_PROTO);
	}
}

static uint64_t
link_of(const EventStats *stats, StatKey type, StatKey id)
{
	return (uint64_t)stat_number(stats, id) ^ (uint64_t)stat_number(stats, type) << 56;
}

static ProfiledProgram *
program_of(XSpaceReader *reader, const PlaneEntry *kind, const EventStats *stats)
{
	HloText module = stat_text(reader, stats, STAT_MODULE);
	if (!has_stat(stats, STAT_PROGRAM) && !kind->has_program)
		return module.n ? profile_program_named(reader->profile, module) : NULL;
	ProfiledProgram *program =
	    profile_program(reader->profile,
	                    (uint64_t)(kind->has_program ? kind->program : stat_number(stats, STAT_PROGRAM)));
	if (!program->name && module.n)
		program->name = hlo_arena_string(&reader->profile->arena, module);
	return program;
}

static void
add_event(XSpaceReader *reader, ProfileLine line, const PlaneEntry *kind, const EventStats *stats,
          ProfileEvent event)
{
	Profile *profile = reader->profile;
	bool on_host = reader->kind == PROFILED_CPU;
	HloText name = reader->kind == PROFILED_TPU ? kind->name : stat_text(reader, stats, STAT_INSTRUCTION);
	if (on_host && !name.n && kind->name.n > 4 && memcmp(kind->name.at, "end:", 4) == 0)
		g_array_append_vals(reader->ends,
		                    &(EventEnd){ link_of(stats, STAT_ENDED_TYPE, STAT_ENDED), event.end }, 1);

	ProfiledProgram *program = line == LINE_RUNS ? profile_program_titled(profile, name)
	                           : name.n          ? program_of(reader, kind, stats)
	                                             : NULL;
	if (!program) {
		profile->stray +=
		    !on_host && line == LINE_INSTRUCTIONS ? (double)(event.end - event.start) : 0;
		return;
	}
	event.device =
	    on_host ? profile_cpu_device(profile, stat_number(stats, STAT_ORDINAL)) : reader->device;
	if (!profile_add_event(profile, program, reader->kind, line, name, event) || !on_host)
		return;
	OpenEvent open = { program,
		           has_stat(stats, STAT_BEGUN) ? link_of(stats, STAT_BEGUN_TYPE, STAT_BEGUN)
		                                       : UINT64_MAX,
		           program->events->len - 1,
		           profile_run_place(profile, program, stat_number(stats, STAT_RUN), event) };
	g_array_append_val(reader->open, open);
}

static void
read_event(XSpaceReader *reader, ProfileLine line, int64_t line_start, HloText bytes)
{
	const char *where = bytes.at;
	int64_t numbers[EVENT_STAT] = { 0 };
	EventStats stats;
	stats.present = 0;
	for (ProtoField field; proto_next(&reader->file, &bytes, &field);)
		if (field.number < EVENT_STAT)
			numbers[field.number] = field.value;
		else if (field.number == EVENT_STAT)
			read_stat(reader, field.bytes, &stats);

	/* An event may begin before its line does, so all times are moved forward. */
	const int64_t most = LATEST_PICOSECOND / 2;
	int64_t offset = numbers[EVENT_OFFSET], duration = numbers[EVENT_DURATION];
	const PlaneEntry *kind =
	    g_hash_table_lookup(reader->event_kinds, GSIZE_TO_POINTER(numbers[EVENT_KIND]));
	if (offset < -most || offset > most || duration < 0 || duration > most)
		proto_fail(&reader->file, where, "an event has an impossible time");
	else if (kind)
		add_event(reader, line, kind, &stats,
		          (ProfileEvent){ most + line_start + offset,
		                          .end = most + line_start + offset + duration });
}

static void
read_lines(XSpaceReader *reader, const Proto *plane)
{
	Proto line;
	int64_t first = INT64_MAX;
	PROTO_EACH (item, plane, PLANE_LINE) {
		proto_open_within(&line, plane, item.field.bytes);
		if (profile_line_role(reader->kind, proto_bytes(&line, LINE_NAME)) &&
		    proto_has(&line, LINE_EVENT))
			first = MIN(first, proto_int(&line, LINE_NANOSECOND));
	}
	PROTO_EACH (item, plane, PLANE_LINE) {
		proto_open_within(&line, plane, item.field.bytes);
		ProfileLine role = profile_line_role(reader->kind, proto_bytes(&line, LINE_NAME));
		uint64_t later = (uint64_t)proto_int(&line, LINE_NANOSECOND) - (uint64_t)first;
		int64_t start = 1000 * (int64_t)MIN(later, LATEST_PICOSECOND / 1000);
		for (ProtoList events = proto_list(&line, LINE_EVENT);
		     role && !hlo_interrupted(NULL) && proto_list_next(&events);)
			read_event(reader, role, start, events.field.bytes);
	}
}

static void
read_device(XSpaceReader *reader, const Proto *plane, HloText name)
{
	Profile *profile = reader->profile;
	EventStats stats = stats_of(reader, plane, PLANE_STAT);
	reader->device = profile_device(profile, name);
	if (!profile->model && has_stat(&stats, STAT_MODEL))
		profile->model = hlo_arena_string(&profile->arena, stat_text(reader, &stats, STAT_MODEL));
	profile->peaks.flops = fmax(profile->peaks.flops, 1e12 * stat_rate(&stats, STAT_TERAFLOPS));
	profile->peaks.bytes = fmax(profile->peaks.bytes, fmax(1e9 * stat_rate(&stats, STAT_GIGABYTES),
	                                                       stat_rate(&stats, STAT_BANDWIDTH)));
}

static void
read_plane(XSpaceReader *reader, HloText bytes, bool devices)
{
	Proto plane;
	proto_open(&plane, &reader->file, bytes, 0);
	HloText name = proto_bytes(&plane, PLANE_NAME), device = profile_plane_device(name, &reader->kind);
	if (devices ? !device.n : reader->kind != PROFILED_CPU)
		return;
	g_autoptr(GHashTable) stat_kinds = g_hash_table_new_full(NULL, NULL, NULL, g_free),
	                      event_kinds = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	reader->stat_kinds = stat_kinds;
	reader->event_kinds = event_kinds;
	read_tables(reader, &plane);
	if (devices)
		read_device(reader, &plane, device);
	read_lines(reader, &plane);
	reader->stat_kinds = reader->event_kinds = NULL;
}

bool
xspace_read(Profile *profile, HloText bytes, const char *path, GError **error)
{
	g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(OpenEvent)),
	                  ends = g_array_new(FALSE, FALSE, sizeof(EventEnd));
	XSpaceReader reader = { profile, { .start = bytes.at }, open, .ends = ends };
	Proto space;
	proto_open(&space, &reader.file, bytes, 0);
	/* The devices come first: the host's events of a program that ran on one only time its launches. */
	for (int devices = 1; devices >= 0; devices--)
		PROTO_EACH (item, &space, SPACE_PLANE)
			read_plane(&reader, item.field.bytes, devices);
	profile_close_events(open, ends);
	return !hlo_interrupted(error) && proto_check(&reader.file, path, error);
}

/* It opens with a plane, whose id, if it has one, is followed by its name. */
bool
profile_is_xspace(HloText bytes)
{
	ProtoFile file = { 0 };
	ProtoField field;
	int64_t tag, size;
	if (!proto_next_varint(&file, &bytes, &tag) || tag != (SPACE_PLANE << 3 | 2) ||
	    !proto_next_varint(&file, &bytes, &size) || !proto_next(&file, &bytes, &field))
		return false;
	if (field.number < PLANE_NAME && (field.is_bytes || !proto_next(&file, &bytes, &field)))
		return false;
	return field.number == PLANE_NAME && field.is_bytes && field.bytes.n &&
	       g_ascii_isprint(*field.bytes.at);
}
