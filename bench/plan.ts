/** How much each benchmark does. */
export const FULL = {
  floodMegabytes: 64,
  floods: 5,
  /** Each is 100 keys, or 40 to another machine. */
  echoRounds: 5,
  sessions: 25,
  cycles: 200,
  idleSeconds: 10,
  attaches: 15,
  searches: 11,
  /** How often each task is visited in the window. */
  laps: 3,
  interrupts: 11,
  newTasks: 21,
  launches: 11,
  transcriptMegabytes: 1000,
  imports: 3,
  hooks: 200,
  statusReports: 40,
  /** On each day of a year. */
  conversationsPerDay: 40,
  costViews: 15,
  /** Each has 1,000 bytes. */
  conversationEvents: 100_000,
  conversationViews: 5,
  wakes: 11,
  /** Each has 30 steps. */
  agentTasks: 5,
  /** Each has 50 changed lines. */
  diffFiles: 1000,
  diffViews: 9,
  snapshotFiles: 100_000,
  snapshots: 11,
  hiddenSeconds: 60,
  remoteIdleSeconds: 60,
  leftoverFolders: 500,
  closedSessions: 10_000,
};

export type Plan = typeof FULL;

/** Shows that the benchmarks work. The targets were not set for these sizes. */
export const QUICK: Plan = {
  floodMegabytes: 8,
  floods: 1,
  echoRounds: 1,
  sessions: 5,
  cycles: 10,
  idleSeconds: 2,
  attaches: 3,
  searches: 3,
  laps: 2,
  interrupts: 3,
  newTasks: 3,
  launches: 1,
  transcriptMegabytes: 30,
  imports: 1,
  hooks: 20,
  statusReports: 6,
  conversationsPerDay: 4,
  costViews: 3,
  conversationEvents: 5000,
  conversationViews: 1,
  wakes: 3,
  agentTasks: 1,
  diffFiles: 100,
  diffViews: 1,
  snapshotFiles: 2000,
  snapshots: 3,
  hiddenSeconds: 10,
  remoteIdleSeconds: 12,
  leftoverFolders: 20,
  closedSessions: 200,
};
