import { defineConfig } from "vite";

// One script and one style sheet, so that an exported page can hold both.
export default defineConfig({
  build: {
    outDir: "../vbattle_gui/static",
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
