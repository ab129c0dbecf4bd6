#include "common/extract/html-line.h"

#include "common/base/utf8.h"
#include "common/extract/outline/read.h"
#include "common/html/spacing.h"

char *html_to_line(const char *html, size_t limit)
{
    enum { MARKUP_PER_BYTE = 8 };

    if (!strpbrk(html, "<&"))
        return one_line(html, limit);

    g_autofree char *start = utf8_clip(html, MARKUP_PER_BYTE * limit);
    g_autoptr(Outline) outline = outline_read(NULL, start, strlen(start), NULL);

    return one_line(outline ? outline->text->str : NULL, limit);
}
