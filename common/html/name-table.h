/* A fixed table of short names, for the look-ups that each tag and class of a page needs. */
#pragma once

#include "common/base/error.h"

/* Several times the names that any table holds. */
enum { NAME_SLOTS = 1024 };

typedef struct {
    const char *name; /* no NUL need follow; NULL in an empty slot */
    uint32_t length, value;
} NameSlot;

typedef struct {
    NameSlot slots[NAME_SLOTS];
} NameTable;

/* The index of the slot that holds the name, or of the empty one where it would go. */
static inline size_t name_table_find(const NameTable *table, const char *name, size_t length)
{
    uint32_t hash = (guchar)name[0] | (guchar)name[length / 2] << 8 |
                    (uint32_t)(guchar)name[length - 1] << 16 | (uint32_t)length << 24;
    size_t i = (hash * 0x9e3779b1U) / (UINT32_MAX / NAME_SLOTS + 1);

    while (table->slots[i].name &&
           (table->slots[i].length != length || memcmp(table->slots[i].name, name, length) != 0))
        i = (i + 1) % NAME_SLOTS;
    return i;
}

/* 0 for a name that the table lacks. `length` is not 0. */
static inline uint32_t name_table_get(const NameTable *table, const char *name, size_t length)
{
    return table->slots[name_table_find(table, name, length)].value;
}

/* Adds names that single spaces divide, and that outlive the table. */
static inline void name_table_add(NameTable *table, const char *names, uint32_t value)
{
    for (size_t length; (length = strcspn(names, " ")) > 0;
         names += length + (names[length] == ' '))
        table->slots[name_table_find(table, names, length)] = (NameSlot){ names, length, value };
}
