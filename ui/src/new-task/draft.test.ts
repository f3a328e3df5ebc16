import { expect, test } from "vitest";
import { chosenAgent, requestFor, toRequest } from "./draft";

const draft = { prompt: " fix it\n", agent: "codex", base: " dev ", name: " ", inPlace: false };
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
  expect(request).toMatchObject({ in_place: true, base: undefined });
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
