/* A self-signed certificate for 127.0.0.1. */
#pragma once

#include <glib.h>

typedef struct {
    char *key, *text; /* PEM */
} Certificate;

/* It also writes the text to this file, for the client to trust. */
Certificate certificate_new(const char *path);
void certificate_clear(Certificate *certificate);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Certificate, certificate_clear)
