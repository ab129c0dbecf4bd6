/*
 * Owning and building the types that rpcgen generates.
 *
 * All that such a struct points to is its own, and comes from malloc (as g_malloc's
 * memory does). A NULL string is sent as an empty one; a received string is never
 * NULL, and always valid UTF-8.
 */
#pragma once

#include <glib.h>
#include <rpc/rpc.h>
#include <stdbool.h>
#include <stdint.h>

#define XDR_CODEC(Type) ((xdrproc_t)(void (*)(void))xdr_##Type)

/* Defines Type_clear and Type_free, and with them g_auto(Type) and g_autoptr(Type). */
#define XDR_OWNED(Type)                                                                            \
    static inline void Type##_clear(Type *value)                                                   \
    {                                                                                              \
        xdr_free(XDR_CODEC(Type), value);                                                          \
        memset(value, 0, sizeof *value);                                                           \
    }                                                                                              \
    static inline void Type##_free(Type *value)                                                    \
    {                                                                                              \
        if (value)                                                                                 \
            xdr_free(XDR_CODEC(Type), value);                                                      \
        g_free(value);                                                                             \
    }                                                                                              \
    G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Type, Type##_clear)                                           \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(Type, Type##_free)

/* The length and the elements of the array or opaque `field` of *owner. */
#define LEN(owner, field) ((owner)->field.field##_len)
#define VAL(owner, field) ((owner)->field.field##_val)

/* FOR_EACH(node, &list, nodes) ...: `node` points to each element in turn. */
#define EACH(item, owner, field)                                                                   \
    (__typeof__(&*VAL(owner, field)) item = VAL(owner, field);                                     \
     (item) && (item) < VAL(owner, field) + LEN(owner, field); (item)++)

#define FOR_EACH(item, owner, field) for                                                           \
    EACH(item, owner, field)

/* Adds a zeroed element and points to it. The array must be empty, or made by APPEND alone. */
#define APPEND(owner, field)                                                                       \
    ((__typeof__(VAL(owner, field)))xdr_append((void **)&VAL(owner, field), &LEN(owner, field),    \
                                               sizeof *VAL(owner, field)))

/* Points an array or opaque at `count` elements, which it then owns if *owner is cleared. */
#define SET(owner, field, elements, count)                                                         \
    (VAL(owner, field) = (elements), LEN(owner, field) = (u_int)(count))

void *xdr_append(void **elements, u_int *count, size_t element_size);

/* Stands in for xdr_string in the generated code. */
bool_t xdr_utf8(XDR *xdrs, char **text, u_int limit);

/* Stands in for it in each string<MESSAGE_MAX>, which holds a problem (common/base/problem.h).
 * While this thread has set xdr_word_problem, what that returns is encoded in its place. */
bool_t xdr_problem(XDR *xdrs, char **problem, u_int limit);
extern _Thread_local char *(*xdr_word_problem)(const char *problem);

/* NULL where the value is past one of its bounds. */
GBytes *xdr_to_bytes(xdrproc_t codec, const void *value);

/* Fills a zeroed *value, which the caller clears either way. */
bool xdr_from_bytes(xdrproc_t codec, void *value, const void *bytes, size_t size);

/* A deep copy into a zeroed *to. */
#define XDR_COPY(Type, to, from) xdr_copy(XDR_CODEC(Type), (Type *){ to }, (const Type *){ from })
void xdr_copy(xdrproc_t codec, void *to, const void *from);
