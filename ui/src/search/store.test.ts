import { expect, test, vi } from "vitest";
import { call } from "../api/call";
import { ask, useSearch } from "./store";

vi.mock("../api/call", () => ({ call: vi.fn() }));

test("one search runs at a time, and only the latest question's answer is kept", async () => {
  const searches = [];
  call.mockImplementation(
    (_, { query }) => new Promise((answer, fail) => searches.push({ query, answer, fail })),
  );
  const asked = () => searches.map(({ query }) => query);

  for (const query of ["e", "er", "err"]) ask({ query });
  expect(asked()).toEqual(["e"]);
  searches[0].answer({ sessions: ["for e"] });
  await vi.waitFor(() => expect(asked()).toEqual(["e", "err"]));
  expect(useSearch.getState().answer).toBeUndefined();

  searches[1].fail("no such session");
  await vi.waitFor(() => expect(useSearch.getState().answer.error.message).toBe("no such session"));
  ask({ query: "error" });
  ask({ query: "" });
  expect(useSearch.getState().answer).toBeUndefined();
});
