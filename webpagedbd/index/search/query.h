/* The search language: all groups must hold, and a group holds if any of its clauses does. */
#pragma once

#include "common/words/words.h"

enum { QUERY_CLAUSES_MAX = 128, QUERY_WORDS_MAX = 256 };

typedef enum {
    CLAUSE_WORDS, /* next to each other */
    CLAUSE_FOLDER,
    CLAUSE_TAG,
    CLAUSE_SITE,
    CLAUSE_IS,
    CLAUSE_BEFORE,
    CLAUSE_AFTER
} ClauseKind;

typedef enum { IS_BOOKMARK, IS_FIND, IS_DEAD, IS_UNREAD, IS_PUT_AWAY, IS_UNTAGGED } Property;

typedef struct {
    uint64_t ids[STEM_COUNT]; /* a page's words are stemmed by its own language */
    char initial;             /* in lower case; 0 unless it is ASCII */
    gunichar ideograph;       /* of a word that is a single one: it matches within any pair */
} QueryWord;

typedef struct {
    ClauseKind kind;
    bool negated;
    bool alternative; /* in the group of the clause before */
    const QueryWord *words;
    size_t word_count;
    char *name;    /* of a folder or a tag, folded; or of a host */
    int64_t value; /* a Property or an Instant */
} Clause;

typedef struct {
    Clause clauses[QUERY_CLAUSES_MAX];
    QueryWord words[QUERY_WORDS_MAX];
    size_t clause_count, word_count;
    bool senseless; /* it is not blank, yet holds nothing to look for */
} Query;

/* `text` is valid UTF-8. Failures are STATUS_INVALID. */
Query *query_parse(const char *text, GError **error);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

bool query_has(const Query *query, ClauseKind kind);

static inline bool clause_is_phrase(const Clause *clause)
{
    return clause->word_count > 1;
}
