/* The columns of `entries`. Loading, saving and purging an entry all follow one table of them. */
#pragma once

#include "common/pg/query.h"
#include "webpagedbd/policy/entry.h"

typedef enum {
    COLUMN_IN_NODE = 1,  /* read for replies; it is a member of Node */
    COLUMN_IN_ENTRY = 2, /* read for edits, beside those */
    COLUMN_IN_FLAGS = 4, /* entry_flags needs it */
    COLUMN_INSERTED = 8, /* written for a new entry */
    COLUMN_UPDATED = 16, /* and for an edited one */
    COLUMN_ERASED = 32,  /* purging sets it to its default */
} ColumnUse;

/* Pieces of statements. Each element of a list is followed by a comma. */
typedef struct {
    char *node, *entry, *flags; /* select lists, of an entry `e` */
    char *rows;                 /* a whole FROM item `r`: the batch of columns_add, from $4 on */
    char *names, *values;       /* the inserted columns, and their values in `r` */
    char *updates;              /* assignments from a row `r` */
    char *erasures;
} ColumnLists;

const ColumnLists *column_lists(void);

/* Reads the columns that have any of the `uses`. For COLUMN_IN_NODE, a Node will do as `entry`. */
void columns_read(Rows *rows, unsigned uses, void *entry);

/* Adds a row: the inserted columns, the id, and `private_change`. It borrows from the entry. */
void columns_add(DbBatch *batch, const Entry *entry, bool private_change);
