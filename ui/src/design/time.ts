const MINUTE_MS = 60_000;

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

/** In its largest whole unit: "4m". */
export function briefDuration(ms: number): string {
  const minutes = Math.floor(ms / MINUTE_MS);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes}m`;
  const hours = Math.floor(minutes / 60);
  return hours < 24 ? `${hours}h` : `${Math.floor(hours / 24)}d`;
}

/** With the day, unless that is today. */
export function clockTime(at: number, now = Date.now()): string {
  const moment = new Date(at);
  if (Number.isNaN(moment.getTime())) return "an unknown time";
  const today = moment.toDateString() === new Date(now).toDateString();
  return (today ? TIME : DAY_AND_TIME).format(moment);
}
