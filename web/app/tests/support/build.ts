import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";

/** Builds the app in a temporary directory, and returns each file's text by URL path. */
export function buildApp(script: "build" | "build:emulator"): Map<string, string> {
  const outputDirectory = mkdtempSync(join(tmpdir(), "dibs-app-"));
  try {
    const options = {
      cwd: join(import.meta.dirname, "../.."),
      env: { ...process.env, NODE_ENV: "production" },
    };
    execFileSync("npm", ["run", script, "--", "--outDir", outputDirectory, "--emptyOutDir"], options);
    const files = readdirSync(outputDirectory, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const paths = files.map((file) => join(file.parentPath, file.name));
    return new Map(paths.map((path) => [`/${relative(outputDirectory, path)}`, readFileSync(path, "utf8")]));
  } finally {
    rmSync(outputDirectory, { recursive: true });
  }
}

/** Returns the entry chunk and its static imports. `startup.spec.ts` checks that the first screens need no other. */
export const listFirstLoadPaths = (indexHtml: string): string[] => indexHtml.match(/\/assets\/[^"]+\.js/g)!;

/** Returns the gzipped size of the JavaScript that `index.html` references, and of all JavaScript. */
export function measureScriptBytes(files: Map<string, string>) {
  const sumGzipBytes = (paths: string[]) =>
    paths.reduce((sum, path) => sum + gzipSync(files.get(path)!).length, 0);
  const firstLoadPaths = listFirstLoadPaths(files.get("/index.html")!);
  return {
    firstLoad: sumGzipBytes(firstLoadPaths),
    all: sumGzipBytes([...files.keys()].filter((path) => path.endsWith(".js"))),
  };
}
