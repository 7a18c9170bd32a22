-- Format 1. A released format is never edited: a change is a new migration.

PRAGMA application_id = 1684105586; -- "dair"

CREATE TABLE texts (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    origin   TEXT NOT NULL UNIQUE, -- path or address, with #n for a member of a teiCorpus
    file     TEXT NOT NULL,        -- the origin without the member
    name     TEXT NOT NULL,
    format   TEXT NOT NULL,
    words    INTEGER NOT NULL,
    hash     TEXT NOT NULL,        -- SHA-256 of the running text
    reading  TEXT NOT NULL,        -- hash of the bytes, the reader's version and its options
    warnings TEXT NOT NULL         -- one to a line
) STRICT;
CREATE INDEX texts_by_file ON texts (file);

-- Large values stand apart, so that listing texts does not read them.
CREATE TABLE bodies (
    text INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    body TEXT NOT NULL
) STRICT;

-- A local file's bytes, held by its first text. Absent where they equal the body.
CREATE TABLE originals (
    text  INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    bytes BLOB NOT NULL
) STRICT;

-- Every reply as it was fetched, by the source's own address even if a mirror sent it.
CREATE TABLE downloads (
    address TEXT PRIMARY KEY,
    bytes   BLOB NOT NULL
) STRICT;

CREATE TABLE fields (
    text     INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    field    TEXT NOT NULL,
    basis    INTEGER NOT NULL, -- 0 inferred, 1 source, 2 user, 3 correction; the highest counts
    value    TEXT NOT NULL,    -- empty for "unknown"
    evidence TEXT NOT NULL,
    PRIMARY KEY (text, field, basis)
) STRICT, WITHOUT ROWID;

-- What screening found. It can always be computed again from the texts.
CREATE TABLE findings (
    text      INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    screening TEXT NOT NULL, -- hash of all the texts that were screened together
    found     TEXT NOT NULL  -- JSON
) STRICT;

-- A study's last measurements. They too can be computed again.
CREATE TABLE results (
    study  TEXT PRIMARY KEY,
    recipe TEXT NOT NULL, -- hash of the split, rules and method
    result TEXT NOT NULL  -- JSON
) STRICT;

-- Under `periods`, the scheme of the last study, so that other commands see its groups.
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE splits (
    name   TEXT PRIMARY KEY,
    design TEXT NOT NULL -- JSON: settings, groups, notes, and the texts left out
) STRICT;

-- No reference to `texts`: a split must be able to say that one of its texts is gone.
CREATE TABLE members (
    split    TEXT NOT NULL REFERENCES splits ON DELETE CASCADE,
    position INTEGER NOT NULL,
    text     INTEGER NOT NULL,
    name     TEXT NOT NULL,
    grouping INTEGER NOT NULL, -- index into the design's groups
    part     TEXT NOT NULL,
    words    INTEGER NOT NULL,
    hash     TEXT NOT NULL,    -- of the running text
    labels   TEXT NOT NULL,    -- hash of the fields that the split relied on
    omitted  TEXT NOT NULL,    -- JSON: byte ranges of the foreign passages left out
    PRIMARY KEY (split, position)
) STRICT, WITHOUT ROWID;
