import "./status.css";
import {
  Archive,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDotDashed,
  CircleMinus,
  CircleSlash,
  CircleStop,
  CircleX,
  Clock,
  Contrast,
  Dot,
  Download,
  Hourglass,
  KeyRound,
  MessageCircleQuestionMark,
  OctagonPause,
  ShieldAlert,
  TriangleAlert,
  Unplug,
} from "lucide-react";

/** Each tone has a shape of its own, so that colour is never the only sign. */
const SHAPES = {
  approval: ShieldAlert,
  question: MessageCircleQuestionMark,
  sign_in: KeyRound,
  stalled: OctagonPause,
  limited: Hourglass,
  working: Contrast,
  done: CircleCheck,
  idle: Circle,
  unknown: CircleDotDashed,
  running: Dot,
  changing: CircleDashed,
  queued: Clock,
  finished: CircleStop,
  failed: CircleX,
  interrupted: CircleSlash,
  quiet: CircleMinus,
  kept: Archive,
  away: Unplug,
  unreachable: Unplug,
  install: Download,
};

export interface Status {
  tone: keyof typeof SHAPES;
  word: string;
  /** Berth knows less than it should, so the word may be wrong. */
  degraded?: boolean;
}

/** For a label that is read aloud. */
export function spoken({ word, degraded }: Status): string {
  return degraded ? `${word}, degraded` : word;
}

export function StatusMark({ tone }: Pick<Status, "tone">) {
  const Shape = SHAPES[tone];
  return <Shape className="status-mark" data-tone={tone} />;
}

export function StatusWord({ tone, word, degraded }: Status) {
  return (
    <span
      className="status-word"
      data-tone={tone}
      title={degraded ? "Degraded: this status may be wrong" : undefined}
    >
      {degraded && <TriangleAlert />}
      {word}
    </span>
  );
}
