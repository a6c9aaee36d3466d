/* The checks that rules of inference share. Each that fails sets an error of the form
 * "SUBJECT: expected THIS, found THAT" and gives false. */
#ifndef HLOSH_IR_VERIFY_INFER_EXPECT_H
#define HLOSH_IR_VERIFY_INFER_EXPECT_H

#include "ir/graph/query.h"
#include "ir/types/shape_match.h"

/* Bit d stands for dimension d. */
typedef uint64_t DimSet;

static inline DimSet
dim_bit(int64_t dimension)
{
	return (DimSet)1 << dimension;
}

static inline bool
dim_set_has(DimSet set, size_t dimension)
{
	return (set >> dimension & 1) != 0;
}

static inline bool
size_fits(int64_t size, int64_t room)
{
	return size <= room || room == HLO_UNBOUNDED;
}

static inline const HloShape *
operand_shape(const HloInstr *instr, size_t operand)
{
	return instr->operands[operand]->shape;
}

/* These set the error and give NULL, which serves as false too. The format says what was expected of an
 * operand's shape, or of the written result. */
void *reject_operand(const HloInstr *instr, size_t operand, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
void *reject_result(const HloInstr *instr, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The same of an attribute's value, which may be absent. */
void *reject_attr(const HloInstr *instr, HloAttrKey key, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

bool expect_operand_count(const HloInstr *instr, size_t count, GError **error);
bool expect_some_operand(const HloInstr *instr, GError **error);

/* An operand, each operand, or the written result is an array of one of the types. */
bool expect_array(const HloInstr *instr, size_t operand, HloTypeSet types, GError **error);
bool expect_arrays(const HloInstr *instr, HloTypeSet types, GError **error);
bool expect_array_result(const HloInstr *instr, HloTypeSet types, GError **error);
bool expect_tuple_result(const HloInstr *instr, size_t least_elements, GError **error);

bool expect_operand(const HloInstr *instr, size_t operand, const HloShape *expected, HloMatch match,
                    GError **error);
bool expect_scalar(const HloInstr *instr, size_t operand, HloType type, GError **error);
/* The operand is an array whose elements are of `type`, in any precision. */
bool expect_elements(const HloInstr *instr, size_t operand, HloType type, GError **error);
bool expect_rank(const HloInstr *instr, size_t operand, size_t rank, GError **error);
bool expect_tuple(const HloInstr *instr, size_t operand, size_t least_elements, GError **error);
/* `count` operands, from `first` on, are arrays that differ at most in their element types. */
bool expect_same_sizes(const HloInstr *instr, size_t first, size_t count, GError **error);

/* An integer attribute, if present, is `least` or more. */
bool expect_at_least(const HloInstr *instr, HloAttrKey key, int64_t least, GError **error);
/* A list attribute has `count` entries. */
bool expect_length(const HloInstr *instr, HloAttrKey key, size_t count, GError **error);
/* A slice or a padding has its three numbers for each dimension of `array`. */
bool expect_triples(const HloInstr *instr, HloAttrKey key, const HloShape *array, GError **error);
/* A list attribute has a size for each dimension of `array`, from 0 to that dimension's. */
bool expect_sizes_within(const HloInstr *instr, HloAttrKey key, const HloShape *array, GError **error);
/* A list attribute names dimensions below `rank`, none twice and none already in `used`, which gains them. */
bool expect_dimensions(const HloInstr *instr, HloAttrKey key, size_t rank, DimSet *used, GError **error);
/* `dimensions`, or an integer attribute, names exactly one dimension below `rank`. */
bool expect_dimension(const HloInstr *instr, HloAttrKey key, size_t rank, size_t *dimension, GError **error);

/* Of a called computation. */
bool expect_parameter_count(const HloComputation *callee, size_t count, GError **error);
bool expect_parameter(const HloComputation *callee, size_t number, const HloShape *expected, HloMatch match,
                      GError **error);
bool expect_root(const HloComputation *callee, const HloShape *expected, GError **error);
/* All three, less the shapes of the parameters before `first`. */
bool expect_signature(const HloComputation *callee, HloSignature signature, size_t first, GError **error);

#endif
