#pragma once

#include "common/text/url-parse.h"

/* As url_holds_secret. */
bool parsed_url_holds_secret(const ParsedUrl *url);
