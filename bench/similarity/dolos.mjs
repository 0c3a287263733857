// Prints Dolos's similarity of each pair of the Rust files given, as JSON.
// Usage: node dolos.mjs FOLDER_WITH_NODE_MODULES FILE...
import { basename } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, ...files] = process.argv.slice(2);
const library = pathToFileURL(`${folder}/node_modules/@dodona/dolos-lib/dist/index.js`);
const { Dolos } = await import(library.href);
const report = await new Dolos({ language: "rust" }).analyzePaths(files);
/** @param {{ path: string }} file */
const author = (file) => basename(file.path, ".rs");
const pairs = report.allPairs().map((pair) => [author(pair.leftFile), author(pair.rightFile), pair.similarity]);
console.log(JSON.stringify(pairs));
