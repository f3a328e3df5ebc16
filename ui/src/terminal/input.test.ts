import { expect, test, vi } from "vitest";
import { binaryBytes, inputQueue } from "./input";

test("keys typed during a send follow it together, even if it fails", async () => {
  const sent = [];
  const onFailure = vi.fn();
  const type = inputQueue((bytes) => {
    sent.push([...bytes]);
    return sent.length === 1 ? Promise.reject(new Error("refused")) : Promise.resolve();
  }, onFailure);
  type(Uint8Array.of(1));
  type(Uint8Array.of(2, 3));
  type(Uint8Array.of(4));
  expect(sent).toEqual([[1]]);
  await vi.waitFor(() => expect(sent).toEqual([[1], [2, 3, 4]]));
  expect(onFailure).toHaveBeenCalledOnce();
});

test("binary input is not encoded as UTF-8", () => {
  expect([...binaryBytes("\x1b\xff")]).toEqual([0x1b, 0xff]);
});
