// The projects and the conversations that the screenshot shows.
import { writeFile } from "../harness/claude-code.ts";
import { withScripts } from "../harness/work.ts";
import type { Turn } from "../model/script.ts";

const ROUTES = `import { router } from "./router.ts";
import { login, logout } from "./sessions.ts";

router.post("/login", login);
router.post("/logout", logout);
`;

const LIMITER = `export function limit(attempts: number, windowMs: number) {
  const recent = new ExpiringCounter(windowMs);
  return ({ ip }: Request, next: Next) =>
    recent.add(ip) > attempts ? tooManyRequests() : next();
}
`;

const SUM = `export const total = (items: Item[]) =>
  withTax(items.reduce((sum, { price }) => sum + price, 0));
`;

export const SHOP_FILES = {
  "README.md": "# Shop API\n",
  "src/routes.ts": ROUTES,
  ...withScripts({ run: "npm run dev", check: "npm test" }),
};
export const PROMPT = "Limit login attempts to five a minute for each address";
export const LAST_WORDS = "A sixth attempt within a minute now gets 429.";

const guardLogin = {
  file_path: "src/routes.ts",
  old_string: '\nrouter.post("/login", login);',
  new_string:
    'import { limit } from "./limit.ts";\n\nrouter.post("/login", limit(5, 60_000), login);',
};

export const MIGRATE = "Paginate the orders list";
export const TOTAL = "Fix the cart's total";
export const DARK_MODE = "Add a dark mode";

export const SCRIPT: Turn[] = [
  {
    prompt: PROMPT,
    replies: [
      { tool: { name: "Read", input: { file_path: "src/routes.ts" } } },
      {
        text: "Nothing guards the login route yet. I'll add a small limiter and put it in front.",
        tool: writeFile("src/limit.ts", LIMITER),
      },
      { tool: { name: "Edit", input: guardLogin } },
      { text: `Done. ${LAST_WORDS} The other routes are unchanged.` },
    ],
  },
  {
    prompt: MIGRATE,
    replies: [{ tool: { name: "Bash", input: { command: "npm run db:migrate" } } }],
  },
  {
    prompt: TOTAL,
    replies: [{ tool: writeFile("src/total.ts", SUM) }, { text: "Tax was added twice." }],
  },
  // Never answered, so that it is still working in the picture.
  { prompt: DARK_MODE, replies: [{ text: "Done.", after: new Promise(() => {}) }] },
];
