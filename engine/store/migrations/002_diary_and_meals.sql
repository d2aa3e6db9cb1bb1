-- A member's visits and notes. A rating of a place that has no visit here is their first visit to
-- it, on the day that it was given, so the ratings of version 1 need no rows.
CREATE TABLE diary (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    member TEXT NOT NULL,
    source TEXT NOT NULL,
    place_id TEXT NOT NULL,
    name TEXT NOT NULL,
    address TEXT NOT NULL,
    city TEXT NOT NULL,
    latitude REAL,
    longitude REAL,
    -- YYYY-MM-DD, on the member's own calendar.
    day TEXT NOT NULL,
    -- 0 for a note alone.
    went INTEGER NOT NULL,
    stars REAL CHECK (stars BETWEEN 1 AND 5),
    note TEXT NOT NULL
);
CREATE INDEX diary_by_member ON diary (member);

-- The visit that a rating scored, and the stars that undoing the rating gives back to it.
ALTER TABLE ratings ADD COLUMN visit INTEGER;
ALTER TABLE ratings ADD COLUMN visit_stars REAL;

-- A `!pick` table, and the meal that it leads to. Its search is not stored.
CREATE TABLE meals (
    party TEXT PRIMARY KEY,
    -- Set for a table in a direct message, which is erased with its owner.
    member TEXT,
    server TEXT,
    -- Where the bot may post about it; empty if nowhere.
    channel TEXT NOT NULL,
    opened_at INTEGER NOT NULL,
    -- The ids of the places that are off its list.
    vetoed TEXT NOT NULL DEFAULT '[]',
    -- Snapshots of the places in its poll, and the id of the poll's message.
    ballot TEXT NOT NULL DEFAULT '[]',
    poll TEXT NOT NULL DEFAULT '',
    winner TEXT,
    meal_at INTEGER NOT NULL DEFAULT 0,
    -- The id of its scheduled event.
    event TEXT NOT NULL DEFAULT '',
    asked INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX meals_by_server ON meals (server) WHERE winner IS NOT NULL;

-- 0 for someone who has only been invited.
ALTER TABLE seats ADD COLUMN joined INTEGER NOT NULL DEFAULT 1;
-- Their prediction for the winner, from before the meal.
ALTER TABLE seats ADD COLUMN predicted REAL;

ALTER TABLE servers ADD COLUMN weekly TEXT;

-- Messages that the bot owes a channel.
CREATE TABLE posts (
    -- result or question, of the meal whose party is the subject; or weekly, of the server.
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    server TEXT NOT NULL,
    channel TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    -- Set before it is first sent: from then on it may be in the channel already.
    tried_at INTEGER,
    PRIMARY KEY (kind, subject)
);

-- A correction may now fill in a place of the catalogue. SQLite cannot alter a CHECK.
CREATE TABLE new_corrections (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    server TEXT,
    member TEXT,
    kind TEXT NOT NULL CHECK (kind IN ('added', 'closed', 'edited')),
    source TEXT NOT NULL,
    place_id TEXT NOT NULL,
    name TEXT NOT NULL,
    address TEXT NOT NULL,
    city TEXT NOT NULL,
    latitude REAL,
    longitude REAL,
    metro TEXT NOT NULL,
    categories TEXT NOT NULL,
    price INTEGER,
    CHECK ((server IS NULL) <> (member IS NULL))
);
UPDATE sqlite_sequence SET name = 'new_corrections' WHERE name = 'corrections';
INSERT INTO new_corrections SELECT * FROM corrections;
DROP TABLE corrections;
ALTER TABLE new_corrections RENAME TO corrections;
CREATE INDEX corrections_by_server ON corrections (server);
CREATE INDEX corrections_by_member ON corrections (member);
