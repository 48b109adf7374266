-- Each dialect has its own types for $KEY and $BYTES. Both are binary, so no collation or encoding touches them.
-- What may be too long for a key is known by its digest.
-- MySQL commits each statement by itself, so each must be safe to run again.

-- +goose Up
CREATE TABLE IF NOT EXISTS jarvis_conversations (
    workspace $KEY NOT NULL, -- a digest
    id        $KEY NOT NULL,
    seq       BIGINT NOT NULL,
    record    $BYTES NOT NULL,
    PRIMARY KEY (workspace, id)
);

CREATE TABLE IF NOT EXISTS jarvis_events (
    workspace    $KEY NOT NULL,
    conversation $KEY NOT NULL,
    seq          BIGINT NOT NULL,
    type         $KEY NOT NULL,
    event        $BYTES NOT NULL,
    PRIMARY KEY (workspace, conversation, seq),
    FOREIGN KEY (workspace, conversation) REFERENCES jarvis_conversations (workspace, id) ON DELETE CASCADE
);

CREATE TABLE IF NOT EXISTS jarvis_draft_files (
    workspace    $KEY NOT NULL,
    conversation $KEY NOT NULL,
    path         $KEY NOT NULL, -- a digest
    file         $BYTES NOT NULL,
    PRIMARY KEY (workspace, conversation, path),
    FOREIGN KEY (workspace, conversation) REFERENCES jarvis_conversations (workspace, id) ON DELETE CASCADE
);

CREATE TABLE IF NOT EXISTS jarvis_steps (
    checkout     $KEY NOT NULL, -- a digest
    number       BIGINT NOT NULL,
    workspace    $KEY NOT NULL,
    conversation $KEY NOT NULL,
    step         $BYTES NOT NULL,
    files        $BYTES NOT NULL, -- last, so that listing steps does not read it
    PRIMARY KEY (checkout, number),
    FOREIGN KEY (workspace, conversation) REFERENCES jarvis_conversations (workspace, id) ON DELETE CASCADE
);

CREATE TABLE IF NOT EXISTS jarvis_grants (
    checkout $KEY NOT NULL,
    digest   $KEY NOT NULL,
    covers   $BYTES NOT NULL,
    PRIMARY KEY (checkout, digest)
);

CREATE TABLE IF NOT EXISTS jarvis_todos (
    workspace $KEY NOT NULL,
    id        $KEY NOT NULL,
    todo      $BYTES NOT NULL,
    PRIMARY KEY (workspace, id)
);
