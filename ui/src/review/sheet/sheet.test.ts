import { expect, test, vi } from "vitest";
import { keptContent, loadContent } from "./content";
import { passageOf, setOpen, stepHunk, stepRow } from "./moves";
import { Sheet } from "./sheet";

const { texts, asked } = vi.hoisted(() => ({ texts: new Map(), asked: [] }));

vi.mock("../../syntax/highlight", () => ({ isWorthHighlighting: () => false }));
vi.mock("../../api/call", () => ({
  call: async (_method, { file }) => {
    asked.push(file.path);
    if (!texts.has(file.new.id)) throw new Error("the core has gone");
    const hunks = [{ old_start: 0, old_count: 0, new_start: 0, new_count: file.added }];
    return { kind: "text", old: null, new: texts.get(file.new.id), hunks };
  },
}));

const linesOf = (name, count) => Array.from({ length: count }, (_, at) => `${name} ${at}`);

function added(path, lines = linesOf(path, 50)) {
  const id = `blob ${texts.size}`;
  texts.set(id, `${lines.join("\n")}\n`);
  const blob = { id, mode: "100644" };
  return {
    path,
    old_path: null,
    old: null,
    new: blob,
    added: lines.length,
    removed: 0,
    viewed: false,
  };
}

/** Does what the page does: it draws each change, and then places the port. */
async function open(files) {
  const sheet = new Sheet("task");
  const port = { scrollTop: 0, clientWidth: 800, clientHeight: 600 };
  sheet.subscribe(() => sheet.placePort());
  sheet.attach(port);
  sheet.show(files, [], false);
  const settled = () =>
    vi.waitFor(() => expect(sheet.drawn.filter(({ section }) => section.isPending)).toEqual([]));
  const scrollTo = (top) => {
    port.scrollTop = top;
    sheet.scrolled();
    return settled();
  };
  /** The first line in view, and how far down it is. */
  const reading = () => {
    const { section, row, top } = sheet.here.at;
    return [
      row.kind === "line" ? section.lines.new.line(row.new) : section.file.path,
      top - port.scrollTop,
    ];
  };
  await settled();
  return { sheet, port, settled, scrollTo, reading };
}

test("only files near the viewport are read or held, however far it is dragged", async () => {
  const { sheet, port, scrollTo, reading } = await open(
    linesOf("file", 1000).map((path) => added(path)),
  );
  for (let top = 0; top < 500_000; top += 1000) {
    port.scrollTop = top;
    sheet.scrolled();
  }
  await scrollTo(sheet.sections[900].top);
  expect(reading()).toEqual(["file 900", 0]);
  expect(asked.length).toBeLessThan(20);
  expect(sheet.sections.filter(({ content }) => content).length).toBeLessThan(7);
  expect(sheet.drawn.flatMap(({ indexes }) => indexes).length).toBeLessThan(60);
});

test("what is being read stays put when files and lines come and go above it", async () => {
  const [a, b, c] = [added("a"), added("b", linesOf("b", 200)), added("c")];
  const { sheet, settled, scrollTo, reading } = await open([a, b, c]);
  await scrollTo(sheet.sections[1].top + 1007);
  const before = reading();
  expect(before[0]).toBe("b 50");

  sheet.show([added("0"), added("a", linesOf("a", 9)), b, c], [], false);
  expect(reading()).toEqual(before);
  sheet.show([added("b", [...linesOf("new", 30), ...linesOf("b", 200)]), c], [], false);
  await settled();
  expect(reading()).toEqual(before);
  sheet.measure(sheet.drawn.flatMap(({ indexes }) => indexes.map((at) => (at < 78 ? 60 : 20))));
  expect(reading()).toEqual(before);

  sheet.show([c], [], false);
  expect(reading()).toEqual(["c", 0]);
});

test("a sheet that is shown again is where it was left", async () => {
  const { sheet, port, settled, scrollTo, reading } = await open([
    added("a"),
    added("b"),
    added("c"),
  ]);
  await scrollTo(1500);
  const before = reading();
  sheet.attach(undefined);
  expect(sheet.sections.filter(({ content }) => content)).toEqual([]);
  port.scrollTop = 0;
  sheet.attach(port);
  await settled();
  expect([reading(), port.scrollTop]).toEqual([before, 1500]);
});

test("a viewed file is collapsed, and opens when it changes", async () => {
  const file = added("a");
  const { sheet } = await open([{ ...file, viewed: true }]);
  const [section] = sheet.sections;
  expect(section.isOpen).toBe(false);
  setOpen(sheet, section, false);
  sheet.show([added("a")], [], false);
  expect(section.isOpen).toBe(true);
});

test("the next hunk can be in a file that has not been read, past one that is viewed", async () => {
  const files = [added("a", linesOf("a", 900)), { ...added("b"), viewed: true }, added("c")];
  const { sheet, reading } = await open(files);
  await stepHunk(sheet, 1);
  await stepHunk(sheet, 1);
  expect(reading()[0]).toBe("c 0");
  stepRow(sheet, 1, true);
  stepRow(sheet, 1, true);
  expect(passageOf(sheet.cursor)).toEqual({ side: "new", first: 0, last: 2 });
  await stepHunk(sheet, -1);
  await stepHunk(sheet, -1);
  expect(reading()[0]).toBe("a 0");
});

test("the contents that are kept are bounded by number and by size", async () => {
  const load = async (files) => {
    for (const file of files) await loadContent("task", file);
    return files.filter(keptContent).length;
  };
  expect(await load(linesOf("small", 600).map((path) => added(path, ["x"])))).toBe(500);
  const line = "x".repeat(3_000_000);
  expect(await load(linesOf("large", 8).map((path) => added(path, [line])))).toBe(5);
});

test("a file that could not be read is read again with the next diff", async () => {
  const file = added("unlucky");
  const text = texts.get(file.new.id);
  texts.delete(file.new.id);
  const { sheet } = await open([file]);
  expect(sheet.sections[0].content.kind).toBe("failed");
  texts.set(file.new.id, text);
  await sheet.prepare([file]);
  expect(sheet.sections[0].content.kind).toBe("text");
});
