// Imports nothing statically: WebKit runs a worker's entry a second time if a grammar imports from it.

addEventListener("message", ({ data: [path, text] }: MessageEvent<[string, string]>) => {
  import("./parse")
    .then(({ parseSpans }) => parseSpans(path, text))
    .then((spans) => postMessage(spans))
    .catch(() => postMessage(new Uint32Array()));
});
