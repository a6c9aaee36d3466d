/* Passes drop metadata, and give none to copies and the like. So a line is sought where the instruction
 * began, then in what it replaced, and then in the neighbours that its value really comes from or goes to. */
#include "repl/model/lineage_origin.h"

#include "ir/graph/query.h"
#include "repl/model/words.h"

enum { FARTHEST_NEIGHBOUR = 4, MOST_REPLACEMENTS = 4 };

typedef struct {
	Workspace *ws;
	const Lineage *lineage;
	GHashTable *modules; /* by Revision, as far as they were read */
} Search;

typedef struct {
	const Revision *revision;
	const HloInstr *instr; /* NULL if it is not known */
} Sighting;

static Sighting
look_up(Search *search, const Revision *revision, InstrName name)
{
	HloModule *module = g_hash_table_lookup(search->modules, revision);
	if (!module && (module = workspace_read(search->ws, revision_ref(revision), NULL)))
		g_hash_table_insert(search->modules, (void *)revision, module);
	return (Sighting){ revision, module ? instr_name_find(module, name) : NULL };
}

/* Gives it as it was created, and in `replaced` the name of what it took the place of. */
static Sighting
at_birth(Search *search, Sighting later, InstrName *replaced)
{
	g_autoptr(GArray) events = lineage_past(search->lineage, later.revision, instr_name(later.instr));
	const LineageEvent *birth = lineage_event(events, 0);
	*replaced = birth->certain ? birth->link.from : (InstrName){ 0 };
	return look_up(search, birth->revision, birth->link.to);
}

/* Its own line, or that of what it was made to replace. */
static Origin
inherited_origin(Search *search, Sighting seen)
{
	for (int i = 0; seen.instr && i <= MOST_REPLACEMENTS; i++) {
		InstrName replaced = { 0 };
		char *source = hlo_source_label(seen.instr);
		Sighting young = source ? seen : at_birth(search, seen, &replaced);
		if (!source && young.instr)
			source = hlo_source_label(young.instr);
		if (source)
			return (Origin){ i ? ORIGIN_REPLACES : ORIGIN_OWN, source,
				         g_strdup(seen.instr->name) };
		if (!replaced.instruction)
			break;
		seen = look_up(search, young.revision->parent, replaced);
	}
	return (Origin){ 0 };
}

/* Constants are merged across the whole program, so their lines say nothing about a user. */
static bool
is_made_from_nothing(const HloInstr *instr)
{
	const HloInstr *seed = instr->op == HLO_BROADCAST && instr->n_operands ? instr->operands[0] : instr;
	return seed->op == HLO_CONSTANT || seed->op == HLO_IOTA;
}

/* The operand that most of its value comes from. NULL where that is one of a tuple's elements, unknown which.
 */
static const HloInstr *
main_operand(const HloInstr *instr)
{
	if (instr->op == HLO_GET_TUPLE_ELEMENT && instr->operands[0]->op == HLO_TUPLE) {
		int64_t index = hlo_instr_int(instr, HLO_ATTR_INDEX, -1);
		return index >= 0 && index < instr->operands[0]->n_operands
		           ? instr->operands[0]->operands[index]
		           : NULL;
	}
	const HloInstr *largest = NULL;
	for (size_t i = 0; !hlo_shape_is_tuple(instr->shape) && i < instr->n_operands; i++) {
		const HloInstr *operand = instr->operands[i];
		if (!is_made_from_nothing(operand) &&
		    (!largest || operand->shape->bytes > largest->shape->bytes))
			largest = operand;
	}
	return largest;
}

/* A user that is sure to get its value: through a tuple, only the extraction of that element is. */
static const HloInstr *
main_user(const HloInstr *instr)
{
	if (!instr->n_uses || hlo_shape_is_tuple(instr->shape))
		return NULL;
	HloUse use = instr->uses[0];
	if (use.user->op != HLO_TUPLE)
		return use.user;
	for (size_t i = 0; i < use.user->n_uses; i++) {
		const HloInstr *reader = use.user->uses[i].user;
		if (reader->op != HLO_GET_TUPLE_ELEMENT ||
		    hlo_instr_int(reader, HLO_ATTR_INDEX, -1) == use.index)
			return reader;
	}
	return NULL;
}

static Origin
origin_of_neighbour(Search *search, Sighting neighbour, OriginRelation relation)
{
	Origin origin = inherited_origin(search, neighbour);
	if (!origin.source)
		return origin;
	g_free(origin.instruction);
	return (Origin){ relation, origin.source, g_strdup(neighbour.instr->name) };
}

static Origin
nearest_origin(Search *search, Sighting young)
{
	Origin origin = { 0 };
	const HloInstr *user = young.instr, *operand = young.instr;
	for (int distance = 0; distance < FARTHEST_NEIGHBOUR && !origin.source; distance++) {
		user = user ? main_user(user) : NULL;
		operand = operand ? main_operand(operand) : NULL;
		origin = origin_of_neighbour(search, (Sighting){ young.revision, user }, ORIGIN_FEEDS);
		if (!origin.source)
			origin =
			    origin_of_neighbour(search, (Sighting){ young.revision, operand }, ORIGIN_READS);
	}
	return origin;
}

static void
release_module(void *module)
{
	hlo_module_unref(module);
}

Origin
origin_find(Workspace *ws, const Lineage *lineage, const HloInstr *instr)
{
	g_autoptr(GHashTable) modules = g_hash_table_new_full(NULL, NULL, NULL, release_module);
	Search search = { ws, lineage, modules };
	Sighting now = { workspace_here(ws, NULL), instr };
	Origin origin = inherited_origin(&search, now);
	if (origin.source)
		return origin;
	InstrName replaced;
	Sighting young = at_birth(&search, now, &replaced);
	return young.revision->parent ? nearest_origin(&search, young) : origin;
}

void
origin_clear(Origin *origin)
{
	g_free(origin->source);
	g_free(origin->instruction);
}
