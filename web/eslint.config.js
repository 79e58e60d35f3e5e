import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";
import appLayers from "./app/eslint.layers.js";
import clientLayers from "./client/eslint.layers.js";

export default defineConfig(
  globalIgnores(["**/dist/", "**/dist-emulator/", "**/test-results/", "**/playwright-report/"]),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: {
      globals: { ...globals.browser, ...globals.node },
      parserOptions: { tsconfigRootDir: import.meta.dirname },
    },
    rules: { eqeqeq: ["error", "smart"] },
  },
  {
    files: ["{client,app}/src/**/*.{ts,tsx}"],
    ignores: ["**/*.test.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { "react-hooks": reactHooks },
    rules: { "react-hooks/rules-of-hooks": "error", "react-hooks/exhaustive-deps": "error" },
  },
  appLayers,
  clientLayers,
);
