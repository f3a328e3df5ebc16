import { localFilesRefusal } from "../machines/localFiles";
import { call } from "./call";
import { readClipboard } from "./window";

/** Copied files are named as `nameFiles` does it, and so is an image, once `machine` has it. */
export async function clipboardAsText(
  nameFiles: (paths: string[]) => string,
  machine: string | undefined,
): Promise<string> {
  const clipping = await readClipboard();
  switch (clipping.type) {
    case "text":
      return clipping.text;
    case "files":
      if (machine !== undefined) throw localFilesRefusal(machine);
      return nameFiles(clipping.paths);
    case "image":
      return nameFiles([await call("image.save", { png: clipping.png }, machine)]);
    case "empty":
      return "";
  }
}
