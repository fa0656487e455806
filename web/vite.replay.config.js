/** Builds replay.html with its script and style inside it. Python fills in the title and the reel. */
import react from "@vitejs/plugin-react";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { defineConfig } from "vite";

const OUT = "../src/snakelab/scenes/built";

function take(name) {
  const bytes = readFileSync(`${OUT}/${name}`);
  rmSync(`${OUT}/${name}`);
  return bytes;
}

function inline() {
  const packed = (name) => gzipSync(take(name), { level: 9 }).toString("base64");
  const parts = {
    logo: `data:image/svg+xml;base64,${readFileSync("public/logo.svg", "base64")}`,
    style: packed("replay.css"),
    script: packed("replay.iife.js"),
    licences: take("licences.md").toString().replaceAll("<", "&lt;"),
  };
  const page = readFileSync("replay.html", "utf8").replace(/{{(\w+)}}/g, (blank, name) => parts[name] ?? blank);
  writeFileSync(`${OUT}/replay.html`, page);
}

export default defineConfig({
  plugins: [react(), { name: "inline", writeBundle: inline }],
  publicDir: false,
  define: { "process.env.NODE_ENV": '"production"' },
  build: {
    outDir: OUT,
    emptyOutDir: true,
    lib: { entry: "src/replay/main.tsx", formats: ["iife"], name: "replay", fileName: "replay" },
    license: { fileName: "licences.md" },
  },
});
