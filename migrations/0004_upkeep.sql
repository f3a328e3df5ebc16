-- Upkeep, and launches that wait for room.

-- One row for each job.
CREATE TABLE jobs (
    name     TEXT PRIMARY KEY,
    began_at INTEGER NOT NULL,
    -- When it is due before its interval is over: a run was cut short, or part of one failed.
    retry_at INTEGER,
    -- Both as JSON: its last run, and every part of it that is failing.
    last     TEXT,
    setbacks TEXT NOT NULL DEFAULT '[]'
) STRICT;

-- Berth's own use of each resource, as JSON. Hourly for two days, then daily for 120.
CREATE TABLE trends (
    at      INTEGER PRIMARY KEY,
    figures TEXT NOT NULL
) STRICT;

-- A new task, or a session that is to be resumed. A row goes once it has started.
CREATE TABLE launches (
    task        TEXT UNIQUE REFERENCES tasks ON DELETE CASCADE,
    session     TEXT UNIQUE REFERENCES sessions ON DELETE CASCADE,
    request     TEXT NOT NULL,
    -- Why it will not start by itself.
    halted      TEXT,
    is_starting INTEGER NOT NULL DEFAULT 0,
    queued_at   INTEGER NOT NULL
) STRICT;

-- Cleared once git has confirmed that it has none under refs/berth/tasks/ID/.
ALTER TABLE tasks ADD COLUMN has_refs INTEGER NOT NULL DEFAULT 1;
-- The intent to delete what was set aside. From then on it cannot be restored.
ALTER TABLE worktrees ADD COLUMN is_purging INTEGER NOT NULL DEFAULT 0;

-- The latest time on record when it was removed, if the clock was then behind that.
ALTER TABLE worktrees ADD COLUMN clock_had_been INTEGER;

-- The folder under bin/ that its host runs from.
ALTER TABLE sessions ADD COLUMN build TEXT;
-- It was stopped because its task had passed a limit, so only the user resumes it.
ALTER TABLE sessions ADD COLUMN was_over_limit INTEGER NOT NULL DEFAULT 0;
-- The usage of its turns that have expired, which its next turn must not take for its own.
ALTER TABLE sessions ADD COLUMN expired_calls INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN expired_unpriced_calls INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN expired_cost INTEGER NOT NULL DEFAULT 0;

-- Counts a task's turns as they get their last snapshots, whatever the clock does.
ALTER TABLE turns ADD COLUMN settled INTEGER NOT NULL DEFAULT 0;

-- A comment whose prompt was cancelled is a draft, and stays one when that row goes.
CREATE TRIGGER cancelled_prompt_goes BEFORE DELETE ON prompts WHEN old.state = 'cancelled'
BEGIN
    UPDATE comments SET prompt = NULL WHERE prompt = old.id;
END;

CREATE INDEX sessions_unreported ON sessions (id) WHERE report IS NULL AND closed_at IS NULL;

-- Closed tasks stay for good, and no everyday list may have to read them.
CREATE INDEX tasks_by_name ON tasks (name);
CREATE INDEX worktrees_kept ON worktrees (task) WHERE kept_reason IS NOT NULL;
CREATE INDEX worktrees_set_aside ON worktrees (task) WHERE set_aside IS NOT NULL;
CREATE INDEX worktrees_by_path ON worktrees (path);
