import { expect, test, vi } from "vitest";
import { OutputQueue } from "./output";

const size = { cols: 80, rows: 24 };
const SNAPSHOT = { type: "snapshot", size, scrollback: false } as const;
const KIB = 1024;

/** A display that parses each write only when the test says so. */
function setUp() {
  const log: string[] = [];
  const acknowledged: number[] = [];
  const writes: (() => void)[] = [];
  const queue = new OutputQueue(
    {
      write(bytes) {
        log.push(`write ${bytes.length}`);
        return new Promise((resolve) => writes.push(resolve));
      },
      replace: async ({ chunks }) => void log.push(`replace ${chunks.map((c) => c.length).join()}`),
      fallBehind: () => log.push("behind"),
      resize: () => log.push("resize"),
      reach: async (phase) => void log.push(phase),
    },
    (bytes) => acknowledged.push(bytes),
  );
  const parse = async () => {
    writes.shift()?.();
    await new Promise((resolve) => setTimeout(resolve));
  };
  return { log, acknowledged, parse, queue };
}

test("a resize waits for earlier bytes, and later bytes wait for it and go together", async () => {
  const { queue, log, parse } = setUp();
  queue.add(new Uint8Array(1));
  queue.add({ type: "resized", size });
  queue.add(new Uint8Array(2));
  queue.add(new Uint8Array(3));
  expect(log).toEqual(["write 1"]);
  await parse();
  expect(log).toEqual(["write 1", "resize", "write 5"]);
});

test("output is acknowledged a slice at a time, once parsed", async () => {
  const { queue, acknowledged, parse } = setUp();
  queue.add(new Uint8Array(40 * KIB));
  expect(acknowledged).toEqual([]);
  await parse();
  await parse();
  await parse();
  expect(acknowledged).toEqual([16 * KIB, 16 * KIB]);
});

test("short lines are parsed a thousand at a time, and too many are reported", async () => {
  const { queue, log, parse } = setUp();
  queue.add(new TextEncoder().encode("y\n".repeat(1100)));
  await parse();
  await parse();
  queue.add(new TextEncoder().encode("y\n".repeat(5000)));
  expect(log).toEqual(["write 2000", "write 200", "behind", "write 2000"]);
});

test("a snapshot is acknowledged as it arrives, and shown only when whole", async () => {
  const { queue, log, acknowledged } = setUp();
  queue.add(SNAPSHOT);
  queue.add(new Uint8Array(64 * KIB));
  await vi.waitFor(() => expect(acknowledged).toEqual([64 * KIB]));
  expect(log).toEqual([]);
  queue.add(new Uint8Array(7));
  queue.add({ type: "live" });
  await vi.waitFor(() => expect(log).toEqual(["replace 65536,7", "live"]));
});

test("a snapshot overtakes what waits, which still counts as taken", async () => {
  const { queue, log, acknowledged, parse } = setUp();
  queue.add(new Uint8Array(64 * KIB));
  for (const length of [1, 2]) {
    queue.add(SNAPSHOT);
    queue.add(new Uint8Array(length));
    queue.add({ type: "live" });
  }
  await parse();
  expect(log).toEqual(["write 16384", "replace 2", "live"]);
  expect(acknowledged).toEqual([48 * KIB, 16 * KIB + 1]);
});

test("a stopped queue touches the display no more", async () => {
  const { queue, log, parse } = setUp();
  queue.add(new Uint8Array(1));
  queue.add({ type: "resized", size });
  queue.stop();
  queue.add({ type: "ended" });
  await parse();
  expect(log).toEqual(["write 1"]);
});
