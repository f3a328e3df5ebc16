import assert from "node:assert/strict";
import { test } from "node:test";

import { judge } from "./judge.ts";
import { FULL } from "./plan.ts";
import { MIB } from "./sample.ts";

/** Judges 90 days of one series. A day with no value lacks the series. */
function faultOf(series, valueOn, days = FULL.days) {
  const samples = Array.from({ length: days }, (_, index) => {
    const value = valueOn(index + 1);
    return { day: index + 1, values: value === undefined ? {} : { [series]: value } };
  });
  const [verdict] = judge(samples, FULL);
  return verdict.fault;
}

test("what fills up until retention removes it has not grown", () => {
  assert.equal(
    faultOf("rows/sessions", (day) => 24 * Math.min(day, 30)),
    null,
  );
  assert.equal(
    faultOf("rows/sessions", (day) => 24 * Math.min(day, 36)),
    "grew",
  );
});

test("a count that ends one higher has grown", () => {
  for (const kind of "descriptors threads watches processes rows files refs".split(" ")) {
    assert.equal(
      faultOf(`${kind}/core`, (day) => (day < 80 ? 5000 : 5001)),
      "grew",
      kind,
    );
  }
});

test("the core may have two calls more under way, and not three", () => {
  const gaining = (more) => (day) => (day < 60 ? 19 : 19 + more);
  assert.equal(faultOf("timers/core", gaining(2)), null);
  assert.equal(faultOf("timers/core", gaining(3)), "grew");
});

test("a few odd days at either end neither hide a leak nor feign one", () => {
  assert.equal(
    faultOf("threads/core", (day) => (day >= 87 ? 99 : 5)),
    null,
  );
  const leak = (day) => (day < 60 ? 5 : 6);
  assert.equal(
    faultOf("threads/core", (day) => (day <= 33 ? 99 : leak(day))),
    "grew",
  );
  assert.equal(
    faultOf("threads/core", (day) => (day >= 87 ? 0 : leak(day))),
    "grew",
  );
});

test("from day 30 to day 90 memory may gain 5%, and disk 2%", () => {
  const endingAt = (times) => (day) => 30 * MIB * (1 + ((times - 1) * (day - 30)) / 60);
  assert.equal(faultOf("memory/webview", endingAt(1.049)), null);
  assert.equal(faultOf("memory/webview", endingAt(1.052)), "grew");
  assert.equal(faultOf("disk/sessions", endingAt(1.019)), null);
  assert.equal(faultOf("disk/sessions", endingAt(1.022)), "grew");
});

test("the core stays under 40 MiB on every day", () => {
  const fault = faultOf("memory/core", (day) => (day === 3 ? 41 : 30) * MIB);
  assert.equal(fault, "passed its ceiling");
});

test("a table with a cap may fill slowly, and may not pass it", () => {
  assert.equal(
    faultOf("rows/incidents", (day) => day),
    null,
  );
  assert.equal(
    faultOf("rows/incidents", (day) => day + 11),
    "passed its ceiling",
  );
});

test("what appears late has grown from nothing", () => {
  assert.equal(
    faultOf("files/new", (day) => (day > 70 ? 1 : undefined)),
    "grew",
  );
});

test("a measure that failed does not pass", () => {
  assert.equal(
    faultOf("memory/hosts", () => NaN),
    "grew",
  );
});

test("a run that is too short to compare its ends is refused", () => {
  assert.throws(() => faultOf("rows/turns", () => 1, 48), /too few/);
});
