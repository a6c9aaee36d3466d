/* Literals in XLA's spacing. Numbers that were read keep their spelling. */
#include "ir/text/scanner.h"
#include "ir/types/element.h"

enum { MOST_EMPTY_ROWS = 1 << 20 };

typedef struct {
	GString *out;
	const HloLiteral *array;
	size_t next;      /* element */
	Scanner spelling; /* over the literal's text, if it has one */
} LiteralPrinter;

static void
append_spelled_number(GString *out, Scanner *s)
{
	while (scan_peek(s) && strchr("{}(),", *s->at))
		s->at++;
	const char *start = s->at;
	while (s->at < s->end && (g_ascii_isalnum(*s->at) || strchr(".+-", *s->at)))
		s->at++;
	if (s->at < s->end && g_str_has_prefix(s->at, "(0x"))
		s->at = strchr(s->at, ')') + 1;
	g_string_append_len(out, start, s->at - start);
}

static void
append_element(LiteralPrinter *p)
{
	const HloShape *shape = p->array->shape;
	size_t i = p->next++;
	if (shape->type == HLO_PRED_TYPE && shape->rank > 0) {
		hlo_int_append(p->out, hlo_element_int(shape->type, p->array->data, i));
	} else if (p->array->text.n == 0 || shape->type == HLO_PRED_TYPE) {
		hlo_element_append(p->out, shape->type, p->array->data, i);
	} else if (hlo_type_is_complex(shape->type)) {
		g_string_append_c(p->out, '(');
		append_spelled_number(p->out, &p->spelling);
		g_string_append(p->out, ", ");
		append_spelled_number(p->out, &p->spelling);
		g_string_append_c(p->out, ')');
	} else {
		append_spelled_number(p->out, &p->spelling);
	}
}

/* `position` is that of these braces in the dimension before. */
static void
append_dimension(LiteralPrinter *p, size_t dimension, int64_t position)
{
	const HloShape *shape = p->array->shape;
	if (dimension == shape->rank) {
		append_element(p);
		return;
	}
	int64_t size = shape->dims[dimension];
	bool innermost = dimension + 1 == shape->rank;
	bool padded = shape->rank > 1 && (!innermost || size > 1);

	g_string_append(p->out, padded ? "{ " : "{");
	if (shape->rank > 3 && dimension > 0 && !innermost)
		g_string_append_printf(p->out, "/*i%zu=%" PRId64 "*/ ", dimension - 1, position);
	for (int64_t i = 0; i < size; i++) {
		hlo_list_separator_append(p->out, (size_t)i, false);
		append_dimension(p, dimension + 1, i);
	}
	g_string_append(p->out, padded ? " }" : "}");
}

/* An array such as f32[1000000000000,0] holds nothing, yet would take endless braces. */
static bool
has_endless_empty_rows(const HloLiteral *array)
{
	double rows = 1;
	for (size_t d = 0; d < array->shape->rank && array->shape->dims[d] > 0; d++)
		rows *= (double)array->shape->dims[d];
	return array->shape->count == 0 && array->text.n == 0 && rows > MOST_EMPTY_ROWS;
}

static void
append_literal(GString *out, const HloLiteral *literal, bool shaped)
{
	const HloShape *shape = literal->shape;
	if (hlo_shape_is_tuple(shape) && (literal->elements || !literal->elided)) {
		g_string_append(out, "( ");
		for (size_t i = 0; i < shape->n_elements; i++) {
			hlo_list_separator_append(out, i, false);
			append_literal(out, literal->elements[i], shaped);
		}
		g_string_append(out, " )");
		return;
	}
	if (shaped && hlo_shape_is_array(shape)) {
		/* Without a layout, XLA would take the data of rank 1 for one. */
		hlo_shape_append(out, shape->filled, false);
		g_string_append_c(out, ' ');
	}
	if (literal->elided && literal->text.n && literal->text.at[0] != '{') {
		scan_normalize_spacing(out, literal->text); /* one bare number for a whole array */
	} else if (literal->elided) {
		g_string_append(out, "{...}");
	} else if (!hlo_shape_is_array(shape)) {
		g_string_append(out, hlo_types[shape->type].name);
	} else if (has_endless_empty_rows(literal)) {
		g_string_append(out, "{}");
	} else {
		LiteralPrinter printer = { .out = out, .array = literal };
		if (literal->text.n)
			printer.spelling = scanner_new(literal->text, NULL, NULL);
		append_dimension(&printer, 0, 0);
	}
}

void
hlo_literal_append(GString *out, const HloLiteral *literal)
{
	append_literal(out, literal, false);
}

void
hlo_literal_append_shaped(GString *out, const HloLiteral *literal)
{
	append_literal(out, literal, true);
}
