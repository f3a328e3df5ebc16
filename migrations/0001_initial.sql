-- Times are milliseconds since 1970. Lists are JSON arrays.

CREATE TABLE projects (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    path       TEXT NOT NULL UNIQUE,
    created_at INTEGER NOT NULL,
    -- Taken off the list. The row stays for its closed tasks.
    removed_at INTEGER
) STRICT;

CREATE TABLE tasks (
    id         TEXT PRIMARY KEY,
    project    TEXT NOT NULL REFERENCES projects,
    name       TEXT NOT NULL,
    -- creating, open, closing or closed. The two in -ing record an intent, which a core that
    -- starts takes back or carries through.
    state      TEXT NOT NULL,
    prompt     TEXT,
    created_at INTEGER NOT NULL,
    closed_at  INTEGER
) STRICT;

CREATE UNIQUE INDEX tasks_open_by_name ON tasks (project, name) WHERE state != 'closed';

-- A task with none runs in its project's own folder.
CREATE TABLE worktrees (
    task         TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    project      TEXT NOT NULL REFERENCES projects,
    path         TEXT NOT NULL,
    branch       TEXT NOT NULL,
    base         TEXT NOT NULL,
    base_commit  TEXT NOT NULL,
    kept_by_user INTEGER NOT NULL DEFAULT 0,
    -- Why it is still on disk after its task closed.
    kept_reason  TEXT,
    -- It was found to hold nothing to lose, and git has been asked to delete it.
    removing     INTEGER NOT NULL DEFAULT 0,
    removed_at   INTEGER,
    PRIMARY KEY (task, project)
) STRICT;

CREATE UNIQUE INDEX worktrees_on_disk ON worktrees (path) WHERE removed_at IS NULL;

CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    task       TEXT REFERENCES tasks,
    name       TEXT NOT NULL,
    agent      TEXT,
    argv       TEXT NOT NULL,
    cwd        TEXT NOT NULL,
    timeout_ms INTEGER,
    -- Names of variables, never their values: those given by hand, and those held back.
    given      TEXT NOT NULL,
    withheld   TEXT NOT NULL,
    position   INTEGER NOT NULL,
    -- starting (an intent, shown to nobody), running, exited or interrupted.
    status     TEXT NOT NULL,
    -- Until the host is known to be gone.
    has_host   INTEGER NOT NULL DEFAULT 1,
    pid        INTEGER,
    host_pid   INTEGER,
    exit_code  INTEGER,
    signal     INTEGER,
    timed_out  INTEGER NOT NULL DEFAULT 0,
    -- It ended because a stop was asked for.
    stopped    INTEGER NOT NULL DEFAULT 0,
    -- Other processes of the session outlived its program.
    lingering  INTEGER NOT NULL DEFAULT 0,
    -- Survivors and spared processes, as a JSON object.
    report     TEXT,
    created_at INTEGER NOT NULL,
    ended_at   INTEGER,
    -- Set before the stop is sent, so with has_host it records the intent to stop.
    closed_at  INTEGER
) STRICT;

CREATE INDEX sessions_with_host ON sessions (position) WHERE has_host;
CREATE INDEX sessions_by_task ON sessions (task);
CREATE INDEX sessions_by_position ON sessions (position);

-- As JSON: one row each for the window's layout, its palette, and the last readable settings.
CREATE TABLE window_state (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
