// Today's answer must contain the recorded one: it may add a field, and may lose or change none.
import assert from "node:assert/strict";

import { isObject, type Json, type JsonObject } from "./json.ts";
import { isOpenList, mayDiffer, type Strictness } from "./leeway.ts";
import { Names } from "./names.ts";

const kindOf = (value: Json) => (Array.isArray(value) ? "list" : typeof value);
const shown = (value: Json) => JSON.stringify(value).slice(0, 400);

function changed(place: string, recorded: Json, today: Json): string[] {
  return [`${place} was ${shown(recorded)}, and is ${shown(today)}`];
}

/** A null or an empty list says nothing of the shape. */
function inShape(place: string, recorded: Json, today: Json | undefined): string[] {
  if (today === undefined) return [`${place} is missing`];
  if (recorded === null || today === null) return [];
  if (kindOf(recorded) !== kindOf(today)) return changed(place, recorded, today);
  if (Array.isArray(recorded) && Array.isArray(today)) {
    return inShape(`${place}[]`, recorded[0] ?? null, today[0] ?? null);
  }
  if (!isObject(recorded) || !isObject(today)) return [];
  return Object.entries(recorded).flatMap(([key, value]) =>
    inShape(`${place}.${key}`, value, today[key]),
  );
}

export class Comparison {
  constructor(
    private readonly strictness: Strictness,
    private readonly names = new Names(),
  ) {}

  differences(place: string, recorded: Json, today: Json): string[] {
    return this.names.attempt((draft) =>
      new Comparison(this.strictness, draft).#inValue(place, recorded, today),
    );
  }

  assertContains(place: string, recorded: Json, today: Json): void {
    const differences = this.differences(place, recorded, today);
    if (differences.length > 0) assert.fail(differences.join("\n"));
  }

  #inValue(place: string, recorded: Json, today: Json | undefined): string[] {
    if (place.endsWith(".pid") && typeof recorded === "number" && typeof today === "number") {
      this.names.notePid(recorded, today);
    }
    if (today === undefined || mayDiffer(place, recorded, this.strictness)) {
      return inShape(place, recorded, today);
    }
    if (Array.isArray(recorded) && Array.isArray(today))
      return this.#inList(place, recorded, today);
    if (isObject(recorded) && isObject(today)) return this.#inObject(place, recorded, today);
    return this.#isSame(recorded, today) ? [] : changed(place, recorded, today);
  }

  #isSame(recorded: Json, today: Json): boolean {
    if (typeof recorded !== "string" || typeof today !== "string") return recorded === today;
    return (
      (this.strictness !== "stored" || recorded === today) && this.names.agree(recorded, today)
    );
  }

  #inObject(place: string, recorded: JsonObject, today: JsonObject): string[] {
    if ("Ok" in recorded && "Err" in today) return [`${place} is refused: ${shown(today)}`];
    return Object.entries(recorded).flatMap(([key, value]) =>
      this.#inValue(`${place}.${key}`, value, today[this.names.translate(key)]),
    );
  }

  #inList(place: string, recorded: Json[], today: Json[]): string[] {
    if (isOpenList(place)) return recorded.flatMap((item) => this.#fromNearest(place, item, today));
    if (recorded.length !== today.length) {
      return [`${place} had ${recorded.length} items, and has ${today.length}: ${shown(today)}`];
    }
    return recorded.flatMap((item, index) => this.#inValue(`${place}[]`, item, today[index]));
  }

  #fromNearest(place: string, recorded: Json, today: Json[]): string[] {
    let nearest: string[] | undefined;
    for (const item of today) {
      const found = this.differences(`${place}[]`, recorded, item);
      if (found.length === 0) return [];
      if (!nearest || found.length < nearest.length) nearest = found;
    }
    return [`${place} lacks ${shown(recorded)}`, ...(isObject(recorded) ? (nearest ?? []) : [])];
  }
}
