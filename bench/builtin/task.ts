// The task that every agent does: it adds a scheme to fast-uri, a library that ajv brings.
import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

import type { Sandbox } from "../../e2e/harness/sandbox.ts";

export type Work =
  | { kind: "list"; path: string }
  | { kind: "read"; path: string; lines?: { offset: number; limit: number } }
  | { kind: "search"; pattern: string; path: string }
  | { kind: "edit"; path: string; old: string; new: string }
  | { kind: "write"; path: string; content: string }
  | { kind: "run"; command: string };

/** Its result must have `shows`. A change has none, and shows in later steps. */
export type Step = Work & { shows?: string };

export const PROMPT =
  "Add the ftp scheme, so that normalize() drops port 21 as it drops 80 for http. Test and document it.";
export const LAST_WORDS = "ftp URIs now lose port 21 and get a root path. Its three tests pass.";

const SCHEMES = "lib/schemes.js";
const TEST = "test/ftp.test.js";
const FIRST_TESTS = `'use strict'

const assert = require('node:assert/strict')
const test = require('node:test')
const { normalize } = require('..')

test('ftp drops only its default port', () => {
  assert.equal(normalize('ftp://example.com:21/a'), 'ftp://example.com/a')
  assert.equal(normalize('ftp://example.com:2121/a'), 'ftp://example.com:2121/a')
})

test('ftp gives an empty path a slash', () => {
  assert.equal(normalize('ftp://example.com'), 'ftp://example.com/')
})
`;
const LAST_TEST = `test('ftp keeps the user', () => {
  assert.equal(normalize('ftp://sam@example.com:21/a'), 'ftp://sam@example.com/a')
})

`;
const SERIALIZER = `/** @type {SchemeFn} */
function ftpSerialize (component) {
  if (component.port === 21 || component.port === '') {
    component.port = undefined
  }

  return component
}

`;
const HANDLER = `const ftp = /** @type {SchemeHandler} */ ({
  scheme: 'ftp',
  domainHost: true,
  parse: (component) => component,
  serialize: ftpSerialize
})

`;
const ROOT_PATH = "  if (!component.path) {\n    component.path = '/'\n  }\n\n";
const README_LINE = "*\tftp \\[[RFC 1738](http://www.ietf.org/rfc/rfc1738.txt)\\]\n";

const list = (path: string, shows: string): Step => ({ kind: "list", path, shows });
const run = (command: string, shows: string): Step => ({ kind: "run", command, shows });
const runTests = (passing: number) => run(`node --test-reporter=tap ${TEST}`, `# pass ${passing}`);

function read(path: string, shows: string, lines?: { offset: number; limit: number }): Step {
  return { kind: "read", path, lines, shows };
}

function search(pattern: string, path: string, shows: string): Step {
  return { kind: "search", pattern, path, shows };
}

/** `before` is a whole line, as a patch needs. */
function insert(path: string, text: string, before: string): Step {
  return { kind: "edit", path, old: before, new: text + before };
}

export const STEPS: Step[] = [
  list(".", "index.js"),
  read("package.json", "test:typescript"),
  read("README.md", "RFC 4122", { offset: 1, limit: 110 }),
  search("getSchemeHandler|SCHEMES", ".", "function getSchemeHandler"),
  read(SCHEMES, "module.exports"),
  search("^function ", "index.js", "normalizeComparableURI"),
  read("index.js", "function serialize", { offset: 190, limit: 120 }),
  search("wss:", "test", "wss://"),
  run(`node -p "require('./').normalize('ftp://Example.com:21')"`, "ftp://example.com:21"),
  list("test", "equal.test.js"),
  read("test/websocket-query-preservation.test.js", "t.end()"),
  { kind: "write", path: TEST, content: FIRST_TESTS },
  runTests(0),
  insert(SCHEMES, "  'ftp',\n", "  'wss', 'urn', 'urn:uuid'])"),
  insert(SCHEMES, SERIALIZER, "const http = /** @type {SchemeHandler} */ ({"),
  insert(SCHEMES, HANDLER, "const urn = /** @type {SchemeHandler} */ ({"),
  insert(SCHEMES, "  ftp,\n", "  urn,\n"),
  runTests(1),
  read(SCHEMES, "function ftpSerialize", { offset: 175, limit: 50 }),
  insert(SCHEMES, ROOT_PATH, "  if (component.port === 21 || component.port === '') {"),
  runTests(2),
  search("scheme", "types", "scheme?: string"),
  read("types/index.d.ts", "export = fastUri"),
  search("userinfo", "lib", "component.userinfo"),
  read("lib/utils.js", "function recomposeAuthority", { offset: 735, limit: 50 }),
  insert(TEST, LAST_TEST, "test('ftp gives an empty path a slash', () => {"),
  insert("README.md", README_LINE, "*\turn \\[[RFC 2141](http://www.ietf.org/rfc/rfc2141.txt)\\]"),
  runTests(3),
  run("git status --short", TEST),
  run("git diff", "RFC 1738"),
];

export function makeRepository(sandbox: Sandbox, name: string): Promise<string> {
  const library = dirname(createRequire(import.meta.url).resolve("fast-uri"));
  cpSync(library, join(sandbox.home, name), { recursive: true });
  return sandbox.repository(name, {});
}
