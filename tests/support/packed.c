#include "tests/support/packed.h"

#include <brotli/encode.h>
#include <zstd.h>

#define ZLIB_CONST
#include <zlib.h>

static size_t deflate_into(GString *out, const char *how, const char *bytes, size_t size)
{
    enum { GZIP_FORMAT = 16, MEMORY_LEVEL = 8 };
    int format = g_str_equal(how, "raw")    ? -MAX_WBITS
                 : g_str_equal(how, "zlib") ? MAX_WBITS
                                            : MAX_WBITS + GZIP_FORMAT;
    z_stream stream = { .next_in = (const Bytef *)bytes,
                        .avail_in = size,
                        .next_out = (Bytef *)out->str,
                        .avail_out = out->len };

    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, format, MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    deflate(&stream, g_str_equal(how, "flushed") ? Z_SYNC_FLUSH : Z_FINISH);
    deflateEnd(&stream);
    return stream.total_out;
}

GString *packed_as(const char *how, const char *bytes, size_t size)
{
    size_t packed = 2 * size + 1024;
    GString *out = g_string_set_size(g_string_new(NULL), packed);

    if (g_str_equal(how, "br"))
        BrotliEncoderCompress(2, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, size,
                              (const uint8_t *)bytes, &packed, (uint8_t *)out->str);
    else if (g_str_equal(how, "zstd"))
        packed = ZSTD_compress(out->str, packed, bytes, size, 1);
    else
        packed = deflate_into(out, how, bytes, size);
    return g_string_truncate(out, packed);
}
