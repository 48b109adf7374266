-- +goose Up
CREATE TABLE conversations (
    id          TEXT PRIMARY KEY,
    workspace   TEXT NOT NULL,
    title       TEXT NOT NULL,
    origin_path TEXT NOT NULL,
    origin_line INTEGER NOT NULL,
    prompted    BIGINT NOT NULL, -- Unix nanoseconds
    drafted     BIGINT NOT NULL  -- Unix nanoseconds, or 0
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
