/**
 * Numbers the tabs in view. One that stays keeps its number, and one that comes takes over a number
 * that has been left, and with it that element. Returns the same map if nothing has changed.
 */
export function assignSlots(before: Map<string, number>, tabs: string[]): Map<string, number> {
  const slots = new Map([...before].filter(([tab]) => tabs.includes(tab)));
  if (slots.size === before.size && slots.size === tabs.length) return before;
  for (const tab of tabs.filter((each) => !slots.has(each))) {
    const taken = new Set(slots.values());
    let slot = 0;
    while (taken.has(slot)) slot += 1;
    slots.set(tab, slot);
  }
  return slots;
}
