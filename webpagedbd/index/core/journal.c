#include "webpagedbd/index/core/journal.h"

#include "common/page/packed.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* Raise it when a record is laid out or made differently. */
enum { JOURNAL_VERSION = 1 };

/* The ids of the words that are new to the vocabulary follow, then the terms and the filters. */
typedef struct {
    uint64_t checksum; /* of the rest of the record */
    uint64_t signature;
    Id id;
    float length;
    uint32_t word_count, term_count, pair_sizes[ORIGINS];
} RecordHeader;

static const RecordHeader *head_at(const Journal *journal, size_t offset)
{
    return (const RecordHeader *)(journal->map + offset);
}

static size_t record_size(const RecordHeader *head)
{
    size_t size = sizeof *head + head->word_count * sizeof(uint64_t) +
                  head->term_count * sizeof(WeightedTerm) + head->pair_sizes[FROM_SNAPSHOT] +
                  head->pair_sizes[FROM_ENTRY];

    return (size + 7) / 8 * 8;
}

/* Records of another version, or made with other weights, count as damaged. */
static uint64_t checksum_of(const RecordHeader *head)
{
    uint64_t seed = JOURNAL_VERSION << 16 | READER_VERSION;

    for (Context context = 0; context < CONTEXT_COUNT; context++)
        seed = seed * 1000003 + (uint64_t)(contexts[context].weight * 100);
    return XXH3_64bits_withSeed(&head->signature, record_size(head) - sizeof head->checksum, seed);
}

static bool map_at_least(Journal *journal, size_t size, GError **error)
{
    if (journal->map && size <= journal->mapped)
        return true;

    size_t room = size + size / 2 + (1 << 20);
    char *map = journal->map ? mremap(journal->map, journal->mapped, room, MREMAP_MAYMOVE)
                             : mmap(NULL, room, PROT_READ, MAP_SHARED, journal->fd, 0);

    if (map == MAP_FAILED)
        return fail_errno(error, "cannot map the search index");
    journal->map = map;
    journal->mapped = room;
    return true;
}

static bool read_records(Journal *journal, GError **error)
{
    struct stat file;

    if (fstat(journal->fd, &file) != 0)
        return fail_errno(error, "cannot read the search index");
    if (!map_at_least(journal, file.st_size, error))
        return false;
    for (size_t left; (left = file.st_size - journal->size) >= sizeof(RecordHeader);) {
        const RecordHeader *head = head_at(journal, journal->size);

        if (record_size(head) > left || head->checksum != checksum_of(head))
            break;

        g_autofree TermId *terms = g_new(TermId, head->word_count);

        vocabulary_add(&journal->vocabulary, (const uint64_t *)(head + 1), head->word_count, terms);
        journal->size += record_size(head);
    }
    journal->recorded = journal->vocabulary.count;
    /* What follows the damage numbers its words from a vocabulary that is lost. */
    return ftruncate(journal->fd, journal->size) == 0 ||
           fail_errno(error, "cannot mend the search index");
}

int nameless_file(const char *path, GError **error)
{
    g_autofree char *name = g_strconcat(path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0600);

    if (fd < 0)
        error_set_errno(error, "cannot create a file beside %s", path);
    else
        unlink(name);
    return fd;
}

static int open_alone(const char *path, GError **error)
{
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);

    if (fd < 0) {
        error_set_errno(error, _("cannot open %s"), path);
    } else if (flock(fd, LOCK_EX | LOCK_NB) != 0) {
        close(fd);
        fd = nameless_file(path, error);
    }
    return fd;
}

Journal *journal_open(const char *path, GError **error)
{
    g_autoptr(Journal) journal = g_new0(Journal, 1);

    vocabulary_init(&journal->vocabulary);
    journal->fd = open_alone(path, error);
    return journal->fd >= 0 && read_records(journal, error) ? g_steal_pointer(&journal) : NULL;
}

void journal_free(Journal *journal)
{
    if (journal->map)
        munmap(journal->map, journal->mapped);
    if (journal->fd >= 0)
        close(journal->fd);
    vocabulary_clear(&journal->vocabulary);
    g_free(journal);
}

static char *put(char *out, const void *bytes, size_t size)
{
    return size ? mempcpy(out, bytes, size) : out;
}

bool journal_append(Journal *journal, const JournalRecord *record, GError **error)
{
    RecordHeader head = {
        .signature = record->signature,
        .id = record->id,
        .length = record->length,
        .word_count = journal->vocabulary.count - journal->recorded,
        .term_count = record->vector.count,
        .pair_sizes = { record->pairs[FROM_SNAPSHOT].size, record->pairs[FROM_ENTRY].size },
    };
    size_t size = record_size(&head);
    g_autofree RecordHeader *bytes = g_malloc0(size);
    char *out = put((char *)bytes, &head, sizeof head);

    out = put(out, journal->vocabulary.ids + journal->recorded, head.word_count * sizeof(uint64_t));
    out = put(out, record->vector.terms, head.term_count * sizeof(WeightedTerm));
    for (int origin = 0; origin < ORIGINS; origin++)
        out = put(out, record->pairs[origin].bytes, record->pairs[origin].size);
    bytes->checksum = checksum_of(bytes);

    if (!map_at_least(journal, journal->size + size, error))
        return false;
    errno = ENOSPC; /* the cause of a short write */
    if (pwrite(journal->fd, bytes, size, journal->size) != (ssize_t)size)
        return fail_errno(error, "cannot write the search index");
    journal->size += size;
    journal->recorded = journal->vocabulary.count;
    return true;
}

JournalRecord journal_read(const Journal *journal, size_t offset)
{
    const RecordHeader *head = head_at(journal, offset);
    const WeightedTerm *terms =
        (const WeightedTerm *)((const uint64_t *)(head + 1) + head->word_count);
    const char *pairs = (const char *)(terms + head->term_count);
    size_t first = head->pair_sizes[FROM_SNAPSHOT];

    return (JournalRecord){
        .id = head->id,
        .signature = head->signature,
        .length = head->length,
        .vector = { terms, head->term_count },
        .pairs = { { pairs, first }, { pairs + first, head->pair_sizes[FROM_ENTRY] } },
    };
}

size_t journal_next(const Journal *journal, size_t offset)
{
    return offset + record_size(head_at(journal, offset));
}

void journal_rest(const Journal *journal)
{
    madvise(journal->map, journal->mapped, MADV_DONTNEED);
}
