#include "passes/replication/input.h"

const char *const replication_settings[] = { "replicas", "partitions", "pure-custom-calls", NULL };

Replication *
replication_for_pass(Rewrite *rw, GError **error)
{
	ReplicationOptions options = { .pure_custom_calls = rewrite_input(rw, "pure-custom-calls") };
	if (!rewrite_input_int(rw, "replicas", 1, HLO_MAX_DEVICES, &options.replicas, error) ||
	    !rewrite_input_int(rw, "partitions", 1, HLO_MAX_DEVICES, &options.partitions, error))
		return NULL;
	return replication_analyse(rewrite_module(rw), &options, error);
}
