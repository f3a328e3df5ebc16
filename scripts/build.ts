import { buildRelease } from "./lib/release-build.ts";

buildRelease();
