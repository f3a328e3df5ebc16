import { expect, test } from "vitest";
import { fileInUrl, fileMentions } from "./mentions";

test.each([
  ["  --> src/main.rs:12:5", "src/main.rs:12:5", "src/main.rs", 12, 5],
  ["a.ts(3,7): error", "a.ts(3,7)", "a.ts", 3, 7],
  ['File "app/x.py", line 9, in f', 'app/x.py", line 9', "app/x.py", 9, undefined],
  ["Makefile:4: stop", "Makefile:4", "Makefile", 4, undefined],
  ["Update(docs/café.md)", "docs/café.md", "docs/café.md", undefined, undefined],
  ["I changed ../a.txt.", "../a.txt", "../a.txt", undefined, undefined],
  [String.raw`at C:\x\a.cs:8`, String.raw`C:\x\a.cs:8`, String.raw`C:\x\a.cs`, 8, undefined],
])("%s names a file", (text, linked, name, line, column) => {
  expect(fileMentions(text)).toEqual([
    { name, line, column, index: text.indexOf(linked), length: linked.length },
  ]);
});

test("plain words, URLs and network shares are not looked up", () => {
  expect(fileMentions(String.raw`Done. See https://a.test/b.c or \\server\share\a.txt`)).toEqual(
    [],
  );
});

test("a file URL gives a path on this machine", () => {
  expect(fileInUrl("file://host/a%20b.txt#L7")).toEqual({ name: "/a b.txt", line: 7 });
  expect(fileInUrl("file:///C:/a.txt")).toEqual({ name: "C:/a.txt" });
  expect(fileInUrl("file:////server/share")).toEqual({ name: "/server/share" });
  expect(fileInUrl("file:///%")).toBeUndefined();
  expect(fileInUrl("https://a.test/")).toBeUndefined();
});
