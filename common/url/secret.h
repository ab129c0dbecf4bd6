#pragma once

#include "common/url/parse.h"

/* As url_holds_secret. */
bool parsed_url_holds_secret(const ParsedUrl *url);
