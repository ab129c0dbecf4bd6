/*
 * A ZIP archive: each file of bookmarks in it, with the articles and highlights that some services
 * put beside them. It is read from its start, as the directory at its end would fill the memory.
 */
#include "common/transfer/formats.h"
#include "common/transfer/json-record.h"
#include "common/transfer/member-store.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

enum { MEMBERS_MAX = 2000000, FILES_MAX = 20000, RATIO_MAX = 200 };
#define UNPACKED_FREE ((int64_t)32 << 20)
#define UNPACKED_MAX ((int64_t)16 << 30)

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

/* What a member is, by its path. The first match counts, and its group is the key. */
static const struct {
    const char *pattern;
    MemberRole role;
} roles[] = {
    { "(?:^|/)content/([^/]+)\\.html$", MEMBER_ARTICLE },                         /* Omnivore */
    { "(?:^|/)highlights/([^/]+)\\.md$", MEMBER_HIGHLIGHTS },                     /* Omnivore */
    { "(?:^|/)bookmarks/([^/]+)/container/index\\.html$", MEMBER_ARTICLE },       /* Readeck */
    { "(?:^|/)bookmarks/([^/]+/container/_resources/[^/]+)$", MEMBER_IMAGE },     /* Readeck */
    { "^((?:.*/)?bookmarks/[^/]+/info\\.json)$", MEMBER_RECORD },                 /* Readeck */
    { "(?:^|/)(?:Library|Feed)/.*\\((\\w+)\\)\\.(?:html|pdf)$", MEMBER_ARTICLE }, /* Readwise */
    { "\\((\\w{26})\\)\\.(?:html|pdf)$", MEMBER_ARTICLE },                        /* Readwise */
    { "(?i)^(?!.*bookmarks/[^/]+/container/)((?:.*/)?[^./]+|"
      ".*\\.(?:json\\w*|ndjson|[ct]sv|txt|html?|xbel|opml|xml|warc|gz|sqlite|bak))$",
      MEMBER_FILE },
};

typedef struct {
    Input *input;
    Linker *linker;
    MemberStore *store;
    int64_t unpacked;
    unsigned members, files;
    bool over_limit;
} ZipReader;

static int64_t allowance(const ZipReader *reader)
{
    return MIN(UNPACKED_FREE + RATIO_MAX * input_offset(reader->input), UNPACKED_MAX);
}

static la_ssize_t read_input(G_GNUC_UNUSED Archive *archive, void *input, const void **bytes)
{
    size_t size;

    *bytes = input_peek(input, 1, &size);
    input_skip(input, size);
    return (la_ssize_t)size;
}

static bool fail_damaged(const ZipReader *reader, Archive *archive, GError **error)
{
    const char *cause = archive_error_string(archive);
    g_autofree char *words = g_strstrip(utf8_clip(cause ? cause : "ZIP", LABEL_MAX));

    if (archive_read_has_encrypted_entries(archive) > 0)
        return fail(error, STATUS_INVALID, _("%s has a password; unpack it, and import its files"),
                    input_name(reader->input));
    return fail(error, STATUS_INVALID, _("%s is cut short or damaged (%s); copy it again"),
                input_name(reader->input), words);
}

/* The key, and its *role; NULL for a member that is of no use. */
static char *classify(const char *path, MemberRole *role)
{
    static GRegex *compiled[G_N_ELEMENTS(roles)];

    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        g_autoptr(GMatchInfo) match = NULL;

        *role = roles[i].role;
        if (g_regex_match(regex_once(&compiled[i], roles[i].pattern), path, 0, &match))
            return g_match_info_fetch(match, 1);
    }
    return NULL;
}

/* A folder, or what macOS adds to each archive. */
static bool is_litter(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;

    return !*name || *name == '.' || g_str_has_prefix(path, "__MACOSX/");
}

static bool unpack_member(ZipReader *reader, Archive *archive, const char *path, GError **error)
{
    MemberRole role = MEMBER_FILE;
    g_autofree char *key = is_litter(path) ? NULL : classify(path, &role);
    char buffer[16384];
    la_ssize_t size;

    reader->files += key && role == MEMBER_FILE;
    if ((reader->over_limit = ++reader->members > MEMBERS_MAX || reader->files > FILES_MAX))
        return fail(error, STATUS_TOO_LARGE,
                    _("%s holds too many files; unpack it, and import those with bookmarks"),
                    input_name(reader->input));
    while ((size = archive_read_data(archive, buffer, sizeof buffer)) > 0) {
        if ((reader->over_limit = (reader->unpacked += size) > allowance(reader)))
            return input_fail_swollen(reader->input, error);
        if (key && !member_store_write(reader->store, buffer, size, error))
            return false;
    }
    if (size < 0)
        return fail_damaged(reader, archive, error);
    if (!key && !is_litter(path)) {
        const char *dot = strrchr(path, '.');
        g_autofree char *kind = g_strconcat("*", dot ? dot : "", NULL);

        linker_pass_over(reader->linker, kind);
    }
    return !key || member_store_add(reader->store, role, key, error);
}

/* Gives libarchive's code. That spells names in the locale's charset, which must be UTF-8. */
static int next_path(Archive *archive, locale_t utf8, char **path)
{
    locale_t before = uselocale(utf8);
    struct archive_entry *entry;
    int code = archive_read_next_header(archive, &entry);

    if (code == ARCHIVE_OK || code == ARCHIVE_WARN)
        *path = g_strdelimit(utf8_clip(archive_entry_pathname(entry), LABEL_MAX), "\\", '/');
    uselocale(before);
    return code;
}

static bool unpack(ZipReader *reader, GError **error)
{
    g_autoptr(Archive) archive = archive_read_new();

    archive_read_support_format_zip_streamable(archive);
    if (archive_read_open(archive, reader->input, NULL, read_input, NULL) != ARCHIVE_OK)
        return fail_damaged(reader, archive, error);

    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    bool whole = true;

    for (int code = ARCHIVE_OK; whole && code != ARCHIVE_EOF;) {
        g_autofree char *path = NULL;

        code = next_path(archive, utf8, &path);
        whole = path ? unpack_member(reader, archive, path, error)
                     : code == ARCHIVE_EOF || fail_damaged(reader, archive, error);
    }
    g_clear_pointer(&utf8, freelocale);
    return whole;
}

static void read_record(ZipReader *reader, const ZipMember *member, JsonRecords *records)
{
    g_autoptr(GString) text = member_store_read(reader->store, member, INPUT_WINDOW_MAX);
    g_autoptr(json_t) record = text ? json_from_text(text->str, text->len) : NULL;

    if (record)
        json_record_read(records, record, 0);
    else
        linker_skip_named(reader->linker, member->key, _("it is not valid JSON"));
}

static bool read_file(ZipReader *reader, const ZipMember *member, GError **error)
{
    g_autofree char *name = g_strdup_printf("%s/%s", input_name(reader->input), member->key);
    g_autoptr(Input) input = member_store_open(reader->store, member, name, error);
    const FileFormat *format = input ? format_of_input(input, NULL) : NULL;

    if (!input)
        return false;
    if (format && format->read != zip_read && (!format->only_alone || reader->files == 1))
        return format_read(format, input, reader->linker, error);
    linker_pass_over(reader->linker, member->key);
    return input_check(input, error);
}

/* One damaged file does not keep the others out. The first problem goes to *problem. */
static void read_members(ZipReader *reader, GError **problem)
{
    g_auto(JsonRecords) records = json_records_new(reader->linker, NULL);
    ZipMember member;

    while (linker_going(reader->linker) && member_store_next(reader->store, &member)) {
        g_autoptr(GError) failure = NULL;

        linker_set_share(reader->linker, (double)member.offset / (double)MAX(reader->unpacked, 1));
        if (member.role == MEMBER_RECORD)
            read_record(reader, &member, &records);
        else if (!read_file(reader, &member, &failure) && *problem)
            linker_say(reader->linker, "%s", failure->message);
        else if (failure)
            *problem = g_steal_pointer(&failure);
    }
}

bool zip_read(Input *input, Linker *linker, GError **error)
{
    g_autoptr(MemberStore) store = member_store_new(error);
    g_autoptr(GError) problem = NULL;
    ZipReader reader = { input, linker, store };

    if (!store)
        return false;
    if (!unpack(&reader, &problem) && (reader.over_limit || error_code(problem) != STATUS_INVALID))
        return fail_with(error, &problem);
    if (!member_store_seal(store, allowance(&reader), error))
        return false;
    linker_set_members(linker, store);
    read_members(&reader, &problem);
    linker_set_members(linker, NULL);

    unsigned unclaimed = member_store_unclaimed(store);

    if (problem)
        return fail_with(error, &problem);
    if (unclaimed && !reader.files && !linker_has_entries(linker))
        return fail(error, STATUS_INVALID,
                    _("%s has articles, but not their URLs; add the list of the bookmarks to it, "
                      "such as Readwise Reader's CSV"),
                    input_name(input));
    if (unclaimed)
        linker_say(
            linker,
            _("articles or highlights are left out (%u): they belong to no imported bookmark, or are larger than 31 MB"),
            unclaimed);
    return true;
}
