-- Rules that stand by themselves, explicit states, one spelling for each tag, and titles in
-- alphabetical order.

DO $$ BEGIN
    IF getdatabaseencoding() <> 'UTF8' OR to_regcollation('"und-x-icu"') IS NULL THEN
        RAISE 'the database needs the encoding UTF8, and a PostgreSQL that is built with ICU; '
            'back it up, and restore it into such a one';
    END IF;
END $$;

-- Sessions are set up for look-ups, and these statements read whole tables.
SET LOCAL enable_seqscan = on;
SET LOCAL enable_hashjoin = on;

ALTER TABLE site_rules DROP CONSTRAINT site_rules_pkey, ADD PRIMARY KEY (space, host, kind);

-- The entries that clients will see differently carry this change.
UPDATE spaces
SET change = greatest(change + 1, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint);

DROP INDEX entries_by_title;

-- The bits of `edited` are those of webpagedbd/store/entry.h. This one is EDITED_HELD.
UPDATE entries SET edited = edited | (1 << 21)
WHERE state = 4 AND problem = 'stored without fetching';

-- An import adds to a note unless the user wrote it (EDIT_NOTE), as they may have any of these.
UPDATE entries SET edited = edited | 4 WHERE note <> '' AND edited & 4 = 0;

-- A web URL that is never requested is blocked. The user may ask for one with a secret.
UPDATE entries e SET state = 3, change = (SELECT change FROM spaces WHERE id = e.space),
    problem = CASE WHEN problem LIKE 'its address%' AND url !~ '^[^/\\]*[/\\]*[^/\\?#]*@'
        THEN 'its address holds a secret; Retry, or `fossick retry`, fetches it all the same'
        ELSE problem END
WHERE state = 4 AND problem IN ('its address holds a password or token',
    'opening it would do something, such as log out, unsubscribe or delete');

-- Equal for all spellings of a tag, as tag_key in common/text/tag.h is. The two letters are where
-- case folding goes further than lower case.
CREATE FUNCTION tag_key(tag text) RETURNS text LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN octet_length(tag) = length(tag) THEN lower(tag COLLATE "C")
        ELSE replace(replace(lower(normalize(tag, NFKD) COLLATE "und-x-icu") COLLATE "C",
                             U&'\00DF', 'ss'), U&'\03C2', U&'\03C3') END;

-- Each tag takes the spelling that it has on the oldest entry.
WITH uses AS (
    SELECT space, tag COLLATE "C", min(ARRAY[id, place]) AS first
    FROM entries, unnest(tags) WITH ORDINALITY t (tag, place) WHERE tags <> '{}' GROUP BY 1, 2
), spellings AS MATERIALIZED (
    SELECT space, tag,
        first_value(tag) OVER (PARTITION BY space, tag_key(tag) ORDER BY first) AS spelling
    FROM uses
), respelt AS (
    SELECT e.id, s.spelling, min(t.place) AS place, bool_or(s.spelling <> s.tag) AS differs
    FROM entries e, unnest(e.tags) WITH ORDINALITY t (tag, place), spellings s
    WHERE s.space = e.space AND s.tag = t.tag COLLATE "C" GROUP BY 1, 2
), merged AS (
    SELECT id, array_agg(spelling ORDER BY place) AS tags FROM respelt
    GROUP BY id HAVING bool_or(differs)
)
UPDATE entries e SET tags = merged.tags, change = (SELECT change FROM spaces WHERE id = e.space)
FROM merged WHERE e.id = merged.id;

-- Most tags are their own key, and the primary key finds those.
CREATE INDEX entry_tallies_by_key ON entry_tallies USING hash (tag_key(tag))
    WHERE tag <> tag_key(tag);

CREATE INDEX entries_by_title
    ON entries (shelf(space, class), title_key(title, page_title, url) COLLATE "und-x-icu", id);

SET LOCAL enable_seqscan = off;
SET LOCAL enable_hashjoin = off;
