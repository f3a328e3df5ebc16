import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  clearScreen: false,
  server: { port: 1420, strictPort: true },
  // The highlighter loads each grammar when it first needs it.
  worker: { format: "es" },
  build: {
    // The content security policy refuses data: URLs.
    assetsInlineLimit: 0,
    // One file read from the binary starts sooner than several; nothing crosses a network.
    chunkSizeWarningLimit: 1200,
  },
});
