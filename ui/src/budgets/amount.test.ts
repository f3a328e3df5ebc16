import { expect, test } from "vitest";
import { amountText, parseDollars } from "./amount";

test.each([
  ["5", 5],
  [" $5 ", 5],
  ["5$", 5],
  ["$ 5.5", 5.5],
  ["US$5", 5],
  ["USD 5", 5],
  ["5 usd", 5],
  ["20 dollars", 20],
  ["5,50", 5.5],
  [".5", 0.5],
  ["5.", 5],
  ["0", 0],
  ["0,125", 0.125],
  ["1000.125", 1000.125],
  ["1,000.50", 1000.5],
  ["1.000,50", 1000.5],
  ["1 000,50 $", 1000.5],
  ["1\u202f000", 1000],
  ["1'000.50", 1000.5],
  ["1,000,000", 1e6],
  ["1.000.000", 1e6],
  ["＄５．５", 5.5],
])("%j is %d dollars", (text, usd) => {
  expect(parseDollars(text)).toBe(usd);
});

test.each([
  ["1,000", "two ways"],
  ["$12.500", "two ways"],
  ["€5", "not in US dollars"],
  ["5 EUR", "not in US dollars"],
  ["50¢", "not in US dollars"],
  ["-5", "negative"],
  ["-$5", "negative"],
  ["$", "not an amount"],
  [".", "not an amount"],
  ["5k", "not an amount"],
  ["1e3", "not an amount"],
  ["0x10", "not an amount"],
  ["5 50", "not an amount"],
  ["1,00,0", "not an amount"],
  ["1,000,50", "not an amount"],
  ["1,000.000,5", "not an amount"],
  ["9".repeat(400), "not an amount"],
])("%j is refused", (text, message) => {
  expect(() => parseDollars(text)).toThrow(message);
});

test.each([
  ["1,500", "type `1500` or `1.50`"],
  ["1.234", "type `1234` or `1.2340`"],
])("the refusal of %j offers both readings", (text, remedy) => {
  expect(() => parseDollars(text)).toThrow(expect.objectContaining({ remedy }));
});

test("a price may have three decimals", () => {
  expect(["3.125", "3,125"].map((text) => parseDollars(text, "price"))).toEqual([3.125, 3.125]);
});

test.each([0, 5, 5.5, 1.234, 0.001, 1e-7, 1000, 12345.678])("%d is read back as shown", (usd) => {
  expect(parseDollars(amountText(usd))).toBe(usd);
});
