import react from "@vitejs/plugin-react";
import { resolve } from "node:path";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

const SOURCE_DIRECTORY = resolve(import.meta.dirname, "src");

export default defineConfig(({ mode }) => {
  const isEmulator = mode === "emulator";
  // The only difference between the two builds. No other module imports demo or emulator code.
  const edition = resolve(SOURCE_DIRECTORY, "app/editions", isEmulator ? "emulator.ts" : "production.ts");
  return {
    plugins: [
      react(),
      VitePWA({
        strategies: "injectManifest",
        srcDir: "src/worker",
        filename: "sw.ts",
        injectRegister: false,
        manifest: false,
        injectManifest: { globPatterns: ["**/*"], rollupFormat: "iife" },
      }),
    ],
    resolve: { alias: { "#edition": edition, "@": SOURCE_DIRECTORY } },
    build: {
      outDir: isEmulator ? "dist-emulator" : "dist",
      // The oldest supported browsers. All have `light-dark()`.
      cssTarget: ["chrome123", "firefox133", "safari17.5"],
      cssCodeSplit: false,
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
      chunkSizeWarningLimit: 550,
      reportCompressedSize: false,
    },
  };
});
