const agent = globalThis.navigator?.userAgent ?? "";

export const ON_MAC = agent.includes("Macintosh");
export const ON_WINDOWS = agent.includes("Windows");
export const ON_LINUX = agent.includes("Linux");
