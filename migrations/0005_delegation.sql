-- Agent view, and tasks that agents have started.

-- How its agent was launched, as JSON: its view, whether it delegates, its model.
ALTER TABLE sessions ADD COLUMN options TEXT;

-- The agent that started it, and that one's task. The session's row may since have gone.
ALTER TABLE tasks ADD COLUMN parent_session TEXT;
ALTER TABLE tasks ADD COLUMN parent_task TEXT;
-- The task of the user's that it descends from, or the session if that had none.
ALTER TABLE tasks ADD COLUMN family TEXT;
ALTER TABLE tasks ADD COLUMN depth INTEGER NOT NULL DEFAULT 0;

CREATE INDEX tasks_by_parent_session ON tasks (parent_session) WHERE parent_session IS NOT NULL;
CREATE INDEX tasks_by_parent_task ON tasks (parent_task) WHERE parent_task IS NOT NULL;
CREATE INDEX tasks_open_by_family ON tasks (family) WHERE family IS NOT NULL AND state != 'closed';
