/* Judging pages: the approved ones, of which it wins shares, and those that filter.x is given. */
#pragma once

#include "common/base/error.h"

bool filter_start(GError **error);
void filter_wake(void);
void filter_stop(void);
