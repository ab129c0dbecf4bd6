/* The settings that say how much the purger leaves. The table `retention` records them. */
#pragma once

#include "common/base/settings.h"

typedef enum { RETAIN_FINDS, RETAIN_TRASH, RETAIN_DISK, RETAIN_CACHE, RETENTION_COUNT } Retention;

const Setting *retention_setting(Retention limit);

/* Of two values for a limit, the one that purges less. */
int64_t retention_looser(Retention limit, int64_t one, int64_t other);
