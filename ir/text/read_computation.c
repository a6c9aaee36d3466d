/* Reads computations: their headings, and the instructions in them. */
#include "ir/text/reader.h"

/* The cursor is just past the element, and moves on past the rest of its line. */
HloSpan
reader_span(ModuleReader *r, const char *lead, const char *start)
{
	if (r->synthesizing)
		return (HloSpan){ 0 };
	const char *end = r->s.at;
	r->s.at = *end == '\n' ? end + 1 : scan_rest_of_line(end);
	return (HloSpan){ (uint32_t)(lead - r->base), (uint32_t)(start - r->base), (uint32_t)(end - r->base),
		          (uint32_t)(r->s.at - r->base) };
}

bool
reader_at_computation(const ModuleReader *r)
{
	Scanner ahead = r->s;
	HloText text;
	ahead.error = NULL;
	if (scan_take_word(&ahead, "ENTRY"))
		return true;
	if (!scan_name(&ahead, "", &text))
		return false;
	return scan_peek(&ahead) == '{' ||
	       (*ahead.at == '(' && scan_group(&ahead, &text) && scan_take_text(&ahead, "->"));
}

/* `opening` is NULL where no braces stand around the instructions. */
static bool
read_instrs(ModuleReader *r, HloComputation *computation, const char *opening)
{
	ReaderScope scope = { .computation = computation,
		              .first_id = hlo_module_instr_ids(r->module),
		              .first_reference = r->inputs->len };
	ReaderScope *outer = r->scope;
	r->scope = &scope;
	bool ok = true;
	while (ok) {
		const char *start = scan_next_token(r->s.at);
		if (*start == (opening ? '}' : '\0'))
			break;
		ok = *start ? read_instr(r, start) : scan_expected(&r->s, "an instruction or '}'");
	}
	if (ok && !computation->first)
		ok = scan_fail(&r->s, opening ? opening : r->s.at,
		               "this computation is empty; it needs an instruction");
	ok = ok && link_computation(r);
	if (scope.accesses)
		g_hash_table_unref(scope.accesses);
	r->scope = outer;
	if (ok)
		graph_insert_computation(computation, NULL);
	return ok;
}

static bool
read_closing(ModuleReader *r, HloComputation *computation)
{
	Scanner *s = &r->s;
	const char *lead = s->at;
	scan_take(s, '}');
	const char *start = s->at - 1;
	Scanner ahead = *s;
	if (scan_take(&ahead, ',') &&
	    (scan_take_key(&ahead, "execution_thread") || scan_take_key(&ahead, "thread_name"))) {
		HloText thread;
		*s = ahead;
		if (!scan_string(s, &thread))
			return false;
		computation->thread = hlo_text_is(thread, "main") ? NULL : thread.at;
	}
	computation->closing = reader_span(r, lead, start);
	return true;
}

static bool
read_name(ModuleReader *r, HloComputation *computation)
{
	Scanner *s = &r->s;
	const char *start = s->at;
	if (scan_take_word(s, "ENTRY")) {
		if (r->module->entry)
			return scan_fail(s, start,
			                 "a second ENTRY, after %%%s; put `// -----` between two modules",
			                 r->module->entry->name);
		r->module->entry = computation;
	}
	HloText name;
	if (!scan_name(s, "a computation's name", &name))
		return false;
	s->at += *s->at == ':';
	if (hlo_table_find(&r->module->computation_names, name))
		return scan_fail(s, name.at, "a computation named %%%.*s exists already; rename one",
		                 HLO_TEXT_ARGS(name));
	graph_name_computation(computation, name);
	return true;
}

/* Like XLA, we pass over the parameters that a signature lists. */
static bool
read_signature(Scanner *s, const HloShape **result)
{
	HloText parameters;
	if (scan_peek(s) != '(')
		return true;
	return scan_group(s, &parameters) && (scan_take_text(s, "->") || scan_expected(s, "'->'")) &&
	       (*result = scan_shape(s));
}

HloComputation *
read_computation(ModuleReader *r, const char *lead)
{
	Scanner *s = &r->s;
	HloComputation *computation = graph_new_computation(r->module);
	const HloShape *result = NULL;
	scan_peek(s);
	const char *start = s->at;
	if (!read_name(r, computation) || !read_signature(s, &result) ||
	    !(scan_take(s, '{') || scan_expected(s, "'{' to open the computation")))
		return NULL;
	computation->opening = reader_span(r, lead, start);
	if (!read_instrs(r, computation, start) || !read_closing(r, computation))
		return NULL;

	const HloInstr *root = computation->root;
	if (result && !reader_shapes_agree(result, root))
		return scan_fail_null(s, start, "the signature promises %s, but the root %%%s is %s",
		                      hlo_shape_text(result), root->name, hlo_shape_text(root->shape));
	computation->has_signature = result != NULL;
	computation->written_result = root->written & HLO_WRITTEN_WITH_SUGAR ? result : root->shape->plain;
	computation->n_written_parameters = computation->n_parameters;
	return computation;
}

HloComputation *
read_inline_computation(ModuleReader *r)
{
	if (!scan_descend(&r->s))
		return NULL;
	bool was_synthesizing = r->synthesizing;
	r->synthesizing = true;
	HloComputation *computation = NULL;
	if (scan_take(&r->s, '{')) {
		computation = graph_new_computation(r->module);
		computation->name = "_";
		if (read_instrs(r, computation, r->s.at - 1) && scan_expect(&r->s, '}'))
			g_ptr_array_add(r->unnamed_computations, computation);
		else
			computation = NULL;
	} else {
		computation = read_computation(r, r->s.at);
	}
	r->synthesizing = was_synthesizing;
	r->s.depth--;
	return computation;
}

HloComputation *
read_lone_instrs(ModuleReader *r)
{
	HloComputation *computation = graph_new_computation(r->module);
	graph_name_computation(computation, hlo_text("main"));
	r->module->entry = computation;
	if (!read_instrs(r, computation, NULL))
		return NULL;
	r->s.at = r->s.end;
	return computation;
}
