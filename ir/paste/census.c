#include "ir/paste/census.h"

#include "ir/graph/query.h"
#include "ir/paste/parts.h"

static void
count_opcode(InstrCounts *counts, HloOpcode op)
{
	counts->instructions++;
	counts->copies += op == HLO_COPY || op == HLO_COPY_START;
	counts->collectives += hlo_op_is(op, HLO_OP_COLLECTIVE);
}

InstrCounts
hlo_count_instrs(const HloModule *module)
{
	InstrCounts counts = { .computations = module->n_computations };
	HLO_EACH_COMPUTATION (computation, module)
		HLO_EACH_INSTR (instr, computation)
			count_opcode(&counts, instr->op);
	return counts;
}

static bool
ends_with(HloText text, const char *end)
{
	size_t length = strlen(end);
	return text.n > length && memcmp(text.at + text.n - length, end, length) == 0;
}

/* The reader gives `OP-start` a computation of its own, with OP and a parameter for each operand. */
static bool
count_short_async(InstrCounts *counts, HloText opcode, const char *end)
{
	if (ends_with(opcode, "-done") || ends_with(opcode, "-update"))
		return true;
	HloOpcode wrapped = ends_with(opcode, "-start")
	                        ? hlo_opcode_from_name((HloText){ opcode.at, opcode.n - strlen("-start") })
	                        : HLO_UNKNOWN;
	const char *open = opcode.at + opcode.n, *past = outline_past_group(open);
	if (wrapped == HLO_UNKNOWN || !past || past > end)
		return false;
	counts->computations++;
	count_opcode(counts, wrapped);
	for (HloText operands = { open + 1, (size_t)(past - open - 2) }; outline_next_item(&operands).n;)
		counts->instructions++;
	return true;
}

/* "  [ROOT ]name = shape opcode(operands)" */
static bool
count_instr_line(InstrCounts *counts, const char *at, const char *end)
{
	at += strncmp(at, "  ROOT ", strlen("  ROOT ")) == 0 ? strlen("  ROOT ") : strlen("  ");
	at += strcspn(at, " \n");
	if (strncmp(at, " = ", strlen(" = ")) != 0)
		return false;
	at += strlen(" = ");
	at = *at == '(' ? outline_past_group(at) : at + strcspn(at, " \n");
	if (!at || at >= end || *at != ' ')
		return false;
	HloText opcode = { at + 1, strcspn(at + 1, "( \n") };
	const char *operands = opcode.at + opcode.n;
	HloOpcode op = hlo_opcode_from_name(opcode);
	count_opcode(counts, op);
	/* An operand that is written `%tuple#0` makes an instruction that has no line. */
	const char *mark = *operands == '(' ? memchr(operands, '#', (size_t)(end - operands)) : NULL;
	return *operands == '(' && !(mark && g_ascii_isdigit(mark[1])) && end[-1] != '{' &&
	       (op != HLO_UNKNOWN || count_short_async(counts, opcode, end));
}

bool
hlo_count_lines(HloText text, InstrCounts *counts)
{
	*counts = (InstrCounts){ 0 };
	if (strncmp(text.at, "HloModule ", strlen("HloModule ")) != 0 || strlen(text.at) != text.n)
		return false;
	bool is_inside = false, has_entry = false;
	for (const char *at = strchrnul(text.at, '\n'), *end; *at && at[1]; at = end) {
		end = strchrnul(++at, '\n');
		if (is_inside && *at == '}') {
			is_inside = false;
		} else if (is_inside) {
			if (strncmp(at, "  ", 2) != 0 || !count_instr_line(counts, at, end))
				return false;
		} else if (end > at && end[-1] == '{') {
			is_inside = true;
			has_entry |= strncmp(at, "ENTRY ", strlen("ENTRY ")) == 0;
			counts->computations++;
		} else if (end > at &&
		           (counts->computations || strncmp(at, "HloModule", strlen("HloModule")) == 0)) {
			return false;
		}
	}
	return has_entry && !is_inside;
}
