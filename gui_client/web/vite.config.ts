import { appendFileSync, readFileSync } from "node:fs";
import { defineConfig } from "vite";

const STATIC = "../vbattle_gui/static";

/** Vite gathers the licences of code only. */
function creditTypeface(): void {
  const licence = readFileSync("node_modules/@fontsource-variable/inter/LICENSE", "utf8");
  appendFileSync(`${STATIC}/licences.txt`, `\n## Inter\n\n${licence}`);
}

// One script and one style sheet, so that an exported page can hold both.
export default defineConfig({
  plugins: [{ name: "credit-typeface", writeBundle: creditTypeface }],
  build: {
    outDir: STATIC,
    emptyOutDir: true,
    license: { fileName: "licences.txt" },
    lib: {
      entry: "src/main.tsx",
      name: "vbattle",
      formats: ["iife"],
      fileName: () => "viewer.js",
      cssFileName: "viewer",
    },
  },
});
