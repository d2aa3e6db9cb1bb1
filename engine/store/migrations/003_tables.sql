-- The metro area of a table's opener when they opened it; empty if they had no home.
ALTER TABLE meals ADD COLUMN metro TEXT NOT NULL DEFAULT '';
-- A member's broad taste when they joined the table, as JSON.
ALTER TABLE seats ADD COLUMN taste TEXT NOT NULL DEFAULT '{}';

-- 0 if the member had been to the place on some unknown day before they rated it, so that the
-- rating stands for no visit.
ALTER TABLE ratings ADD COLUMN dated INTEGER NOT NULL DEFAULT 1;

-- A file's undated rows were given the time of their import, and nobody eats in two places in one
-- second. A whole hour may be one that the file gave to all its days.
UPDATE ratings SET dated = 0 WHERE given = 'import' AND (member, rated_at) IN (
    SELECT member, rated_at FROM ratings WHERE given = 'import' AND rated_at % 3600 <> 0
    GROUP BY member, rated_at HAVING count(*) > 1
);
