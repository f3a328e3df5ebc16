import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { call } from "../api/call";
import { Feed, MOST_HELD } from "./feed";

vi.mock("../api/call");
vi.stubGlobal("requestAnimationFrame", queueMicrotask);

/** Answers as the core does. */
class Core {
  revision = 0;
  first = 0;
  rows = [];
  is_live = true;
  sent = 0;
  wake = () => {};

  save(change) {
    this.revision += 1;
    change();
    this.wake();
  }

  put(number, text) {
    this.rows[number] = { revision: this.revision, item: { number, body: { text } } };
  }

  add(count) {
    this.save(() => {
      for (let left = count; left > 0; left -= 1) this.put(this.rows.length, "new");
    });
  }

  async answer(method, { from, limit, after = 0 }) {
    if (method === "conversation.follow") {
      this.wake();
      const waits = after === this.revision && this.is_live;
      if (waits) await new Promise((resolve) => (this.wake = resolve));
    }
    const { revision, first, is_live } = this;
    const end = this.rows.length;
    const start = Math.min(end, Math.max(first, from ?? end - limit));
    const changed = this.rows.slice(start, start + limit).filter((row) => row.revision > after);
    this.sent += changed.length;
    const items = structuredClone(changed.map(({ item }) => item));
    const controls = after === 0 ? { pickers: [] } : null;
    return { revision, first, end, items, controls, context: null, is_live };
  }
}

let core, feed;
const settled = () => new Promise(setImmediate);
const held = () => feed.state.getState().held;
const span = () => [held().items[0].number, held().items.at(-1).number, held().items.length];

beforeEach(async () => {
  core = new Core();
  vi.mocked(call).mockImplementation((method, params) => core.answer(method, params));
  core.add(1000);
  feed = new Feed("s");
  feed.start();
  await settled();
  core.sent = 0;
});

afterEach(() => feed.stop());

test("one event brings one item, and the others keep their identity", async () => {
  const before = held();
  core.save(() => core.put(990, "changed"));
  await settled();
  expect(core.sent).toBe(1);
  const renewed = held().items.filter((item) => !before.items.includes(item));
  expect(renewed).toEqual([{ number: 990, body: { text: "changed" } }]);
  expect(held().controls).toBe(before.controls);
});

test("a reply with no change keeps the same list", async () => {
  const { items } = held();
  core.wake();
  await settled();
  expect(held().items).toBe(items);
});

test("of more than a page, only the latest are held", async () => {
  core.add(5000);
  await settled();
  expect([span(), core.sent]).toEqual([[5920, 5999, 80], 80]);
});

test("a reader who has scrolled up keeps their items, up to a bound", async () => {
  feed.holdFrom(920);
  core.add(5000);
  await settled();
  expect(span()).toEqual([920, 920 + MOST_HELD - 1, MOST_HELD]);
  feed.holdLatest();
  await settled();
  expect(span()).toEqual([5920, 5999, 80]);
});

test("an earlier page is read alone, and a change meanwhile is not lost", async () => {
  feed.holdFrom(870);
  core.save(() => core.put(999, "changed"));
  await settled();
  expect(span()).toEqual([870, 999, 130]);
  expect(held().items.at(-1).body.text).toBe("changed");
  expect(core.sent).toBeLessThan(55);
});

test("when the oldest go, the run moves on without a gap", async () => {
  feed.holdFrom(0);
  await settled();
  core.save(() => (core.first = 200));
  await settled();
  expect(span()).toEqual([200, 200 + MOST_HELD - 1, MOST_HELD]);
});

test("after a failure it keeps what it has, and catches up when started again", async () => {
  vi.mocked(call).mockRejectedValueOnce({ kind: "disconnected", message: "gone", remedy: "" });
  core.wake();
  await settled();
  core.add(1);
  expect([feed.state.getState().error.kind, span()]).toEqual(["disconnected", [920, 999, 80]]);
  feed.start();
  await settled();
  expect([feed.state.getState().error, span()]).toEqual([undefined, [921, 1000, 80]]);
});

test.each([
  ["it is stopped", () => feed.stop()],
  ["the session has ended", () => core.save(() => (core.is_live = false))],
])("it asks nothing more once %s", async (_, end) => {
  end();
  await settled();
  vi.mocked(call).mockClear();
  core.add(1);
  await settled();
  expect(call).not.toHaveBeenCalled();
  expect(span()).toEqual([920, 999, 80]);
});
