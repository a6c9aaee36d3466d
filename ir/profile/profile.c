#include "ir/profile/readers.h"

static void
program_free(void *data)
{
	ProfiledProgram *program = data;
	g_ptr_array_unref(program->names);
	g_array_unref(program->events);
	g_array_unref(program->transfers);
	g_array_unref(program->runs);
	hlo_table_clear(&program->by_name);
	hlo_table_clear(&program->run_places);
}

void
profile_free(Profile *profile)
{
	g_ptr_array_unref(profile->programs);
	g_ptr_array_unref(profile->devices);
	g_bytes_unref(profile->bytes);
	hlo_table_clear(&profile->by_id);
	hlo_table_clear(&profile->by_device);
	hlo_arena_clear(&profile->arena);
	g_free(profile);
}

static bool
take_prefix(HloText *text, const char *prefix)
{
	size_t length = strlen(prefix);
	if (text->n < length || memcmp(text->at, prefix, length) != 0)
		return false;
	*text = (HloText){ text->at + length, text->n - length };
	return true;
}

HloText
profile_plane_device(HloText plane, ProfiledKind *kind)
{
	bool is_device = take_prefix(&plane, "/device:");
	HloText number = plane;
	*kind = !is_device                     ? PROFILED_CPU
	        : take_prefix(&number, "TPU:") ? PROFILED_TPU
	        : take_prefix(&number, "GPU:") ? PROFILED_GPU
	                                       : PROFILED_CPU;
	return *kind && !memchr(number.at, ' ', number.n) ? plane : (HloText){ "", 0 };
}

ProfileLine
profile_line_role(ProfiledKind kind, HloText line)
{
	if (kind == PROFILED_TPU)
		return hlo_text_is(line, "XLA Ops")         ? LINE_INSTRUCTIONS
		       : hlo_text_is(line, "Async XLA Ops") ? LINE_TRANSFERS
		       : hlo_text_is(line, "XLA Modules")   ? LINE_RUNS
		                                            : LINE_IGNORED;
	/* A GPU's other lines are derived from its streams, and would count twice. */
	return kind == PROFILED_CPU || take_prefix(&line, "Stream") ? LINE_INSTRUCTIONS : LINE_IGNORED;
}

static uint32_t
place_of(Profile *profile, HloTable *places, GPtrArray *names, HloText name)
{
	HloSlot *slot = hlo_table_claim(places, &profile->arena, name);
	if (!slot->value) {
		g_ptr_array_add(names, (void *)slot->key);
		slot->value = GUINT_TO_POINTER(names->len);
	}
	return GPOINTER_TO_UINT(slot->value) - 1;
}

uint32_t
profile_device(Profile *profile, HloText name)
{
	return place_of(profile, &profile->by_device, profile->devices, name);
}

uint32_t
profile_cpu_device(Profile *profile, int64_t ordinal)
{
	HloSlot *slot = hlo_table_claim(&profile->by_device, &profile->arena,
	                                (HloText){ (char *)&ordinal, sizeof ordinal });
	if (!slot->value) {
		g_ptr_array_add(profile->devices, hlo_arena_printf(&profile->arena, "CPU:%" PRId64, ordinal));
		slot->value = GUINT_TO_POINTER(profile->devices->len);
	}
	return GPOINTER_TO_UINT(slot->value) - 1;
}

static ProfiledProgram *
program_under(Profile *profile, HloText key)
{
	HloSlot *slot = hlo_table_claim(&profile->by_id, &profile->arena, key);
	if (!slot->value) {
		ProfiledProgram program = { .proto = { "", 0 },
			                    .names = g_ptr_array_new(),
			                    .events = g_array_new(FALSE, FALSE, sizeof(ProfileEvent)),
			                    .transfers = g_array_new(FALSE, FALSE, sizeof(ProfileEvent)),
			                    .runs = g_array_new(FALSE, FALSE, sizeof(ProfileEvent)) };
		slot->value = hlo_arena_copy(&profile->arena, &program, sizeof program);
		g_ptr_array_add(profile->programs, slot->value);
	}
	return slot->value;
}

ProfiledProgram *
profile_program(Profile *profile, uint64_t id)
{
	/* The zero keeps these keys apart from names. */
	uint64_t key[] = { 0, id };
	ProfiledProgram *program = program_under(profile, (HloText){ (char *)key, sizeof key });
	program->id = id;
	program->has_id = true;
	return program;
}

ProfiledProgram *
profile_program_named(Profile *profile, HloText name)
{
	ProfiledProgram *program = program_under(profile, name);
	program->name = program->name ? program->name : hlo_arena_string(&profile->arena, name);
	return program;
}

ProfiledProgram *
profile_program_titled(Profile *profile, HloText title)
{
	const char *open = title.n ? memrchr(title.at, '(', title.n) : NULL, *last = title.at + title.n;
	if (!open || last[-1] != ')')
		return NULL;
	g_autofree char *digits = g_strndup(open + 1, (size_t)(last - open - 2));
	guint64 id;
	if (!g_ascii_string_to_unsigned(digits, 10, 0, G_MAXUINT64, &id, NULL))
		return NULL;
	ProfiledProgram *program = profile_program(profile, id);
	if (!program->name)
		program->name =
		    hlo_arena_string(&profile->arena, (HloText){ title.at, (size_t)(open - title.at) });
	return program;
}

static HloText
bare_name(HloText name)
{
	if (take_prefix(&name, "%")) {
		const char *blank = memchr(name.at, ' ', name.n);
		return (HloText){ name.at, blank ? (size_t)(blank - name.at) : name.n };
	}
	const char *colon = name.n ? memrchr(name.at, ':', name.n) : NULL;
	return colon ? (HloText){ colon + 1, (size_t)(name.at + name.n - colon - 1) } : name;
}

bool
profile_add_event(Profile *profile, ProfiledProgram *program, ProfiledKind kind, ProfileLine line,
                  HloText name, ProfileEvent event)
{
	if (kind == PROFILED_CPU && program->kind != PROFILED_CPU)
		return false;
	program->kind = kind;
	if (line != LINE_RUNS)
		event.name = place_of(profile, &program->by_name, program->names, bare_name(name));
	g_array_append_val(line == LINE_RUNS        ? program->runs
	                   : line == LINE_TRANSFERS ? program->transfers
	                                            : program->events,
	                   event);
	return true;
}

uint32_t
profile_run_place(Profile *profile, ProfiledProgram *program, int64_t id, ProfileEvent event)
{
	int64_t key[] = { id, event.device };
	HloSlot *slot =
	    hlo_table_claim(&program->run_places, &profile->arena, (HloText){ (char *)key, sizeof key });
	if (!slot->value) {
		g_array_append_val(program->runs, event);
		slot->value = GUINT_TO_POINTER(program->runs->len);
	}
	return GPOINTER_TO_UINT(slot->value) - 1;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static ProfileEvent *
event_of(const OpenEvent *open)
{
	return profile_event(open->program->events, open->event);
}

static int
compare_open(const void *left, const void *right)
{
	const OpenEvent *a = left, *b = right;
	return a->link != b->link ? ORDER(a->link, b->link) : ORDER(event_of(a)->start, event_of(b)->start);
}

static int
compare_ends(const void *left, const void *right)
{
	const EventEnd *a = left, *b = right;
	return a->link != b->link ? ORDER(a->link, b->link) : ORDER(a->end, b->end);
}

void
profile_close_events(GArray *open, GArray *ends)
{
	g_array_sort(open, compare_open);
	g_array_sort(ends, compare_ends);
	for (guint i = 0, next = 0; i < open->len; i++) {
		const OpenEvent *each = &g_array_index(open, OpenEvent, i);
		ProfileEvent *event = event_of(each), *run = profile_event(each->program->runs, each->run);
		const EventEnd earliest = { each->link, event->start };
		while (next < ends->len && compare_ends(&g_array_index(ends, EventEnd, next), &earliest) < 0)
			next++;
		if (next < ends->len && g_array_index(ends, EventEnd, next).link == each->link) {
			event->end = MAX(event->end, g_array_index(ends, EventEnd, next).end);
			next++;
		}
		run->start = MIN(run->start, event->start);
		run->end = MAX(run->end, event->end);
	}
}

static int
compare_events(const void *left, const void *right)
{
	const ProfileEvent *a = left, *b = right;
	return a->device != b->device ? ORDER(a->device, b->device) : ORDER(a->start, b->start);
}

static void
finish_program(ProfiledProgram *program)
{
	g_array_sort(program->events, compare_events);
	g_array_sort(program->runs, compare_events);
	program->name = program->name ? program->name : "(unnamed)";
	ProfileEvent covered = { 0 };
	for (guint i = 0; i < program->events->len; i++) {
		const ProfileEvent *event = profile_event(program->events, i);
		int64_t from =
		    event->device == covered.device ? MAX(event->start, covered.end) : event->start;
		covered = (ProfileEvent){ from, MAX(from, event->end), .device = event->device };
		program->busy += (double)(covered.end - from);
	}
}

static int
busiest_first(const void *left, const void *right)
{
	const ProfiledProgram *a = *(ProfiledProgram *const *)left, *b = *(ProfiledProgram *const *)right;
	return (a->events->len == 0) != (b->events->len == 0) ? ORDER(b->events->len, a->events->len)
	                                                      : ORDER(b->busy, a->busy);
}

Profile *
profile_read(GBytes *bytes, const char *path, GError **error)
{
	HloText text = hlo_text_of(bytes);
	bool is_trace = profile_is_trace(text);
	if (!is_trace && !profile_is_xspace(text))
		return hlo_fail_null(
		    error,
		    "%s is no profile; give the folder that jax.profiler.trace wrote, or the "
		    ".xplane.pb in it",
		    path);
	g_autoptr(Profile) profile = g_new0(Profile, 1);
	profile->programs = g_ptr_array_new_with_free_func(program_free);
	profile->devices = g_ptr_array_new();
	profile->bytes = g_bytes_ref(bytes);
	if (!(is_trace ? chrome_trace_read : xspace_read)(profile, text, path, error))
		return NULL;

	int n_ran = 0;
	for (guint i = 0; i < profile->programs->len; i++) {
		ProfiledProgram *program = profile->programs->pdata[i];
		finish_program(program);
		n_ran += program->events->len > 0;
	}
	g_ptr_array_sort(profile->programs, busiest_first);
	g_ptr_array_set_size(profile->programs, n_ran);
	if (!n_ran)
		return hlo_fail_null(error,
		                     "%s times no instruction of any XLA program; run a step inside "
		                     "jax.profiler.trace, and wait there with block_until_ready",
		                     path);
	return g_steal_pointer(&profile);
}
