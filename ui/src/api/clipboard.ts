import { call } from "./call";
import { readClipboard } from "./window";

/** Copied files are named as `nameFiles` does it, and so is an image, once it has been saved. */
export async function clipboardAsText(nameFiles: (paths: string[]) => string): Promise<string> {
  const clipping = await readClipboard();
  switch (clipping.type) {
    case "text":
      return clipping.text;
    case "files":
      return nameFiles(clipping.paths);
    case "image":
      return nameFiles([await call("image.save", { png: clipping.png })]);
    case "empty":
      return "";
  }
}
