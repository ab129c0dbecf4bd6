/* Making tokens, and hashing passwords with Argon2id. */
#pragma once

#include "common/base/error.h"

/* 160 random bits, as 40 hex digits. */
char *secret_new(void);

char *password_hash(const char *password, GError **error);
/* An empty hash matches nothing, and takes as long to say so. */
bool password_matches(const char *hash, const char *password);
