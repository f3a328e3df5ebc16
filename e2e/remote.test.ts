// Another machine through the `berth` command, over a real ssh and with no window.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import * as v from "valibot";

import { Api } from "./harness/api.ts";
import { binary } from "./harness/binaries.ts";
import type { Cli, NewTask } from "./harness/cli.ts";
import { isRunning, untilGone, withDescendants } from "./harness/processes.ts";
import { findProgram, type Sandbox } from "./harness/sandbox.ts";
import { filesWith } from "./harness/secrets.ts";
import { OnTerminal, refusal } from "./harness/ssh-commands.ts";
import { listeningPorts } from "./harness/ssh-ports.ts";
import { Remote, remoteTest } from "./harness/ssh.ts";
import { installStandIn } from "./harness/stand-in.ts";
import { eventually } from "./harness/waiting.ts";
import { readIn } from "./harness/work.ts";

const CLAUDE = ["--agent", "claude"];
const SECRET = "kept-on-the-laptop";
/** Shell code with which an agent waits for the test. */
const UNTIL_GO = "until [ -e ~/go ]; do sleep 0.05; done";

const Spent = v.object({ input: v.number(), calls: v.number() });
const Usage = v.object({
  totals: Spent,
  machines: v.optional(
    v.array(v.object({ machine: v.string(), usage: Spent, is_current: v.boolean() })),
  ),
});
const Waiting = v.object({
  id: v.string(),
  activity: v.object({ state: v.string(), request: v.object({ id: v.string() }) }),
});
const Prompt = v.object({ text: v.string(), state: v.string() });
const Job = v.object({ job: v.string(), result: v.string() });

/** An agent in the project "shop". Each that starts notes its pid in `~/agents`. */
async function startAgent(sandbox: Sandbox, berth: Cli): Promise<NewTask> {
  installStandIn(sandbox, "echo $$ >> ~/agents");
  await sandbox.repository("shop");
  const task = await berth.newTask("shop", "login", CLAUDE);
  await berth.shows(task.session, /^>/);
  return task;
}

async function assertRunsAProgram({ berth, sandbox }: Remote): Promise<void> {
  assert.equal((await berth.run("run", "--", "sh", "-c", "echo $HOME")).trim(), sandbox.home);
}

function attach(sandbox: Sandbox, session: string): OnTerminal {
  return new OnTerminal(sandbox, "--on", "box", "attach", session);
}

/** That something is not done takes time to show. A machine that is tried again is the clock. */
async function untilAnotherIsRetried(sandbox: Sandbox): Promise<void> {
  const other = await Remote.start(sandbox, { name: "away" });
  try {
    other.network.cut();
    assert.match(await refusal(other.add()), /unreachable/);
    await eventually(() => assert.ok(other.network.connections >= 4, "it is not tried again"));
  } finally {
    await other.dispose();
  }
}

remoteTest("a whole task is done on another machine", {}, async (scene, remote) => {
  const { berth, sandbox } = remote;
  await remote.add();
  const { id, session, worktree } = await startAgent(sandbox, berth);
  assert.ok(worktree.startsWith(sandbox.home), worktree);
  assert.deepEqual(await scene.berth.tasks(), []);

  const terminal = attach(scene.sandbox, session);
  await terminal.answer(/>/, "echo typed-$((6 * 7)); spend typed 200");
  await terminal.shows(/typed-42/);
  await berth.run("wait", session, "--idle");

  await berth.run("prompt", session, "asks; echo one > first.txt; spend first 1000");
  const waiting = await eventually(async () => {
    const [first] = await berth.json(v.array(Waiting), "inbox", "--json");
    return first ?? assert.fail("nothing waits");
  });
  assert.equal(waiting.id, session);
  const second = berth.run("prompt", session, "echo two > second.txt; spend second 30", "--wait");
  await eventually(async () => {
    const queue = await berth.json(v.array(Prompt), "queue", session, "--json");
    assert.equal(queue.find(({ text }) => text.includes("second"))?.state, "queued");
  });
  await berth.run("approve", waiting.activity.request.id);
  await second;

  const diff = await berth.run("turn", "diff", id, "3");
  assert.match(diff, /second\.txt[^]*^\+two$/m);
  assert.doesNotMatch(diff, /first\.txt/);
  await berth.run("task", "land", id);
  const shop = join(sandbox.home, "shop");
  assert.deepEqual([readIn(shop, "first.txt"), readIn(shop, "second.txt")], ["one\n", "two\n"]);

  const { totals } = await berth.json(Usage, "usage", "--json", "--task", id);
  assert.deepEqual(totals, { input: 1230, calls: 3 });
  assert.match(await berth.run("doctor", "--json"), new RegExp(id));
  await berth.run("task", "close", id);
  assert.ok(!existsSync(worktree));

  sandbox.configure("upkeep = { turn_days = 0 }");
  await eventually(async () => {
    const jobs = await berth.json(v.array(Job), "gc", "--json");
    assert.equal(jobs.find(({ job }) => job === "turns")?.result, "done");
  });
});

remoteTest("one ssh carries every client, and no port is opened", {}, async (scene, remote) => {
  const { berth, network, server } = remote;
  await remote.add();
  const names = ["ann", "bob", "cy", "di", "ed", "flo"];
  const greet = (name: string) => berth.start("--", "sh", "-c", `echo I am ${name}; ${UNTIL_GO}`);
  const sessions = await Promise.all(names.map(greet));
  const waits = Promise.all(sessions.map((session) => berth.run("wait", session)));
  for (const [index, terminal] of sessions.map((id) => attach(scene.sandbox, id)).entries()) {
    await terminal.shows(new RegExp(`I am ${names[index]}`));
  }
  const everyProcess = [remote.sandbox, server, scene.sandbox].flatMap((it) => it.processes());
  assert.deepEqual(listeningPorts(everyProcess), []);
  remote.sandbox.write("go", "");
  await waits;
  assert.deepEqual([network.connections, server.logins], [1, 1]);
});

remoteTest("a shutdown here ends the link and nothing there", {}, async (scene, remote) => {
  await remote.add();
  await remote.berth.start("--", "cat");
  const sessions = await remote.berth.sessions();
  const link = withDescendants(remote.linkPid());
  assert.ok((await scene.berth.status()).pids.includes(remote.linkPid()));
  await scene.berth.run("shutdown");
  await untilGone(...link, ...remote.server.processes());
  assert.deepEqual(await remote.berth.sessions(), sessions);

  const next = withDescendants(remote.linkPid());
  await scene.berth.run("machine", "rm", "box");
  await untilGone(...next);
  assert.match(await refusal(remote.berth.sessions()), /box/);
  assert.deepEqual(await remote.there.berth.sessions(), sessions);
});

remoteTest("a refused key is not tried again", { refusesKey: true }, async (scene, remote) => {
  assert.match(await refusal(remote.add()), /Permission denied/);
  assert.match((await remote.until("refused")).error.message, /Permission denied/);
  await untilAnotherIsRetried(scene.sandbox);
  assert.equal(remote.network.connections, 1);

  remote.acceptKey();
  await scene.berth.run("machine", "connect", "box");
  await assertRunsAProgram(remote);
});

remoteTest("a changed host key is refused, and stays so", {}, async (scene, remote) => {
  const { network, server } = remote;
  await remote.add();
  const known = readFileSync(remote.knownHosts, "utf8");
  server.changeHostKey();
  network.cut();
  network.restore();
  assert.match((await remote.until("refused")).error.message, /host key/i);
  await untilAnotherIsRetried(scene.sandbox);
  assert.equal(network.connections, 2);

  // Not even someone at a terminal is offered a way round it.
  await new OnTerminal(scene.sandbox, "machine", "connect", "box").exitsWith(1);
  assert.match(await refusal(remote.berth.sessions()), /host key/i);
  assert.equal(server.logins, 1);
  const now = readFileSync(remote.knownHosts, "utf8");
  assert.equal(now.replace(/^away .*\n/m, ""), known);
});

remoteTest(
  "a new host key and a passphrase are asked about on the terminal",
  { hostKey: "unknown", passphrase: SECRET },
  async ({ sandbox }, remote) => {
    await refusal(remote.add());
    assert.equal(readFileSync(remote.knownHosts, "utf8"), "");

    const terminal = new OnTerminal(sandbox, "machine", "connect", "box");
    await terminal.answer(/SHA256:[^]*continue connecting/, "yes");
    await terminal.answer(/passphrase for key/, SECRET);
    await terminal.exitsWith(0);
    assert.equal(readFileSync(remote.knownHosts, "utf8"), `box ${remote.server.hostKey}\n`);
    await assertRunsAProgram(remote);
    assert.ok(!terminal.output.includes(SECRET), "the passphrase was echoed");
    assert.deepEqual(await filesWith(SECRET, sandbox.home), []);
  },
);

remoteTest(
  "a banner and a talkative shell do not get in the way",
  { banner: "Permission denied to all but staff.\n" },
  async ({ sandbox }, remote) => {
    const noise = String.raw`seq 5000; echo oops >&2; printf '\0\377\e[1m{"Ok": no newline'`;
    remote.sandbox.write(".bashrc", `[[ -z $SSH_CLIENT || -e ~/quiet ]] || { ${noise}; }\n`);
    assert.match(await sandbox.run(join(sandbox.bin, "ssh"), ["box", "true"]), /no newline$/);
    await remote.add();
    await assertRunsAProgram(remote);

    // The banner's words must not pass for the reason that the link ended.
    remote.network.cut();
    await remote.until("unreachable");
    remote.network.restore();
    await remote.until("connected");
  },
);

remoteTest("any command can stand in for ssh", {}, async ({ sandbox }, remote) => {
  const variables = Object.entries(remote.sandbox.env).map(([name, it]) => `'${name}=${it}'`);
  const enter = `[ "$1" = "my pod" ] && shift && exec env -i ${variables.join(" ")} "$@"`;
  sandbox.script("enter", enter);
  const { command } = await remote.add("--", "enter", "my pod");
  assert.deepEqual(command, ["enter", "my pod"]);
  await assertRunsAProgram(remote);
  assert.equal(remote.network.connections, 0);
});

remoteTest("a changed command leads to its own machine at once", {}, async (scene, remote) => {
  const other = await Remote.start(scene.sandbox, { name: "other" });
  try {
    await remote.add();
    await scene.berth.run("config", "set", "machines.box.command", '["ssh", "other"]');
    const home = await remote.berth.run("run", "--", "sh", "-c", "echo $HOME");
    assert.equal(home.trim(), other.sandbox.home);
  } finally {
    await other.dispose();
  }
});

remoteTest("keys that cannot be sent now are not sent later", {}, async (scene, remote) => {
  await remote.add();
  const session = await remote.berth.start("--", "sh", "-c", "echo ready; exec cat");
  const terminal = attach(scene.sandbox, session);
  await terminal.shows(/ready/);
  remote.network.cut();
  await remote.until("unreachable");
  remote.network.blackHole();
  const before = remote.network.connections;
  const untilTried = (times: number) =>
    eventually(() => assert.ok(remote.network.connections >= before + times));
  await untilTried(1);
  const connecting = new OnTerminal(scene.sandbox, "machine", "connect", "box");
  await untilTried(2);
  terminal.pty.write("early");
  await eventually(() => assert.ok(terminal.output.includes("\x07"), "no bell has rung"));

  remote.network.restore();
  await connecting.exitsWith(0);
  terminal.pty.write("late");
  await remote.there.berth.shows(session, /^late$/);
});

remoteTest("a blocked paste and a flood do not hold up a stop", {}, async ({ sandbox }, remote) => {
  const { berth, network } = remote;
  await remote.add();
  const flood = await berth.start("--", findProgram("yes"), "flood");
  const deaf = await berth.start("--", "sh", "-c", "stty raw -echo; echo deaf; sleep 1000");
  const pids = (await berth.sessions()).map(({ pid }) => pid);
  const [reader, stalled] = [attach(sandbox, flood), attach(sandbox, flood)];
  const paster = attach(sandbox, deaf);
  await Promise.all([reader.shows(/flood/), stalled.shows(/flood/), paster.shows(/deaf/)]);

  // One stream that never drains in each direction.
  process.kill(stalled.pty.pid, "SIGSTOP");
  const { sent, received } = network.bytes;
  const endless = `cat /dev/zero | '${binary("berth")}' --on box send ${deaf}`;
  const paste = refusal(sandbox.run(findProgram("sh"), ["-c", endless]));
  await eventually(() => {
    assert.ok(network.bytes.sent - sent > 4 << 20, "the paste has not filled the host");
    assert.ok(network.bytes.received - received > 4 << 20, "the flood has not come");
  });

  await berth.run("stop", deaf);
  await berth.run("stop", flood);
  assert.deepEqual(pids.filter(isRunning), []);
  await paste;
  assert.equal(network.connections, 1);
});

remoteTest("no local variable reaches the other machine", {}, async (scene, remote) => {
  const { sandbox } = scene;
  Object.assign(sandbox.env, { ANTHROPIC_API_KEY: SECRET, DEPLOY_TOKEN: SECRET, EDITOR: SECRET });
  // Sessions would get it on either machine, if it came.
  for (const { berth } of [scene, remote.there]) await berth.run("env", "allow", "DEPLOY_TOKEN");
  sandbox.script("tapped-ssh", 'tee -a "$HOME/sent" | ssh box "$@"');
  await remote.add("--", "tapped-ssh");

  const { session } = await startAgent(remote.sandbox, remote.berth);
  await remote.berth.run("prompt", session, "env > ~/seen", "--wait");
  assert.match(await remote.berth.run("run", "--env", "GIVEN=on-purpose", "--", "env"), /GIVEN=on/);
  assert.match(remote.sandbox.read("seen"), /^BERTH_SESSION=/m);
  assert.deepEqual(await filesWith(SECRET, remote.sandbox.home), []);
  const sent = sandbox.read("sent");
  assert.ok(sent.includes("on-purpose"), "the tap sees nothing");
  for (const local of [SECRET, sandbox.home]) assert.ok(!sent.includes(local), `${local} was sent`);
});

remoteTest("an agent may not reach another machine", {}, async ({ sandbox, berth }, remote) => {
  await remote.add();
  const { session } = await startAgent(sandbox, berth);
  for (const command of ["--on box run --detach -- cat", "machine rm box", "machine add other"]) {
    await berth.run("prompt", session, `berth ${command} &> ~/said; echo $? >> ~/said`, "--wait");
    assert.match(sandbox.read("said"), /agent[^]*\n1\n$/, command);
  }
  assert.deepEqual(await remote.berth.sessions(), []);
  assert.doesNotMatch(await berth.run("machine", "ls"), /other/);
});

remoteTest("a task's port is forwarded to loopback here", {}, async ({ sandbox }, remote) => {
  const { berth, network } = remote;
  const server = `require("http").createServer((request, response) => request.pipe(response))
    .listen(0, "127.0.0.1")`;
  await remote.add();
  await remote.sandbox.repository("shop");
  const { id } = await berth.newTask("shop", "dev", ["--", process.execPath, "-e", server]);
  const { port } = await eventually(
    () => listeningPorts(remote.sandbox.processes())[0] ?? assert.fail("it does not listen"),
  );
  assert.match(await berth.run("task", "status", id), new RegExp(`\\b${port}\\b`));

  const forward = new OnTerminal(sandbox, "machine", "forward", "box", String(port), "--json");
  const here = Number((await forward.shows(/"port": ?(\d+)\s*\}/))[1]);
  const listening = listeningPorts(sandbox.processes());
  assert.ok(listening.length > 0 && listening.every((it) => it.isLoopback && it.port === here));
  const body = "0123456789".repeat(300_000);
  const assertEchoes = async () => {
    const response = await fetch(`http://127.0.0.1:${here}`, { method: "POST", body });
    assert.ok((await response.text()) === body, "the echo differs");
  };
  await Promise.all([assertEchoes(), assertEchoes()]);
  assert.ok(network.bytes.received > 2 * body.length, "it did not go through ssh");

  network.cut();
  await remote.reconnect();
  await eventually(assertEchoes);
  forward.pty.write("\x03");
  await eventually(() => assert.deepEqual(listeningPorts(sandbox.processes()), []));
});

remoteTest("work goes on while the link is down, and counts once", {}, async (scene, remote) => {
  const { berth, network } = remote;
  const usage = (...options: string[]) => scene.berth.json(Usage, "usage", "--json", ...options);
  const totalsWith = (input: number, calls: number, is_current: boolean) => ({
    totals: { input: input + 7, calls: calls + 1 },
    machines: [{ machine: "box", usage: { input, calls }, is_current }],
  });
  await remote.add();
  const local = await startAgent(scene.sandbox, scene.berth);
  await scene.berth.run("prompt", local.session, "spend here 7", "--wait");
  const { id: task, session } = await startAgent(remote.sandbox, berth);
  await berth.run("prompt", session, "spend before 100", "--wait");
  await eventually(async () => assert.deepEqual(await usage(), totalsWith(100, 1, true)));
  await berth.run("budget", "set", "--task", task, "1");
  await berth.run("prompt", session, `${UNTIL_GO}; echo alone > night.txt; spend night 2000`);
  await berth.run("prompt", session, "spend dear 1000000; hook PostToolUse; until_escape");

  network.cut();
  await remote.until("unreachable");
  remote.sandbox.write("go", "");
  const there = new Api(remote.sandbox);
  await eventually(async () => {
    const ends = (await there.call("turn.list", { task })).map(({ end }) => end?.outcome);
    assert.deepEqual(ends, ["completed", "completed", "over_budget"]);
  });
  assert.match(await refusal(berth.sessions()), /unreachable/);
  assert.deepEqual(await usage(), totalsWith(100, 1, false));
  assert.match(await refusal(scene.berth.run("usage", "--csv")), /unreachable[^]*--here --csv/);

  for (const _ of ["once", "again"]) {
    network.cut();
    await remote.reconnect();
    await eventually(async () => assert.deepEqual(await usage(), totalsWith(1_002_100, 3, true)));
  }
  assert.match(await berth.run("turn", "diff", task, "2"), /^\+alone$/m);
  assert.match(await refusal(berth.run("prompt", session, "spend more 1", "--wait")), /budget/i);
  assert.deepEqual((await usage("--here")).totals, { input: 7, calls: 1 });
  const [heading = "", ...rows] = (await scene.berth.run("usage", "--csv")).trim().split(/\r?\n/);
  const cell = (row: string, name: string) => row.split(",")[heading.split(",").indexOf(name)];
  const ofBox = rows.filter((row) => cell(row, "machine") === "box");
  assert.equal(
    ofBox.reduce((sum, row) => sum + Number(cell(row, "input")), 0),
    1_002_100,
  );
});

remoteTest("a resize and a close get through a cut", {}, async ({ sandbox }, remote) => {
  const { berth, network } = remote;
  await remote.add();
  await remote.sandbox.repository("shop");
  const { id, session, worktree } = await berth.newTask("shop", "work");
  const terminal = attach(sandbox, session);
  await terminal.shows(/\$/);
  network.cut();
  await remote.until("unreachable");
  terminal.pty.resize(91, 27);
  await remote.reconnect();
  await eventually(async () => {
    await berth.send(session, "stty size\r");
    assert.match(terminal.output, /27 91/);
  });

  const blip = network.cutBeforeReply(() => !existsSync(worktree)).then(() => network.restore());
  await Promise.all([berth.run("task", "close", id), blip]);
  assert.deepEqual(await berth.sessions(), []);
});

remoteTest("a cut between two steps of a command does not end it", {}, async (scene, remote) => {
  const { berth, network } = remote;
  await remote.add();
  const { session } = await startAgent(remote.sandbox, berth);
  const cutAfterFirstStep = async (word: string) => {
    const args = ["--on", "box", "prompt", session, `echo ${word} >> ~/ran`, "--wait"];
    const command = new OnTerminal(scene.sandbox, ...args);
    // It finds the reply and the end of its connection together.
    await remote.beforeReplyOnceSaved(word, () => process.kill(command.pty.pid, "SIGSTOP"));
    await berth.sessions();
    network.cut();
    await remote.until("unreachable");
    return command;
  };

  const outlasting = await cutAfterFirstStep("outlasting");
  const attempts = network.connections;
  process.kill(outlasting.pty.pid, "SIGCONT");
  await eventually(() => assert.ok(network.connections > attempts + 1));
  await remote.reconnect();
  await outlasting.exitsWith(0);

  const refused = await cutAfterFirstStep("refused");
  remote.server.changeHostKey();
  network.restore();
  await remote.until("refused");
  process.kill(refused.pty.pid, "SIGCONT");
  await refused.exitsWith(1);
  assert.match(refused.output, /has begun on box, but [^]*host key/i);
  await eventually(() => assert.deepEqual(remote.sandbox.lines("ran"), ["outlasting", "refused"]));
});

remoteTest("a_network_blip_starts_no_second_agent", {}, async ({ sandbox }, remote) => {
  const { berth, network } = remote;
  await remote.add();
  const { session } = await startAgent(remote.sandbox, berth);
  const before = await berth.sessions();
  const terminal = attach(sandbox, session);
  const code = `echo began-$((1 + 1)); ${UNTIL_GO}; echo turn >> ~/ran; echo ended-$((1 + 2))`;
  const turn = berth.run("prompt", session, code, "--wait");
  await terminal.shows(/began-2/);

  for (const outage of [() => network.cut(), () => network.blackHole()]) {
    outage();
    // Only the keep-alives can tell of a black hole.
    await remote.until("unreachable");
    network.restore();
    await remote.until("connected");
    assert.deepEqual(await berth.sessions(), before);
  }
  remote.sandbox.write("go", "");
  await turn;
  await terminal.shows(/ended-3/);

  const losingItsReply = async <T>(saved: string, call: () => Promise<T>) => {
    const blip = remote.cutOnceSaved(saved).then(() => network.restore());
    return (await Promise.all([call(), blip]))[0];
  };
  const task = await losingItsReply("cut-task", () => berth.newTask("shop", "cut-task", CLAUDE));
  const run = await losingItsReply("cut-run", () => berth.start(...CLAUDE, "--", "--cut-run"));
  const prompt = "echo cut-prompt >> ~/ran";
  await losingItsReply("cut-prompt", () => berth.run("prompt", session, prompt, "--wait"));

  const there = new Api(remote.sandbox);
  const all = await there.call("session.list", { scope: "all" });
  assert.deepEqual(
    Object.fromEntries(all.map(({ id, status }) => [id, status])),
    Object.fromEntries([session, task.session, run].map((id) => [id, "running"])),
  );
  for (const { id } of all) await berth.shows(id, /^>/);
  const pids = all.map(({ pid }) => String(pid));
  assert.deepEqual(remote.sandbox.lines("agents").toSorted(), pids.toSorted());
  assert.equal((await berth.tasks()).length, 2);
  assert.equal((await there.call("prompt.list", { session })).length, 2);
  assert.deepEqual(remote.sandbox.lines("ran"), ["turn", "cut-prompt"]);
  assert.deepEqual(await there.call("incident.list", {}), []);
});
