-- Turns, review, landing, and removals that can be undone. A tree or commit is an id of git's.

-- What is wrong with its folder, as last seen.
ALTER TABLE tasks ADD COLUMN damage TEXT;
ALTER TABLE tasks ADD COLUMN notes TEXT NOT NULL DEFAULT '[]';
-- Both as JSON: how its setup stands, and the launch that waits for that.
ALTER TABLE tasks ADD COLUMN setup TEXT;
ALTER TABLE tasks ADD COLUMN waiting_agent TEXT;
-- Null once it is closed.
ALTER TABLE tasks ADD COLUMN first_port INTEGER;
ALTER TABLE tasks ADD COLUMN changes TEXT;

CREATE UNIQUE INDEX tasks_by_port ON tasks (first_port) WHERE first_port IS NOT NULL;

-- The kind of script that it runs, if it does.
ALTER TABLE sessions ADD COLUMN script TEXT;

ALTER TABLE worktrees DROP COLUMN removing;
-- Where Berth began the branch. Null for a branch that was there before.
ALTER TABLE worktrees ADD COLUMN branch_start TEXT;
-- The folder that holds it while it is removed. Without removed_at, the intent to move it there.
ALTER TABLE worktrees ADD COLUMN set_aside TEXT;
ALTER TABLE worktrees ADD COLUMN deletes_branch INTEGER NOT NULL DEFAULT 0;
-- The intent to bring it back.
ALTER TABLE worktrees ADD COLUMN is_restoring INTEGER NOT NULL DEFAULT 0;

UPDATE worktrees SET branch_start = base_commit;

-- Number 0 is the task's beginning, and a task without it has no repository. The refs under
-- refs/berth/tasks/TASK/turns/NUMBER/ keep the trees.
CREATE TABLE turns (
    task           TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    number         INTEGER NOT NULL,
    kind           TEXT NOT NULL,
    session        TEXT,
    prompt         TEXT,
    started_at     INTEGER NOT NULL,
    ended_at       INTEGER,
    ending         TEXT,
    -- The snapshot that is yet to be taken: start or end.
    due            TEXT,
    -- Until then its agent waits for the first.
    held_until     INTEGER NOT NULL DEFAULT 0,
    start_tree     TEXT,
    end_tree       TEXT,
    changes        TEXT,
    left_out       TEXT NOT NULL DEFAULT '[]',
    caveat         TEXT,
    calls          INTEGER NOT NULL DEFAULT 0,
    unpriced_calls INTEGER NOT NULL DEFAULT 0,
    cost           INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (task, number)
) STRICT;

CREATE INDEX turns_due ON turns (task) WHERE due IS NOT NULL;
CREATE INDEX turns_by_session ON turns (session);

INSERT INTO turns (task, number, kind, started_at, ended_at, end_tree)
SELECT task, 0, 'marked', created_at, created_at, base_commit FROM worktrees JOIN tasks ON id = task;

-- The last look at an open task, as JSON, and the files in which it conflicts with another task or,
-- with none, with its base.
CREATE TABLE surveys (
    task   TEXT PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    survey TEXT NOT NULL
) STRICT;

CREATE TABLE clashes (
    task  TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    other TEXT REFERENCES tasks ON DELETE CASCADE,
    files TEXT NOT NULL
) STRICT;

CREATE INDEX clashes_by_task ON clashes (task);
CREATE INDEX clashes_by_other ON clashes (other);

-- These three go when the task's worktree is removed, but for comments that were never sent.
CREATE TABLE reviews (
    task        TEXT PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    tree        TEXT NOT NULL,
    reviewed_at INTEGER NOT NULL
) STRICT;

CREATE TABLE viewed (
    task TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    path TEXT NOT NULL,
    -- Empty for a deleted file.
    blob TEXT NOT NULL,
    PRIMARY KEY (task, path)
) STRICT, WITHOUT ROWID;

CREATE TABLE comments (
    id     TEXT PRIMARY KEY,
    task   TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    -- The lines that it was written on, as JSON.
    anchor TEXT NOT NULL,
    text   TEXT NOT NULL,
    -- The prompt that took it to the agent. That row may since have gone.
    prompt TEXT
) STRICT;

CREATE INDEX comments_by_task ON comments (task);

-- The newest 20 for each project and kind.
CREATE TABLE approvals (
    project TEXT NOT NULL,
    kind    TEXT NOT NULL,
    command TEXT NOT NULL,
    UNIQUE (project, kind, command)
) STRICT;

-- Of a task's attempts that left no commit on the base, only the last is kept.
CREATE TABLE landings (
    id      TEXT PRIMARY KEY,
    task    TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    -- Both as JSON: what clients are told, and the commits of the move, set before it is made.
    landing TEXT NOT NULL,
    move    TEXT
) STRICT;

CREATE INDEX landings_by_task ON landings (task);
