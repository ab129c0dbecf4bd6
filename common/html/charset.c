#include "common/html/charset.h"

#include "common/base/error.h"
#include "common/html/charset-label.h"
#include "common/html/scan.h"
#include "common/html/xml-root.h"

#include <unicode/ucnv.h>

enum { CHUNK = 65536, DECLARATION_MAX = 512, METAS_MAX = 500 };

/* The charset whose label follows `key` and an equals sign. */
static const char *charset_after(Span text, const char *key)
{
    g_autofree char *lower =
        g_ascii_strdown(text.start, MIN(text.end - text.start, DECLARATION_MAX));

    for (const char *at = lower; (at = strstr(at, key));) {
        at += strlen(key);
        at += strspn(at, " \t\r\n");
        if (*at == '=') {
            at += strspn(at, "= \t\r\n\"'");
            return charset_of_label(at, strcspn(at, " \t\r\n\"';,"));
        }
    }
    return NULL;
}

/* `at` follows the name of a <meta>. */
static const char *charset_of_meta(const char *at, const char *end)
{
    Span name, value, content = { at, at };
    bool is_content_type = false;

    while ((at = html_attribute_end(at, end, &name, &value)) && name.end > name.start) {
        if (span_is(name, "charset"))
            return charset_of_label(value.start, value.end - value.start);
        if (span_is(name, "content"))
            content = value;
        is_content_type |= span_is(name, "http-equiv") && span_is(value, "content-type");
    }
    return is_content_type ? charset_after(content, "charset") : NULL;
}

/* A browser obeys a <meta> far past the 1,024 bytes that the standard allows, so all is searched.
 * One in a comment, a script or an attribute's value declares nothing. */
static const char *charset_in_html(const char *at, const char *end)
{
    const char *charset = NULL;
    int metas = 0;

    while (!charset && metas < METAS_MAX && at && (at = memchr(at, '<', end - at)) &&
           end - at > 1) {
        if (!g_ascii_isalpha(at[1])) {
            at = at[1] == '!' ? html_comment_end(at, end) : at + 1;
            continue;
        }

        Span tag = { at + 1, html_name_end(at + 1, end) }, name, value;

        if (span_is(tag, "meta")) {
            charset = charset_of_meta(tag.end, end);
            metas++;
        }
        at = tag.end;
        while ((at = html_attribute_end(at, end, &name, &value)) && name.end > name.start)
            continue;
        if (at && span_is(tag, "script") && value.end == value.start)
            at = html_raw_text_end(at, end, "script");
    }
    return charset;
}

/* Only markup declares its own charset, and a <meta> in a feed belongs to an item. */
static const char *charset_in_markup(const char *bytes, size_t size, const char *content_type)
{
    const char *at = bytes, *end = bytes + size, *charset = NULL;

    while (at < end && g_ascii_isspace(*at))
        at++;
    if (strcasestr(content_type, "text/plain") ||
        (!strcasestr(content_type, "html") && (at == end || *at != '<')))
        return NULL;
    if (!xml_root_is(bytes, size, (const char *[]){ "rss", "feed", "rdf", NULL }))
        charset = charset_in_html(at, end);

    const char *start = memmem(at, MIN(end - at, DECLARATION_MAX), "<?xml", strlen("<?xml"));
    const char *close = start ? html_comment_end(start, end) : NULL;

    if (!charset && close)
        charset = charset_after((Span){ start, close }, "encoding");
    /* A declaration that could be read as ASCII is wrong about UTF-16. */
    return charset && g_str_has_prefix(charset, "UTF-16") ? "UTF-8" : charset;
}

/* ICU's name for it or NULL, and the size of the byte-order mark. */
static const char *declared_charset(const char *bytes, size_t size, const char *content_type,
                                    size_t *mark)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark_size = 0;
    const char *charset = ucnv_detectUnicodeSignature(bytes, MIN(size, 4), &mark_size, &status);

    if (charset && g_str_has_prefix(charset, "UTF-") && !strstr("UTF-7 UTF-EBCDIC", charset)) {
        *mark = mark_size;
        return charset;
    }
    *mark = 0;
    charset = charset_after((Span){ content_type, strchr(content_type, '\0') }, "charset");
    if (!charset && size >= 6 && memcmp(bytes, "<\0?\0x\0", 6) == 0)
        charset = "UTF-16LE";
    if (!charset && size >= 6 && memcmp(bytes, "\0<\0?\0x", 6) == 0)
        charset = "UTF-16BE";
    return charset ? charset : charset_in_markup(bytes, size, content_type);
}

/* ICU keeps what lies between two chunks in the converters and the pivot. */
typedef struct {
    UConverter *from, *to;
    UChar pivot[1024], *pivot_start, *pivot_end;
} Conversion;

static void conversion_start(Conversion *conversion, const char *charset)
{
    UErrorCode status = U_ZERO_ERROR;

    conversion->to = ucnv_open("UTF-8", &status);
    conversion->from = ucnv_open(charset ? charset : "UTF-8", &status);
    conversion->pivot_start = conversion->pivot_end = conversion->pivot;
    if (U_FAILURE(status))
        g_error("ICU cannot convert from %s: %s", charset, u_errorName(status));
}

static void conversion_end(Conversion *conversion)
{
    ucnv_close(conversion->from);
    ucnv_close(conversion->to);
}

/* False where a converter that was told to has stopped at a wrong byte. */
static bool convert(Conversion *c, GString *out, const char *bytes, const char *end, bool last)
{
    UErrorCode status;

    g_string_truncate(out, 0);
    do {
        size_t used = out->len, room = end - bytes + sizeof c->pivot;
        char *target = g_string_set_size(out, used + room)->str + used;

        status = U_ZERO_ERROR;
        ucnv_convertEx(c->to, c->from, &target, target + room, &bytes, end, c->pivot,
                       &c->pivot_start, &c->pivot_end, c->pivot + G_N_ELEMENTS(c->pivot), false,
                       last, &status);
        g_string_truncate(out, target - out->str);
    } while (status == U_BUFFER_OVERFLOW_ERROR);
    for (char *nul = out->str; (nul += strlen(nul)) < out->str + out->len;)
        *nul = ' ';
    return U_SUCCESS(status);
}

char *bytes_to_utf8(const char *bytes, size_t size, const char *content_type, size_t *length)
{
    bytes = size > 0 ? bytes : "";

    GString *out = g_string_sized_new(size);
    size_t mark;
    const char *charset = declared_charset(bytes, size, content_type ? content_type : "", &mark);

    bytes += mark;
    size -= mark;
    /* Most pages need no conversion, and ICU's copy of one would make reading it a tenth slower. */
    if ((!charset || strcmp(charset, "UTF-8") == 0) && utf8_span(bytes, size) == size) {
        g_string_append_len(out, bytes, (gssize)size);
    } else {
        Conversion conversion;

        conversion_start(&conversion, charset);
        convert(&conversion, out, bytes, bytes + size, true);
        conversion_end(&conversion);
    }
    if (length)
        *length = out->len;
    return g_string_free(out, FALSE);
}

struct Utf8Reader {
    ByteSource read;
    void *source;
    Conversion conversion;
    bool ended;
    char input[CHUNK];
    GString *output;
    size_t output_at;
    unsigned line_ends; /* so far */
};

Utf8Reader *utf8_reader_new(ByteSource read, void *source)
{
    Utf8Reader *reader = g_new0(Utf8Reader, 1);

    reader->read = read;
    reader->source = source;
    reader->output = g_string_new(NULL);
    return reader;
}

void utf8_reader_free(Utf8Reader *reader)
{
    if (!reader)
        return;
    conversion_end(&reader->conversion);
    g_string_free(reader->output, TRUE);
    g_free(reader);
}

static bool refill(Utf8Reader *r, GError **error)
{
    size_t size = 0;

    while (size < CHUNK && !r->ended) {
        gssize got = r->read(r->source, r->input + size, CHUNK - size, error);

        if (got < 0)
            return false;
        size += got;
        r->ended = got == 0;
    }

    size_t mark = 0;

    if (!r->conversion.from) {
        const char *charset = declared_charset(r->input, size, "", &mark);

        conversion_start(&r->conversion, charset);
        if (!charset)
            ucnv_setToUCallBack(r->conversion.from, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL,
                                &(UErrorCode){ U_ZERO_ERROR });
    }

    bool valid = convert(&r->conversion, r->output, r->input + mark, r->input + size, r->ended);

    for (const char *at = r->output->str; (at = strchr(at, '\n')); at++)
        r->line_ends++;
    r->output_at = 0;
    return valid || fail(error, STATUS_INVALID,
                         _("line %u is not UTF-8; save the file as UTF-8 (in a spreadsheet, as "
                           "\"CSV UTF-8\")"),
                         r->line_ends + 1);
}

gssize utf8_reader_read(void *reader, char *buffer, size_t size, GError **error)
{
    Utf8Reader *r = reader;

    while (r->output_at == r->output->len && !r->ended)
        if (!refill(r, error))
            return -1;
    size = MIN(size, r->output->len - r->output_at);
    memcpy(buffer, r->output->str + r->output_at, size);
    r->output_at += size;
    return (gssize)size;
}
