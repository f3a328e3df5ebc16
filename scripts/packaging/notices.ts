// The third-party notices that every package carries.
import { writeFileSync } from "node:fs";

import { fail } from "../lib/failure.ts";
import type { Component } from "../supply-chain/component.ts";
import { inventory } from "../supply-chain/inventory.ts";
import { acceptedLicences, licenceProblems, standardText } from "../supply-chain/licences.ts";

const PREFACE = `THIRD-PARTY NOTICES

Berth is built with the works below. The list covers every platform, so a package holds only some
of them. Each is used unchanged, and its source is at the address given. The numbers refer to the
texts that follow the list. A work that was published without a licence file has the standard text
of its licence, and its copyright is its authors'.`;
const RULE = "=".repeat(80);

function textsOf(component: Component): string[] {
  const { texts } = component;
  return texts.length > 0 ? texts : (acceptedLicences(component) ?? []).map(standardText);
}

export function notices(components: Component[]): string {
  // Hundreds share a text but for its layout, so each is printed once.
  const printed = new Map<string, { number: number; text: string }>();
  const numberOf = (text: string) => {
    const words = text.trim().replaceAll(/\s+/g, " ");
    const entry = printed.get(words) ?? { number: printed.size + 1, text };
    printed.set(words, entry);
    return `[${entry.number}]`;
  };
  const list = components.map((component) => {
    const { name, licence, source, authors, texts } = component;
    const credit = texts.length === 0 && authors.length > 0 ? [`By ${authors.join(", ")}`] : [];
    const terms = [licence, ...new Set(textsOf(component).map(numberOf))].join(" ");
    return [name, terms, ...credit, source].join("\n    ");
  });
  const texts = [...printed.values()].map(({ number, text }) => {
    return `${RULE}\n[${number}]\n\n${text.replaceAll("\r", "").trimEnd()}`;
  });
  return `${[PREFACE, list.join("\n"), ...texts].join("\n\n")}\n`;
}

export function writeNotices(file: string): void {
  const components = inventory();
  const problems = licenceProblems(components);
  if (problems.length > 0) fail(problems.join("\n"));
  writeFileSync(file, notices(components));
}
