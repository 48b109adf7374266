-- +goose Up
ALTER TABLE conversations ADD COLUMN checks TEXT NOT NULL DEFAULT 'null'; -- JSON: the draft's latest results

CREATE TABLE grants (
    workspace TEXT NOT NULL,
    covers    TEXT NOT NULL, -- as `jarvis policy` prints it
    PRIMARY KEY (workspace, covers)
);
