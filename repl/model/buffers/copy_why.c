/* A copy's cause in words: the value, the write and the read, each with its line. */
#include "ir/graph/query.h"
#include "passes/analysis/copies.h"
#include "passes/buffers/sharing.h"
#include "repl/model/buffers/copy_cause.h"
#include "repl/model/buffers/donating.h"
#include "repl/model/words.h"

/* Its line, or for want of one its name. */
static const char *
where(RevisionView *view, const HloInstr *instr)
{
	const char *line = hlo_provenance_line(view_provenance(view, instr));
	return line ? line : hlo_instr_label(instr);
}

/* The end of a body or a branch is the doing of its caller. */
static const HloInstr *
reader_of(const BufferRead *read)
{
	return read->at.kind == AT_END && read->at.frame->caller ? read->at.frame->caller : read->at.instr;
}

/* A copy has no line, so a write that only copies goes by what it copies, if that is computed. */
static const HloInstr *
writer_of(const Clash *clash)
{
	const BufferValue *original = value_original(clash->write);
	return (original->kind == VALUE_WRITTEN ? original : clash->write)->at.instr;
}

static const char *
words_place(const BufferRead *read)
{
	const HloInstr *caller = read->at.frame->caller;
	if (read->at.kind == ON_ENTRY)
		return hlo_intern_printf("the start of %s", hlo_leaf_label(read->at.instr, read->leaf));
	if (!caller)
		return read->at.instr->shape->n_leaves > 1 ? hlo_intern_printf("output %u", read->leaf)
		                                           : "the result";
	return hlo_intern_printf(caller->op == HLO_WHILE ? "the next %s" : "a branch's result for %s",
	                         hlo_leaf_label(caller, read->leaf));
}

static bool
writes_in_place(const BufferValue *write)
{
	g_autoptr(GArray) pairs = in_place_pairs(write->at.instr);
	for (guint i = 0; pairs && i < pairs->len; i++)
		if (g_array_index(pairs, InPlacePair, i).leaf == write->at.leaf)
			return true;
	return false;
}

/* What ties the write to the old value's buffer. */
static const char *
words_tie(const Clash *clash, const BufferValue *copy)
{
	const SharedBuffer *buffers[] = { clash->write->buffer, copy->buffer,
		                          value_resolved(copy->source)->buffer };
	for (size_t k = 0; k < G_N_ELEMENTS(buffers) && !writes_in_place(clash->write); k++) {
		for (uint32_t i = 0; i < buffers[k]->n_values; i++) {
			const BufferValue *value = buffers[k]->values[i];
			const HloInstr *merger =
			    value->made.kind == AT_START ? value->made.frame->caller : value->at.instr;
			if (value->kind == VALUE_MERGED && merger->op == HLO_WHILE)
				return hlo_intern_printf("since the loop %s keeps its state in one buffer",
				                         hlo_instr_label(merger));
			if (value->kind == VALUE_MERGED)
				return hlo_intern_printf(
				    "since the branches of %s put their results in one buffer",
				    hlo_instr_label(merger));
		}
	}
	return writes_in_place(clash->write) ? "since it updates in place"
	                                     : "since an output takes the buffer of a donated argument";
}

static void
add_read_fact(GArray *facts, const Clash *clash, bool by_schedule)
{
	const BufferRead *read = clash->read;
	const char *reader = hlo_instr_label(read->at.instr);
	if (clash->cause != CLASH_READ_AFTER_WRITE)
		facts_add(facts, reader_of(read), "read", "it is %s, which needs a buffer of its own",
		          words_place(read));
	else if (read->at.kind != AT_INSTR)
		facts_add(facts, reader_of(read), "read", "the old value is still needed, as %s",
		          words_place(read));
	else if (clash->firmness == FIRM_SAME)
		facts_add(facts, read->at.instr, "read",
		          "%s still reads the old value as it writes, and not element by element", reader);
	else if (clash->firmness == FIRM_AFTER)
		facts_add(facts, read->at.instr, "read",
		          "%s reads the old value, and depends on the write, so no order helps", reader);
	else if (by_schedule)
		facts_add(facts, read->at.instr, "read",
		          "%s reads the old value, and the schedule puts it after the write", reader);
	else
		facts_add(facts, read->at.instr, "read",
		          "%s reads the old value; it could run first, but nothing tells XLA so", reader);
}

static GArray *
clash_facts(RevisionView *view, const Clash *clash, const CopyCause *cause)
{
	GArray *facts = facts_new();
	const BufferValue *value = value_original(clash->value);
	const char *role = clash->cause == CLASH_NOT_DONATED ? "belongs to the caller, and may only be read"
	                   : clash->cause == CLASH_CONSTANT  ? "is a constant, which every call reads"
	                   : clash->cause == CLASH_SHARED    ? "is one value"
	                                                     : "is the old value";
	facts_add(facts,
	          value->kind == VALUE_WRITTEN
	              ? hlo_leaf_maker(view_calls(view), view_provenances(view), value->at)
	              : value->at.instr,
	          "value", "%s %s", value_label(value), role);
	if (clash->write)
		facts_add(facts, writer_of(clash), "write", "%s would write over it, %s",
		          hlo_instr_label(writer_of(clash)), words_tie(clash, cause->value));
	if (clash->cause == CLASH_SHARED)
		facts_add(facts, reader_of(clash->read), "read",
		          "it is both %s and %s, which each need a buffer", words_place(clash->read),
		          words_place(clash->other));
	else if (clash->read)
		add_read_fact(facts, clash, cause->rules.by_schedule);
	return facts;
}

static const char *
words_reason(RevisionView *view, const CopyCause *cause, const Clash *clash)
{
	const BufferRead *moved = find_new_place(view_buffers(view, NULL)->analysis, cause->value, clash);
	if (moved && moved->at.frame->caller)
		return hlo_intern_printf("the loop at %s moves one carry into the place of another, whose "
		                         "old value is still needed",
		                         where(view, reader_of(moved)));
	const char *write = clash->write ? where(view, writer_of(clash)) : NULL;
	if (clash->cause == CLASH_SHARED)
		return hlo_intern_printf("it is both %s and %s", words_place(clash->read),
		                         words_place(clash->other));
	if (clash->cause != CLASH_READ_AFTER_WRITE)
		return hlo_intern_printf("%s, and it is %s",
		                         write ? hlo_intern_printf("%s writes over it", write)
		                               : "it is returned",
		                         clash->cause == CLASH_CONSTANT ? "a constant" : "not donated");
	if (!clash->read)
		return hlo_intern_printf("nothing orders two writes of its buffer, one of them at %s", write);
	if (clash->firmness == FIRM_SAME)
		return hlo_intern_printf("%s reads the old value while it writes the new", write);
	if (clash->read->at.kind != AT_INSTR)
		return hlo_intern_printf("%s writes over a value that is still needed as %s", write,
		                         words_place(clash->read));
	return hlo_intern_printf(
	    "%s %s the old value after %s has written the new", where(view, clash->read->at.instr),
	    clash->firmness == FIRM_AFTER || cause->rules.by_schedule ? "reads" : "may read", write);
}

/* "%copy.3 copies the argument `x` (parameter 1), 4 KiB in each of 8 runs" */
static const char *
words_copy(RevisionView *view, const CopyCause *cause, const char *verb)
{
	const HloInstr *copy = cause->copy, *operand = copy->operands[0];
	BufferValue *source = cause->value && cause->value->source
	                          ? value_original(value_resolved(cause->value->source))
	                          : NULL;
	const char *what = source ? words_value(view, source) : hlo_instr_label(operand);
	if (source && source->kind == VALUE_ARGUMENT && hlo_argument_name(source->at.instr))
		what =
		    hlo_intern_printf("%s (parameter %" PRId64 ")", what, source->at.instr->parameter_number);
	RunCount runs = view_runs(view)[copy->computation->id];
	bool is_once = runs.bounds.most <= 1;
	return hlo_intern_printf(
	    "%s %s %s, %s%s", hlo_instr_label(copy), verb, what, words_bytes(copied_bytes(copy)).text,
	    is_once                        ? ""
	    : bounds_are_open(runs.bounds) ? " in each trip"
	                                   : hlo_intern_printf(" in each of %s runs", words_runs(runs).text));
}

static json_t *
json_of_clashes(const GArray *clashes)
{
	json_t *list = json_array();
	for (guint i = 0; i < clashes->len; i++) {
		const Clash *clash = &g_array_index(clashes, Clash, i);
		json_array_append_new(
		    list,
		    json_pack(
		        "{s:s, s:s?, s:o, s:o, s:o}", "cause", clash_cause_name(clash->cause), "firmness",
		        clash->cause == CLASH_READ_AFTER_WRITE ? clash_firmness_name(clash->firmness) : NULL,
		        "value", json_of_instr(value_original(clash->value)->at.instr), "write",
		        json_of_instr(clash->write ? writer_of(clash) : NULL), "read",
		        json_of_instr(clash->read ? reader_of(clash->read) : NULL)));
	}
	return list;
}

/* Each copy of a pair clashes with the other, so the clash that the user wrote shows only without both. */
static bool
explain_clash(RevisionView *view, const CopyCause *cause, bool with_remedies, Explanation *why,
              GError **error)
{
	bool is_read_late = g_array_index(cause->clashes, Clash, 0).cause == CLASH_READ_AFTER_WRITE;
	BufferValue *pair[] = { cause->value, is_read_late ? find_partner(cause->value) : NULL };
	g_autoptr(GArray) joint =
	    pair[1] ? clashes_without(view_buffers(view, NULL)->analysis, pair, 2, cause->rules) : NULL;
	bool is_pair = joint && joint->len && g_array_index(joint, Clash, 0).cause == CLASH_READ_AFTER_WRITE;
	const GArray *clashes = is_pair ? joint : cause->clashes;
	const Clash *clash = &g_array_index(clashes, Clash, 0);
	why->headline = g_strdup_printf("%s, because %s", words_copy(view, cause, "copies"),
	                                words_reason(view, cause, clash));
	GArray *facts = clash_facts(view, clash, cause);
	if (is_pair)
		facts_add(facts, pair[1]->at.instr, "pair", "%s copies it %s, so the two stay or go together",
		          value_label(pair[1]), pair[1]->number > pair[0]->number ? "back" : "out")
		    ->weight = FACT_ROUTINE;
	explanation_add(why, (Chain){ "facts", NULL, false, facts });
	json_object_update_new(why->fields,
	                       json_pack("{s:s?, s:o, s:o, s:s}", "firmness",
	                                 is_read_late ? clash_firmness_name(clash->firmness) : NULL,
	                                 "clashes", json_of_clashes(clashes), "pair",
	                                 json_of_instr(is_pair ? pair[1]->at.instr : NULL), "order",
	                                 cause->rules.by_schedule ? "schedule" : "dependencies"));
	if (clash->cause == CLASH_NOT_DONATED)
		json_object_update_new(
		    why->fields,
		    json_pack("{s:I, s:o}", "parameter", (json_int_t)clash->value->at.instr->parameter_number,
		              "argument", json_of_text(hlo_argument_name(clash->value->at.instr))));
	if (cause->rules.by_schedule && is_read_late)
		facts_add(facts, cause->copy, "order",
		          "this goes by the module's schedule, on which its other buffers rely")
		    ->weight = FACT_ROUTINE;
	return !with_remedies || add_copy_remedies(view, cause, clashes, why, error);
}

/* The rule by which XLA makes it all the same, as a further line; or "". */
static const char *
words_caution(const BufferValue *copy)
{
	for (const BufferRead *read = copy->reads; read; read = read->next)
		if (read->at.kind == AT_INSTR && updates_and_reshapes(read->at.instr, read->operand))
			return hlo_intern_printf("\n  XLA copies the operand of an in-place fusion whose "
			                         "result has another shape, as %s has",
			                         hlo_instr_label(read->at.instr));
	return copy->made.frame->is_in_branch
	           ? "\n  it is in a branch, and XLA takes a conditional to read its operands until it ends"
	           : "";
}

static const char *
words_needless(const CopyCause *cause)
{
	if (hlo_shape_is_tuple(cause->copy->operands[0]->shape))
		return "but only as a tuple: its arrays stay where they are";
	if (!cause->value)
		return "but inside a fusion, where it has no buffer of its own";
	return hlo_intern_printf(
	    "and is not needed: with the other copies in place, nothing clashes without it%s",
	    words_caution(cause->value));
}

static const char *
words_space(const HloShape *shape)
{
	int64_t space = shape->layout->extras.memory_space;
	return space == 0                   ? "main memory"
	       : space == HOST_MEMORY_SPACE ? "the host's memory"
	                                    : hlo_intern_printf("memory space S(%" PRId64 ")", space);
}

static char *
headline_without_clash(RevisionView *view, const CopyCause *cause)
{
	const HloShape *from = cause->copy->operands[0]->shape,
	               *to = cause->copy->op == HLO_COPY ? cause->copy->shape
	                                                 : hlo_shape_leaf(cause->copy->shape, 0);
	const char *copies = words_copy(view, cause, cause->kind == COPY_MOVES ? "moves" : "copies");
	switch (cause->kind) {
	case COPY_MOVES:
		return g_strdup_printf("%s, from %s to %s", copies, words_space(from), words_space(to));
	case COPY_CHANGES_LAYOUT:
		return g_strdup_printf("%s, to turn %s into %s", copies, hlo_shape_text(from),
		                       hlo_shape_text(to));
	case COPY_FREED:
		return g_strdup_printf("%s, and would go with %s donated, as is assumed", copies,
		                       words_assumed_donations(view));
	case COPY_UNKNOWN:
		return g_strdup_printf("%s; hlosh cannot say why, since it does not follow buffers into %%%s",
		                       copies, cause->copy->computation->name);
	default: return g_strdup_printf("%s, %s", copies, words_needless(cause));
	}
}

Explanation *
explain_copy_cause(RevisionView *view, const CopyCause *cause, bool with_remedies, GError **error)
{
	g_autoptr(Explanation) why = explanation_new(cause->copy);
	json_object_update_new(why->fields, json_pack("{s:s, s:I}", "cause", copy_cause_name(cause), "bytes",
	                                              (json_int_t)copied_bytes(cause->copy)));
	if (cause->kind != COPY_AVOIDS_CLASH)
		why->headline = headline_without_clash(view, cause);
	else if (!explain_clash(view, cause, with_remedies, why, error))
		return NULL;
	return g_steal_pointer(&why);
}
