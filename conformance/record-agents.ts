// What is done in each agent: typing, one turn on the scripted server, and a menu.
import assert from "node:assert/strict";

import { installClaudeCode } from "../e2e/harness/claude-code.ts";
import { installCodex } from "../e2e/harness/codex.ts";
import { installGemini } from "../e2e/harness/gemini.ts";
import { installOpencode } from "../e2e/harness/opencode.ts";
import type { InstallAgent } from "../e2e/harness/scene.ts";
import { eventually, gate } from "../e2e/harness/waiting.ts";
import { control, DOWN, ENTER, ESCAPE, type Recorder, type Take } from "./record-session.ts";

const PROMPT = "Greet the café in 日本語 🎉";
const ANSWER = `# Greetings for the shop

I would keep **one table** of greetings, *fall back* to English and drop ~~the switch~~, as the
[guide](https://example.com/guide) suggests for \`Intl.Locale\`.

| Language | Greeting | Mood |
|---|---|---|
| 日本語 | いらっしゃいませ | 🎌 |
| 한국어 | 어서 오세요 | 👍🏽 |
| Tiếng Việt | Xin cha\u0300o | ❤️ |

\`\`\`ts
const GREETINGS: Record<string, string> = { ja: "いらっしゃいませ", zh: "欢迎光临" };

export function greet(language: string, visits = 0): string {
  // Regulars get a rocket 🚀
  return \`\${GREETINGS[language] ?? "Welcome"}\${visits > 10 ? " 🚀" : ""}\`;
}
\`\`\`

1. Add the table ✅
2. Ask a translator 👩‍💻 🇯🇵
   - ${"長い行は端末の右端で折り返されます。".repeat(5)}

> That is everything.`;

interface Agent {
  install: InstallAgent;
  command: string;
  /** What it shows when it waits for a prompt. */
  ready: RegExp;
  /** A slash command that opens a menu, what completion says of it, and what the menu shows. */
  menu: { command: string; hint: RegExp; shows: RegExp };
  /** What it shows while it waits for the model. */
  working: RegExp;
  quit: (terminal: Recorder) => Promise<void>;
}

async function browseMenu(terminal: Recorder, { menu }: Agent): Promise<void> {
  await terminal.type(menu.command, menu.hint);
  await terminal.press(ENTER, menu.shows);
  await terminal.press(DOWN);
  await terminal.press(DOWN);
  await terminal.press(ESCAPE);
  await terminal.hides(menu.shows);
}

async function interruptTwice(terminal: Recorder): Promise<void> {
  await terminal.press(control("c"), /again to exit/);
  await terminal.press(control("c"));
}

function take(agent: Agent): Take {
  return async (terminal, scene) => {
    const shop = await scene.sandbox.repository("shop");
    const answer = gate();
    const script = [{ prompt: PROMPT, replies: [{ text: ANSWER, after: answer.opened }] }];
    const server = await scene.agent(agent.install, script, [shop]);
    await terminal.start(shop, agent.command, agent.ready);
    await terminal.type(PROMPT, new RegExp(PROMPT));
    await terminal.press(ENTER, agent.working);
    await eventually(() => assert.notDeepEqual(server.held, [], "the model was not called"));
    answer.open();
    await terminal.shows(/That is everything/);
    await terminal.hides(agent.working);
    assert.deepEqual(server.refusals, []);
    await browseMenu(terminal, agent);
    await agent.quit(terminal);
  };
}

export const AGENTS = {
  claude: take({
    install: installClaudeCode,
    command: "claude",
    ready: /^❯/,
    menu: { command: "/theme", hint: /Change the theme/, shows: /Dark mode/ },
    working: /esc to interrupt/,
    quit: interruptTwice,
  }),
  codex: take({
    install: installCodex,
    command: "codex --no-daemon",
    ready: /^›/,
    menu: { command: "/model", hint: /choose what model/, shows: /Select Model/ },
    working: /esc to interrupt/,
    quit: (terminal) => terminal.press(control("d")),
  }),
  gemini: take({
    install: installGemini,
    command: "gemini",
    ready: /Type your message/,
    menu: { command: "/theme", hint: /Change the theme/, shows: /Select Theme/ },
    working: /esc to cancel/,
    quit: interruptTwice,
  }),
  opencode: take({
    install: installOpencode,
    command: "opencode",
    ready: /Ask anything/,
    menu: { command: "/themes", hint: /Switch theme/, shows: /Themes/ },
    working: /esc interrupt/,
    quit: (terminal) => terminal.press(control("c")),
  }),
};
