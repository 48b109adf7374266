-- +goose Up
CREATE TABLE conversations (
    id          TEXT PRIMARY KEY,
    workspace   TEXT NOT NULL,
    title       TEXT NOT NULL,
    origin_path TEXT NOT NULL,
    origin_line INTEGER NOT NULL,
    prompted    BIGINT NOT NULL, -- Unix nanoseconds
    drafted     BIGINT NOT NULL, -- Unix nanoseconds, or 0
    branch      TEXT NOT NULL
);
CREATE INDEX conversations_by_workspace ON conversations (workspace);

CREATE TABLE events (
    conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    seq          BIGINT NOT NULL,
    event        TEXT NOT NULL, -- JSON, as clients receive it
    PRIMARY KEY (conversation, seq)
);

CREATE TABLE draft_files (
    conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    path         TEXT NOT NULL,
    file         TEXT NOT NULL, -- JSON: the base and the hunks
    PRIMARY KEY (conversation, path)
);

CREATE TABLE steps (
    workspace    TEXT NOT NULL,
    number       BIGINT NOT NULL,
    conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    step         TEXT NOT NULL, -- JSON
    files        TEXT NOT NULL, -- JSON: a list of what draft_files holds; last, so that listing steps does not read it
    PRIMARY KEY (workspace, number)
);
