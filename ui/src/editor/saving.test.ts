import { afterEach, expect, test, vi } from "vitest";
import { changeLayout } from "../layout/store";
import { write } from "./saving";
import { draftOf, setDraft } from "./store";

const calls = vi.hoisted(() => []);
vi.mock("../api/call", () => ({
  call: (_, params) => new Promise((resolve, reject) => calls.push({ params, resolve, reject })),
}));

const file = { task: "t", path: "a" };
const type = (text) => setDraft({ ...file, text, version: draftOf(file)?.version ?? "v1" });

afterEach(() => {
  calls.length = 0;
  changeLayout({ drafts: [] });
});

test("what is typed during a save stays unsaved, and the next save builds on the first", async () => {
  type("one");
  const first = write(file);
  type("one two");
  const second = write(file);
  expect(calls).toHaveLength(1);
  calls[0].resolve("v2");
  await first;
  expect(draftOf(file)).toMatchObject({ text: "one two", version: "v2" });
  await vi.waitFor(() => expect(calls[1].params).toMatchObject({ text: "one two", version: "v2" }));
  calls[1].resolve("v3");
  await second;
  expect(draftOf(file)).toBeUndefined();
});

test("a refused save keeps the draft as it was", async () => {
  type("mine");
  const refused = write(file, "v2");
  calls[0].reject({ kind: "conflict" });
  await expect(refused).rejects.toEqual({ kind: "conflict" });
  expect(draftOf(file)).toMatchObject({ text: "mine", version: "v1" });
});
