import { parseSpans } from "./parse";
import { NO_SPANS } from "./spans";

addEventListener("message", ({ data: [path, text] }: MessageEvent<[string, string]>) => {
  parseSpans(path, text).then(
    (spans) => postMessage(spans),
    () => postMessage(NO_SPANS),
  );
});
