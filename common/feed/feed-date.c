#include "common/feed/feed-date.h"

#include "common/base/clock.h"

#include <stdlib.h>

enum { DATE_MAX = 80, FIELDS = 6 };

static int place_in(const char *names, const char *word)
{
    for (const char *at = names; *at; at += 3)
        if (g_ascii_strncasecmp(at, word, 3) == 0)
            return (int)(at - names) / 3;
    return -1;
}

static int64_t zone_offset(const char *zone)
{
    int american = place_in("EDTESTCDTCSTMDTMSTPDTPST", zone);
    int european = place_in("BSTCETCES", zone);

    if (american >= 0)
        return -(4 + (american + 1) / 2) * HOUR;
    if (european >= 0)
        return (european == 2 ? 2 : 1) * HOUR;
    if (!(zone = strpbrk(zone, "+-")))
        return 0;

    char *end;
    long hours = strtol(zone + 1, &end, 10), minutes = *end == ':' ? strtol(end + 1, NULL, 10) : 0;

    if (end - zone > 3) {
        minutes = hours % 100;
        hours /= 100;
    }
    if (hours < 0 || hours > 14 || minutes < 0 || minutes > 59)
        return 0;
    return (*zone == '-' ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
}

Instant feed_date_read(const char *text)
{
    g_autofree char *date = g_strndup(text, DATE_MAX);
    int numbers[FIELDS + 1] = { 0 }, count = 0, month = -1;
    char *at = date;

    /* Three fields of the date, of which the month may be a name; then the time, with colons. */
    while (*at && count < FIELDS &&
           (count + (month >= 0) < 4 || *at == ':' || g_ascii_isdigit(*at))) {
        if (g_ascii_isdigit(*at)) {
            long number = strtol(at, &at, 10);

            numbers[count++] = (int)MIN(number, 99999);
        } else if (g_ascii_isalpha(*at) && month < 0 && count < 2) {
            month = place_in("JanFebMarAprMayJunJulAugSepOctNovDec", at);
            while (g_ascii_isalpha(*at))
                at++;
        } else {
            at++;
        }
    }

    bool named = month >= 0;
    const int *time = numbers + (named ? 2 : 3);
    int year = named ? numbers[1] : numbers[0];

    if (named && year < 100)
        year += year < 70 ? 2000 : 1900;
    at += strspn(at, ".0123456789 ");

    g_autoptr(GDateTime) moment =
        g_date_time_new_utc(year, named ? month + 1 : numbers[1], named ? numbers[0] : numbers[2],
                            time[0], time[1], MIN(time[2], 59));

    if (!moment || year < 1971 || count < (named ? 2 : 3))
        return 0;
    return g_date_time_to_unix(moment) * SECOND - zone_offset(at);
}
