/* Finding what a message names in the history. XLA renames instructions as it goes, so a name means something
 * only in the revisions around the pass that wrote the message. */
#include "ir/graph/query.h"
#include "repl/model/buffers/held.h"
#include "repl/model/messages/messages.h"
#include "repl/model/sharding/sides.h"
#include "repl/model/source/counterpart.h"
#include "repl/model/time/profiles.h"
#include "repl/model/words.h"

enum { BUFFERS_NAMED = 3 };

typedef struct {
	RevisionView *last; /* the end of the compilation */
	RevisionView *other;
	GHashTable *taken; /* the buffers and arguments that some item of the message already is */
} MessageTier;

static bool
has_shape(const HloShape *shape, const char *text)
{
	for (size_t i = 0; text && i < shape->n_leaves; i++)
		if (g_str_equal(hlo_shape_text(hlo_shape_leaf(shape, i)->plain), text))
			return true;
	return !text;
}

static bool
fits(const HloInstr *instr, const MessageItem *item)
{
	const char *op_name = item->op_name ? hlo_instr_metadata(instr).op_name : NULL;
	return has_shape(instr->shape, item->shape) &&
	       (!item->opcode || g_str_equal(hlo_instr_opcode_name(instr), item->opcode)) &&
	       (!item->op_name || g_strcmp0(op_name, item->op_name) == 0);
}

static void
place_item(MessageItem *item, RevisionView *view, const HloInstr *instr, HloProvenance provenance,
           bool is_certain)
{
	bool is_argument = hlo_instr_is_argument(instr);
	const char *source =
	    is_argument ? hlo_argument_label((HloLeaf){ instr, 0 }) : words_source(provenance);
	item->computation = hlo_intern_string(hlo_text(instr->computation->name));
	item->instruction = hlo_intern_string(hlo_text(instr->name));
	item->revision = view->revision->number;
	item->source = source ? source : item->source;
	item->is_certain = is_certain;
}

/* Only a revision whose text has the name is read. */
static bool
tie_by_name(MessageTier *tier, MessageItem *item)
{
	History *history = workspace_history(tier->last->workspace);
	g_autofree char *defined = item->name ? g_strconcat(item->name, " = ", NULL) : NULL;
	for (const Revision *revision = tier->last->revision; defined && revision && !hlo_interrupted(NULL);
	     revision = revision->parent) {
		g_autoptr(GBytes) text = history_text(history, revision->snapshot, NULL);
		if (!text || !strstr(hlo_text_of(text).at, defined))
			continue;
		if (!tier->other || tier->other->revision != revision) {
			g_clear_pointer(&tier->other, view_unref);
			tier->other = view_of_ancestor(tier->last, revision, NULL);
		}
		for (const HloComputation *each = tier->other ? tier->other->module->first : NULL; each;
		     each = each->next) {
			const HloInstr *instr = hlo_computation_find(each, item->name);
			if (instr && fits(instr, item)) {
				place_item(item, tier->other, instr, view_provenance(tier->other, instr),
				           true);
				return true;
			}
		}
	}
	return false;
}

/* A GPU's message gives no names, only what each buffer is like. */
static void
tie_by_likeness(MessageTier *tier, const Memory *memory, MessageItem *item)
{
	const GArray *lists[] = { memory->at_peak, memory->ranges };
	for (size_t k = 0; k < G_N_ELEMENTS(lists) && item->shape; k++) {
		const MemoryBuffer *found = NULL;
		size_t n_alike = 0;
		for (guint i = 0; i < lists[k]->len; i++) {
			const MemoryBuffer *buffer = &g_array_index(lists[k], MemoryBuffer, i);
			if (item->is_argument != (buffer->kind == BUFFER_PARAMETER) ||
			    !has_shape(buffer->value->shape, item->shape) ||
			    !(item->is_argument || fits(buffer->value->at.instr, item)))
				continue;
			n_alike++;
			found = found || g_hash_table_contains(tier->taken, buffer->value) ? found : buffer;
		}
		if (found) {
			g_hash_table_add(tier->taken, found->value);
			place_item(item, tier->last, found->value->at.instr,
			           holding_of(tier->last, found).made, n_alike == 1);
			return;
		}
	}
}

static void
tie_buffers(MessageTier *tier, XlaMessage *message)
{
	const Memory *memory = view_memory(tier->last, NULL);
	bool lists_none = !message->items->len;
	for (guint i = 0; i < message->items->len; i++)
		if (!tie_by_name(tier, message_item(message, i)) && memory)
			tie_by_likeness(tier, memory, message_item(message, i));
	if (!memory || !lists_none)
		return;
	for (guint i = 0; i < MIN(memory->at_peak->len, BUFFERS_NAMED); i++) {
		const MemoryBuffer *buffer = &g_array_index(memory->at_peak, MemoryBuffer, i);
		MessageItem item = { .shape = hlo_shape_text(buffer->value->shape->plain),
			             .bytes = (double)buffer->bytes };
		place_item(&item, tier->last, buffer->value->at.instr, holding_of(tier->last, buffer).made,
		           true);
		g_array_append_val(message->items, item);
	}
	message->caveat = hlo_intern_printf(
	    "the message lists no buffers; these are the largest at the peak of %s, which is %s",
	    tier->last->module->name, words_bytes(memory->peak).text);
}

/* The message names the value that is moved, as the partitioner has just made it. What the user can change
 * is where the new sharding is wanted, which the collective knows. */
static void
tie_collectives(MessageTier *tier, XlaMessage *message)
{
	RevisionView *view = tier->last;
	const PartitionerSides *sides = view_sides(view, NULL);
	GArray *found = g_array_new(FALSE, FALSE, sizeof(MessageItem));
	const char *op_name = message->items->len ? message_item(message, 0)->op_name : NULL;
	g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
	HLO_EACH_WITH (collective, view->module, HLO_OP_COLLECTIVE) {
		g_autoptr(GArray) reasons =
		    sides && sides->partitioner ? view_collective_reasons(view, collective, NULL) : NULL;
		for (guint i = 0; reasons && i < reasons->len; i++) {
			const CollectiveReason *reason = &g_array_index(reasons, CollectiveReason, i);
			const HloSharding *from =
			    reason->is_involuntary ? hlo_instr_sharding(reason->moved.instr) : NULL;
			const char *named =
			    from && op_name ? hlo_instr_metadata(reason->moved.instr).op_name : NULL;
			if (!from || !g_str_equal(from->text, message->detail) ||
			    g_strcmp0(named, op_name) != 0 ||
			    !g_hash_table_add(owners, (void *)reason->owner.instr))
				continue;
			MessageItem item = { .shape = hlo_shape_text(reason->moved.instr->shape->plain),
				             .remark = "it gathers the array" };
			place_item(&item, view, collective, view_provenance(sides->whole, reason->blamed),
			           op_name);
			g_array_append_val(found, item);
		}
	}
	if (found->len) {
		g_array_unref(message->items);
		message->items = found;
		return;
	}
	g_array_unref(found);
	if (message->items->len)
		tie_by_name(tier, message_item(message, 0));
	if (sides && !sides->partitioner)
		message->caveat = "to find the collective, dump with " SPMD_DUMP_ADVICE;
}

/* A result with the same sizes, or else the same number of elements, is most likely the one that was meant.
 */
static const char *
words_nearest_result(RevisionView *view, const HloShape *argument)
{
	const HloInstr *root = view->module->entry->root;
	for (int exact = 1; exact >= 0; exact--) {
		for (size_t i = 0; i < root->shape->n_leaves; i++) {
			const HloShape *result = hlo_shape_leaf(root->shape, i);
			if (result->plain == argument->plain ||
			    (exact ? result->dims != argument->dims : result->count != argument->count))
				continue;
			const char *line = words_source(
			    view_provenance(view, hlo_leaf_maker(view_calls(view), view_provenances(view),
			                                         (HloLeaf){ root, i })));
			return hlo_intern_printf("the nearest result is %s%s%s",
			                         hlo_shape_text(result->plain), line ? ", from " : "",
			                         line ? line : "");
		}
	}
	return NULL;
}

/* JAX gives whole shapes, which only the first revision has. */
static void
tie_arguments(MessageTier *tier, XlaMessage *message)
{
	g_autoptr(RevisionView) first = view_of_first(tier->last, NULL);
	for (guint i = 0; first && i < message->items->len; i++) {
		MessageItem *item = message_item(message, i);
		const HloComputation *entry = first->module->entry;
		const HloInstr *found = NULL;
		size_t n_alike = 0;
		for (size_t k = 0; k < entry->n_parameters; k++) {
			bool is_alike = hlo_shape_is_array(entry->parameters[k]->shape) &&
			                has_shape(entry->parameters[k]->shape, item->shape);
			n_alike += is_alike;
			found = found || !is_alike || g_hash_table_contains(tier->taken, entry->parameters[k])
			            ? found
			            : entry->parameters[k];
		}
		if (!found)
			continue;
		g_hash_table_add(tier->taken, (void *)found);
		place_item(item, first, found, (HloProvenance){ 0 }, n_alike == 1);
		item->remark = words_nearest_result(first, found->shape);
	}
}

static const char *
command_at(Workspace *ws, int64_t revision, const char *command)
{
	return revision == workspace_current(ws)->number
	           ? command
	           : hlo_intern_printf(":goto %" PRId64 "\n%s", revision, command);
}

/* JAX starts the op_names of the module jit_f with "jit(f)/". NULL if nothing tells. */
static const char *
module_meant(const XlaMessage *message)
{
	if (message->kind == MESSAGE_SLOW_COMPILATION)
		return message->detail;
	for (guint i = 0; i < message->items->len; i++) {
		const char *op_name = message_item(message, i)->op_name;
		int length = op_name && g_str_has_prefix(op_name, "jit(")
		                 ? (int)strspn(op_name + strlen("jit("), HISTORY_NAME_CHARACTERS)
		                 : 0;
		if (length)
			return hlo_intern_printf("jit_%.*s", length, op_name + strlen("jit("));
	}
	return NULL;
}

static void
choose_command(MessageTier *tier, XlaMessage *message)
{
	static const char *const about_one[] = { [MESSAGE_OUT_OF_MEMORY] = ":why alive",
		                                 [MESSAGE_REMATERIALIZATION] = ":why collective",
		                                 [MESSAGE_CONSTANT_FOLDING] = ":operands",
		                                 [MESSAGE_UNUSED_DONATION] = ":users",
		                                 [MESSAGE_VERIFIER] = ":blame" };
	static const char *const about_all[] = {
		":memory --by source", ":collectives --by cause", ":compiles", ":compiles", ":memory",
		":bisect :verify"
	};
	Workspace *ws = tier->last->workspace;
	const MessageItem *first = NULL;
	guint n_lost = 0;
	for (guint i = 0; i < message->items->len; i++) {
		const MessageItem *item = message_item(message, i);
		n_lost += !item->instruction;
		first = first || !item->instruction ||
		                (message->kind == MESSAGE_REMATERIALIZATION && !item->remark)
		            ? first
		            : item;
	}
	message->command =
	    first ? command_at(ws, first->revision,
	                       hlo_intern_printf("%s %%%s", about_one[message->kind], first->instruction))
	          : command_at(ws, tier->last->revision->number, about_all[message->kind]);
	if (n_lost && !message->caveat)
		message->caveat = hlo_intern_printf("%s is in no revision of %s, which may be another "
		                                    "program, or lack the snapshot of that pass",
		                                    n_lost == message->items->len ? "what it names"
		                                                                  : "some of what it names",
		                                    tier->last->module->name);
	const char *module =
	    n_lost || message->kind == MESSAGE_SLOW_COMPILATION ? module_meant(message) : NULL;
	if (module && !g_str_equal(module, tier->last->module->name))
		message->caveat =
		    hlo_intern_printf("it is about another program; :load the dump with --module %s", module);
	if (message->kind == MESSAGE_VERIFIER && message->detail && !message->caveat)
		message->caveat = hlo_intern_printf("XLA noticed it after the pass %s", message->detail);
}

bool
tie_messages(Workspace *ws, GPtrArray *messages, GError **error)
{
	RevisionView *shown = workspace_view(ws, error);
	g_autoptr(RevisionView) last =
	    shown ? view_of_ancestor(shown, last_snapshot_from(workspace_current(ws)), error) : NULL;
	if (!last)
		return false;
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
	MessageTier tier = { last, .taken = taken };
	for (guint i = 0; i < messages->len && !hlo_interrupted(NULL); i++) {
		XlaMessage *message = messages->pdata[i];
		hlo_progress("finding instructions", i, messages->len);
		g_hash_table_remove_all(taken);
		if (message->kind == MESSAGE_OUT_OF_MEMORY)
			tie_buffers(&tier, message);
		else if (message->kind == MESSAGE_REMATERIALIZATION)
			tie_collectives(&tier, message);
		else if (message->kind == MESSAGE_UNUSED_DONATION)
			tie_arguments(&tier, message);
		else if (message->items->len)
			tie_by_name(&tier, message_item(message, 0));
		choose_command(&tier, message);
	}
	g_clear_pointer(&tier.other, view_unref);
	return !hlo_interrupted(error);
}
