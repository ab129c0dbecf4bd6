#include "common/html/charset-label.h"

#include <unicode/ucnv.h>

enum { LABEL_MAX = 40 };

#define LABELS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* The labels of the Encoding Standard (WHATWG, CC BY 4.0). The first of each row is a name that
 * ICU knows. Those that differ from another only in punctuation are left out. */
static const char *const *const charsets[] = {
    LABELS("UTF-8", "unicode-1-1-utf-8", "unicode20utf8", "x-unicode20utf8"),
    LABELS("windows-1252", "iso-8859-1", "iso_8859-1:1987", "latin1", "l1", "csisolatin1",
           "iso-ir-100", "cp819", "ibm819", "us-ascii", "ascii", "ansi_x3.4-1968", "cp1252",
           "x-cp1252", "x-user-defined"),
    LABELS("UTF-16LE", "utf-16", "ucs-2", "unicode", "unicodefeff", "csunicode", "iso-10646-ucs-2"),
    LABELS("UTF-16BE", "unicodefffe"),
    LABELS("IBM866", "866", "cp866", "csibm866"),
    LABELS("ISO-8859-2", "iso_8859-2:1987", "latin2", "l2", "csisolatin2", "iso-ir-101"),
    LABELS("ISO-8859-3", "iso_8859-3:1988", "latin3", "l3", "csisolatin3", "iso-ir-109"),
    LABELS("ISO-8859-4", "iso_8859-4:1988", "latin4", "l4", "csisolatin4", "iso-ir-110"),
    LABELS("ISO-8859-5", "iso_8859-5:1988", "cyrillic", "csisolatincyrillic", "iso-ir-144"),
    LABELS("ISO-8859-6", "iso_8859-6:1987", "iso-8859-6-e", "iso-8859-6-i", "arabic", "asmo-708",
           "ecma-114", "csiso88596e", "csiso88596i", "csisolatinarabic", "iso-ir-127"),
    LABELS("ISO-8859-7", "iso_8859-7:1987", "greek", "greek8", "ecma-118", "elot_928",
           "sun_eu_greek", "csisolatingreek", "iso-ir-126"),
    LABELS("ISO-8859-8", "iso_8859-8:1988", "iso-8859-8-e", "iso-8859-8-i", "hebrew", "visual",
           "logical", "csiso88598e", "csiso88598i", "csisolatinhebrew", "iso-ir-138"),
    LABELS("ISO-8859-10", "latin6", "l6", "csisolatin6", "iso-ir-157"),
    LABELS("ISO-8859-13"),
    LABELS("ISO-8859-14"),
    LABELS("ISO-8859-15", "l9", "csisolatin9"),
    LABELS("ISO-8859-16"),
    LABELS("KOI8-R", "koi", "koi8", "cskoi8r"),
    LABELS("KOI8-U", "koi8-ru"),
    LABELS("macintosh", "mac", "csmacintosh", "x-mac-roman"),
    LABELS("x-mac-cyrillic", "x-mac-ukrainian"),
    LABELS("windows-874", "dos-874", "iso-8859-11", "tis-620"),
    LABELS("windows-1250", "cp1250", "x-cp1250"),
    LABELS("windows-1251", "cp1251", "x-cp1251"),
    LABELS("windows-1253", "cp1253", "x-cp1253"),
    LABELS("windows-1254", "cp1254", "x-cp1254", "iso-8859-9", "iso_8859-9:1989", "latin5", "l5",
           "csisolatin5", "iso-ir-148"),
    LABELS("windows-1255", "cp1255", "x-cp1255"),
    LABELS("windows-1256", "cp1256", "x-cp1256"),
    LABELS("windows-1257", "cp1257", "x-cp1257"),
    LABELS("windows-1258", "cp1258", "x-cp1258"),
    LABELS("gb18030", "gbk", "x-gbk", "gb2312", "gb_2312-80", "chinese", "csgb2312",
           "csiso58gb231280", "iso-ir-58"),
    LABELS("Big5-HKSCS", "big5", "cn-big5", "csbig5", "x-x-big5"),
    LABELS("EUC-JP", "x-euc-jp", "cseucpkdfmtjapanese"),
    LABELS("ISO-2022-JP", "csiso2022jp"),
    LABELS("Shift_JIS", "sjis", "x-sjis", "ms932", "ms_kanji", "windows-31j", "csshiftjis"),
    LABELS("windows-949", "euc-kr", "cseuckr", "korean", "ks_c_5601-1987", "ks_c_5601-1989",
           "ksc5601", "csksc56011987", "iso-ir-149"),
};

/* Some systems cut ICU's data down. */
static bool is_installed(const char *charset)
{
    UErrorCode status = U_ZERO_ERROR;

    ucnv_close(ucnv_open(charset, &status));
    return U_SUCCESS(status);
}

const char *charset_of_label(const char *label, size_t length)
{
    char name[LABEL_MAX + 1];

    if (length > LABEL_MAX)
        return NULL;
    *(char *)mempcpy(name, label, length) = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(charsets); i++)
        for (const char *const *known = charsets[i]; *known; known++)
            if (ucnv_compareNames(name, *known) == 0)
                return is_installed(charsets[i][0]) ? charsets[i][0] : NULL;
    return NULL;
}
