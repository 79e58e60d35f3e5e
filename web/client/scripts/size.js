// Fails if the bundled client, with its dependencies and without React, exceeds MAX_GZIP_BYTES.
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const MAX_GZIP_BYTES = 17_500;

const { outputFiles } = await build({
  stdin: { contents: 'export * from "@dibs/client"; export * from "@dibs/client/react";', resolveDir: "." },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  external: ["react"],
  write: false,
});
const gzipBytes = gzipSync(outputFiles[0].contents).length;
console.log(`@dibs/client is ${gzipBytes} bytes gzipped; the maximum is ${MAX_GZIP_BYTES}.`);
process.exitCode = gzipBytes <= MAX_GZIP_BYTES ? 0 : 1;
