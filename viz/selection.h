/* Which instructions of a module a picture shows. A selection grows outwards from a few, nearest first, until
 * it reaches its limit. Constants, get-tuple-elements and broadcast scalars are folded: they take no node,
 * and their users show them. */
#ifndef HLOSH_VIZ_SELECTION_H
#define HLOSH_VIZ_SELECTION_H

#include "history/diff/diff.h"

typedef struct {
	HloModule *module;
	GPtrArray *instrs; /* in the order in which they were chosen */
	GHashTable *chosen;
	size_t limit;
	bool cut; /* something was refused for lack of room */
} Selection;

typedef enum { TOWARDS_INPUTS, TOWARDS_USERS } Direction;

/* How many neighbours of one instruction are followed; a stub stands for the rest. */
enum { SELECTION_FAN = 6 };

/* Holds a reference to the module, which must stay unedited. */
Selection *selection_new(HloModule *module, size_t limit);
void selection_free(Selection *selection);

bool selection_has(const Selection *selection, const HloInstr *instr);

/* Gives it a node, even if it could be folded. False if there is no room. */
bool selection_add(Selection *selection, HloInstr *instr);

/* Adds what the chosen instructions read, and what reads them, up to `radius` edges away, nearest first. */
void selection_grow(Selection *selection, size_t radius);

/* All of it, or as much as fits around its root. */
void selection_add_computation(Selection *selection, const HloComputation *computation);

/* Adds the bodies of the chosen fusions, calls, loops and conditionals: each whole, or not at all. */
void selection_expand(Selection *selection);

/* Adds the bodies of one, each with up to `room` nodes: whole, or else from its root. */
void selection_open(Selection *selection, const HloInstr *instr, size_t room);

/* Its callees are bodies that can be opened, not reducers or comparators. */
bool instr_has_bodies(const HloInstr *instr);

/* A constant, get-tuple-element or broadcast scalar that was not chosen: its users show it. */
bool selection_folds(const Selection *selection, const HloInstr *instr);

/* Where the edge for `operand` starts once folded instructions are skipped; NULL for a folded constant. */
HloInstr *selection_source(const Selection *selection, HloInstr *operand);

/* Each neighbour once, chosen or not, looking through what is folded. Control edges count. */
GPtrArray *selection_neighbours(const Selection *selection, const HloInstr *instr, Direction direction);

typedef enum { CHANGE_NONE, CHANGE_ADDED, CHANGE_REMOVED, CHANGE_EDITED } Change;

/* For an instruction of either module. */
Change change_of(const Diff *diff, const HloInstr *instr);

/* Selects what a before and after picture shows: the changes, each with `radius` edges of context. What the
 * selections already hold comes first. The bodies of calls that came or went stay closed unless `expand`. */
void change_select(const Diff *diff, Selection *before, Selection *after, size_t radius, bool expand);

/* How many of the added, removed and changed instructions have a node. */
size_t change_count_shown(const Diff *diff, const Selection *before, const Selection *after);

#endif
