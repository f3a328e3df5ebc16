import { expect, test, vi } from "vitest";
import { call } from "../api/call";
import { openUrl } from "../api/window";
import { openAddress } from "./forward";

vi.mock("../api/call");
vi.mock("../api/window");

test.each([
  ["http://localhost:3000/a?b#c", "box", 3000, "http://localhost:4000/a?b#c"],
  ["https://[::1]/", "box", 443, "https://localhost:4000/"],
  ["http://0.0.0.0:8000", "box", 8000, "http://localhost:4000/"],
  ["http://localhost:3000", undefined, undefined, "http://localhost:3000"],
  ["http://localhost.example.com:3000", "box", undefined, "http://localhost.example.com:3000"],
  ["ftp://localhost:21", "box", undefined, "ftp://localhost:21"],
  ["no address", "box", undefined, "no address"],
])("%s from %s", async (address, machine, port, opened) => {
  vi.mocked(call).mockReset().mockResolvedValue(4000);
  await openAddress(address, machine);
  expect(vi.mocked(call).mock.calls).toEqual(port ? [["machine.forward", { machine, port }]] : []);
  expect(openUrl).toHaveBeenLastCalledWith(opened);
});
