-- Rules that stand by themselves, explicit states, one spelling for each tag, and titles in
-- alphabetical order.

DO $$ BEGIN
    IF getdatabaseencoding() <> 'UTF8' OR to_regcollation('"und-x-icu"') IS NULL THEN
        RAISE 'the database needs the encoding UTF8, and a PostgreSQL that is built with ICU; '
            'back it up, and restore it into such a one';
    END IF;
END $$;

ALTER TABLE site_rules DROP CONSTRAINT site_rules_pkey, ADD PRIMARY KEY (space, host, kind);

-- The entries that clients will see differently carry this change.
UPDATE spaces
SET change = greatest(change + 1, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint);

DROP INDEX entries_by_title;

-- The bits of `edited` are those of webpagedbd/policy/entry.h: 1 << 21 is EDITED_HELD, and 4 is
-- EDIT_NOTE. An import adds to a note unless the user wrote it, as they may have any of these.
UPDATE entries SET edited = edited | ((state = 4 AND problem = 'stored without fetching')::int << 21)
    | (4 * (note <> '')::int)
WHERE (state = 4 AND problem = 'stored without fetching') OR note <> '';

-- A web URL that is never requested is blocked. The user may ask for one with a secret.
UPDATE entries e SET state = 3, change = (SELECT change FROM spaces WHERE id = e.space),
    problem = CASE WHEN problem LIKE 'its address%' AND url !~ '^[^/\\]*[/\\]*[^/\\?#]*@'
        THEN 'its address holds a secret; Retry, or `fossick retry`, fetches it all the same'
        ELSE problem END
WHERE state = 4 AND problem IN ('its address holds a password or token',
    'opening it would do something, such as log out, unsubscribe or delete');

-- Equal for all spellings of a tag, as tag_key in common/words/tag.h is. The two letters are where
-- case folding goes further than lower case.
CREATE FUNCTION tag_key(tag text) RETURNS text LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN octet_length(tag) = length(tag) THEN lower(tag COLLATE "C")
        ELSE replace(replace(lower(normalize(tag, NFKD) COLLATE "und-x-icu") COLLATE "C",
                             'ß', 'ss'), 'ς', 'σ') END;

-- Each tag takes the spelling that it has on the oldest entry.
WITH uses AS (
    SELECT id, place, tag,
        first_value(tag) OVER (PARTITION BY space, tag_key(tag) ORDER BY id, place) AS spelling
    FROM entries, unnest(tags) WITH ORDINALITY t (tag, place)
), respelt AS (
    SELECT id, spelling, min(place) AS place, bool_or(spelling <> tag) AS differs
    FROM uses GROUP BY 1, 2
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
