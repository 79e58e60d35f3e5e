/** Import restrictions that keep the app layered and free of cycles between directories. */
import { readdirSync } from "node:fs";

/** Each of these directories may import only those listed before it. Features and `app` may import all of them. */
const SHARED_DIRECTORIES = [
  "lib",
  "ui",
  "services/storage",
  "services/backend",
  "services/firestore",
  "services/push",
  "entities/account",
  "entities/group",
  "entities/task",
  "entities/check",
  "entities/document",
  "entities/draft",
];

const FEATURE_DIRECTORIES = readdirSync(new URL("src/features", import.meta.url)).map(
  (name) => `features/${name}`,
);

const PATH_FUNCTIONS = ["collection", "collectionGroup", "doc"];
const QUERY_FUNCTIONS = ["orderBy", "query", "where"];

/** Returns the config that lets `files` import only from `allowedDirectories`. */
function restrictImports(
  files,
  allowedDirectories,
  forbiddenFunctions = [...PATH_FUNCTIONS, ...QUERY_FUNCTIONS],
) {
  const allowedPrefixes = allowedDirectories.map((directory) => `${directory}/`).join("|");
  const restrictions = [
    {
      regex: `^@/(?!${allowedPrefixes || "$"})`,
      message: `app/eslint.layers.js lets this file import only from: ${allowedDirectories.join(", ")}.`,
    },
    { regex: "[.][.]/", message: "Use the @/ alias instead of a parent-relative path." },
    ...(allowedDirectories.includes("app")
      ? []
      : [{ regex: "^#edition$", message: "Only src/app may import #edition." }]),
  ];
  const firestoreRestriction = {
    name: "firebase/firestore",
    importNames: forbiddenFunctions,
    message: "Build paths with services/firestore/paths.ts, and define queries in a queries.json file.",
  };
  return {
    files: [`app/src/${files}`],
    rules: {
      "no-restricted-imports": ["error", { paths: [firestoreRestriction], patterns: restrictions }],
      "no-restricted-syntax": [
        "error",
        // `no-restricted-imports` ignores dynamic imports.
        ...restrictions.map(({ regex, message }) => ({
          selector: `ImportExpression[source.value=/${regex.replaceAll("/", "\\x2f")}/]`,
          message,
        })),
        {
          selector:
            "CallExpression[callee.name=/^(use|usePaged|build)Query$/] > ObjectExpression:first-child",
          message: "Define the query in a queries.json file, so that it is checked against the indexes.",
        },
      ],
    },
  };
}

function listAllowedDirectories(directory) {
  const directories = SHARED_DIRECTORIES.slice(0, SHARED_DIRECTORIES.indexOf(directory) + 1);
  return directory.startsWith("services/") ? directories.filter((name) => name !== "ui") : directories;
}

const FIRESTORE_IMPORTS = listAllowedDirectories("services/firestore");

export default [
  // The default for a directory that is not listed.
  restrictImports("**/*.{ts,tsx}", []),
  ...SHARED_DIRECTORIES.map((directory) =>
    restrictImports(`${directory}/**/*.{ts,tsx}`, listAllowedDirectories(directory)),
  ),
  ...FEATURE_DIRECTORIES.map((directory) =>
    restrictImports(`${directory}/**/*.{ts,tsx}`, [...SHARED_DIRECTORIES, directory]),
  ),
  restrictImports("app/**/*.{ts,tsx}", [...SHARED_DIRECTORIES, "features", "app"]),
  restrictImports("worker/**/*.ts", ["lib"]),
  restrictImports("services/firestore/database.ts", FIRESTORE_IMPORTS, QUERY_FUNCTIONS),
  restrictImports("services/firestore/queries.ts", FIRESTORE_IMPORTS, PATH_FUNCTIONS),
];
