import type { ChangedFile } from "../../api/generated";
import { highlight, isWorthHighlighting } from "../../syntax/highlight";
import { contentKey, keptContent, loadContent } from "./content";
import type { Section } from "./section";

/** There is no queue beyond these, so dragging the scrollbar leaves no work behind. */
const MOST_LOADING = 4;

/** Gives content, and then its highlighting, to the files near the viewport and to no others. */
export class Supply {
  #near: Section[] = [];
  readonly #loading = new Set<string>();
  #isHighlighting = false;

  /** `change` runs what it is given, and redraws. */
  constructor(
    private readonly task: string,
    private readonly change: (act: () => void) => void,
  ) {}

  /** The most urgent come first. Returns whether any got its content at once. */
  want(sections: Section[]): boolean {
    for (const section of this.#near) if (!sections.includes(section)) section.release();
    this.#near = sections;
    let supplied = false;
    for (const section of sections.filter(({ isPending }) => isPending)) {
      const content = keptContent(section.file);
      if (content) section.setContent(content);
      else void this.#load(section);
      supplied ||= content !== undefined;
    }
    void this.#highlight();
    return supplied;
  }

  /** Reads the new forms of the files that are near, so that none goes blank when it changes. */
  async prepare(files: ChangedFile[], also?: ChangedFile): Promise<void> {
    const shown = new Set(this.#near.flatMap(({ file, content }) => (content ? file.path : [])));
    const wanted = files.filter((file) => shown.has(file.path) || file === also);
    await Promise.all(wanted.map((file) => loadContent(this.task, file)));
    const isMended = ({ content, file }: Section) =>
      content?.kind === "failed" && keptContent(file);
    for (const section of this.#near.filter(isMended)) this.change(() => section.release());
  }

  async #load(section: Section): Promise<void> {
    const key = contentKey(section.file);
    if (this.#loading.size >= MOST_LOADING || this.#loading.has(key)) return;
    this.#loading.add(key);
    const content = await loadContent(this.task, section.file);
    this.#loading.delete(key);
    this.change(() => {
      if (this.#near.includes(section) && contentKey(section.file) === key)
        section.setContent(content);
    });
  }

  async #highlight(): Promise<void> {
    const section = this.#near.find((near) => near.isOpen && plainSides(near).length > 0);
    if (!section || this.#isHighlighting) return;
    this.#isHighlighting = true;
    for (const text of plainSides(section))
      text.spans = await highlight(section.file.path, text.whole);
    this.#isHighlighting = false;
    this.change(() => {});
  }
}

/** Unchanged lines are drawn from the new side, so the old is needed only if it lost lines. */
function plainSides({ lines, file }: Section) {
  const sides = lines ? [lines.new, ...(file.removed > 0 ? [lines.old] : [])] : [];
  return sides.filter(
    ({ spans, whole, count }) => !spans && count > 0 && isWorthHighlighting(whole, count),
  );
}
