import "../../syntax/syntax.css";
import { memo, type ReactNode, useEffect, useState } from "react";
import { CopyButton } from "../../design/CopyButton";
import { highlight } from "../../syntax/highlight";
import { NO_SPANS, type Spans, spansWithin } from "../../syntax/spans";

export const CodeBlock = memo(function CodeBlock(props: { text: string; language: string }) {
  const { text, language } = props;
  const spans = useSpans(text, language);
  return (
    <div className="code-block">
      <pre>
        <code>{coloured(text, spans)}</code>
      </pre>
      <div className="code-tools">
        <CopyButton label="Copy the code" text={text} />
      </div>
    </div>
  );
});

/** The blocks take turns, and one that has changed or gone meanwhile gives its turn up. */
let lastTurn: Promise<void> = Promise.resolve();

/** A block that grows keeps the colours of its beginning until the new ones are in. */
function useSpans(text: string, language: string): Spans {
  const [done, setDone] = useState({ text: "", spans: NO_SPANS });
  useEffect(() => {
    if (!language) return undefined;
    let isWanted = true;
    lastTurn = lastTurn.then(async () => {
      if (isWanted) setDone({ text, spans: await highlight({ language }, text) });
    });
    return () => void (isWanted = false);
  }, [text, language]);
  return text.startsWith(done.text) ? done.spans : NO_SPANS;
}

function coloured(text: string, spans: Spans): ReactNode[] {
  const pieces: ReactNode[] = [];
  let at = 0;
  for (const { from, to, name } of spansWithin(spans, 0, text.length)) {
    pieces.push(
      text.slice(at, from),
      <span key={from} className={name}>
        {text.slice(from, to)}
      </span>,
    );
    at = to;
  }
  return [...pieces, text.slice(at)];
}
