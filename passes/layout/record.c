#include "passes/layout/record.h"

#include "ir/graph/layout_rules.h"
#include "ir/graph/query.h"

const RuleInfo layout_rules[RULE_COUNT] = {
#define RULE(id, name, kind, reason) { name, KIND_##kind, reason },
#include "passes/layout/rules.def"
#undef RULE
};

static void
free_record(void *state)
{
	LayoutRecord *record = state;
	g_array_unref(record->conversions);
	g_hash_table_unref(record->conversion);
	g_hash_table_unref(record->channels[false]);
	g_hash_table_unref(record->channels[true]);
	g_free(record);
}

LayoutRecord *
layout_record_new(Trace *trace)
{
	LayoutRecord *record = g_new0(LayoutRecord, 1);
	record->conversions = g_array_new(FALSE, FALSE, sizeof(Conversion));
	record->conversion = g_hash_table_new(NULL, NULL);
	record->channels[false] = g_hash_table_new(g_int64_hash, g_int64_equal);
	record->channels[true] = g_hash_table_new(g_int64_hash, g_int64_equal);
	trace->state = record;
	trace->free_state = free_record;
	return record;
}

const LayoutRecord *
layout_record(const Trace *trace)
{
	return trace->free_state == free_record ? trace->state : NULL;
}

const LayoutEvent *
layout_event(const Trace *trace, StepNumber number)
{
	if (!number || trace_step(trace, number)->reason)
		return NULL;
	return layout_event_of(trace_step(trace, number));
}

const Conversion *
layout_conversion(const LayoutRecord *record, const HloInstr *copy)
{
	guint number = GPOINTER_TO_UINT(g_hash_table_lookup(record->conversion, copy));
	return number ? &g_array_index(record->conversions, Conversion, number - 1) : NULL;
}

const Channel *
layout_channel(const LayoutRecord *record, const HloInstr *end)
{
	int64_t id = hlo_instr_int(end, HLO_ATTR_CHANNEL_ID, 0);
	return g_hash_table_lookup(record->channels[hlo_instr_is_transfer(end)], &id);
}
