import "./ending-tokens.css";
import type { TokenCounts } from "../../api/generated";
import { whole } from "../../usage/money";

export function EndingTokens({ input, cache_read, cache_write, output }: TokenCounts) {
  if (input + cache_read + cache_write + output === 0) return null;
  const text = [
    `${whole(input)} fresh`,
    `${whole(cache_read)} from cache`,
    `${whole(cache_write)} to cache`,
    `${whole(output)} output`,
  ].join(" · ");
  return (
    <span className="ending-tokens truncate" title={`This turn's tokens: ${text}`}>
      {text}
    </span>
  );
}
