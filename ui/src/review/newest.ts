/** Sets an entry. Beyond `most`, those that were set longest ago are dropped. */
export function withNewest<Value>(
  record: Record<string, Value>,
  key: string,
  value: Value,
  most: number,
): Record<string, Value> {
  const others = Object.entries(record).filter(([other]) => other !== key);
  return Object.fromEntries([...others, [key, value] as const].slice(-most));
}
