// The client's layers, lowest first. A module imports only from its own directory and from lower layers.
const LAYERS = [
  ["generated"],
  ["shared"],
  ["transport", "storage"],
  ["editing", "checks", "push"],
  ["index", "react"],
];

/** `index.ts` must work without React, so only the files named `react.ts` import it or each other. */
const REACT_PATTERN = {
  regex: String.raw`^react(-dom)?(/|$)|/react\.js$`,
  message: "Only a file named react.ts may import React or another react.ts.",
};
const PACKAGE_PATTERN = {
  regex: "^(@dibs/|@?firebase(/|$))",
  message: "The client imports neither Firebase nor itself by package name.",
};

function createConfigs(name, layerIndex) {
  const forbiddenNames = LAYERS.slice(layerIndex)
    .flat()
    .filter((otherName) => otherName !== name);
  const isEntryPoint = layerIndex === LAYERS.length - 1;
  const layerPattern = {
    // An entry point, such as `../index.js`, or anything in a directory, such as `../checks/queue.js`.
    regex: String.raw`^${isEntryPoint ? String.raw`\./` : String.raw`(\.\./)+`}(${forbiddenNames.join("|")})(/|\.js$)`,
    message: `${name} may import only from lower layers: ${LAYERS.slice(0, layerIndex).flat().join(", ") || "none"}.`,
  };
  const patterns = [layerPattern, PACKAGE_PATTERN];
  const files = [`client/src/${name}/**/*.ts`, `client/src/${name}.ts`];
  return [
    { files, rules: { "no-restricted-imports": ["error", { patterns }] } },
    {
      files,
      ignores: ["**/react.ts"],
      rules: { "no-restricted-imports": ["error", { patterns: [...patterns, REACT_PATTERN] }] },
    },
  ];
}

/** ESLint configs for `web/eslint.config.js`. The globs are relative to `web/`. */
export default LAYERS.flatMap((names, layerIndex) =>
  names.flatMap((name) => createConfigs(name, layerIndex)),
);
