// All that passed between hosts and their clients, in the order in which it passed.
import { isObject, type Json, type JsonObject } from "../comparing/json.ts";
import type { Frame } from "./wire.ts";

export interface Crossing {
  connection: number;
  from: "client" | "server";
  /** Null where that side hung up. */
  frame: Frame | null;
}

export interface Passage extends Crossing {
  session: string;
}

export function byHost(all: Passage[]): [string, Passage[]][] {
  const sessions = new Set(all.map(({ session }) => session));
  return [...sessions].map((id) => [id, all.filter(({ session }) => session === id)]);
}

export function messageOf(frame: Frame | null | undefined): JsonObject {
  return frame && "message" in frame && isObject(frame.message) ? frame.message : {};
}

export function typeOf(value: Json | undefined): Json | undefined {
  return isObject(value) ? value.type : undefined;
}

/** The channel that a connection's greeting names. */
export function channelOf(passages: Passage[], connection: number): Json | undefined {
  const hello = passages.find((passage) => passage.connection === connection);
  return typeOf(messageOf(hello?.frame).channel);
}
