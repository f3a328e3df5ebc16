import { expect, test } from "vitest";
import { chosenAgent, hasStart, requestFor, toRequest } from "./draft";

const draft = {
  prompt: " fix it\n",
  agent: "codex",
  source: "base",
  start: " dev ",
  name: " ",
  inPlace: false,
};
const project = { path: "/code/shop" };

test("a task can be asked for before the agents or the folder are known", () => {
  expect(toRequest(draft, project, undefined, undefined)).toEqual({
    folder: "/code/shop",
    in_place: false,
    agent: "codex",
    prompt: "fix it",
    base: "dev",
  });
});

test.each(["plain", "no_commits"])("a %s folder runs in place, with no base", (kind) => {
  const request = toRequest(draft, project, { kind }, undefined);
  expect([request.in_place, request.base]).toEqual([true, undefined]);
});

test.each([
  [{ source: "base", start: "", fetch: true }, { fetch: true }],
  [{ source: "branch", start: " origin/fix ", fetch: true }, { branch: "origin/fix" }],
  [{ source: "pull_request", start: "#42" }, { pull_request: 42 }],
])("%j starts from %j", (chosen, start) => {
  const { base, fetch, branch, pull_request } = toRequest({ ...draft, ...chosen }, project);
  expect({ base, fetch, branch, pull_request }).toEqual(start);
  expect(hasStart(chosen)).toBe(true);
});

test.each([
  ["branch", " "],
  ["pull_request", "0"],
  ["pull_request", "4a"],
  ["pull_request", "99999999999"],
])("the %s %j is nothing to start from", (source, start) => {
  expect(hasStart({ source, start })).toBe(false);
});

test("an agent that has left the settings gives way to the default", () => {
  const agents = { agents: [{ name: "claude" }, { name: "codex" }], default: "claude" };
  expect(chosenAgent(draft, agents).name).toBe("codex");
  expect(chosenAgent({ ...draft, agent: "gone" }, agents).name).toBe("claude");
});

test("a fork leaves the agent and the base to its session", () => {
  const request = toRequest({ ...draft, fork: "s" }, project, undefined, { name: "claude" });
  expect(request).toEqual({ folder: "/code/shop", prompt: "fix it", fork: "s" });
});

test.each([
  [{ prompt: "fix the login page\nso that it works" }, "codex: fix the login page so"],
  [{ prompt: "fix it", name: "login" }, "codex: login"],
  [{}, undefined],
])("one of several tasks for %j is named %s", (request, name) => {
  expect(requestFor({ name: "codex" }, request)).toEqual({ ...request, agent: "codex", name });
});

test.each([
  [{ has_terminal: true, agent_view: {} }, "agent"],
  [{ has_terminal: true, agent_view: null }, "terminal"],
])("Agent view is asked of %j as %s", (views, view) => {
  const agent = { name: "my", view: "terminal", ...views };
  const chosen = { view: "agent", delegates: true };
  const options = { view, delegates: true };
  expect(toRequest({ ...draft, ...chosen }, project, undefined, agent).options).toEqual(options);
  expect(requestFor(agent, { options: chosen }).options).toEqual(options);
});
