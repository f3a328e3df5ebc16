import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { Markdown } from "./Markdown";

vi.mock("../../terminal/links/target", () => ({
  addressOf: ({ url, name, line }) => url ?? `${name} at ${line}`,
}));
vi.mock("./openFile", () => ({}));
vi.mock("../../design/CopyButton", () => ({ CopyButton: () => null }));

const drawn = (text) => renderToStaticMarkup(createElement(Markdown, { text }));
const tagsIn = (text) => [...drawn(text).matchAll(/<(\w+)/g)].map(([, tag]) => tag).slice(1);

test.each([
  ["# A\n**b** *c* ~~d~~ `e`", ["h2", "p", "strong", "em", "del", "code"]],
  ["> a\n\n3. b\n\n---", ["blockquote", "p", "ol", "li", "hr"]],
  ["a|b\n-|-\n1|2", ["div", "table", "thead", "tr", "th", "th", "tbody", "tr", "td", "td"]],
  ["```ts\nlet unfinished", ["div", "pre", "code", "div"]],
])("%j is drawn as %j", (text, tags) => {
  expect(tagsIn(text)).toEqual(tags);
});

test.each(["<script>alert(1)</script>", "a <img src=x onerror=alert(1)> b", "<!-- hidden -->"])(
  "%j stays text",
  (html) => {
    expect(drawn(html)).toContain(html.replaceAll("<", "&lt;").replaceAll(">", "&gt;"));
    expect(tagsIn(html)).toEqual(["p"]);
  },
);

test.each([
  ["[a](https://example.com/?a&amp;b)", "https://example.com/?a&amp;b"],
  ["![a](http://example.com/a.png)", "http://example.com/a.png"],
  ["[a](javascript:alert(1))", undefined],
  ["[a](file:///etc/passwd)", undefined],
  ["![a](data:image/svg+xml,a)", undefined],
  ["[a](//example.com)", undefined],
  ["[a](#top)", undefined],
  ["[a](my%20notes.md#L3-L9)", "my notes.md at 3"],
  ["[a](src/a.ts:3:7)", "src/a.ts at 3"],
])("%j leads to %s, and loads nothing", (text, address) => {
  expect(/role="link"[^>]* title="([^"]*)"/.exec(drawn(text))?.[1]).toBe(address);
  expect(drawn(text)).not.toMatch(/ (?:href|src)=/);
});

test("an entity is read once, and not in code", () => {
  expect(drawn("&lt;a&gt; &amp;lt; &#65; &#38;lt; `&lt;`")).toContain(
    "&lt;a&gt; &amp;lt; A &amp;lt; <code>&amp;lt;</code>",
  );
});

test.each([
  ["quotes", ">".repeat(8000)],
  ["lists", "- ".repeat(4000)],
  ["emphasis", `${"*".repeat(4000)}a${"*".repeat(4000)}`],
  ["cells", `${"a|".repeat(1000)}\n${"-|".repeat(1000)}\n${"a\n".repeat(2000)}`],
  ["rows", `${"a|".repeat(40)}\n${"-|".repeat(40)}\n${"a\n".repeat(4000)}`],
])("thousands of %s make few elements", (_, text) => {
  expect(tagsIn(text).length).toBeLessThan(40);
});
