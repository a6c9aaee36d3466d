#include "repl/model/questions/peaks.h"

/* What reading any revision costs, counted in instructions. */
enum { LEAST_INSTRS = 200 };

typedef struct {
	int64_t cursor, bytes;
} SoughtPeak;

struct Peaks {
	GHashTable *sought; /* by Revision */
};

Peaks *
peaks_new(void)
{
	return g_memdup2(&(Peaks){ g_hash_table_new_full(NULL, NULL, NULL, g_free) }, sizeof(Peaks));
}

void
peaks_free(Peaks *peaks)
{
	g_hash_table_unref(peaks->sought);
	g_free(peaks);
}

static const SoughtPeak *
find_sought(const Peaks *peaks, const Revision *revision)
{
	const SoughtPeak *peak = g_hash_table_lookup(peaks->sought, revision);
	return peak && peak->cursor == revision->cursor ? peak : NULL;
}

int64_t
peaks_known(const Peaks *peaks, const Revision *revision)
{
	return find_sought(peaks, revision) ? find_sought(peaks, revision)->bytes : -1;
}

/* False if there was no room for it. */
static bool
seek_one(Peaks *peaks, Workspace *ws, const Revision *revision, int64_t *room)
{
	if (find_sought(peaks, revision))
		return true;
	if (*room <= 0)
		return false;
	*room -= revision->counts.instructions + LEAST_INSTRS;
	g_autoptr(HloModule) module = workspace_read(ws, revision, NULL);
	g_autoptr(RevisionView) view = module ? view_new(ws, module, revision) : NULL;
	const Memory *memory = view ? view_memory(view, NULL) : NULL;
	if (hlo_interrupted(NULL))
		return false;
	SoughtPeak peak = { revision->cursor, memory ? memory->peak : -1 };
	g_hash_table_insert(peaks->sought, (void *)revision, g_memdup2(&peak, sizeof peak));
	return true;
}

bool
peaks_seek(Peaks *peaks, Workspace *ws, const LoadedModule *module, int64_t most_instrs)
{
	guint count = module->revisions->len;
	if (!seek_one(peaks, ws, history_revision(module, module->current), &most_instrs))
		return false;
	for (guint stride = 1U << g_bit_storage(count); stride > 0; stride /= 2)
		for (guint i = 0; i < count; i += stride)
			if (!seek_one(peaks, ws, module->revisions->pdata[i], &most_instrs))
				return false;
	return true;
}
