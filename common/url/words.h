/* The words of paths and parameters that tell whether a URL acts or holds a secret. */
#pragma once

/* A word may have several roles. */
enum {
    ENDS = 1 << 0,    /* a verb that needs no object: it acts on whoever asks */
    CHANGES = 1 << 1, /* a verb that acts once it is told on what */
    OWNED = 1 << 2,   /* a folder of things that are the visitor's own */
    READING = 1 << 3, /* a folder of pages that are named after their subject */
    TITLED = 1 << 4,  /* one in which a number, too, is followed by a subject */
    COMMAND = 1 << 5, /* a parameter whose value is a verb */
    OBJECT = 1 << 6,  /* a parameter that says what a verb is applied to */
    SCRIPT = 1 << 7,  /* the extension of a program */

    SECRET = 1 << 8,          /* a parameter whose value is a credential */
    SECRET_ENDING = 1 << 9,   /* the end of such a parameter's name */
    GUARDED = 1 << 10,        /* a parameter whose value is a credential if it is opaque */
    GUARDED_ENDING = 1 << 11, /* the end of such a parameter's name */
    LOCATES = 1 << 12,        /* before "token" or "key": it names a place or a thing */
    UNLOCKS = 1 << 13,        /* before "key" or "code": it opens something */
    ADMITS = 1 << 14,         /* in a path: what follows it lets its holder in */
    FILLER = 1 << 15,         /* may stand beside such a word */
    PROOF = 1 << 16,          /* a parameter that holds the credential, after such a path */
    TRUTH = 1 << 17,          /* a value that only switches something on or off */
};

/* `word` is in lower case, without separators. */
unsigned word_roles(const char *word);
