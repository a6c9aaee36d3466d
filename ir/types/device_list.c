#include "ir/types/device_list.h"

#include "ir/base/limits.h"

static int64_t
iota_at(const HloDeviceList *list, int64_t position)
{
	if (list->transpose.n < 2)
		return position;
	int64_t strides[HLO_MAX_RANK];
	int64_t stride = 1;
	for (size_t axis = list->reshape.n; axis-- > 0;) {
		strides[axis] = stride;
		stride *= list->reshape.at[axis];
	}
	int64_t id = 0;
	for (size_t k = list->transpose.n; k-- > 0;) {
		int64_t axis = list->transpose.at[k];
		id += position % list->reshape.at[axis] * strides[axis];
		position /= list->reshape.at[axis];
	}
	return id;
}

int64_t
hlo_device_list_at(const HloDeviceList *list, size_t position)
{
	int64_t id = list->ids ? list->ids[position] : iota_at(list, (int64_t)position);
	return list->through ? hlo_device_list_at(list->through, (size_t)id) : id;
}

int64_t
hlo_device_list_find(const HloDeviceList *list, int64_t device)
{
	for (size_t position = 0; position < list->count; position++)
		if (hlo_device_list_at(list, position) == device)
			return (int64_t)position;
	return -1;
}

static size_t
group_start(const HloGroups *groups, size_t group)
{
	return groups->starts ? groups->starts[group] : group * (groups->members.count / groups->n_groups);
}

size_t
hlo_groups_size(const HloGroups *groups, size_t group)
{
	return group_start(groups, group + 1) - group_start(groups, group);
}

int64_t
hlo_groups_member(const HloGroups *groups, size_t group, size_t position)
{
	return hlo_device_list_at(&groups->members, group_start(groups, group) + position);
}

bool
hlo_groups_equal(const HloGroups *a, const HloGroups *b)
{
	if (a == b || (a->text && a->text == b->text))
		return true;
	if (a->n_groups != b->n_groups || a->members.count != b->members.count)
		return false;
	for (size_t group = 0; (a->starts || b->starts) && group < a->n_groups; group++)
		if (hlo_groups_size(a, group) != hlo_groups_size(b, group))
			return false;
	for (size_t i = 0; i < a->members.count; i++)
		if (hlo_device_list_at(&a->members, i) != hlo_device_list_at(&b->members, i))
			return false;
	return true;
}
