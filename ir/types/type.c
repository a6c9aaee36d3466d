#include "ir/types/type.h"

const HloTypeInfo hlo_types[HLO_TYPE_COUNT] = {
#define TYPE(id, name, kind, bits, exponent, mantissa)                                                       \
	{ name, HLO_CLASS_##kind, bits, ((bits) + 7) / 8, exponent, mantissa },
#include "ir/types/types.def"
#undef TYPE
};

bool
hlo_type_from_name(HloText name, HloType *type)
{
	for (HloType candidate = 0; name.n && candidate < HLO_TUPLE_TYPE; candidate++) {
		const char *spelling = hlo_types[candidate].name;
		if (spelling[0] == name.at[0] && hlo_text_is(name, spelling)) {
			*type = candidate;
			return true;
		}
	}
	return false;
}
