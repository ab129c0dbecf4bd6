-- One user, site, folder or feed often has nearly all the rows of a table. The planner would
-- conclude that every one has, and read the whole table to find the few rows of another.
-- These fixed counts of distinct values say instead that each has a small share. A space's share is
-- the largest, so that an index on anything else is preferred to reading all that a space has.
DO $$
DECLARE
    owned text;
BEGIN
    FOREACH owned IN ARRAY '{clusters, discoveries, entries, entry_tallies, feed_items, fingerprints,
        former_clusters, landings, links, site_rules, subscriptions, tokens, yields}'::text[]
    LOOP
        EXECUTE format('ALTER TABLE %I ALTER space SET (n_distinct = 20)', owned);
    END LOOP;
END $$;
ALTER TABLE clusters ALTER parent SET (n_distinct = 200);
ALTER TABLE entries ALTER seed_key SET (n_distinct = 1000);
ALTER TABLE feed_items ALTER subscription SET (n_distinct = 200);
ALTER TABLE links ALTER site SET (n_distinct = 1000);
ALTER TABLE placements ALTER cluster SET (n_distinct = 200),
    ALTER fingerprint SET (n_distinct = 200);
ALTER TABLE yields ALTER fingerprint SET (n_distinct = 200);

-- The same goes for shelves. An index takes no such count, but without statistics the planner
-- assumes 200 values. Restating the column's type rebuilds the indexes, which drops those they have.
ALTER TABLE entries ALTER space TYPE int;
ALTER INDEX entries_by_id ALTER 1 SET STATISTICS 0;
ALTER INDEX entries_by_added ALTER 1 SET STATISTICS 0;
ALTER INDEX entries_by_score ALTER 1 SET STATISTICS 0;
ALTER INDEX entries_by_title ALTER 1 SET STATISTICS 0;

-- Links pass through their first stages within seconds, so no count of them stays true. Where it
-- was nought, the planner would read an index of all the waiting links to find one of them.
ALTER TABLE links ALTER stage TYPE smallint, ALTER stage SET STATISTICS 0;
