-- A members database of version 4, with a row in every table. Never change it.
BEGIN TRANSACTION;
CREATE TABLE authors (
    correction INTEGER PRIMARY KEY,
    member TEXT NOT NULL
);
INSERT INTO "authors" VALUES(1,'terminal:ann');
INSERT INTO "authors" VALUES(2,'terminal:ann');
CREATE TABLE clock (changed_at REAL);
INSERT INTO "clock" VALUES(1.79891367628098440166e+09);
CREATE TABLE "corrections" (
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
INSERT INTO "corrections" VALUES(1,'terminal:friends',NULL,'added','added','added-3c9e6cc92d','Lantern Noodles','5 Mill Ave','Juniper Bay',44.61734,-95.3108,'Juniper Bay','["Thai","Restaurants"]',2);
INSERT INTO "corrections" VALUES(2,'terminal:friends',NULL,'closed','demo','pier-4','Pier 4','847 Chandler Way','Juniper Bay',44.59709,-95.28876,'','[]',NULL);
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
    day TEXT NOT NULL,
    went INTEGER NOT NULL,
    stars REAL CHECK (stars BETWEEN 1 AND 5),
    note TEXT NOT NULL
);
INSERT INTO "diary" VALUES(1,'terminal:ann','demo','yayoi','Yayoi','','Juniper Bay',NULL,NULL,'2027-01-04',1,4.5,'Get the eel');
CREATE TABLE drafts (
    member TEXT PRIMARY KEY,
    token TEXT NOT NULL,
    body TEXT NOT NULL,
    created_at INTEGER NOT NULL
);
INSERT INTO "drafts" VALUES('terminal:ann','45d083bd','{"matched":[{"place":{"source":"demo","id":"pier-4","name":"Pier 4","address":"847 Chandler Way","city":"Juniper Bay","latitude":44.59709,"longitude":-95.28876},"stars":3.0,"rated_at":null,"candidates":[]}],"doubtful":[]}',1798863389);
CREATE TABLE erasures (at REAL PRIMARY KEY);
INSERT INTO "erasures" VALUES(1.7988633891737020016e+09);
CREATE TABLE meals (
    party TEXT PRIMARY KEY,
    member TEXT,
    server TEXT,
    channel TEXT NOT NULL,
    opened_at INTEGER NOT NULL,
    vetoed TEXT NOT NULL DEFAULT '[]',
    ballot TEXT NOT NULL DEFAULT '[]',
    poll TEXT NOT NULL DEFAULT '',
    winner TEXT,
    meal_at INTEGER NOT NULL DEFAULT 0,
    event TEXT NOT NULL DEFAULT '',
    asked INTEGER NOT NULL DEFAULT 0,
    metro TEXT NOT NULL DEFAULT ''
, mark TEXT NOT NULL DEFAULT '', called_off INTEGER NOT NULL DEFAULT 0, language TEXT NOT NULL DEFAULT '');
INSERT INTO "meals" VALUES('terminal:club:0a1b2c3d',NULL,'terminal:club','terminal',1798863389,'[]','[]','','{"source":"demo","id":"yayoi","name":"Yayoi"}',1798863389,'',0,'Juniper Bay','1a2b',0,'de');
CREATE TABLE members (
    member TEXT PRIMARY KEY,
    revision INTEGER NOT NULL DEFAULT 0,
    preferences TEXT NOT NULL DEFAULT '{}',
    trail TEXT NOT NULL DEFAULT '{}'
);
INSERT INTO "members" VALUES('terminal:ann',7617610086183338114,'{"home":{"label":"Downtown","metro":"Juniper Bay","latitude":44.618265,"longitude":-95.30972},"diets":["vegetarian"]}','{"server":"terminal:friends","seen_at":1798863389,"looked_at":["baan-som-tam","mali-thai-kitchen","dok-bua-thai-kitchen","galangal-thai","tamarind-thai","added-3c9e6cc92d","pho-88","cafe-marego","yayoi"]}');
CREATE TABLE posts (
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    server TEXT NOT NULL,
    channel TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    tried_at INTEGER,
    PRIMARY KEY (kind, subject)
);
INSERT INTO "posts" VALUES('question','terminal:club:0a1b2c3d','terminal:club','terminal',1798870589,NULL);
CREATE TABLE ratings (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    member TEXT NOT NULL,
    source TEXT NOT NULL,
    place_id TEXT NOT NULL,
    name TEXT NOT NULL,
    address TEXT NOT NULL,
    city TEXT NOT NULL,
    latitude REAL,
    longitude REAL,
    stars REAL NOT NULL CHECK (stars BETWEEN 1 AND 5),
    given TEXT NOT NULL,
    rated_at INTEGER NOT NULL,
    predicted REAL,
    average REAL,
    replaced_by INTEGER,
    visit INTEGER,
    visit_stars REAL
, dated INTEGER NOT NULL DEFAULT 1);
INSERT INTO "ratings" VALUES(1,'terminal:ann','demo','yayoi','Yayoi','664 Main St','Juniper Bay',44.61756,-95.30758,4.0,'terminal',1798863389,4.34211821835087175003e+00,4.5,2,NULL,NULL,1);
INSERT INTO "ratings" VALUES(2,'terminal:ann','demo','yayoi','Yayoi','664 Main St','Juniper Bay',44.61756,-95.30758,5.0,'terminal',1798863389,4.34211821835087,4.5,NULL,NULL,NULL,1);
INSERT INTO "ratings" VALUES(3,'terminal:ann','demo','cafe-marego','Café Marégo','1485 Observatory Rd','Juniper Bay',44.63964,-95.31293,3.5,'terminal',1798863389,4.10040600651774944651e+00,4.0,NULL,NULL,NULL,0);
CREATE TABLE seats (
    party TEXT NOT NULL,
    member TEXT NOT NULL,
    nickname TEXT NOT NULL,
    joined_at INTEGER NOT NULL, joined INTEGER NOT NULL DEFAULT 1, predicted REAL,
    taste TEXT NOT NULL DEFAULT '{}',
    PRIMARY KEY (party, member)
);
INSERT INTO "seats" VALUES('terminal:friends:16c584bd','terminal:ann','ann',1798863389,1,NULL,'{"usual":0.25,"cuisines":{"Thai":0.5}}');
CREATE TABLE servers (
    server TEXT PRIMARY KEY,
    revision INTEGER NOT NULL DEFAULT 0,
    area TEXT,
    units TEXT NOT NULL DEFAULT 'km'
, weekly TEXT, language TEXT NOT NULL DEFAULT '');
INSERT INTO "servers" VALUES('terminal:friends',-1890208650270740702,'{"label":"Juniper Bay","metro":"Juniper Bay","latitude":44.62129,"longitude":-95.30706}','mi',NULL,'fr');
CREATE TABLE sharing (
    server TEXT NOT NULL,
    member TEXT NOT NULL,
    nickname TEXT NOT NULL,
    PRIMARY KEY (server, member)
) WITHOUT ROWID;
INSERT INTO "sharing" VALUES('terminal:friends','terminal:ann','ann');
CREATE TABLE wants (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    member TEXT NOT NULL,
    source TEXT NOT NULL,
    place_id TEXT NOT NULL,
    name TEXT NOT NULL,
    address TEXT NOT NULL,
    city TEXT NOT NULL,
    latitude REAL,
    longitude REAL,
    UNIQUE (member, place_id, name)
);
INSERT INTO "wants" VALUES(1,'terminal:ann','demo','pho-88','Pho 88','598 Kiln Rd','Juniper Bay',44.61598,-95.34642);
CREATE INDEX ratings_by_member ON ratings (member, replaced_by);
CREATE INDEX ratings_by_place ON ratings (place_id, name);
CREATE INDEX sharing_by_member ON sharing (member);
CREATE INDEX authors_by_member ON authors (member);
CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    UPDATE clock SET changed_at = (julianday('now') - 2440587.5) * 86400;
END;
CREATE TRIGGER rating_changed AFTER UPDATE ON ratings BEGIN
    UPDATE clock SET changed_at = (julianday('now') - 2440587.5) * 86400;
END;
CREATE TRIGGER rating_removed AFTER DELETE ON ratings BEGIN
    UPDATE clock SET changed_at = (julianday('now') - 2440587.5) * 86400;
END;
CREATE INDEX diary_by_member ON diary (member);
CREATE INDEX meals_by_server ON meals (server) WHERE winner IS NOT NULL;
CREATE INDEX corrections_by_server ON corrections (server);
CREATE INDEX corrections_by_member ON corrections (member);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('ratings',4);
INSERT INTO "sqlite_sequence" VALUES('wants',1);
INSERT INTO "sqlite_sequence" VALUES('corrections',2);
INSERT INTO "sqlite_sequence" VALUES('diary',1);
COMMIT;
PRAGMA user_version = 4;
