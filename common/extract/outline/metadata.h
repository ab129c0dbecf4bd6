#pragma once

/* What a meta refresh or a Refresh header names: next.html for "5; url='next.html'", or "". */
char *refresh_target(const char *content);
