/** Ends the script with a message for the user, and no stack trace. */
export function fail(message: string, status = 1): never {
  console.error(`\n${message}`);
  process.exit(status);
}
