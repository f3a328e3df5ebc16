import "./markdown.css";
import { Image, Square, SquareCheck } from "lucide-react";
import type { Token, Tokens } from "marked";
import { createElement, Fragment, memo, type ReactNode } from "react";
import { withoutErrorJson, withoutEscapes } from "../printed";
import { CodeBlock } from "./CodeBlock";
import { Link } from "./Link";
import { known, tokensOf, withoutEntities } from "./tokens";

/** Whatever lies deeper is shown as it was written. */
const DEEPEST = 32;
const MOST_CELLS = 2000;
/** Below the task's name. */
const TOP_HEADING = 2;

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const plain = withoutEscapes(withoutErrorJson(text));
  const tokens = tokensOf(plain);
  return <div className="markdown">{tokens ? drawAll(tokens, 0) : asWritten(plain)}</div>;
});

const asWritten = (text: string) => <p className="as-written">{text.trimEnd()}</p>;

function drawAll(tokens: Token[], depth: number): ReactNode {
  return tokens.map((token, index) => (
    <Fragment key={index}>{depth < DEEPEST ? draw(token, depth + 1) : token.raw}</Fragment>
  ));
}

function draw(unknown: Token, depth: number): ReactNode {
  const token = known(unknown);
  const inner = "tokens" in token && token.tokens ? drawAll(token.tokens, depth) : undefined;
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "text":
      return inner ?? withoutEntities(token.text);
    case "escape":
      return token.text;
    case "paragraph":
      return <p>{inner}</p>;
    case "heading":
      return createElement(`h${Math.min(6, TOP_HEADING + token.depth - 1)}`, null, inner);
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, inner);
    case "br":
    case "hr":
      return createElement(token.type);
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <CodeBlock text={token.text} language={token.lang?.split(/\s/, 1)[0] ?? ""} />;
    case "list":
      return drawList(token, depth);
    case "list_item":
      return <li data-task-item={token.task || undefined}>{inner}</li>;
    case "checkbox":
      return token.checked ? <SquareCheck aria-label="Done" /> : <Square aria-label="Not done" />;
    case "table":
      return drawTable(token, depth);
    case "link":
      return <Link href={token.href}>{inner}</Link>;
    case "image":
      return (
        <Link href={token.href}>
          <Image aria-label="Image" />
          {token.text || token.href}
        </Link>
      );
    case "html":
      return token.block ? asWritten(token.raw) : token.raw;
    default:
      return unknown.raw;
  }
}

function drawList({ ordered, start, items }: Tokens.List, depth: number): ReactNode {
  const inner = drawAll(items, depth);
  return ordered ? <ol start={start === "" ? undefined : start}>{inner}</ol> : <ul>{inner}</ul>;
}

function drawTable({ header, rows, raw }: Tokens.Table, depth: number): ReactNode {
  if (header.length * rows.length > MOST_CELLS) return asWritten(raw);
  const drawCell = ({ header: isHeader, align, tokens }: Tokens.TableCell, key: number) =>
    createElement(isHeader ? "th" : "td", { key, "data-align": align }, drawAll(tokens, depth));
  return (
    <div className="markdown-table">
      <table>
        <thead>
          <tr>{header.map(drawCell)}</tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>{row.map(drawCell)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
