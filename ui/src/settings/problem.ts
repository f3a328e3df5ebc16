/** Something in config.toml that the core accepts and the window cannot use. */
export interface Problem {
  message: string;
  remedy: string;
}
