/* Passes drop metadata, and give none to copies and the like. So a line is sought where the instruction
 * began, then in what it replaced, and then in the neighbours that its value really comes from or goes to. */
#include "ir/graph/query.h"
#include "repl/model/questions/blame.h"

enum { FARTHEST_NEIGHBOUR = 4, MOST_REPLACEMENTS = 4 };

typedef struct {
	Workspace *ws;
	const Lineage *lineage;
	GHashTable *modules; /* by Revision, as far as they were read */
} SourceSearch;

typedef struct {
	const Revision *revision;
	const HloInstr *instr; /* NULL if it is not known */
} InstrInRevision;

static InstrInRevision
look_up(SourceSearch *search, const Revision *revision, InstrName name)
{
	HloModule *module = g_hash_table_lookup(search->modules, revision);
	if (!module && (module = workspace_read(search->ws, revision, NULL)))
		g_hash_table_insert(search->modules, (void *)revision, module);
	return (InstrInRevision){ revision, module ? instr_name_find(module, name) : NULL };
}

/* Gives it as it was created, and in `replaced` the name of what it took the place of. */
static InstrInRevision
as_created(SourceSearch *search, InstrInRevision later, InstrName *replaced)
{
	g_autoptr(GArray) events = lineage_past(search->lineage, later.revision, instr_name(later.instr));
	const LineageEvent *creation = lineage_event(events, 0);
	*replaced = creation->certain ? creation->link.from : (InstrName){ 0 };
	return look_up(search, creation->revision, creation->link.to);
}

/* Its own line, or that of what it was made to replace. */
static BlamedSource
inherited_source(SourceSearch *search, InstrInRevision seen)
{
	for (int i = 0; seen.instr && i <= MOST_REPLACEMENTS; i++) {
		InstrName replaced = { 0 };
		g_autofree char *line = hlo_source_label(seen.instr);
		InstrInRevision created = line ? seen : as_created(search, seen, &replaced);
		if (!line && created.instr)
			line = hlo_source_label(created.instr);
		if (line)
			return (BlamedSource){ i ? SOURCE_REPLACES : SOURCE_OWN, g_intern_string(line),
				               g_intern_string(seen.instr->name) };
		if (!replaced.instruction)
			break;
		seen = look_up(search, created.revision->parent, replaced);
	}
	return (BlamedSource){ 0 };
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

static BlamedSource
nearest_source(SourceSearch *search, InstrInRevision created)
{
	const HloInstr *user = created.instr, *operand = created.instr;
	for (int distance = 0; distance < FARTHEST_NEIGHBOUR; distance++) {
		user = user ? main_user(user) : NULL;
		const char *line = inherited_source(search, (InstrInRevision){ created.revision, user }).line;
		if (user && line)
			return (BlamedSource){ SOURCE_FEEDS, line, g_intern_string(user->name) };
		operand = operand ? main_operand(operand) : NULL;
		line = inherited_source(search, (InstrInRevision){ created.revision, operand }).line;
		if (operand && line)
			return (BlamedSource){ SOURCE_READS, line, g_intern_string(operand->name) };
	}
	return (BlamedSource){ 0 };
}

BlamedSource
blamed_source(RevisionView *view, const Lineage *lineage, const HloInstr *instr)
{
	g_autoptr(GHashTable) modules =
	    g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)hlo_module_unref);
	SourceSearch search = { view->workspace, lineage, modules };
	InstrInRevision now = { view->revision, instr };
	BlamedSource source = inherited_source(&search, now);
	if (source.line)
		return source;
	InstrName replaced;
	InstrInRevision created = as_created(&search, now, &replaced);
	return created.revision->parent ? nearest_source(&search, created) : source;
}
