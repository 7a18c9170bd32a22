-- Format 2. A released format is never edited: a change is a new format, with a migration.
-- A "place" is an address, or a path from the catalogue's folder that begins with "./".

PRAGMA application_id = 1684105586; -- "dair"

-- WHAT THE USER DECLARED

CREATE TABLE studies (
    id    INTEGER PRIMARY KEY,
    owner TEXT NOT NULL, -- JSON: its name, and its file's place and hash
    split TEXT           -- the split that it made, unless that was made again by hand
) STRICT;

CREATE TABLE sources (
    id          INTEGER PRIMARY KEY,
    study       INTEGER REFERENCES studies, -- none if it was added or fetched
    position    INTEGER NOT NULL,           -- among its like, a later one counts
    declaration TEXT NOT NULL               -- JSON: where, how it is read, what was given with it
) STRICT;

-- A source's metadata tables as they last stood, for when their files are gone.
CREATE TABLE metadata_tables (
    source   INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL,
    place    TEXT, -- none if it is built in
    bytes    BLOB NOT NULL,
    PRIMARY KEY (source, position)
) STRICT;

CREATE TABLE files (
    id       INTEGER PRIMARY KEY,
    place    TEXT,             -- with "!" before a zip's member; none if another file replaced it
    digest   TEXT NOT NULL,    -- SHA-256 of its bytes
    size     INTEGER,          -- of the file or its zip, to notice a change without reading it
    modified INTEGER,
    gone     INTEGER NOT NULL
) STRICT;

-- A text outlasts its file, so that its id and corrections are there if the file comes back.
CREATE TABLE texts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    file        INTEGER NOT NULL,
    number      INTEGER,       -- its place, if the file holds several
    member      TEXT,          -- its id in the file, or a hash of its markup
    standing    TEXT NOT NULL, -- "present", "gone" from its file, or "removed" by the user
    corrections TEXT NOT NULL, -- JSON
    carried     TEXT NOT NULL, -- JSON: what was given with it by a source that is not here
    copy_of     INTEGER,       -- the text whose corrections it gets, if that one goes
    reverted    TEXT NOT NULL  -- JSON: the fields that `dair set` reverted
) STRICT;

CREATE TABLE IF NOT EXISTS settings (
    name  TEXT PRIMARY KEY, -- "periods" and "study": the last run's; "home": this folder
    value TEXT NOT NULL     -- JSON
) STRICT;

-- The lock files whose corrections have been taken in, or came from here.
CREATE TABLE locks (
    place  TEXT PRIMARY KEY,
    digest TEXT NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS splits (
    name   TEXT PRIMARY KEY,
    design TEXT NOT NULL -- JSON: settings, groups, notes, and the texts left out
) STRICT;

-- No reference to `texts`: a split must be able to say that one of its texts is gone.
CREATE TABLE IF NOT EXISTS members (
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

-- Every reply as it was fetched, by the source's own address even if a mirror sent it.
CREATE TABLE IF NOT EXISTS downloads (
    address TEXT PRIMARY KEY,
    bytes   BLOB NOT NULL
) STRICT;

-- WHAT FOLLOWS FROM THAT AND THE FILES. `dair add` and `dair run` make it again.

-- A source's layer of metadata for one of its files.
CREATE TABLE layers (
    file   INTEGER NOT NULL,
    source INTEGER NOT NULL,
    name   TEXT NOT NULL,    -- its path from the folder or zip that was given
    depth  INTEGER NOT NULL, -- steps from the path that was given; the nearer source counts
    format TEXT,             -- if the source knows it
    found  TEXT NOT NULL,    -- JSON: what the source says
    given  TEXT NOT NULL,    -- JSON: what the user says
    PRIMARY KEY (file, source)
) STRICT, WITHOUT ROWID;

-- A text has a reading for each way in which its sources have it read.
CREATE TABLE readings (
    text     INTEGER NOT NULL,
    options  TEXT NOT NULL, -- JSON
    build    TEXT NOT NULL, -- a hash of the dair that read it
    format   TEXT NOT NULL,
    words    INTEGER NOT NULL,
    hash     TEXT NOT NULL, -- SHA-256 of the running text
    warnings TEXT NOT NULL, -- one to a line
    metadata TEXT NOT NULL, -- JSON
    depends_on_language INTEGER NOT NULL,
    PRIMARY KEY (text, options)
) STRICT, WITHOUT ROWID;

-- The bytes of files and their running texts, each held once.
CREATE TABLE contents (
    hash  TEXT PRIMARY KEY,
    bytes BLOB NOT NULL
) STRICT;

-- The latest findings of screening and results of studies.
CREATE TABLE cache (
    id    INTEGER PRIMARY KEY,
    kind  TEXT NOT NULL,
    key   TEXT NOT NULL, -- a hash of all that it depends on
    value TEXT NOT NULL, -- JSON
    UNIQUE (kind, key)
) STRICT;
