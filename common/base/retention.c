#include "common/base/retention.h"

static const struct {
    const char *key;
    bool zero_keeps_all;
} limits[RETENTION_COUNT] = {
    [RETAIN_FINDS] = { "finds_days", true },
    [RETAIN_TRASH] = { "trash_days", true },
    [RETAIN_DISK] = { "disk_budget_mb", true },
    [RETAIN_CACHE] = { "cache_s", false },
};

const Setting *retention_setting(Retention limit)
{
    return setting_find(limits[limit].key);
}

int64_t retention_looser(Retention limit, int64_t one, int64_t other)
{
    return limits[limit].zero_keeps_all && (!one || !other) ? 0 : MAX(one, other);
}
