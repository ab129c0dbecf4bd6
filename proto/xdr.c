#include "proto/xdr.h"

void *xdr_append(void **elements, u_int *count, size_t element_size)
{
    /* The capacity is implied: the next power of two. */
    if ((*count & (*count - 1)) == 0)
        *elements = g_realloc_n(*elements, *count ? 2 * (size_t)*count : 1, element_size);
    return memset((char *)*elements + element_size * (*count)++, 0, element_size);
}

static bool_t decode_utf8(XDR *xdrs, char **text, u_int limit)
{
    u_int length;

    if (!xdr_u_int(xdrs, &length) || length > limit)
        return FALSE;
    *text = g_malloc((size_t)length + 1);
    (*text)[length] = '\0';
    return xdr_opaque(xdrs, *text, length) && g_utf8_validate_len(*text, length, NULL);
}

bool_t xdr_utf8(XDR *xdrs, char **text, u_int limit)
{
    char *empty = "";

    if (xdrs->x_op == XDR_DECODE)
        return decode_utf8(xdrs, text, limit);
    if (xdrs->x_op == XDR_ENCODE)
        return xdr_string(xdrs, *text ? text : &empty, limit);
    /* xdr_string would refuse to free a string that is past its bound. */
    g_clear_pointer(text, g_free);
    return TRUE;
}

_Thread_local char *(*xdr_word_problem)(const char *problem);

bool_t xdr_problem(XDR *xdrs, char **problem, u_int limit)
{
    bool reworded = xdr_word_problem && xdrs->x_op == XDR_ENCODE && *problem && **problem;
    g_autofree char *sentence = reworded ? xdr_word_problem(*problem) : NULL;

    return xdr_utf8(xdrs, reworded ? &sentence : problem, limit);
}

GBytes *xdr_to_bytes(xdrproc_t codec, const void *value)
{
    u_long size = xdr_sizeof(codec, (void *)value);
    g_autofree char *bytes = g_malloc(size);
    XDR xdrs;

    xdrmem_create(&xdrs, bytes, (u_int)size, XDR_ENCODE);
    if (size == 0 || !codec(&xdrs, value))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

bool xdr_from_bytes(xdrproc_t codec, void *value, const void *bytes, size_t size)
{
    XDR xdrs;

    xdrmem_create(&xdrs, (char *)bytes, (u_int)size, XDR_DECODE);
    return codec(&xdrs, value);
}

void xdr_copy(xdrproc_t codec, void *to, const void *from)
{
    g_autoptr(GBytes) bytes = xdr_to_bytes(codec, from);

    if (!bytes ||
        !xdr_from_bytes(codec, to, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)))
        g_error("a value to be copied breaks the bounds of its type");
}
