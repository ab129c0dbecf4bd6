-- A crash could set a sequence back behind the ids that it had given out (see db_migrate).
-- Only one that is behind is set, since daemons on other hosts may be drawing from the rest.
DO $$
DECLARE
    counter record;
BEGIN
    FOR counter IN
        SELECT attrelid::regclass AS owner, attname AS field,
               pg_get_serial_sequence(attrelid::regclass::text, attname) AS sequence
        FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
        WHERE attidentity <> '' AND (relnamespace, relowner) =
            (SELECT relnamespace, relowner FROM pg_class WHERE oid = 'spaces'::regclass)
        UNION ALL SELECT 'leases', 'token', 'fencing_tokens'
    LOOP
        EXECUTE format('SELECT setval($1, max(%1$I)) FROM %2$s'
                       ' HAVING max(%1$I) > coalesce(pg_sequence_last_value($1), 0)',
                       counter.field, counter.owner)
        USING counter.sequence::regclass;
    END LOOP;
END $$;

-- The limits that the purger works by, here so that they stay with the pages in a backup.
-- `value` is in force for as long as webpagedbd's own setting is `configured`. A restore leaves
-- that NULL for the next webpagedbd to fill in, and makes this table if the backup has none.
CREATE TABLE IF NOT EXISTS retention (
    key        text PRIMARY KEY,
    value      bigint NOT NULL,
    configured bigint
);
