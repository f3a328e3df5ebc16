// A day is "YYYY-MM-DD". Sums are done in UTC, where every day has 24 hours.

const DAY_MS = 86_400_000;

const inUtc = (options: Intl.DateTimeFormatOptions) => {
  // Making a format takes milliseconds, which the window's start can do without.
  let format: Intl.DateTimeFormat | undefined;
  return (day: string) =>
    (format ??= new Intl.DateTimeFormat("en", { ...options, timeZone: "UTC" })).format(
      Date.parse(day),
    );
};

export const shortDay = inUtc({ month: "short", day: "numeric" });
export const longDay = inUtc({ weekday: "short", month: "short", day: "numeric", year: "numeric" });
export const monthOf = inUtc({ month: "short" });

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

/** Both ends are included. */
export function daysFrom(first: string, last: string): string[] {
  const length = (Date.parse(last) - Date.parse(first)) / DAY_MS + 1;
  return Array.from({ length }, (_, index) => addDays(first, index));
}

export function lastDayOfMonth(day: string): string {
  const inNextMonth = addDays(`${day.slice(0, 8)}01`, 31);
  return addDays(`${inNextMonth.slice(0, 8)}01`, -1);
}

export function localDay(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function msUntilTomorrow(now: Date): number {
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1).getTime() - now.getTime();
}
