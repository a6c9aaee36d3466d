#include "history/store/pack.h"

#include <zstd.h>

#include "ir/base/limits.h"

enum {
	LEVEL = 1,
	SMALLEST_WINDOW_LOG = 10,
	LARGEST_WINDOW_LOG = 30,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ZSTD_CCtx, ZSTD_freeCCtx)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ZSTD_DCtx, ZSTD_freeDCtx)

/* Without long-distance matching and a window over both texts, zstd finds little of a large base. */
static void
refer_to(ZSTD_CCtx *context, GBytes *base, size_t text_size)
{
	int window_log = (int)g_bit_storage(g_bytes_get_size(base) + text_size);
	ZSTD_CCtx_setParameter(context, ZSTD_c_windowLog,
	                       CLAMP(window_log, SMALLEST_WINDOW_LOG, LARGEST_WINDOW_LOG));
	ZSTD_CCtx_setParameter(context, ZSTD_c_enableLongDistanceMatching, 1);
	ZSTD_CCtx_refPrefix(context, g_bytes_get_data(base, NULL), g_bytes_get_size(base));
}

GBytes *
pack_text(GBytes *text, GBytes *base, GError **error)
{
	size_t size;
	const void *bytes = g_bytes_get_data(text, &size);
	size_t room = ZSTD_compressBound(size);
	g_autofree void *packed = g_try_malloc(room);
	g_autoptr(ZSTD_CCtx) context = ZSTD_createCCtx();
	if (!packed || !context)
		return hlo_fail_null(error, "there is not enough memory to compress the module");
	ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
	/* Otherwise unpacking against the wrong base succeeds, with wrong bytes. */
	ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
	if (base)
		refer_to(context, base, size);
	size_t packed_size = ZSTD_compress2(context, packed, room, bytes, size);
	if (ZSTD_isError(packed_size))
		return hlo_fail_null(error, "cannot compress the module: %s", ZSTD_getErrorName(packed_size));
	return g_bytes_new_take(g_realloc(g_steal_pointer(&packed), packed_size), packed_size);
}

GBytes *
unpack_text(GBytes *packed, GBytes *base, GError **error)
{
	size_t packed_size;
	const void *frame = g_bytes_get_data(packed, &packed_size);
	unsigned long long size = ZSTD_getFrameContentSize(frame, packed_size);
	if (size > HLO_MAX_TEXT_BYTES)
		return hlo_fail_null(error, "a packed text has no valid header");
	g_autofree char *text = g_try_malloc(size + 1);
	g_autoptr(ZSTD_DCtx) context = ZSTD_createDCtx();
	if (!text || !context)
		return hlo_fail_null(error, "a packed text does not fit in memory");
	if (base)
		ZSTD_DCtx_refPrefix(context, g_bytes_get_data(base, NULL), g_bytes_get_size(base));
	size_t unpacked = ZSTD_decompressDCtx(context, text, size, frame, packed_size);
	if (unpacked != size)
		return hlo_fail_null(error, "a packed text does not unpack (%s)",
		                     ZSTD_getErrorName(unpacked));
	text[size] = '\0';
	return g_bytes_new_take(g_steal_pointer(&text), size);
}
