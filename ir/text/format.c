#include "ir/text/format.h"

#include "ir/graph/query.h"

enum { LONGEST_BRIEF_CONSTANT = 10 };

const HloStyle modern_style = {
	.percent = true, .index_comments = true, .signatures = true, .indent = { "  ", 2 }
};

static bool
is_type_name(const char *name)
{
	HloType type;
	return !strchr(name, '.') && hlo_type_from_name(hlo_text(name), &type);
}

static bool
needs_percent(const char *name)
{
	static const char *const keywords[] = {
		"true",
		"false",
		"inf",
		"nan",
		"HloModule",
		"ENTRY",
		"ROOT",
		"FileNames",
		"FunctionNames",
		"FileLocations",
		"StackFrames",
		"maximal",
		"replicated",
		"manual",
		"unknown",
		"unreduced",
		"shard_as",
		"shard_like",
		"last_tile_dim_replicate",
		NULL,
	};
	return !strchr(name, '.') && (g_strv_contains(keywords, name) || is_type_name(name));
}

static void
append_name(const PrintOptions *format, const char *name)
{
	if (format->style.percent || needs_percent(name))
		g_string_append_c(format->out, '%');
	g_string_append(format->out, name);
}

/* Today's XLA refuses two kinds of instruction name, even with `%`. */
static void
append_instr_name(const PrintOptions *format, const HloInstr *instr)
{
	const char *name = instr->name;
	bool internal = name[0] == '_' && name[1] == '_' && !g_str_has_prefix(name, "__xla_");
	if (format->as_written || format->brief || !(internal || is_type_name(name))) {
		append_name(format, name);
		return;
	}
	g_autoptr(GString) allowed = g_string_new(name);
	if (internal)
		allowed->str[0] = 'a';
	else
		g_string_append_c(allowed, '_');
	while (hlo_module_first_named(instr->computation->module, allowed->str))
		g_string_append_c(allowed, '_');
	append_name(format, allowed->str);
}

bool
format_hides_instr(const PrintOptions *format, const HloInstr *instr)
{
	return (instr->written & HLO_WRITTEN_AS_ACCESS) && format->as_written && instr->n_edits == 0 &&
	       instr->n_uses && !hlo_instr_is_root(instr) && !hlo_instr_has_control_edges(instr);
}

static bool
fits_sugar(const HloComputation *computation)
{
	return computation->n_edits == 0 && computation->n_callers == 1;
}

bool
format_hides_computation(const PrintOptions *format, const HloComputation *computation)
{
	return computation->async_sugar && !format->plain_async && fits_sugar(computation);
}

bool
format_needs_plain_async(const HloModule *module)
{
	HLO_EACH_COMPUTATION (computation, module)
		if (computation->async_sugar && computation->n_callers && !fits_sugar(computation))
			return true;
	return false;
}

static void
append_reference(const PrintOptions *format, const HloInstr *instr)
{
	if (!format_hides_instr(format, instr)) {
		append_instr_name(format, instr);
		return;
	}
	append_reference(format, instr->operands[0]);
	hlo_int_append(g_string_append_c(format->out, '#'), hlo_instr_int(instr, HLO_ATTR_INDEX, 0));
}

static void
append_constant(const PrintOptions *format, const HloLiteral *literal)
{
	if (format->brief && (literal->shape->count > LONGEST_BRIEF_CONSTANT ||
	                      literal->shape->n_leaves > LONGEST_BRIEF_CONSTANT))
		g_string_append(format->out, "{...}");
	else if (format->as_written && literal->text.n)
		g_string_append_len(format->out, literal->text.at, (gssize)literal->text.n);
	else
		hlo_literal_append(format->out, literal);
}

static void
append_operands(const PrintOptions *format, const HloInstr *instr)
{
	GString *out = g_string_append_c(format->out, '(');
	if (instr->op == HLO_PARAMETER)
		hlo_int_append(out, instr->parameter_number);
	if (instr->op == HLO_CONSTANT)
		append_constant(format, instr->literal);
	for (size_t i = 0; i < instr->n_operands; i++) {
		hlo_list_separator_append(out, i, format->style.index_comments);
		if (format->style.operand_shapes) {
			hlo_shape_append(out, instr->operands[i]->shape, format->style.index_comments);
			g_string_append_c(out, ' ');
		}
		append_reference(format, instr->operands[i]);
	}
	g_string_append_c(out, ')');
}

static void
append_key(const PrintOptions *format, const char *key)
{
	g_string_append_len(format->out, ", ", 2);
	g_string_append_c(g_string_append(format->out, key), '=');
}

static void
append_attr(const PrintOptions *format, const HloAttr *attr)
{
	if (!attr ||
	    (format->brief && (hlo_attr_only_annotates(attr->key) || attr->key == HLO_ATTR_BACKEND_CONFIG)))
		return;
	/* A proto that leaves the version unset prints this. In text, unset is said by leaving it out. */
	if (format->for_xla && attr->key == HLO_ATTR_API_VERSION &&
	    g_str_equal(attr->string, "API_VERSION_UNSPECIFIED"))
		return;
	append_key(format, hlo_attr_name(attr));
	if (format->as_written)
		g_string_append_len(format->out, attr->text.at, (gssize)attr->text.n);
	else
		hlo_attr_append_value(format->out, attr);
}

static void
append_unknown_attrs(const PrintOptions *format, HloAttrs attrs)
{
	for (size_t i = 0; i < attrs.n; i++)
		if (attrs.at[i]->key == HLO_ATTR_UNKNOWN)
			append_attr(format, attrs.at[i]);
}

/* A conditional and a custom call each have two ways to name their computations. */
static bool
names_callees_by(const HloInstr *instr, HloAttrKey key)
{
	if (instr->op == HLO_CONDITIONAL) {
		bool two_way = instr->operands[0]->shape->type == HLO_PRED_TYPE && instr->n_called == 2;
		return two_way != (key == HLO_ATTR_BRANCH_COMPUTATIONS);
	}
	return instr->n_called && (instr->op != HLO_CUSTOM_CALL || key == HLO_ATTR_CALLED_COMPUTATIONS);
}

static void
append_callees(const PrintOptions *format, const HloInstr *instr, HloAttrKey key)
{
	if (!names_callees_by(instr, key) ||
	    (instr->n_called && format_hides_computation(format, instr->called[0])))
		return;
	append_key(format, hlo_attr_info[key].name);
	if (hlo_attr_info[key].kind == HLO_VALUE_COMPUTATION) {
		append_name(format, instr->called[hlo_attr_callee_position(key)]->name);
		return;
	}
	g_string_append_c(format->out, '{');
	for (size_t i = 0; i < instr->n_called; i++) {
		hlo_list_separator_append(format->out, i, false);
		append_name(format, instr->called[i]->name);
	}
	g_string_append_c(format->out, '}');
}

static void
append_own_attrs(const PrintOptions *format, const HloInstr *instr)
{
	for (const HloOpAttr *own = hlo_ops[instr->op].attrs; own->key; own++) {
		HloValueKind kind = hlo_attr_info[own->key].kind;
		if (kind == HLO_VALUE_COMPUTATION || kind == HLO_VALUE_COMPUTATIONS)
			append_callees(format, instr, own->key);
		else
			append_attr(format, hlo_instr_attr(instr, own->key));
	}
}

static void
append_control(const PrintOptions *format, const HloInstr *instr)
{
	if (hlo_instr_n_inputs(instr) == instr->n_operands)
		return;
	append_key(format, hlo_attr_info[HLO_ATTR_CONTROL_PREDECESSORS].name);
	g_string_append_c(format->out, '{');
	for (size_t i = 0; i < instr->control->n_predecessors; i++) {
		hlo_list_separator_append(format->out, i, false);
		append_instr_name(format, instr->control->predecessors[i]);
	}
	g_string_append_c(format->out, '}');
}

static void
append_opcode(const PrintOptions *format, const HloInstr *instr, const HloInstr *wrapped)
{
	const HloAttr *spelling = hlo_instr_attr(instr, HLO_ATTR_OPCODE_SPELLING);
	if (wrapped)
		g_string_append(g_string_append(format->out, hlo_ops[wrapped->op].name), "-start");
	else if (spelling && (instr->op == HLO_UNKNOWN || !format->plain_async))
		g_string_append(format->out, spelling->string);
	else
		g_string_append(format->out, hlo_ops[instr->op].name);
}

void
format_instr(const PrintOptions *format, const HloInstr *instr)
{
	GString *out = format->out;
	bool sugared = instr->op == HLO_ASYNC_START && format_hides_computation(format, instr->called[0]);
	const HloInstr *wrapped = sugared ? instr->called[0]->root : NULL; /* what `OP-start` stands around */
	if (hlo_instr_is_root(instr))
		g_string_append(out, "ROOT ");
	append_instr_name(format, instr);
	hlo_shape_append(g_string_append(out, " = "), instr->shape, format->style.index_comments);
	g_string_append_c(out, ' ');
	append_opcode(format, instr, wrapped);
	append_operands(format, instr);

	append_own_attrs(format, instr);
	if (wrapped)
		append_own_attrs(format, wrapped);
	append_unknown_attrs(format, instr->attrs);
	for (HloAttrKey key = HLO_FIRST_COMMON_ATTR; key <= HLO_LAST_COMMON_ATTR; key++) {
		if (key == HLO_ATTR_CONTROL_PREDECESSORS)
			append_control(format, instr);
		else
			append_attr(format, hlo_instr_attr(instr, key));
	}
}

void
format_heading(const PrintOptions *format, const HloComputation *computation)
{
	GString *out = format->out;
	if (computation == computation->module->entry)
		g_string_append(out, "ENTRY ");
	append_name(format, computation->name);
	if (!format->style.signatures)
		return;
	PrintOptions labels = *format;
	labels.style.percent = false;
	g_string_append(out, " (");
	for (size_t i = 0; i < computation->n_parameters; i++) {
		hlo_list_separator_append(out, i, false);
		size_t label = out->len;
		append_instr_name(&labels, computation->parameters[i]);
		if (out->str[label] == '%')
			g_string_erase(out, (gssize)label, 1);
		hlo_shape_append(g_string_append(out, ": "), computation->parameters[i]->shape->plain,
		                 format->style.index_comments);
	}
	hlo_shape_append(g_string_append(out, ") -> "), computation->root->shape->plain,
	                 format->style.index_comments);
}

void
format_closing(const PrintOptions *format, const HloComputation *computation)
{
	g_string_append_c(format->out, '}');
	if (computation->thread) {
		append_key(format, "execution_thread");
		hlo_string_append(format->out, hlo_text(computation->thread));
	}
}

void
format_header(const PrintOptions *format, const HloModule *module)
{
	PrintOptions bare = *format;
	bare.style.percent = false;
	g_string_append(format->out, "HloModule ");
	append_name(&bare, module->name);
	for (HloAttrKey key = HLO_FIRST_HEADER_ATTR; key <= HLO_LAST_HEADER_ATTR; key++) {
		if (key == HLO_ATTR_ORIGIN_RECOVERY_TABLE)
			append_attr(format, hlo_attrs_find(module->attrs, HLO_ATTR_FRONTEND_ATTRIBUTES));
		append_attr(format, hlo_attrs_find(module->attrs, key));
	}
	append_unknown_attrs(format, module->attrs);
}

void
hlo_instr_append(GString *out, const HloInstr *instr, HloPrintDetail detail)
{
	PrintOptions format = { .out = out, .style = modern_style, .brief = detail == HLO_PRINT_BRIEF };
	format.style.index_comments = !format.brief;
	format_instr(&format, instr);
}

void
hlo_computation_append_heading(GString *out, const HloComputation *computation)
{
	format_heading(&(PrintOptions){ .out = out, .style = modern_style, .brief = true }, computation);
}

void
hlo_module_append_header(GString *out, const HloModule *module)
{
	format_header(&(PrintOptions){ .out = out, .style = modern_style }, module);
}
