// Imports nothing statically: WebKit runs a worker's entry a second time if a grammar imports from it.

import type { Source } from "./spans";

addEventListener("message", ({ data: [source, text] }: MessageEvent<[Source, string]>) => {
  import("./parse")
    .then(({ parseSpans }) => parseSpans(source, text))
    .then((spans) => postMessage(spans))
    .catch(() => postMessage(new Uint32Array()));
});
