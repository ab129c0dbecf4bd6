#include "common/html/content-encoding.h"

#include <brotli/decode.h>
#include <stdbool.h>
#include <zstd.h>

#define ZLIB_CONST
#include <zlib.h>

enum { LAYERS_MAX = 5, ROOM_MIN = 16 << 10, SNIFF_SIZE = 512 };

#define GZIP_MAGIC "\x1f\x8b"
#define ZSTD_MAGIC "\x28\xb5\x2f\xfd"

/* One layer of compression, while it is undone. */
typedef struct {
    const uint8_t *in;
    size_t left;
    GString *out;
    size_t used; /* of `out` */
    size_t limit;
} Layer;

static bool comes_next(const Layer *layer, const char *magic)
{
    return layer->left >= strlen(magic) && memcmp(layer->in, magic, strlen(magic)) == 0;
}

static void skip(Layer *layer, size_t size)
{
    size = MIN(size, layer->left);
    layer->in += size;
    layer->left -= size;
}

/* Gives the free bytes of `out`, which grows to one byte past the limit. */
static size_t make_room(Layer *layer)
{
    if (layer->used == layer->out->len) {
        size_t wanted = MAX(2 * layer->used, MAX(4 * layer->left, ROOM_MIN));

        g_string_set_size(layer->out, MIN(wanted, layer->limit + 1));
    }
    return layer->out->len - layer->used;
}

static uint8_t *next_out(const Layer *layer)
{
    return (uint8_t *)layer->out->str + layer->used;
}

static int inflate_some(Layer *layer, z_stream *stream, int flush)
{
    stream->avail_out = make_room(layer);
    stream->next_out = next_out(layer);
    stream->next_in = layer->in;
    stream->avail_in = layer->left;

    int code = inflate(stream, flush);

    layer->used = layer->out->len - stream->avail_out;
    skip(layer, layer->left - stream->avail_in);
    return code;
}

static bool starts_as_zlib(const Layer *layer)
{
    return layer->left >= 2 && (layer->in[0] & 0x8f) == Z_DEFLATED &&
           (layer->in[0] << 8 | layer->in[1]) % 31 == 0;
}

/* Raw deflate, or the same after a header of gzip or zlib. It stops before their checksum. */
static Decoded inflate_member(Layer *layer, z_stream *stream)
{
    enum { GZIP_OR_ZLIB = 32, BETWEEN_BLOCKS = 128, FLUSH_SIZE = 4 };
    int code = Z_OK;

    if (comes_next(layer, GZIP_MAGIC) || starts_as_zlib(layer)) {
        inflateReset2(stream, MAX_WBITS + GZIP_OR_ZLIB);
        if (inflate_some(layer, stream, Z_BLOCK) != Z_OK)
            return DECODED_BROKEN;
    }
    inflateReset2(stream, -MAX_WBITS);
    while (code == Z_OK && (layer->left || stream->avail_out == 0) && layer->used <= layer->limit)
        code = inflate_some(layer, stream, Z_NO_FLUSH);
    if (code == Z_STREAM_END)
        return DECODED_WHOLE;
    return code == Z_OK && stream->data_type & BETWEEN_BLOCKS && stream->total_in > FLUSH_SIZE &&
                   memcmp(layer->in - FLUSH_SIZE, "\0\0\xff\xff", FLUSH_SIZE) == 0
               ? DECODED_FLUSHED
               : DECODED_BROKEN;
}

static Decoded undo_deflate(Layer *layer)
{
    enum { GZIP_TRAILER = 8 };
    bool is_gzip = comes_next(layer, GZIP_MAGIC);
    z_stream stream = { 0 };
    Decoded result;

    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        g_error("out of memory");
    do {
        result = inflate_member(layer, &stream);
        skip(layer, is_gzip ? GZIP_TRAILER : 0);
    } while (result == DECODED_WHOLE && comes_next(layer, GZIP_MAGIC));
    inflateEnd(&stream);
    return result;
}

static Decoded undo_brotli(Layer *layer)
{
    BrotliDecoderState *state = BrotliDecoderCreateInstance(NULL, NULL, NULL);
    BrotliDecoderResult code = BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT;

    while (code == BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT && layer->used <= layer->limit) {
        size_t room = make_room(layer);
        uint8_t *out = next_out(layer);

        code = BrotliDecoderDecompressStream(state, &layer->left, &layer->in, &room, &out, NULL);
        layer->used = layer->out->len - room;
    }
    BrotliDecoderDestroyInstance(state);
    return code == BROTLI_DECODER_RESULT_SUCCESS ? DECODED_WHOLE : DECODED_BROKEN;
}

static Decoded undo_zstd(Layer *layer)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    size_t missing; /* of the frame */
    bool more;

    do {
        size_t room = make_room(layer);
        ZSTD_outBuffer out = { next_out(layer), room };
        ZSTD_inBuffer in = { layer->in, layer->left };

        missing = ZSTD_decompressStream(context, &out, &in);
        layer->used += out.pos;
        skip(layer, in.pos);
        more = missing ? layer->left || out.pos == room : comes_next(layer, ZSTD_MAGIC);
    } while (more && !ZSTD_isError(missing) && layer->used <= layer->limit);
    ZSTD_freeDCtx(context);
    return missing ? DECODED_BROKEN : DECODED_WHOLE;
}

/* Compressed bytes soon include a control that no text has. */
static bool looks_plain(const GString *body)
{
    if (g_str_has_prefix(body->str, "%PDF-") || g_str_has_prefix(body->str, "\xff\xfe") ||
        g_str_has_prefix(body->str, "\xfe\xff"))
        return true;
    for (size_t i = 0; i < MIN(body->len, SNIFF_SIZE); i++) {
        char c = body->str[i];

        if ((guchar)c < ' ' && !g_ascii_isspace(c) && c != '\033')
            return false;
    }
    return true;
}

/* Servers mistake one name for another, so a magic number outranks the name. */
static Decoded undo(Layer *layer, const char *name)
{
    if (comes_next(layer, GZIP_MAGIC))
        return undo_deflate(layer);
    if (comes_next(layer, ZSTD_MAGIC) || g_str_equal(name, "zstd"))
        return undo_zstd(layer);
    return g_str_equal(name, "br") ? undo_brotli(layer) : undo_deflate(layer);
}

static Decoded decode_layer(GString **body, const char *name, size_t limit)
{
    Layer layer = { (const uint8_t *)(*body)->str, (*body)->len, g_string_new(NULL), 0, limit };
    Decoded result = undo(&layer, name);

    if (layer.used > limit) {
        result = DECODED_TOO_LARGE;
    } else if ((result != DECODED_WHOLE || layer.left) && looks_plain(*body)) {
        g_string_free(layer.out, TRUE);
        return DECODED_WHOLE;
    }
    g_string_free(*body, TRUE);
    *body = g_string_truncate(layer.out, MIN(layer.used, limit));
    return result;
}

Decoded content_decode(GString **body, const char *encodings, size_t limit)
{
    static const char *const known[] = { "gzip", "x-gzip", "deflate", "x-deflate",
                                         "br",   "zstd",   NULL };

    if (!encodings)
        return DECODED_WHOLE;

    g_autofree char *lower = g_ascii_strdown(encodings, -1);
    g_auto(GStrv) names = g_strsplit_set(lower, ",; \t\"", -1);
    Decoded worst = DECODED_WHOLE;
    unsigned layers = 0;

    for (unsigned i = g_strv_length(names); i-- > 0;) {
        if (!g_strv_contains(known, names[i]))
            continue;

        Decoded result =
            ++layers > LAYERS_MAX ? DECODED_BROKEN : decode_layer(body, names[i], limit);

        worst = MAX(worst, result);
    }
    return worst;
}
