/* The printer for saving. It walks the module in list order and copies each element's bytes from the
 * source, comments and spacing included. Only an element whose text is stale, because it was edited or
 * repeats something that was, is formatted anew, in the style of the source. So an untouched file is saved
 * byte for byte, and a changed one differs only where it changed. */
#include "ir/graph/query.h"
#include "ir/text/format.h"

typedef struct {
	PrintOptions format;
	const char *source;
	const char *newline;
	uint32_t copied_to; /* the source offset that the output has just reached */
} SourcePrinter;

static const uint32_t ELSEWHERE = UINT32_MAX;

static void
start_line(SourcePrinter *p)
{
	GString *out = p->format.out;
	if (out->len && out->str[out->len - 1] != '\n')
		g_string_append(out, p->newline);
	p->copied_to = ELSEWHERE;
}

static void
copy(SourcePrinter *p, uint32_t from, uint32_t to)
{
	g_string_append_len(p->format.out, p->source + from, to - from);
	p->copied_to = to;
}

/* Starts a new line unless the piece follows what it followed in the source. */
static void
copy_piece(SourcePrinter *p, uint32_t from, uint32_t to)
{
	if (p->copied_to != from)
		start_line(p);
	copy(p, from, to);
}

/* Around an element that is formatted anew: its old surroundings, or a line of its own. */
static void
begin_element(SourcePrinter *p, HloSpan span, HloText indent)
{
	if (span.end) {
		copy_piece(p, span.lead, span.start);
		return;
	}
	start_line(p);
	g_string_append_len(p->format.out, indent.at, (gssize)indent.n);
}

static void
end_element(SourcePrinter *p, HloSpan span)
{
	if (span.end)
		copy(p, span.end, span.stop);
	else
		start_line(p);
}

static bool
operand_is_stale(const SourcePrinter *p, const HloInstr *user, const HloInstr *operand)
{
	bool may_differ = operand->shape_edited || (operand->written & HLO_WRITTEN_WITH_SUGAR);
	if (may_differ && (user->written & HLO_WRITTEN_OPERAND_SHAPES))
		return true;
	for (; operand->written & HLO_WRITTEN_AS_ACCESS; operand = operand->operands[0])
		if (!format_hides_instr(&p->format, operand))
			return true;
	return false;
}

static bool
instr_is_stale(const SourcePrinter *p, const HloInstr *instr)
{
	if (instr->n_edits || !instr->span.end || (instr->written & HLO_WRITTEN_WITH_SUGAR))
		return true;
	/* With no ROOT, the last instruction is the root. */
	bool marked = instr->written & HLO_WRITTEN_ROOT;
	if (marked != hlo_instr_is_root(instr) && (marked || instr->next))
		return true;
	if (p->format.plain_async && instr->op >= HLO_ASYNC_START && instr->op <= HLO_ASYNC_DONE)
		return true;
	for (size_t i = 0; i < instr->n_operands; i++)
		if (operand_is_stale(p, instr, instr->operands[i]))
			return true;
	return false;
}

static bool
signature_is_stale(const HloComputation *computation)
{
	if (computation->root->shape->plain != computation->written_result ||
	    computation->n_parameters != computation->n_written_parameters)
		return true;
	for (size_t i = 0; i < computation->n_parameters; i++)
		if (computation->parameters[i]->n_edits || !computation->parameters[i]->span.end)
			return true;
	return false;
}

static void
print_opening(SourcePrinter *p, const HloComputation *computation)
{
	HloSpan span = computation->opening;
	bool entry_in_doubt = computation == computation->module->entry && computation->next &&
	                      strncmp(p->source + span.start, "ENTRY", 5) != 0;
	if (span.end && !entry_in_doubt && !(computation->has_signature && signature_is_stale(computation))) {
		copy_piece(p, span.lead, span.stop);
		return;
	}
	PrintOptions format = p->format;
	if (span.end)
		format.style.signatures = computation->has_signature;
	begin_element(p, span, hlo_text(p->newline));
	format_heading(&format, computation);
	g_string_append(format.out, " {");
	end_element(p, span);
}

static void
print_computation(SourcePrinter *p, const HloComputation *computation)
{
	print_opening(p, computation);
	HLO_EACH_INSTR (instr, computation) {
		if (format_hides_instr(&p->format, instr))
			continue;
		if (!instr_is_stale(p, instr)) {
			copy_piece(p, instr->span.lead, instr->span.stop);
			continue;
		}
		begin_element(p, instr->span, p->format.style.indent);
		format_instr(&p->format, instr);
		end_element(p, instr->span);
	}
	if (computation->closing.end) {
		copy_piece(p, computation->closing.lead, computation->closing.stop);
	} else {
		start_line(p);
		format_closing(&p->format, computation);
		start_line(p);
	}
}

/* XLA takes a text without a header for a module only if no signature follows its first name. */
static bool
needs_header(const SourcePrinter *p, const HloModule *module)
{
	const HloComputation *first = module->first;
	while (format_hides_computation(&p->format, first))
		first = first->next;
	if (first == module->entry || first->opening.lead == module->header.stop)
		return false;
	return first->opening.end ? first->has_signature : p->format.style.signatures;
}

static void
print_header(SourcePrinter *p, const HloModule *module)
{
	HloSpan span = module->header;
	bool written = span.end > span.start;
	if (module->n_header_edits == 0 && (written || !needs_header(p, module))) {
		copy(p, 0, span.stop);
		return;
	}
	copy(p, 0, span.start);
	format_header(&p->format, module);
	copy(p, span.end, span.stop);
	if (!written)
		g_string_append(g_string_append(p->format.out, p->newline), p->newline);
}

GBytes *
hlo_module_text(const HloModule *module)
{
	if (module->n_applied == 0)
		return g_bytes_ref(module->source);
	if (module->lone)
		return hlo_module_modern_text(module);

	size_t size;
	SourcePrinter p = { .source = g_bytes_get_data(module->source, &size),
		            .newline = module->style.crlf ? "\r\n" : "\n" };
	p.format = (PrintOptions){ .out = g_string_sized_new(size + size / 8),
		                   .style = module->style,
		                   .as_written = true,
		                   .plain_async = format_needs_plain_async(module) };
	print_header(&p, module);
	if (module->tables.present)
		copy(&p, module->tables_span.lead, module->tables_span.stop);
	HLO_EACH_COMPUTATION (computation, module)
		if (!format_hides_computation(&p.format, computation))
			print_computation(&p, computation);
	copy(&p, module->trailer, (uint32_t)size);
	return g_string_free_to_bytes(p.format.out);
}
