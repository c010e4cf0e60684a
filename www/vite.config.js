import { defineConfig } from 'vite';

export default defineConfig({
  // Relative paths let any folder of any static host serve the site.
  base: './',
  worker: { format: 'es' },
  // Nearly all of the script is bpmn-js, which the first screen needs.
  build: { chunkSizeWarningLimit: 1000 },
});
