-- The metro area of a table's opener when they opened it; empty if they had no home.
ALTER TABLE meals ADD COLUMN metro TEXT NOT NULL DEFAULT '';
-- A member's broad taste when they joined the table, as JSON.
ALTER TABLE seats ADD COLUMN taste TEXT NOT NULL DEFAULT '{}';
