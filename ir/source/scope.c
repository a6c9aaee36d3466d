/* JAX writes "jit(step)/transpose(jvp(layer1/attention))/while/body/dot_general": scopes, wrapped in the
 * transformations that were applied to them and mixed with the names of control flow, and last the primitive.
 * TensorFlow writes "gradient_tape/model/dense/MatMul" beside an `op_type`, and PyTorch "aten__mul". */
#include "ir/source/scope.h"

#include "ir/base/intern.h"

enum { MOST_WRAPPERS = 32, MOST_MEMBERS = 1024 };

const char *
hlo_phase_name(HloPhase phase)
{
	static const char *const names[] = { NULL, "forward", "backward", "recomputed" };
	return names[phase];
}

typedef struct {
	GHashTable *user_functions;
	GString *scope;
	HloText helper; /* the outermost jitted function that is not known to be the user's */
	HloPhase phase;
	size_t transposed_at, repeated_at; /* places in `scope`; the second is 0 until a `jvp` follows */
} NameReader;

/* Takes the first part off a name. A slash inside brackets does not end it. */
static HloText
take_part(HloText *name)
{
	size_t length = 0;
	for (int depth = 0; length < name->n && (depth || name->at[length] != '/'); length++) {
		char c = name->at[length];
		depth += (c == '(' || c == '[') - (depth && (c == ')' || c == ']'));
	}
	HloText part = { name->at, length };
	length += length < name->n;
	*name = (HloText){ name->at + length, name->n - length };
	return part;
}

/* Less the parameters in brackets that old releases of JAX add. */
static HloText
without_parameters(HloText part)
{
	const char *bracket = memchr(part.at, '[', part.n);
	return bracket && part.at[part.n - 1] == ']' ? (HloText){ part.at, (size_t)(bracket - part.at) }
	                                             : part;
}

static bool
is_listed(HloText word, const char *const *patterns)
{
	g_autofree char *text = g_strndup(word.at, word.n);
	for (; *patterns; patterns++)
		if (strpbrk(*patterns, "*?") ? g_pattern_match_simple(*patterns, text)
		                             : g_str_equal(*patterns, text))
			return true;
	return false;
}

#define IS_LISTED(word, ...) is_listed(word, (const char *const[]){ __VA_ARGS__, NULL })

/* Control flow, calls, and the subscripts under which einsum files its work. */
static bool
is_plumbing(HloText word)
{
	return IS_LISTED(word, "", "while", "body", "cond", "scan", "checkpoint", "remat", "remat2",
	                 "closed_call", "core_call", "pjit", "jit", "shard_map", "xla_call", "xla_pmap",
	                 "while_?", "body_fun", "cond_fun", "body_pred", "branch_*_fun", "custom_jvp_call*",
	                 "custom_vjp_call*", "custom_lin", "*PartitionedCall*", "*->*");
}

static void
add_scope(NameReader *reader, HloText word)
{
	g_string_append_printf(reader->scope, "%s%.*s", reader->scope->len ? "/" : "", HLO_TEXT_ARGS(word));
}

static void
read_jit(NameReader *reader, HloText function)
{
	if (!function.n || IS_LISTED(function, "main", "shmap_body", "_*", "<*", "dynamic_*_in_dim"))
		return;
	if (g_hash_table_contains(reader->user_functions, hlo_intern_string(function)))
		add_scope(reader, function);
	else if (!reader->helper.n)
		reader->helper = function;
}

/* The backward pass of a checkpoint has its scopes twice: "transpose(jvp(a))/b/jvp(a)/b/checkpoint". */
static void
drop_repeat(NameReader *reader)
{
	const char *first = reader->scope->str + reader->transposed_at + (reader->transposed_at > 0),
	           *second = reader->scope->str + reader->repeated_at;
	size_t length = second > first ? (size_t)(second - first) : 0;
	if (length && *second == '/' && strncmp(first, second + 1, length) == 0 &&
	    (second[1 + length] == '/' || !second[1 + length]))
		g_string_erase(reader->scope, (gssize)reader->repeated_at, (gssize)length + 1);
	reader->repeated_at = 0;
}

static void
read_part(NameReader *reader, HloText part, int depth)
{
	const char *open = memchr(part.at, '(', part.n);
	bool wraps = open && part.at[part.n - 1] == ')' && depth < MOST_WRAPPERS;
	HloText word = wraps ? (HloText){ part.at, (size_t)(open - part.at) } : without_parameters(part);
	HloText inside = wraps ? (HloText){ open + 1, part.n - word.n - 2 } : (HloText){ 0 };
	HloPhase phase = HLO_PHASE_NONE;
	if (hlo_text_is(word, "rematted_computation"))
		phase = HLO_PHASE_RECOMPUTED;
	else if (wraps ? hlo_text_is(word, "transpose")
	               : IS_LISTED(word, "gradient_tape", "gradients", "gradients_*"))
		phase = HLO_PHASE_BACKWARD;
	else if (wraps && hlo_text_is(word, "jvp"))
		phase = HLO_PHASE_FORWARD;
	if (phase == HLO_PHASE_BACKWARD && reader->phase < HLO_PHASE_BACKWARD) {
		reader->transposed_at = reader->scope->len;
	} else if (wraps && phase && depth == 0 && reader->phase >= HLO_PHASE_BACKWARD) {
		drop_repeat(reader);
		reader->repeated_at = reader->scope->len;
	}
	reader->phase = MAX(reader->phase, phase);

	if (wraps && IS_LISTED(word, "jit", "pjit", "pmap", "xmap"))
		read_jit(reader, inside);
	else if (wraps && (phase || IS_LISTED(word, "vmap", "remat", "checkpoint", "shard_map", "linearize")))
		while (inside.n)
			read_part(reader, take_part(&inside), depth + 1);
	else if (!phase && !is_plumbing(word))
		add_scope(reader, wraps ? part : word);
}

static const char *
interned_or_null(HloText text)
{
	return text.n ? hlo_intern_string(text) : NULL;
}

static HloOpName
read_name(HloText rest, const HloMetadata *metadata, GHashTable *user_functions)
{
	HloText part = take_part(&rest);
	g_autoptr(GString) scope = g_string_new(NULL);
	NameReader reader = { .user_functions = user_functions, .scope = scope };
	HloOpName name = { .head = interned_or_null(part) };
	bool is_nested = rest.n > 0;
	/* The outermost function is the program itself. */
	if (is_nested && IS_LISTED(part, "jit(*)", "pjit(*)", "pmap(*)"))
		part = take_part(&rest);
	for (; rest.n; part = take_part(&rest))
		read_part(&reader, part, 0);

	if (part.n && part.at[part.n - 1] == ')')
		read_part(&reader, part, 0);
	else
		name.primitive = interned_or_null(without_parameters(part));
	drop_repeat(&reader);
	/* An operation of TensorFlow or PyTorch that stands in no scope is known by its own name. */
	if (!scope->len && metadata->op_type && name.primitive && !is_plumbing(part)) {
		const char *prefix = strstr(name.primitive, "__");
		add_scope(&reader, prefix && prefix[2] ? hlo_text(prefix + 2) : part);
		reader.phase = prefix && strstr(prefix, "_backward") ? HLO_PHASE_BACKWARD : reader.phase;
	}
	name.scope = interned_or_null(scope->len ? (HloText){ scope->str, scope->len } : reader.helper);
	name.phase = reader.phase;
	name.is_helper = !scope->len;
	return name;
}

/* The leading parts that two scopes share. */
static const char *
common_scope(const char *a, const char *b)
{
	size_t length = 0;
	for (size_t i = 0; a && b && (i == 0 || (a[i - 1] && a[i - 1] == b[i - 1])); i++)
		length = strchr("/", a[i]) && strchr("/", b[i]) ? i : length;
	return interned_or_null((HloText){ a, length });
}

HloOpName
hlo_op_name_read(const HloMetadata *metadata, GHashTable *user_functions)
{
	const char *whole = metadata->op_name;
	if (!whole || g_str_has_prefix(whole, "XLA_"))
		return (HloOpName){ 0 };
	/* Where XLA merges instructions, it joins their names with semicolons. */
	const char *open = strstr(whole, "/(");
	if (!open || !strchr(open, ':') || !g_str_has_suffix(whole, ")"))
		return read_name((HloText){ whole, strcspn(whole, ";") }, metadata, user_functions);
	/* A combined collective is named "shared/(first:second)". It has what its members agree on. */
	g_autofree char *list = g_strndup(open + 2, strlen(open) - 3);
	g_auto(GStrv) members = g_strsplit(list, ":", MOST_MEMBERS);
	HloOpName common = { 0 };
	for (char **member = members; *member; member++) {
		g_autofree char *text = g_strdup_printf("%.*s%s", (int)(open + 1 - whole), whole, *member);
		HloOpName name = read_name(hlo_text(text), metadata, user_functions);
		common = member == members ? name : common;
		common.scope = common_scope(common.scope, name.scope);
		common.phase = common.phase == name.phase ? name.phase : HLO_PHASE_NONE;
	}
	return common;
}
