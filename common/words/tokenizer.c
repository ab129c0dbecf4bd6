#include "common/words/tokenizer.h"

#include "common/words/stem.h"

typedef enum {
    SEPARATOR,
    LETTER,
    JOINER,  /* continues a word, but starts none: a mark, a soft hyphen */
    UNSPACED /* of a script that does not mark where words end */
} Class;

static bool is_unspaced(gunichar c)
{
    return (c >= 0xe00 && c < 0xf00) ||   /* Thai, Lao */
           (c >= 0x3005 && c < 0xa000) || /* kana, ideographs */
           (c >= 0xac00 && c < 0xd7b0) || /* Hangul, whose particles cling to the word */
           (c >= 0xf900 && c < 0xfb00) || /* compatibility ideographs */
           (c >= 0xff66 && c < 0xffa0) || /* half-width kana */
           (c >= 0x20000 && c < 0x40000);
}

/* Half-width and decomposed kana have their voicing mark as a character of its own. */
static size_t voicing_size(const Tokenizer *t, size_t at)
{
    gunichar c = g_utf8_get_char_validated(t->text + at, (gssize)(t->length - at));

    return c == 0xff9e || c == 0xff9f || c == 0x3099 || c == 0x309a ? 3 : 0;
}

/* The class and the size of the character at `at`. The end and a bad byte are separators. */
static Class classify(const Tokenizer *t, size_t at, size_t *size)
{
    *size = 1;
    if (at >= t->length)
        return SEPARATOR;
    if ((guchar)t->text[at] < 0x80)
        return g_ascii_isalnum(t->text[at]) ? LETTER : SEPARATOR;

    gunichar c = g_utf8_get_char_validated(t->text + at, (gssize)(t->length - at));

    if (c > 0x10ffff)
        return SEPARATOR;
    *size = (guchar)g_utf8_skip[(guchar)t->text[at]];
    if ((c >= 0x3041 && c < 0x30ff) || (c >= 0xff66 && c < 0xff9e))
        *size += voicing_size(t, at + *size);
    if (g_unichar_isalnum(c))
        return is_unspaced(c) ? UNSPACED : LETTER;
    if (c >= 0xe00 && c < 0xf00 && g_unichar_ismark(c))
        return UNSPACED;
    if (c == 0xad || c == 0x200c || c == 0x200d || c == 0x2060 || g_unichar_ismark(c))
        return c >= 0xfe00 && c <= 0xfe0f ? SEPARATOR : JOINER;
    return SEPARATOR;
}

/* C++, C# and F# are not C and F. */
static size_t language_suffix(const Tokenizer *t, size_t at)
{
    size_t left = t->length - at;
    size_t size = 0;

    if (left >= 1 && t->text[at] == '#')
        size = 1;
    else if (left >= 2 && t->text[at] == '+' && t->text[at + 1] == '+')
        size = 2;
    return size < left && g_ascii_isalpha(t->text[at + size]) ? 0 : size;
}

static size_t word_end(const Tokenizer *t, size_t start)
{
    const guchar *text = (const guchar *)t->text;
    size_t at = start, size;

    for (;;) {
        while (at < t->length && g_ascii_isalnum(text[at]))
            at++;
        if (at == t->length || text[at] < 0x80)
            break;

        Class class = classify(t, at, &size);

        if (class != LETTER && class != JOINER)
            break;
        at += size;
    }
    return at == start + 1 && text[start] >= 'A' ? at + language_suffix(t, at) : at;
}

/* The next pair starts at this one's second character, unless the run ends there. */
static size_t pair_end(Tokenizer *t, size_t second)
{
    size_t size, ignored;

    t->at = second;
    if (classify(t, second, &size) != UNSPACED)
        return second;
    if (classify(t, second + size, &ignored) != UNSPACED)
        t->at += size;
    return second + size;
}

/* All but the id. */
static bool find_token(Tokenizer *t, Token *token)
{
    Class class;
    size_t size;

    for (; (class = classify(t, t->at, &size)) != LETTER && class != UNSPACED; t->at += size)
        if (t->at >= t->length)
            return false;
    token->start = t->at;
    if (class == LETTER)
        token->end = t->at = word_end(t, t->at);
    else
        token->end = pair_end(t, t->at + size);
    return true;
}

bool tokenizer_next(Tokenizer *tokenizer, Token *token)
{
    if (!find_token(tokenizer, token))
        return false;
    hash_tokens(tokenizer, token, 1);
    stem_tokens(tokenizer, token, 1);
    return true;
}

/* 1 for a letter or digit of ASCII, 2 for a byte that needs find_token's care. */
static guchar byte_kinds[256];

__attribute__((constructor)) static void fill_byte_kinds(void)
{
    for (int c = 0; c < 256; c++)
        byte_kinds[c] = c >= 0x80 || c == '+' || c == '#' ? 2 : g_ascii_isalnum(c);
}

/* The words of a stretch of plain ASCII. Where each ends is what a processor cannot predict, so
 * the edges are gathered without a branch. */
static size_t find_plain_tokens(Tokenizer *t, Token *tokens, size_t room)
{
    const guchar *text = (const guchar *)t->text + t->at;
    size_t size = MIN(t->length - t->at, 2 * room), count = 0, at = 0;
    uint32_t edges[2 * TOKEN_BATCH + 1];

    for (unsigned kind, before = 0; at < size && (kind = byte_kinds[text[at]]) < 2; before = kind) {
        edges[count] = at++;
        count += kind ^ before;
    }
    for (size_t i = 0; i + 1 < count; i += 2)
        *tokens++ = (Token){ .start = t->at + edges[i], .end = t->at + edges[i + 1] };
    /* A word that the stretch cuts short is left for later. */
    t->at += count % 2 ? edges[count - 1] : at;
    return count / 2;
}

size_t tokenizer_next_batch(Tokenizer *tokenizer, Token tokens[TOKEN_BATCH])
{
    size_t count = 0;

    while (count < TOKEN_BATCH / 2) {
        count += find_plain_tokens(tokenizer, tokens + count, TOKEN_BATCH - count - 1);
        if (!find_token(tokenizer, &tokens[count]))
            break;
        count++;
    }
    hash_tokens(tokenizer, tokens, count);
    return count;
}
