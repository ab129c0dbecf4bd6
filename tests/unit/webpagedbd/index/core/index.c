/* The index beside a plain table of word counts, from which each answer is worked out anew. */
#include "webpagedbd/index/core/index.h"

#include "tests/support/test.h"
#include "webpagedbd/index/core/inversion.h"
#include "webpagedbd/index/map/page-map.h"
#include "webpagedbd/index/search/completion.h"
#include "webpagedbd/index/search/match.h"
#include "webpagedbd/index/similar/profile.h"
#include "webpagedbd/index/similar/similar.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

enum { PAGES_MAX = 2600, WORDS = 1500, TOPICS = 5, COUNT_MAX = 32, TOP = 10 };

typedef struct {
    uint8_t counts[WORDS];
    unsigned edition;
    bool stored, deleted;
    bool is_saved; /* the checkpoint has it as it is */
} Model;

static Model pages[PAGES_MAX + 1];
static uint64_t word_ids[WORDS];
static unsigned page_count, rewordings;
static char *folder, *path;
static Directory *directory;
static Index *tested;
static MeaningIndex *meanings; /* has none */
static ProfileNorms norms;
static GRand *dice;

static unsigned roll(unsigned sides)
{
    return g_rand_int_range(dice, 0, (int)sides);
}

static uint64_t sketch_of(Id id)
{
    return (id + ((uint64_t)pages[id].edition << 32)) * 0x9e3779b97f4a7c15;
}

/* What the change feed would bring. */
static void tell(Id id)
{
    const Model *page = &pages[id];
    Source source = { id, .deleted = page->deleted, .purged = !page->stored, .snapshot = id,
                      .sketch = sketch_of(id) };

    source.url = source.host = source.title = source.note = "";
    source.page_url = source.page_title = source.language = source.content_type = "";
    pages[id].is_saved = false;
    if (!index_needs_words(tested, &source)) {
        index_update(tested, &source);
        return;
    }

    g_autoptr(WordCounter) counter = word_counter_new(STEM_ENGLISH);
    size_t size;

    for (unsigned word = 0; word < WORDS; word++) {
        char text[8];

        for (int i = 0; i < page->counts[word]; i++)
            word_counter_add(counter, CONTEXT_BODY, text, sprintf(text, "w%u", word));
    }

    g_autofree char *words = word_counter_pack(counter, &size);

    assert_ok(index_put(tested, &source, words, size, &error));
    rewordings++;
}

/* Half of its words are common to all pages, and half are its topic's. */
static void write_page(Id id, unsigned length)
{
    pages[id] = (Model){ .edition = pages[id].edition + 1, .stored = true };
    for (unsigned i = 0; i <= length; i++) {
        unsigned word = roll(roll(WORDS / 3) + 1);

        word = i % 2 ? word : (word + (id % TOPICS + 1) * WORDS / (TOPICS + 1)) % WORDS;
        pages[id].counts[word] += pages[id].counts[word] < COUNT_MAX;
    }
    tell(id);
}

static void close_all(void)
{
    g_clear_pointer(&tested, index_free);
    g_clear_pointer(&meanings, meaning_index_free);
    g_clear_pointer(&directory, directory_free);
    norms_clear(&norms);
}

static void open_all(void)
{
    close_all();
    assert_ok((directory = directory_open(path, &error)) &&
              (tested = index_open(directory, &error)) &&
              (meanings = meaning_index_new(directory, 0, &error)));
}

/* From the journal alone, and the whole feed. */
static void reopen(void)
{
    if (directory)
        directory_empty(directory, true);
    open_all();
    assert_ok(index_recover(tested, &error));
    for (Id id = 1; id <= page_count; id++)
        tell(id);
}

static void save(void)
{
    g_auto(GStrv) needed = NULL;
    g_autoptr(Checkpoint) draft = directory_draft(directory, &needed, NULL);

    index_checkpoint(tested, draft);
    norms_checkpoint(&norms, tested, draft);
    assert_ok(checkpoint_finish(draft, &error) && directory_publish(directory, needed, &error));
    for (Id id = 1; id <= page_count; id++)
        pages[id].is_saved = true;
}

/* From the checkpoint, and the changes since; false if that does not fit. */
static bool resume(void)
{
    open_all();

    g_autoptr(Checkpoint) checkpoint = directory_checkpoint(directory);

    if (!checkpoint)
        return false;
    index_checkpoint(tested, checkpoint);
    norms_checkpoint(&norms, tested, checkpoint);
    if (checkpoint_is_refused(checkpoint))
        return false;
    directory_sweep(directory, NULL);
    assert_ok(index_recover(tested, &error));
    for (Id id = 1; id <= page_count; id++)
        if (!pages[id].is_saved)
            tell(id);
    return true;
}

static void fill(unsigned count, unsigned length)
{
    while (page_count < count)
        write_page(++page_count, roll(length));
    index_invert(tested);
}

static int setup(G_GNUC_UNUSED void **state)
{
    memset(pages, 0, sizeof pages);
    page_count = 0;
    dice = g_rand_new_with_seed(7);
    folder = g_dir_make_tmp("fossick-index-XXXXXX", NULL);
    path = g_build_filename(folder, "1", NULL);
    for (unsigned word = 0; word < WORDS; word++) {
        char text[8];
        Token token;

        tokenizer_next(&(Tokenizer){ text, sprintf(text, "w%u", word) }, &token);
        word_ids[word] = token.id;
    }
    reopen();
    return 0;
}

static int teardown(G_GNUC_UNUSED void **state)
{
    close_all();
    g_rand_free(dice);
    directory_remove(path);
    assert_int_equal(rmdir(folder), 0);
    g_free(path);
    g_free(folder);
    return 0;
}

/* ---- Brute force ---- */

static struct {
    double live, average, holders[WORDS], lengths[PAGES_MAX + 1];
} counted;

static bool is_live(Id id)
{
    return pages[id].stored && !pages[id].deleted;
}

static void count_all(void)
{
    memset(&counted, 0, sizeof counted);
    for (Id id = 1; id <= page_count; id++) {
        for (unsigned word = 0; is_live(id) && word < WORDS; word++) {
            counted.holders[word] += pages[id].counts[word] > 0;
            counted.lengths[id] += pages[id].counts[word];
        }
        counted.live += is_live(id);
        counted.average += counted.lengths[id];
    }
    counted.average /= counted.live;
}

static double bm25(Id id, unsigned word)
{
    double count = pages[id].counts[word], holders = counted.holders[word];

    return log(1 + (counted.live - holders + 0.5) / (holders + 0.5)) * count * 2.2 /
           (count + 1.2 * (0.25 + 0.75 * counted.lengths[id] / counted.average));
}

static Match *match_of(const Query *query)
{
    g_autoptr(GArray) titles = titles_match(tested, query);

    return match_new(tested, query, titles, &(Filter){ 0 }, NULL, NULL);
}

static void check_search(void)
{
    unsigned a = roll(60), b = roll(60), c = roll(WORDS), d = roll(WORDS), expected = 0;
    g_autofree char *text = g_strdup_printf("w%u -w%u w%u or w%u", a, d, b, c);
    g_autoptr(Query) query = query_parse(text, SEARCH_EXACT, NULL);
    g_autoptr(Match) match = match_of(query);
    double scores[PAGES_MAX + 1] = { 0 };

    for (Id id = 1; id <= page_count; id++) {
        const uint8_t *counts = pages[id].counts;

        if (is_live(id) && counts[a] && (counts[b] || counts[c]) && !counts[d]) {
            scores[id] = bm25(id, a) + bm25(id, b) + bm25(id, c);
            expected++;
        }
    }
    assert_int_equal(match->count, expected);
    hits_rank(match->hits, match->count, match->count);
    for (size_t i = 0; i < match->count; i++) {
        assert_float_equal(match->hits[i].key, scores[match->hits[i].id], 1e-4);
        assert_true(i == 0 || hit_precedes(&match->hits[i - 1], &match->hits[i]));
    }
}

static void check_star(void)
{
    g_autofree char *start = g_strdup_printf("w%u", 10 + roll(WORDS / 10 - 10));
    g_autofree char *text = g_strconcat(start, "*", NULL);
    g_autoptr(Query) query = query_parse(text, SEARCH_EXACT, NULL);
    bool expected[PAGES_MAX + 1] = { false };

    for (unsigned word = 0; word < WORDS; word++) {
        char spelling[8];

        sprintf(spelling, "w%u", word);
        for (Id id = 1; g_str_has_prefix(spelling, start) && id <= page_count; id++)
            expected[id] |= is_live(id) && pages[id].counts[word];
    }
    assert_ok(query_complete(query, tested, &error));

    g_autoptr(Match) match = match_of(query);

    for (size_t i = 0; i < match->count; i++) {
        assert_true(expected[match->hits[i].id]);
        expected[match->hits[i].id] = false;
    }
    assert_null(memchr(expected, true, sizeof expected));
}

static int by_strength(const void *a, const void *b, void *data)
{
    const double *strengths = data;
    unsigned first = *(const unsigned *)a, second = *(const unsigned *)b;

    if (strengths[first] != strengths[second])
        return strengths[first] < strengths[second] ? 1 : -1;
    return word_ids[first] < word_ids[second] ? -1 : 1;
}

static void profile_of(Id id, double *weights)
{
    unsigned held[WORDS], count = 0;
    double squares = 0, all = counted.live;

    for (unsigned word = 0; word < WORDS; word++) {
        double uses = pages[id].counts[word], holders = counted.holders[word];

        weights[word] = 0;
        if (uses > 0) {
            weights[word] = uses / (uses + 3) * pow(log((all + 1) / holders), 0.75) * holders /
                            (holders + sqrt(all));
            held[count++] = word;
        }
    }
    qsort_r(held, count, sizeof *held, by_strength, weights);
    for (unsigned i = 0; i < count; i++) {
        weights[held[i]] *= i < PROFILE_WORDS;
        squares += weights[held[i]] * weights[held[i]];
    }
    for (unsigned i = 0; i < count; i++)
        weights[held[i]] /= sqrt(squares);
}

static void check_similar(Id id)
{
    static Hit expected[PAGES_MAX + 1];
    double own[WORDS], other[WORDS];
    g_auto(Subject) subject = { 0 };
    Atlas atlas = atlas_of(tested, meanings, &(Landmarks){ 0 });
    Ranked ranked = { .window.limit = TOP };
    size_t count = 0;

    profile_of(id, own);
    for (Id rival = 1; rival <= page_count; rival++) {
        if (rival == id || !is_live(rival))
            continue;
        expected[count] = (Hit){ 0, rival };
        profile_of(rival, other);
        for (unsigned word = 0; word < WORDS; word++)
            expected[count].key += own[word] * other[word];
        count += expected[count].key > 0;
    }
    hits_rank(expected, count, TOP);
    assert_ok(subject_stored(&subject, &atlas, id, &error));
    assert_ok(similar_pages(&atlas, &norms, &subject, &(Nearness){ .paging.limit = TOP }, &ranked,
                            &error));
    assert_int_equal(ranked.count, MIN(count, TOP));
    for (size_t i = 0; i < ranked.count; i++) {
        float back;

        assert_float_equal(ranked.scores[i], expected[i].key, 1e-5);
        assert_ok(similarity_of(&atlas, &(PairArgs){ ranked.ids[i], id }, &back, &error));
        assert_true(back == ranked.scores[i]);
    }
}

static void check_all(void)
{
    Id id = 1 + roll(page_count);

    index_invert(tested);
    count_all();
    for (int i = 0; i < 5; i++) {
        check_search();
        check_star();
    }
    if (is_live(id))
        check_similar(id);
}

/* ---- Tests ---- */

static void change_a_page(void)
{
    Id id = 1 + roll(page_count);

    switch (roll(5)) {
    case 0:
        write_page(++page_count, roll(1200));
        break;
    case 1:
        pages[id].deleted ^= true;
        tell(id);
        break;
    case 2:
        pages[id].stored = false;
        tell(id);
        break;
    default:
        write_page(id, roll(1200));
    }
}

static void merge_amid_changes(void)
{
    g_autoptr(SegmentDraft) draft = segment_draft_of_merge(tested, SEGMENT_SLOTS_MAX);

    for (int changes = 0; changes < 10; changes++)
        change_a_page();
    index_invert(tested);
    if (draft) {
        segment_draft_build(draft);
        segment_draft_put(draft, tested);
    }
}

TEST(answers_match_brute_force_through_changes_and_restarts)
{
    fill(40, 1200);
    for (int round = 1; round <= 60; round++) {
        for (unsigned changes = roll(8); changes--;)
            change_a_page();
        if (round % 3 == 0)
            index_merge(tested, 1 + roll(200));
        if (round % 4 == 0)
            merge_amid_changes();
        if (round % 20 == 0)
            assert_ok(index_compact(tested, &error));
        if (round % 10 == 0) {
            unsigned before = rewordings;

            reopen();
            assert_int_equal(rewordings, before);
        }
        index_rest(tested);
        check_all();
    }
}

TEST(a_large_space_is_right_while_its_gauges_drift)
{
    fill(2300, 200);
    while (norms_improve(&norms, tested, 500)) {
    }
    assert_true(((Segment *)tested->segments->pdata[0])->slab.file);
    fill(PAGES_MAX, 200);
    for (int i = 0; i < 5; i++)
        check_all();
}

TEST(a_checkpoint_and_the_changes_since_give_the_same_answers)
{
    fill(40, 1200);
    save();
    for (int round = 1; round <= 40; round++) {
        for (unsigned changes = roll(8); changes--;)
            change_a_page();
        if (roll(3) == 0)
            index_merge(tested, 1 + roll(200));
        if (roll(3) == 0)
            index_scrub(tested);
        if (roll(4) == 0)
            save();
        if (roll(2)) {
            unsigned before = rewordings;

            assert_true(resume());
            assert_int_equal(rewordings, before);
        }
        check_all();
        assert_false(directory->damaged);
    }
}

/* Changes a byte of one of the index's files, or cuts it off there. */
static void damage(const char *name, bool cut)
{
    int fd = openat(directory->lock, name, O_RDWR);
    off_t at = roll(lseek(fd, 0, SEEK_END));
    char byte;

    assert_int_equal(pread(fd, &byte, 1, at), 1);
    assert_true(cut ? ftruncate(fd, at) == 0 : pwrite(fd, &(char){ (char)~byte }, 1, at) == 1);
    close(fd);
}

TEST(a_damaged_journal_costs_only_time)
{
    fill(30, 600);
    for (int round = 0; round < 20; round++) {
        unsigned before = rewordings;

        damage(JOURNAL_FILE, round % 2);
        reopen();
        assert_true(rewordings > before);
        check_all();
    }
}

static void read_everything(void)
{
    g_autoptr(GArray) hits = g_array_new(false, false, sizeof(GlossaryHit));
    Postings postings;

    for (uint32_t slot = 0; slot < tested->count; slot++)
        index_record(tested, slot);
    for (guint i = 0; i < tested->segments->len; i++)
        for (TermId term = 1; term < index_vocabulary(tested)->count; term++)
            segment_find(tested->segments->pdata[i], &term, 1, &postings);
    glossaries_complete(tested->glossaries, "w1", hits);
}

TEST(damage_to_any_file_of_a_checkpoint_is_noticed_before_it_is_believed)
{
    fill(500, 1200);
    for (int round = 0; round < 12; round++) {
        index_invert(tested);
        save();

        const Segment *segment = tested->segments->pdata[0];
        const char *names[] = { JOURNAL_FILE, "checkpoint", segment->slab.file->name };
        bool cut = round % 2, is_noticed_at_once = cut || round % 3 == 1;

        damage(names[round % 3], cut);
        assert_int_equal(resume(), !is_noticed_at_once);
        if (!is_noticed_at_once) {
            assert_false(directory->damaged);
            read_everything();
            assert_true(directory->damaged);
        }
        reopen();
    }
    check_all();
}

static uint64_t *checksum_in(char *bytes, size_t size)
{
    return (uint64_t *)(void *)(bytes + size - sizeof(uint64_t));
}

TEST(a_checkpoint_in_the_other_byte_order_or_with_other_fields_is_refused)
{
    g_autofree char *name = g_build_filename(path, "checkpoint", NULL);
    g_autoptr(Checkpoint) other = checkpoint_create(name, NULL);
    g_autofree char *bytes = NULL;
    size_t size;

    checkpoint_expect(other, 1);
    assert_ok(checkpoint_finish(other, &error));
    checkpoint_free(other);
    assert_non_null(other = checkpoint_open(name));
    assert_false(resume());

    assert_ok(g_file_get_contents(name, &bytes, &size, &error));
    *checksum_in(bytes, size) = GUINT64_SWAP_LE_BE(*checksum_in(bytes, size));
    assert_ok(g_file_set_contents(name, bytes, (gssize)size, &error));
    assert_null(checkpoint_open(name));
}

/* A loss of power may keep the new journal of a compaction, and the old checkpoint. */
TEST(a_checkpoint_does_not_fit_a_journal_that_was_written_anew)
{
    g_autofree char *name = g_build_filename(path, "checkpoint", NULL);
    g_autofree char *bytes = NULL;
    size_t size;

    fill(10, 600);
    write_page(1, 600);
    save();
    assert_ok(g_file_get_contents(name, &bytes, &size, &error) && index_compact(tested, &error));
    reopen();
    fill(20, 600);
    assert_ok(g_file_set_contents(name, bytes, (gssize)size, &error));
    if (resume()) {
        read_everything();
        assert_true(directory->damaged);
    }
    reopen();
    check_all();
}

TEST(a_file_from_another_database_is_not_believed)
{
    fill(30, 600);
    for (Id id = 1; id <= 10; id++) {
        memcpy(pages[id].counts, pages[id + 10].counts, WORDS);
        pages[id].edition += 100;
    }
    page_count = 20;
    reopen();
    check_all();

    /* Entries that the file knew from before arrive once its slots have their postings. */
    for (page_count = 21; page_count < 30; page_count++)
        tell(page_count);
    tell(page_count);
    check_all();
}

TEST(a_second_process_leaves_the_files_alone)
{
    fill(5, 100);

    save();

    g_autoptr(Directory) guest = directory_open(path, NULL);
    g_autoptr(Index) second = index_open(guest, NULL);

    assert_null(directory_checkpoint(guest));
    assert_ok(index_recover(second, &error) && index_compact(second, &error));
    assert_int_equal(second->count, 0);
    assert_true(resume());
    check_all();
}

TEST(edits_make_waste_that_compaction_removes)
{
    fill(3, 1200);
    while (!index_is_wasteful(tested))
        write_page(1, 1200);
    assert_ok(index_compact(tested, &error));
    reopen();
    assert_int_equal(tested->count, 3);
    assert_false(index_is_wasteful(tested));
}

static Id nearest_on_map(const MapReply *map, const MapPoint *point)
{
    float least = INFINITY;
    Id nearest = 0;

    FOR_EACH(other, map, points) {
        float distance = hypotf(other->x - point->x, other->y - point->y);

        if (other != point && distance < least) {
            least = distance;
            nearest = other->id;
        }
    }
    return nearest;
}

TEST(the_map_keeps_topics_together_beyond_its_landmarks)
{
    g_auto(MapReply) map = { 0 };
    PageMap layout = { 0 };
    unsigned alike = 0;

    while (page_count < 1400)
        write_page(++page_count, 150);
    assert_ok(
        page_map_show(&layout, tested, meanings, &(MapArgs){ .limit = MAP_MAX }, &map, &error));
    assert_int_equal(LEN(&map, points), page_count);
    FOR_EACH(point, &map, points)
        alike += nearest_on_map(&map, point) % TOPICS == point->id % TOPICS;
    assert_true(alike > page_count * 0.95);
    page_map_clear(&layout);
}

#define INDEX_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        INDEX_TEST(answers_match_brute_force_through_changes_and_restarts),
        INDEX_TEST(a_large_space_is_right_while_its_gauges_drift),
        INDEX_TEST(a_checkpoint_and_the_changes_since_give_the_same_answers),
        INDEX_TEST(a_damaged_journal_costs_only_time),
        INDEX_TEST(damage_to_any_file_of_a_checkpoint_is_noticed_before_it_is_believed),
        INDEX_TEST(a_checkpoint_in_the_other_byte_order_or_with_other_fields_is_refused),
        INDEX_TEST(a_checkpoint_does_not_fit_a_journal_that_was_written_anew),
        INDEX_TEST(a_file_from_another_database_is_not_believed),
        INDEX_TEST(a_second_process_leaves_the_files_alone),
        INDEX_TEST(edits_make_waste_that_compaction_removes),
        INDEX_TEST(the_map_keeps_topics_together_beyond_its_landmarks),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
