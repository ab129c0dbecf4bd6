/* The columns of a table's cells. */
#include "common/extract/outline/builder.h"

static uint32_t span_of_cell(const char **attributes, const char *name)
{
    const char *value = html_attribute(attributes, name);

    return value ? CLAMP(g_ascii_strtoull(value, NULL, 10), 1, COLUMNS_MAX) : 1;
}

/* Gives the cell's column, which counts the empty cells and those that reach down into its row. */
uint8_t table_place_cell(Builder *b, const char **attributes)
{
    uint32_t rows = span_of_cell(attributes, "rowspan"),
             width = span_of_cell(attributes, "colspan");

    while (b->column < COLUMNS_MAX && b->held[b->column] > 0)
        b->column++;

    uint32_t column = b->column;

    for (; b->column < MIN(column + width, COLUMNS_MAX); b->column++)
        b->held[b->column] = rows;
    return column;
}

void table_start_row(Builder *b)
{
    for (size_t i = 0; i < COLUMNS_MAX; i++)
        b->held[i] -= b->held[i] > 0;
    b->column = 0;
}
