#include "common/html/json-mend.h"

#include <glib.h>

/* What the \u escape at `text` stands for, or -1. */
static int code_unit(const char *text)
{
    int unit = 0;

    if (text[0] != '\\' || text[1] != 'u')
        return -1;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(text[i]))
            return -1;
        unit = unit << 4 | g_ascii_xdigit_value(text[i]);
    }
    return unit;
}

static void mend_escapes(char *text)
{
    while ((text = strchr(text, '\\')) && text[1]) {
        int unit = code_unit(text), kind = unit & 0xfc00;

        if (kind == 0xd800 && (code_unit(text + 6) & 0xfc00) == 0xdc00)
            text += 6;
        else if (unit == 0 || kind == 0xd800 || kind == 0xdc00)
            for (int i = 0; i < 4; i++)
                text[2 + i] = (unit ? "fffd" : "0020")[i];
        text += 2;
    }
}

void json_mend(char *text)
{
    for (char *at = text; *at; at++)
        if ((guchar)*at < ' ')
            *at = ' ';
    mend_escapes(text);
}
