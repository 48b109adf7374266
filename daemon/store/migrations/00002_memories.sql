-- +goose Up
CREATE TABLE IF NOT EXISTS jarvis_memories (
    project  $KEY NOT NULL, -- a digest of the repository's identity, or the workspace's
    id       $KEY NOT NULL,
    revision BIGINT NOT NULL,
    memory   $BYTES NOT NULL,
    PRIMARY KEY (project, id),
    UNIQUE (project, revision)
);

-- Writers lock its one row, so revisions are committed in order, and a reader misses none.
CREATE TABLE IF NOT EXISTS jarvis_memory_clock (
    id       BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    PRIMARY KEY (id)
);
