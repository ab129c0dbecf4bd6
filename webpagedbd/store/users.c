#include "webpagedbd/store/users.h"

#include "common/base/clock.h"
#include "common/base/key.h"
#include "webpagedbd/store/entry-rows.h"

enum { LOGIN_ATTEMPTS = 5, LASTING_TOKENS = 500, PASSING_TOKENS = 500 };

#define USER_COLUMNS "id, name, created, password"

static DbValue digest_of(const char *secret)
{
    return db_key(key_of(secret, strlen(secret)));
}

/* Gives the password's hash. */
static const char *read_user(Rows *rows, User *user)
{
    user->space = rows_int(rows);
    user->name = rows_copy_text(rows);
    user->created = rows_int(rows);
    const char *hash = rows_text(rows);

    user->has_password = *hash != '\0';
    user->is_operator = user->space == FIRST_SPACE;
    return hash;
}

bool user_get(Db *db, Id space, const char *name, User *user, char **password, GError **error)
{
    g_autoptr(Rows) rows = db_query(
        db, error, "SELECT " USER_COLUMNS " FROM spaces WHERE id = $1 OR (name = $2 AND $1 = 0)",
        db_int(space), db_text(name));

    if (!rows)
        return false;
    if (!rows_next(rows))
        return fail(error, STATUS_NOT_FOUND, _("there is no user %s; see `fossick user list`"),
                    name);
    const char *hash = read_user(rows, user);

    if (password)
        *password = g_strdup(hash);
    return true;
}

bool users_list(Db *db, UserList *list, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(db, error, "SELECT " USER_COLUMNS " FROM spaces ORDER BY id LIMIT $1",
                 db_int(CLUSTERS_MAX));

    while (rows && rows_next(rows))
        read_user(rows, APPEND(list, users));
    return rows != NULL;
}

bool user_add(Db *db, const char *name, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(db, error, "INSERT INTO spaces (name) VALUES ($1) ON CONFLICT (name) DO NOTHING",
                 db_text(name));

    if (rows && rows_affected(rows) == 0)
        return fail(error, STATUS_CONFLICT, _("there is already a user %s"), name);
    return rows != NULL;
}

bool user_remove(Db *db, Id space, GError **error)
{
    int64_t change;

    /* These two have no foreign keys, which would slow a crawl down; the rest cascades. */
    return space_begin_change(db, space, &change, error) &&
           db_run(db, error,
                  "DELETE FROM placements"
                  " WHERE entry = ANY (ARRAY(SELECT id FROM entries WHERE space = $1))",
                  db_int(space)) &&
           entry_rows_delete_all(db, space, error) &&
           db_run(db, error, "DELETE FROM spaces WHERE id = $1", db_int(space));
}

bool user_set_password(Db *db, Id space, const char *hash, const char *spared, GError **error)
{
    return db_run(db, error,
                  "WITH ended AS (DELETE FROM tokens WHERE space = $1 AND kind = $3"
                  "  AND digest <> $4) UPDATE spaces SET password = nullif($2, '') WHERE id = $1",
                  db_int(space), db_text(hash), db_int(TOKEN_SESSION), digest_of(spared));
}

bool login_attempt(Db *db, const char *name, GError **error)
{
    if (!db_run(db, error, "DELETE FROM login_attempts WHERE expires < now()"))
        return false;
    g_autoptr(Rows) rows =
        db_query(db, error,
                 "INSERT INTO login_attempts AS a VALUES ($1, 1, now() + interval '1 minute')"
                 " ON CONFLICT (name) DO UPDATE SET attempts = a.attempts + 1"
                 " WHERE a.attempts < $2",
                 db_text(name), db_int(LOGIN_ATTEMPTS));

    if (rows && rows_affected(rows) == 0)
        return fail(error, STATUS_BUSY, _("too many attempts to log in; wait a minute"));
    return rows != NULL;
}

bool login_succeeded(Db *db, const char *name, GError **error)
{
    return db_run(db, error, "DELETE FROM login_attempts WHERE name = $1", db_text(name));
}

/* 0 means until it is revoked. */
static int64_t lifetime_of(TokenKind kind)
{
    if (kind == TOKEN_SESSION)
        return 30 * DAY;
    return kind == TOKEN_ONE_TIME ? 10 * MINUTE : 0;
}

bool token_add(const Scope *scope, AccessToken *token, GError **error)
{
    /* Logins make room for themselves, so that nobody is ever locked out by their number. */
    if (!db_run(scope->db, error,
                "DELETE FROM tokens WHERE space = $1 AND (expires < now() OR id = ANY (ARRAY("
                " SELECT id FROM tokens WHERE space = $1 AND expires IS NOT NULL"
                " ORDER BY id DESC OFFSET $2)))",
                db_int(scope->space), db_int(PASSING_TOKENS - 1)))
        return false;
    g_autoptr(Rows) rows = db_query(
        scope->db, error,
        "INSERT INTO tokens (space, digest, kind, name, expires)"
        " SELECT $1, $2, $3, $4, now() + $5::float8 * interval '1 microsecond'"
        " WHERE $5 IS NOT NULL OR"
        "  (SELECT count(*) FROM tokens WHERE space = $1 AND expires IS NULL) < $6"
        " RETURNING id, created",
        db_int(scope->space), digest_of(token->secret), db_int(token->kind), db_text(token->name),
        db_optional(lifetime_of(token->kind)), db_int(LASTING_TOKENS));

    if (!rows)
        return false;
    if (!rows_next(rows))
        return fail(error, STATUS_TOO_LARGE, _("a user has at most %d tokens; revoke one"),
                    LASTING_TOKENS);
    token->id = rows_int(rows);
    token->created = rows_int(rows);
    return true;
}

bool tokens_list(const Scope *scope, TokenList *list, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(scope->db, error,
                 "SELECT id, kind, name, created FROM tokens WHERE space = $1"
                 " AND (expires IS NULL OR expires > now()) ORDER BY id LIMIT $2",
                 db_int(scope->space), db_int(BATCH_MAX));

    while (rows && rows_next(rows)) {
        AccessToken *token = APPEND(list, tokens);

        token->id = rows_int(rows);
        token->kind = rows_int(rows);
        token->name = rows_copy_text(rows);
        token->created = rows_int(rows);
    }
    return rows != NULL;
}

bool token_revoke(const Scope *scope, Id id, const char *secret, GError **error)
{
    g_autoptr(Rows) rows =
        db_query(scope->db, error,
                 "DELETE FROM tokens WHERE space = $1 AND (id = $2 OR ($2 = 0 AND digest = $3))",
                 db_int(scope->space), db_int(id), digest_of(secret));

    if (rows && rows_affected(rows) == 0)
        return fail(error, STATUS_NOT_FOUND, _("there is no token %u"), id);
    return rows != NULL;
}

bool token_redeem(Db *db, const char *secret, Id *space, GError **error)
{
    g_autoptr(Rows) rows = db_query(
        db, error,
        "DELETE FROM tokens WHERE digest = $1 AND kind = $2 AND expires > now() RETURNING space",
        digest_of(secret), db_int(TOKEN_ONE_TIME));

    *space = rows && rows_next(rows) ? rows_int(rows) : 0;
    return rows != NULL;
}
