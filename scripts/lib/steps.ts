export interface Step {
  name: string;
  passes: () => boolean;
}

/** Runs every step, even after a failure, then prints each one's result and time. */
export function runSteps(steps: Step[]): void {
  const report = steps.map(({ name, passes }) => {
    console.log(`\n==> ${name}`);
    const start = performance.now();
    const passed = passes();
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    if (!passed) process.exitCode = 1;
    return `${passed ? "ok    " : "FAILED"}  ${name.padEnd(10)}${seconds.padStart(8)} s`;
  });
  console.log(`\n${report.join("\n")}`);
}
