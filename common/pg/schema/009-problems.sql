-- A problem was stored as its English sentence. Now it is a code with its values, as
-- common/base/problem.h describes. A sentence without values is its own code already.
CREATE FUNCTION pg_temp.coded(sentence text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    code text;
    parts text[];
    problem text;
BEGIN
    FOREACH code IN ARRAY ARRAY[
        'the site answered %d (%s)',
        'the proxy answered %d in place of the site',
        'the proxy failed: %s',
        'the connection failed: %s',
        'it took longer than %d ms; the setting fetch_timeout_ms raises that limit',
        'it is larger than %d KB; the setting page_limit_kb raises that limit',
        'Fossick does not read files of the type %s',
        'its redirect is not followed: %s',
        'its robots.txt is out of reach: %s',
        'the site is left alone for a while: %s',
        'the site asks for %d s between requests',
        'it could not be stored: %s',
        'cannot reach %s at %s: %s',
        'a record is larger than %d MiB',
        'the article has more than %d pages',
        'cannot read a PDF: %s; install poppler-utils',
        'the type %s is not HTML, plain text or PDF',
        'the page is larger than %d MB',
        'the sitemap is larger than %d MB',
        'the feed is larger than %d MB',
        'the feed has more than %d values',
        'the feed''s JSON is damaged in line %d',
        'the markup has more than %d tags',
        'the markup has more than %d different tags',
        'a tag or comment is longer than %d MB',
        'Links such as %s were left out, because they seem to have no end. '
            'To go on from there, bookmark it.']
    LOOP
        CONTINUE WHEN NOT starts_with(sentence, split_part(code, '%', 1));
        parts := regexp_match(sentence, '^' || replace(replace(
            regexp_replace(code, '[().]', '\\\&', 'g'), '%d', '(\d+?)'), '%s', '(.*?)') || '$');
        CONTINUE WHEN parts IS NULL;
        -- What follows a colon at the end is a cause, and so a problem of its own.
        IF right(code, 4) = ': %s' THEN
            parts[cardinality(parts)] := pg_temp.coded(parts[cardinality(parts)]);
        END IF;
        problem := chr(28) || array_to_string(code || parts, chr(31)) || chr(29);
        RETURN CASE WHEN octet_length(problem) <= 1024 THEN problem ELSE sentence END;
    END LOOP;
    RETURN sentence;
END $$;

UPDATE entries SET problem = pg_temp.coded(problem)
    WHERE problem <> '' AND problem <> pg_temp.coded(problem);
UPDATE subscriptions SET problem = pg_temp.coded(problem) WHERE problem <> '';
UPDATE discoveries SET remark = pg_temp.coded(remark) WHERE remark <> '';
