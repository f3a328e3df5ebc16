function commonBytes(a: Buffer, b: Buffer): number {
  const difference = a.findIndex((byte, index) => byte !== b[index]);
  return difference < 0 ? a.length : difference;
}

/** For each request but the first: the bytes with which it and the one before begin, in percent. */
export function prefixShares(bodies: Buffer[]): { ofItself: number; ofPrevious: number }[] {
  return bodies.flatMap((body, index) => {
    const previous = bodies[index - 1];
    if (!previous) return [];
    const common = 100 * commonBytes(body, previous);
    return { ofItself: common / body.length, ofPrevious: common / previous.length };
  });
}
