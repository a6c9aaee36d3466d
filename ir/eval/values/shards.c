#include "ir/eval/values/shards.h"

#include "ir/eval/values/strided.h"

typedef struct {
	Dims starts, sizes;
} ShardBox;

static ShardBox
box_of(const HloMesh *mesh, const HloSpec *spec, const HloShape *whole, int64_t partition)
{
	ShardBox box = { .starts.n = whole->rank, .sizes.n = whole->rank };
	for (size_t d = 0; d < whole->rank; d++) {
		HloShardRange range = hlo_shard_range(mesh, spec, d, whole->dims[d], partition);
		box.starts.at[d] = range.size ? range.start : 0;
		box.sizes.at[d] = range.size;
	}
	return box;
}

static Strided
strided_in(const HloValue *whole, const ShardBox *box)
{
	Strided view = strided_of(whole);
	view.offset = strided_offset(&view, box->starts.at, box->starts.n);
	return view;
}

HloValue *
hlo_value_shard(const HloMesh *mesh, const HloSpec *spec, const HloValue *whole, int64_t partition)
{
	ShardBox box = box_of(mesh, spec, whole->shape, partition);
	HloValue *shard = hlo_value_zeros(hlo_shard_shape(mesh, spec, whole->shape));
	Strided to = strided_of(shard), from = strided_in(whole, &box);
	strided_copy(&to, &from, dims_ints(&box.sizes));
	return shard;
}

HloValue *
hlo_value_tile(const HloSharding *sharding, const HloValue *whole, const HloShape *tile, int64_t partition)
{
	int64_t position = hlo_device_list_find(&sharding->devices, partition);
	if (position < 0)
		return hlo_value_zeros(tile);
	ShardBox box = { .starts.n = tile->rank };
	for (size_t d = sharding->tiles.n; d-- > 0; position /= sharding->tiles.at[d])
		if (d < tile->rank)
			box.starts.at[d] = position % sharding->tiles.at[d] * tile->dims[d];
	Strided from = strided_in(whole, &box);
	return strided_gather(&from, hlo_shape_dims(tile));
}

HloValue *
hlo_value_unpadded(const HloMesh *mesh, const HloSpec *spec, const HloShape *whole, const HloValue *shard,
                   int64_t partition)
{
	ShardBox box = box_of(mesh, spec, whole, partition);
	Strided from = strided_of(shard);
	return strided_gather(&from, dims_ints(&box.sizes));
}

void
hlo_value_join(const HloMesh *mesh, const HloSpec *spec, HloValue *whole, const HloValue *shard,
               int64_t partition)
{
	ShardBox box = box_of(mesh, spec, whole->shape, partition);
	Strided to = strided_in(whole, &box), from = strided_of(shard);
	strided_copy(&to, &from, dims_ints(&box.sizes));
}
