import { expect, test } from "vitest";
import { OutputQueue } from "./output";

function setUp() {
  const log = [];
  const callbacks = [];
  const acknowledged = [];
  const screen = {
    write(bytes, onParsed) {
      log.push(bytes.length);
      callbacks.push(onParsed);
    },
  };
  const parse = async () => {
    for (const callback of callbacks.splice(0)) callback();
    await Promise.resolve();
  };
  return { log, acknowledged, parse, queue: new OutputQueue(screen, (n) => acknowledged.push(n)) };
}

test("a step waits for earlier bytes, and later bytes wait for it", async () => {
  const { queue, log, parse } = setUp();
  queue.write(new Uint8Array(1));
  queue.step(() => log.push("resize"));
  queue.write(new Uint8Array(2));
  expect(log).toEqual([1]);
  await parse();
  expect(log).toEqual([1, "resize", 2]);
});

test("only the sender's bytes are acknowledged, in batches, once parsed", async () => {
  const { queue, acknowledged, parse } = setUp();
  queue.inject("\x1bc");
  queue.write(new Uint8Array(100_000));
  await parse();
  queue.write(new Uint8Array(100_000));
  expect(acknowledged).toEqual([]);
  await parse();
  expect(acknowledged).toEqual([200_000]);
});

test("a cleared queue touches the screen no more", async () => {
  const { queue, log, parse } = setUp();
  queue.write(new Uint8Array(1));
  queue.step(() => log.push("resize"));
  queue.clear();
  await parse();
  expect(log).toEqual([1]);
});
