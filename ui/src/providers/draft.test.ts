import { expect, test } from "vitest";
import { draftOf, gapIn, settingsOf, usualVariable } from "./draft";

const preset = { format: "responses", url: "https://a.test/v1", key_variable: "A_KEY" };
const fresh = { name: "a", preset };
const withModel = (window) => ({ ...draftOf(fresh), models: [{ name: "m", window }] });

test("what a preset says is left out of the settings", () => {
  const left = { format: null, url: null, key_variable: null };
  expect(settingsOf(draftOf(fresh), fresh)).toMatchObject(left);
});

test("a saved provider comes back from its form as it was", () => {
  const saved = {
    format: "chat",
    url: "http://b.test",
    key_variable: "B_KEY",
    models: ["m", "n"],
    context_windows: { m: 64_000, unlisted: 32_000 },
    max_output_tokens: 900,
  };
  expect(settingsOf(draftOf({ ...fresh, saved }), { ...fresh, saved })).toEqual(saved);
});

test("a preset's variable applies only at its usual host", () => {
  const at = (url) => usualVariable({ url }, fresh);
  expect(["", "https://a.test/v2"].map(at)).toEqual(["A_KEY", "A_KEY"]);
  expect(["https://b.test/v1", "http://a.test/v1", "a"].filter(at)).toEqual([]);
});

test.each(["128000", " 128,000 ", "128K"])("%j is a window", (typed) => {
  expect(settingsOf(withModel(typed), fresh).context_windows).toEqual({ m: 128_000 });
});

test.each(["128", "big", "-9000", "1.5", "9999m"])("%j is no window", (typed) => {
  expect(() => settingsOf(withModel(typed), fresh)).toThrow("the window of m cannot be");
});

test("a model needs a window from the user or from the server", () => {
  expect(gapIn(draftOf(fresh), {}, fresh).message).toMatch("no model");
  expect(gapIn(withModel(""), {}, fresh).message).toMatch("window of m");
  expect(gapIn(withModel(""), { m: 9000 }, fresh)).toBeUndefined();
  expect(gapIn(withModel("9000"), { m: null }, fresh)).toBeUndefined();

  const known = { ...fresh, saved: { models: ["m"], context_windows: {} } };
  expect(gapIn(withModel(""), {}, known)).toBeUndefined();
  expect(gapIn(withModel(""), { m: null }, known).message).toMatch("window of m");
});
