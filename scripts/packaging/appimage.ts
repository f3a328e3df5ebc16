import { requirePackages, TO_PACKAGE_APPIMAGE } from "../lib/system-packages.ts";
import { bundle, type Job } from "./bundle.ts";

/** The bundler takes the desktop entry from the deb's settings. */
export const APPIMAGE_CONFIGS = ["packaging/linux/tauri.json"];

/** Needs the internet: the bundler downloads linuxdeploy from GitHub. */
export function packageAppImage(job: Job): string[] {
  requirePackages(TO_PACKAGE_APPIMAGE);
  return bundle(job, { bundles: ["appimage"], configs: APPIMAGE_CONFIGS }).packages;
}
