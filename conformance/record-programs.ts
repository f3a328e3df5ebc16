// What is done in vim, less and htop.
import { findProgram } from "../e2e/harness/sandbox.ts";
import { control, ENTER, ESCAPE, type Take } from "./record-session.ts";

const SAMPLES = [
  "日本語のテキストと中文字符, ｆｕｌｌｗｉｄｔｈ and ﾊﾝｶｸ",
  "한글 조합, Ελληνικά and кириллица",
  "cafe\u0301, n\u0303, a\u0308\u0323, Vie\u0323\u0302t and ที่นี่",
  "🚀 ✅ ❤️ 👍🏽 👩‍💻 🇯🇵 between words",
  "┌─┬─┐ ░▒▓█ ←↑→↓ ±×÷",
  // Wide characters meet the right margin at both an odd and an even column.
  `${"折り返し".repeat(20)} a${"折り返し".repeat(20)}`,
];

function repeated(count: number, text: (n: number, sample: string) => string): string {
  const sample = (n: number) => SAMPLES[n % SAMPLES.length] ?? "";
  return Array.from({ length: count }, (_, n) => text(n + 1, sample(n))).join("");
}

const SOURCE = repeated(
  60,
  (n, sample) => `// TODO: translate greeting ${n}
export function greeting${n}(name: string): string {
\treturn name.length > ${n} ? \`\${name}\\n\` : "${sample}";
}

`,
);

const LOG = repeated(300, (n, sample) => {
  const colours = [`${31 + (n % 7)}`, `1;38;5;${n % 256}`, `3;48;2;${n % 256};64;128`];
  const level = n % 25 === 0 ? "\x1b[1;37;41m ERROR \x1b[m" : "\x1b[2minfo\x1b[m";
  const link = `\x1b]8;;https://example.com/steps/${n}\x1b\\details\x1b]8;;\x1b\\`;
  return `step ${n}: ${level} \x1b[${colours[n % 3]}m${sample}\x1b[m ${link}\n`;
});

const VIMRC = `syntax on
set encoding=utf-8 number cursorline hlsearch incsearch laststatus=2 ruler wildmenu
set mouse=a title titlestring=%t ttimeout ttimeoutlen=50 noswapfile viminfo=
`;

/** The usual meters describe the machine, so the count of tasks is drawn in each style instead. */
const HTOPRC = `htop_version=3.2.2
config_reader_min_version=3
delay=5
header_layout=two_50_50
column_meters_0=Tasks Tasks
column_meter_modes_0=1 3
column_meters_1=Tasks Tasks
column_meter_modes_1=2 4
screen:Main=PID PRIORITY M_VIRT M_RESIDENT STATE PERCENT_CPU TIME Command
`;

const vim: Take = async (terminal, { sandbox }) => {
  const ex = (command: string, effect?: RegExp) => terminal.press(`:${command}${ENTER}`, effect);
  sandbox.link("vim", findProgram("vim"));
  sandbox.write(".vimrc", VIMRC);
  sandbox.write("greetings.ts", SOURCE);
  sandbox.write("notes.md", `# Notes\n\n${repeated(60, (n, text) => `- **${n}** ${text}\n`)}`);
  await terminal.start(sandbox.home, "vim greetings.ts", /greeting1\(/);
  await terminal.type(control("e").repeat(10), /greetings\.ts +11,/);
  await terminal.type(control("y").repeat(10), /greeting1\(/);
  await terminal.press(control("f"), /greeting11\(/);
  await terminal.type(`/greeting40${ENTER}`, /greetings\.ts +197,/);
  await ex("vsplit notes.md", /# Notes/);
  await terminal.type("ji編集 e\u0301 🎉 ", /編集 e\u0301 🎉/);
  await terminal.press(ESCAPE);
  await terminal.hides(/INSERT/);
  await terminal.press("G", /\*\*60\*\*/);
  await ex("split greetings.ts", /(greetings\.ts[^]*){2}/);
  await ex("set termguicolors | colorscheme desert | 100", /greetings\.ts +100,/);
  await terminal.type(control("e").repeat(8), /greeting23\(/);
  await terminal.type("Vjjjjd", /5 fewer lines/);
  await terminal.press("u", /5 more lines/);
  await terminal.press(`ogree${control("n")}`, /match 1 of/);
  await terminal.press(ESCAPE);
  await terminal.hides(/match 1 of|INSERT/);
  await ex("only! | 1", /greeting1\(/);
  await ex("qall!");
};

const less: Take = async (terminal, { sandbox }) => {
  sandbox.link("less", findProgram("less"));
  sandbox.write("build.log", LOG);
  await terminal.start(sandbox.home, "less -R -M build.log", /lines 1-/);
  await terminal.press(" ", /step 60:/);
  await terminal.type("jjjjjkkk", /step 60:/);
  await terminal.type(`/ERROR${ENTER}`, /step 75:/);
  await terminal.type("nn", /step 125:/);
  await terminal.press("b", /step 80:/);
  await terminal.press("G", /\(END\)/);
  await terminal.type(`?日本語${ENTER}`, /step 295:/);
  await terminal.type("bbu", /step 230:/);
  await terminal.press(`-S${ENTER}g`, /step 39:/);
  await terminal.press(`${ESCAPE})`, /^(?!step).*折り返し/);
  await terminal.press("h", /SUMMARY OF LESS COMMANDS/);
  await terminal.press("q", /build\.log/);
  await terminal.press("q");
};

const htop: Take = async (terminal, { sandbox }) => {
  for (const name of ["htop", "unshare"]) sandbox.link(name, findProgram(name));
  sandbox.write(".config/htop/htoprc", HTOPRC);
  sandbox.script("worker", 'for n in 1 2 3 4 5 6 7 8 9; do sleep "$1$n" & done; wait');
  sandbox.script("workers", "for n in 10 20 30 40 50; do worker $n & done; exec htop");
  // In a PID namespace of its own, it lists only those.
  const alone = "unshare --map-root-user --pid --fork --mount-proc workers";
  await terminal.start(sandbox.home, alone, /F10Quit/);
  await terminal.press("t", /└─ sleep/);
  await terminal.type(control("n").repeat(50), /sleep 509/);
  await terminal.type(control("p").repeat(50), /sleep 101/);
  await terminal.type("/sleep 405", /Search: sleep 405/);
  await terminal.press(`${ENTER}k`, /Send signal/);
  await terminal.press(ESCAPE, /F10Quit/);
  await terminal.type("\\30", /Filter: 30/);
  await terminal.press(ESCAPE, /F10Quit/);
  await terminal.press("S", /Display options/);
  await terminal.press("q", /F10Quit/);
  await terminal.press("q");
};

export const PROGRAMS = { vim, less, htop };
