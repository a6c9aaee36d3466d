/* Attributes of instructions and of the module's header. They are immutable. */
#ifndef HLOSH_IR_TYPES_ATTR_H
#define HLOSH_IR_TYPES_ATTR_H

#include "ir/types/sharding.h"

typedef enum {
	HLO_ATTR_NONE,
#define ATTR(id, ...) HLO_ATTR_##id,
#include "ir/types/attrs.def"
#undef ATTR
	HLO_ATTR_COUNT
} HloAttrKey;

#define HLO_FIRST_COMMON_ATTR HLO_ATTR_SHARDING
#define HLO_LAST_COMMON_ATTR HLO_ATTR_BACKEND_CONFIG
#define HLO_FIRST_HEADER_ATTR HLO_ATTR_IS_SCHEDULED
#define HLO_LAST_HEADER_ATTR HLO_ATTR_DEBUG_ATTRIBUTES

/* Where in HloInstr.called the computation that a key names is held. */
static inline size_t
hlo_attr_callee_position(HloAttrKey key)
{
	return key == HLO_ATTR_CONDITION || key == HLO_ATTR_SCATTER || key == HLO_ATTR_FALSE_COMPUTATION;
}

/* Each names the member of HloAttr that holds the value. */
typedef enum {
	HLO_VALUE_INT,          /* integer */
	HLO_VALUE_BOOL,         /* integer */
	HLO_VALUE_ENUM,         /* integer: the word's position in the table */
	HLO_VALUE_FLOAT,        /* real */
	HLO_VALUE_WORD,         /* string */
	HLO_VALUE_STRING,       /* string, unescaped */
	HLO_VALUE_INTS,         /* ints */
	HLO_VALUE_BOOLS,        /* ints */
	HLO_VALUE_ENUMS,        /* ints */
	HLO_VALUE_SLICE,        /* ints: start, limit and stride of each dimension */
	HLO_VALUE_PADDING,      /* ints: low, high and interior of each dimension */
	HLO_VALUE_GROUPS,       /* groups */
	HLO_VALUE_SHARDING,     /* sharding */
	HLO_VALUE_SHAPE,        /* shape */
	HLO_VALUE_SHAPES,       /* shape: a tuple of them */
	HLO_VALUE_SIGNATURE,    /* signature */
	HLO_VALUE_WINDOW,       /* window */
	HLO_VALUE_DIM_LABELS,   /* labels */
	HLO_VALUE_ALIASES,      /* aliases */
	HLO_VALUE_DONORS,       /* aliases, with empty outputs */
	HLO_VALUE_DICTIONARY,   /* dictionary */
	HLO_VALUE_LITERAL,      /* none: only the text */
	HLO_VALUE_TOKENS,       /* none: only the text */
	HLO_VALUE_KEPT,         /* none: large and seldom read, so neither decoded nor interned */
	HLO_VALUE_COMPUTATION,  /* in HloInstr.called */
	HLO_VALUE_COMPUTATIONS, /* in HloInstr.called */
	HLO_VALUE_INSTRUCTIONS, /* in HloInstr.control */
} HloValueKind;

typedef struct {
	const char *name;
	HloValueKind kind;
	const char *absent, *words;
} HloAttrInfo;

extern const HloAttrInfo hlo_attr_info[HLO_ATTR_COUNT];

/* The values of the ENUM attributes, in the order of their words. */
typedef enum { HLO_EQ, HLO_NE, HLO_LT, HLO_LE, HLO_GT, HLO_GE } HloDirection;
enum { HLO_COMPARE_FLOAT, HLO_COMPARE_TOTALORDER, HLO_COMPARE_SIGNED, HLO_COMPARE_UNSIGNED };
enum { HLO_RNG_UNIFORM, HLO_RNG_NORMAL };
enum { HLO_FFT_FFT, HLO_FFT_IFFT, HLO_FFT_RFFT, HLO_FFT_IRFFT };
enum { HLO_FUSION_LOOP, HLO_FUSION_INPUT, HLO_FUSION_OUTPUT, HLO_FUSION_CUSTOM };
enum { HLO_SOLVE_NO_TRANSPOSE, HLO_SOLVE_TRANSPOSE, HLO_SOLVE_ADJOINT };

typedef struct {
	int64_t size, stride, pad_low, pad_high, lhs_dilate, rhs_dilate, rhs_reversal;
} HloWindowDim;

typedef struct {
	const HloWindowDim *dims;
	size_t rank;
} HloWindow;

/* Where one of a convolution's arrays keeps each role. For the kernel, `batch` is its output feature and
 * `feature` its input feature. */
typedef struct {
	size_t rank;
	int64_t batch, feature;
	HloInts spatial;
} HloDimRoles;

typedef struct {
	HloDimRoles input, kernel, output;
} HloDimLabels;

typedef struct {
	HloInts output;
	int64_t operand; /* or, in the header, a parameter */
	HloInts index;
	bool must;
} HloAlias;

typedef struct {
	const HloAlias *at;
	size_t n;
} HloAliases;

typedef struct {
	const HloShape *parameters; /* a tuple */
	const HloShape *result;
} HloSignature;

typedef struct {
	const char *key, *value; /* a string unescaped, or raw JSON */
	size_t length;           /* of the value, which may hold NULs */
} HloEntry;

typedef struct {
	const HloEntry *at;
	size_t n;
} HloDictionary;

/* A KEPT attribute points into its module. All others are interned, and may move between modules. */
typedef struct HloAttr HloAttr;
struct HloAttr {
	HloAttrKey key;
	bool is_default;          /* it says what leaving it out would */
	HloText text;             /* the value as written */
	const HloAttr *canonical; /* the same value in XLA's spelling; NULL if KEPT */
	union {
		int64_t integer;
		double real;
		const char *string; /* also the key of an HLO_ATTR_UNKNOWN */
		HloText bytes;      /* `string` with its length, for those that hold NULs */
		HloInts ints;
		const HloGroups *groups;
		const HloSharding *sharding;
		const HloShape *shape;
		HloSignature signature;
		HloWindow window;
		const HloDimLabels *labels;
		HloAliases aliases;
		HloDictionary dictionary;
	};
};

typedef struct {
	const HloAttr *const *at;
	uint32_t n;
} HloAttrs;

static inline const HloAttr *
hlo_attrs_find(HloAttrs attrs, HloAttrKey key)
{
	for (size_t i = 0; i < attrs.n; i++)
		if (attrs.at[i]->key == key)
			return attrs.at[i];
	return NULL;
}

const char *hlo_attr_name(const HloAttr *attr);

/* By meaning. Either may be NULL, which equals a default. */
bool hlo_attr_equal(const HloAttr *a, const HloAttr *b);

/* Appends the value in XLA's spelling. */
void hlo_attr_append_value(GString *out, const HloAttr *attr);

/* Interns an attribute that is not KEPT, from its key and value: `(HloAttr){ .key = ..., .shape = ... }`.
 * Copies `string` and `ints`; all else that it points to must be interned. LITERAL and TOKENS go by `.text`.
 */
const HloAttr *hlo_attr_intern(HloAttr value);

/* For the reader: the attribute known under a spelling, or NULL; and a value under one more spelling. */
const HloAttr *hlo_attr_lookup(HloAttrKey key, HloText text);
const HloAttr *hlo_attr_spelled(const HloAttr *canonical, HloText text);

/* Shorthands, for the kinds held in `integer` and in `ints`. */
const HloAttr *hlo_attr_of_int(HloAttrKey key, int64_t value);
const HloAttr *hlo_attr_of_ints(HloAttrKey key, HloInts values);

#endif
