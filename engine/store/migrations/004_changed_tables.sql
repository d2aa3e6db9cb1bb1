-- Once a table has been changed in words, a short checksum of its search. It tells the buttons that
-- carry that search from older ones.
ALTER TABLE meals ADD COLUMN mark TEXT NOT NULL DEFAULT '';
ALTER TABLE meals ADD COLUMN called_off INTEGER NOT NULL DEFAULT 0;

-- The codes of a server's language, and of the one in which a table was opened. Empty for none.
ALTER TABLE servers ADD COLUMN language TEXT NOT NULL DEFAULT '';
ALTER TABLE meals ADD COLUMN language TEXT NOT NULL DEFAULT '';
