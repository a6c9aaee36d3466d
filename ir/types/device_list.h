/* Lists and groups of device numbers. Iota and mesh forms stay unexpanded, so they cost nothing to hold. */
#ifndef HLOSH_IR_TYPES_DEVICE_LIST_H
#define HLOSH_IR_TYPES_DEVICE_LIST_H

#include "ir/base/arena.h"

typedef struct HloDeviceList HloDeviceList;
struct HloDeviceList {
	size_t count;
	const int64_t *ids;           /* written out; NULL for an iota */
	HloInts reshape, transpose;   /* an iota: `<=[reshape]T(transpose)` */
	const HloDeviceList *through; /* if set, the numbers above are positions in this list */
};

int64_t hlo_device_list_at(const HloDeviceList *list, size_t position);

/* The position of a device, or -1. */
int64_t hlo_device_list_find(const HloDeviceList *list, int64_t device);

/* Replica groups in any of their forms, or any other list of lists. `{}` has no groups. */
typedef struct {
	size_t n_groups;
	HloDeviceList members; /* all groups, one after another */
	const size_t *starts;  /* n_groups + 1 positions in `members`; NULL if all groups have one size */
	const char *text;      /* interned, in the form it was written in and XLA's spacing */
} HloGroups;

size_t hlo_groups_size(const HloGroups *groups, size_t group);
int64_t hlo_groups_member(const HloGroups *groups, size_t group, size_t position);

/* By meaning: the same members in the same order, whatever the form. */
bool hlo_groups_equal(const HloGroups *a, const HloGroups *b);

#endif
