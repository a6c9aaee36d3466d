/* Huge pages under large blocks. Page faults would otherwise add half to the time that a large module
 * needs to load. */
#ifndef HLOSH_IR_BASE_HUGE_PAGES_H
#define HLOSH_IR_BASE_HUGE_PAGES_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

/* Asks for huge pages under a block that is about to be filled, as far as whole ones fit. */
static inline void
hlo_prefer_huge_pages(void *block, size_t size)
{
#ifdef MADV_HUGEPAGE
	size_t skipped = -(uintptr_t)block % HUGE_PAGE;
	if (size >= skipped + HUGE_PAGE)
		madvise((char *)block + skipped, size - skipped, MADV_HUGEPAGE);
#endif
}

/* malloc, for a block that is about to be filled: a large one lies wholly on huge pages. */
static inline void *
hlo_try_malloc_huge(size_t size)
{
	if (size < HUGE_PAGE / 2)
		return malloc(size);
	size += -size % HUGE_PAGE;
	void *block = aligned_alloc(HUGE_PAGE, size);
	if (block)
		hlo_prefer_huge_pages(block, size);
	return block;
}

#endif
