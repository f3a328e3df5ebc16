import "./items.css";
import { Brain, CircleAlert, Info, TriangleAlert } from "lucide-react";
import { memo } from "react";
import { describeTurn } from "../../activity/states";
import type { ConversationItem, ItemBody, Speech, TokenCounts, TurnEnd } from "../../api/generated";
import { Prose } from "../../design/Prose";
import { StatusMark } from "../../design/Status";
import { clockTime } from "../../design/time";
import { OUTCOMES } from "../../turns/wording";
import { Markdown } from "../markdown/Markdown";
import { withoutErrorJson } from "../printed";
import { Disclosure } from "./Disclosure";
import { EndingTokens } from "./EndingTokens";
import { LongText } from "./LongText";
import { Picture } from "./Picture";
import { Plan } from "./Plan";
import { ToolCall } from "./ToolCall";

/** More than its line can show. */
const MOST_LAID_OUT = 200;

interface Props {
  item: ConversationItem;
  found: boolean;
  /** Its message is that of the row before. */
  repeats: boolean;
}

export const ItemRow = memo(function ItemRow({ item, found, repeats }: Props) {
  return (
    <div
      className="item"
      data-item={item.number}
      data-type={item.body.type}
      data-found={found || undefined}
    >
      <Body {...item} repeats={repeats} />
    </div>
  );
});

function Body({ number, body, repeats }: ConversationItem & Pick<Props, "repeats">) {
  switch (body.type) {
    case "prompt":
      return (
        <div className="item-prompt">
          <LongText excerpt={body.text} />
        </div>
      );
    case "message":
      return <Markdown text={markdownOf(body)} />;
    case "thought":
      return <Thought number={number} speech={body} />;
    case "image":
      return <Picture image={body} />;
    case "tool":
      return <ToolCall number={number} tool={body} />;
    case "plan":
      return <Plan steps={body.steps} />;
    case "notice":
      return <Remark {...body} />;
    case "end":
      return (
        <Ending {...body.end} tokens={body.tokens} message={repeats ? null : body.end.message} />
      );
    default:
      return <p className="item-line muted">Something that only a newer Berth can show.</p>;
  }
}

const markdownOf = ({ fence, text }: Speech) => (fence === null ? text : `${fence}\n${text}`);

function Thought({ number, speech }: { number: number; speech: Speech }) {
  const heading = (
    <>
      <span>{speech.continues ? "Still thinking" : "Thinking"}</span>
      <span className="truncate thought-start">
        {speech.text.slice(0, MOST_LAID_OUT).replaceAll("**", "")}
      </span>
    </>
  );
  return (
    <Disclosure {...{ number, heading }} icon={Brain}>
      <div className="thought">
        <Markdown text={markdownOf(speech)} />
      </div>
    </Disclosure>
  );
}

const LEVELS = { info: Info, warning: TriangleAlert, error: CircleAlert };

function Remark({ level, title, text }: Extract<ItemBody, { type: "notice" }>) {
  const Icon = LEVELS[level];
  return (
    <div className="remark" data-level={level}>
      <Icon aria-label={level} />
      <div className="grow">
        <p>{title}</p>
        {text && <LongText excerpt={text} />}
      </div>
    </div>
  );
}

function Ending({ tokens, ...end }: TurnEnd & { tokens: TokenCounts | null }) {
  const { outcome, message, ended_at } = end;
  return (
    <div className="ending" data-outcome={outcome}>
      <div className="item-line">
        {outcome !== "completed" && (
          <>
            <StatusMark tone={OUTCOMES[outcome].tone} />
            <span className="truncate">{describeTurn(end)}</span>
          </>
        )}
        <hr className="grow" />
        {tokens && <EndingTokens {...tokens} />}
        <span className="status-word">{clockTime(ended_at)}</span>
      </div>
      {message && (
        <p className="ending-message">
          <Prose text={withoutErrorJson(message)} />
        </p>
      )}
    </div>
  );
}
