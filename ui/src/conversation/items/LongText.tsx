import { type ReactNode, useState } from "react";
import { useStore } from "zustand";
import { call } from "../../api/call";
import { toApiError } from "../../api/errors";
import type { ApiError, Excerpt, TextPart } from "../../api/generated";
import { Button } from "../../design/Button";
import { ErrorNotice } from "../../design/Notice";
import { byteSize } from "../../design/wording";
import type { FoundPart } from "../match";
import { asPrinted } from "../printed";
import { useViewport } from "../useViewport";

interface Props {
  excerpt: Excerpt;
  draw?: (text: string) => ReactNode;
}

/** A text's beginning, and on demand one part of it at a time, so that no length costs more. */
export function LongText(props: Props) {
  const { whole } = props.excerpt;
  const found = useStore(useViewport().state, ({ match }) =>
    match?.part?.whole === whole ? match.part : undefined,
  );
  if (props.excerpt.bytes === 0) return <p className="long-text-empty">Empty</p>;
  // An agent may replace a text.
  return <Parts key={`${whole} ${found?.starts.length}`} {...props} found={found} />;
}

interface Shown extends TextPart {
  /** Where this part began, after where each earlier one did. */
  starts: number[];
  /** The length of the whole when it was read, since that may grow. */
  bytes: number;
}

function Parts({
  excerpt: { text, bytes, whole },
  draw = asPrinted,
  found,
}: Props & { found?: FoundPart }) {
  const { session } = useViewport().feed;
  const [shown, setShown] = useState<Shown | undefined>(found && { ...found, bytes });
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<ApiError>();
  const load = async (starts: number[]) => {
    if (whole === null) return;
    setPending(true);
    try {
      const part = await call("conversation.text", { session, whole, from: starts.at(-1) });
      setShown({ ...part, starts, bytes });
      setError(undefined);
    } catch (thrown) {
      setError(toApiError(thrown));
    }
    setPending(false);
  };
  return (
    <>
      <pre key={shown?.starts.length ?? 1} className="long-text">
        {draw(shown?.text ?? text)}
      </pre>
      {whole !== null && (
        <div className="long-text-foot">
          <span className="grow truncate">{describe(shown, bytes)}</span>
          {stepsFrom(shown, bytes).map(({ label, starts }) => (
            <Button
              key={label}
              variant="quiet"
              disabled={pending}
              onClick={() => void load(starts)}
            >
              {label}
            </Button>
          ))}
        </div>
      )}
      {error && <ErrorNotice error={error} />}
    </>
  );
}

function describe(shown: Shown | undefined, bytes: number): string {
  if (!shown) return `The beginning of ${byteSize(bytes)}`;
  const isAll = shown.starts.length === 1 && shown.next === null;
  return isAll
    ? `All ${byteSize(shown.bytes)}`
    : `Part ${shown.starts.length} of ${byteSize(bytes)}`;
}

function stepsFrom(shown: Shown | undefined, bytes: number): { label: string; starts: number[] }[] {
  if (!shown) return [{ label: "Show more", starts: [0] }];
  const { starts, next } = shown;
  return [
    starts.length > 1 && { label: "Previous part", starts: starts.slice(0, -1) },
    next !== null && { label: "Next part", starts: [...starts, next] },
    next === null && bytes > shown.bytes && { label: "Show what is new", starts },
  ].filter((step) => step !== false);
}
