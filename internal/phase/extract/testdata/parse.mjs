// Reads a JSON list of diagrams, and prints for each the number of its
// transitions as Mermaid parses them, or Mermaid's error.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(process.argv[2] + "/");
globalThis.window = new (require("jsdom").JSDOM)("").window;
globalThis.document = window.document;
const { default: mermaid } = await import(require.resolve("mermaid"));
mermaid.initialize({});

const results = [];
for (const text of JSON.parse(readFileSync(0, "utf8"))) {
  try {
    const diagram = await mermaid.mermaidAPI.getDiagramFromText(text);
    results.push(String(diagram.db.getRelations().length));
  } catch (error) {
    results.push(error.message);
  }
}
console.log(JSON.stringify(results));
