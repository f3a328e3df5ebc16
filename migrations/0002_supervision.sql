-- What each session is doing, its prompts, and what it costs. Money is in billionths of a dollar.

-- What clients are told, and the state machine that it comes from. Both are JSON.
ALTER TABLE sessions ADD COLUMN activity TEXT;
ALTER TABLE sessions ADD COLUMN machine TEXT;
-- The number of the last entry of its host's journal that the machine has taken.
ALTER TABLE sessions ADD COLUMN applied INTEGER NOT NULL DEFAULT 0;

-- Of those that have ended, the newest 1,000 are kept.
CREATE TABLE prompts (
    id          TEXT PRIMARY KEY,
    session     TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    text        TEXT NOT NULL,
    -- queued, sent, running, finished, cancelled or in_doubt.
    state       TEXT NOT NULL,
    position    INTEGER NOT NULL,
    -- The user asked for it to go now, whatever is half typed.
    is_forced   INTEGER NOT NULL DEFAULT 0,
    -- Counts its sendings. The host takes each once.
    attempt     INTEGER NOT NULL DEFAULT 0,
    created_at  INTEGER NOT NULL,
    accepted_at INTEGER,
    -- How its turn ended, as a JSON object.
    ending      TEXT
) STRICT;

CREATE INDEX prompts_by_session ON prompts (session, state, position);

-- Kept for good. It grows by a row for each session, model and day, and outlives its sessions.
CREATE TABLE usage (
    id             INTEGER PRIMARY KEY,
    -- A session's id, or `import:AGENT:PLACE` for calls that no session of Berth's made.
    session        TEXT NOT NULL,
    provider       TEXT NOT NULL,
    model          TEXT NOT NULL,
    day            TEXT NOT NULL,
    agent          TEXT NOT NULL,
    project        TEXT,
    task           TEXT,
    input          INTEGER NOT NULL DEFAULT 0,
    cache_read     INTEGER NOT NULL DEFAULT 0,
    cache_write    INTEGER NOT NULL DEFAULT 0,
    output         INTEGER NOT NULL DEFAULT 0,
    calls          INTEGER NOT NULL DEFAULT 0,
    unpriced_calls INTEGER NOT NULL DEFAULT 0,
    cost           INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE UNIQUE INDEX usage_by_key ON usage (session, provider, model, day);
-- With every column, so that a year's report reads nothing else.
CREATE INDEX usage_by_day ON usage (
    day, project, task, agent, model, session, provider,
    input, cache_read, cache_write, output, calls, unpriced_calls, cost
);
CREATE INDEX usage_by_task ON usage (task);

-- An agent's own unit of history. A row goes 400 days after it was last read.
CREATE TABLE conversations (
    id              INTEGER PRIMARY KEY,
    format          TEXT NOT NULL,
    name            TEXT NOT NULL,
    -- The session that last had it open.
    session         TEXT,
    -- The row of its latest call, which dates what it reports.
    usage           INTEGER REFERENCES usage,
    counted_tokens  INTEGER NOT NULL DEFAULT 0,
    counted_cost    INTEGER NOT NULL DEFAULT 0,
    reported_tokens INTEGER NOT NULL DEFAULT 0,
    reported_cost   INTEGER NOT NULL DEFAULT 0,
    -- It repeats another's calls, so its own total includes that one's.
    is_fork         INTEGER NOT NULL DEFAULT 0,
    read_at         INTEGER NOT NULL,
    UNIQUE (format, name)
) STRICT;

CREATE INDEX conversations_with_more ON conversations (usage) WHERE reported_tokens > counted_tokens;

-- What has been counted for each call. A row goes 400 days after it was counted.
CREATE TABLE counted (
    format         TEXT NOT NULL,
    call           TEXT NOT NULL,
    usage          INTEGER NOT NULL,
    conversation   INTEGER NOT NULL,
    made_at        INTEGER NOT NULL,
    counted_at     INTEGER NOT NULL,
    input          INTEGER NOT NULL,
    cache_read     INTEGER NOT NULL,
    cache_write    INTEGER NOT NULL,
    cache_write_1h INTEGER NOT NULL,
    output         INTEGER NOT NULL,
    cost           INTEGER,
    PRIMARY KEY (format, call)
) STRICT, WITHOUT ROWID;

CREATE INDEX counted_by_age ON counted (counted_at);
CREATE INDEX counted_unpriced ON counted (usage) WHERE cost IS NULL;

-- Calls made until then may have been counted and forgotten, so none is counted anew.
CREATE TABLE counted_horizons (
    format TEXT PRIMARY KEY,
    until  INTEGER NOT NULL
) STRICT;

-- How far each has been read, as a JSON object. A row goes 400 days after it was last read.
CREATE TABLE transcripts (
    source   TEXT PRIMARY KEY,
    position TEXT NOT NULL,
    read_at  INTEGER NOT NULL
) STRICT;

-- One row for the day, and at most one for each project and task.
CREATE TABLE budgets (
    -- A project's or a task's id, or `day`.
    subject   TEXT PRIMARY KEY,
    own_limit INTEGER,
    -- The last state that the user was told of, with its period and limit.
    announced TEXT
) STRICT;
