import { defineConfig } from 'vite';

export default defineConfig({
  // Relative paths let any folder of any static host serve the site.
  base: './',
  worker: { format: 'es' },
  // bpmn-js and its properties panel are each one large piece. A browser test holds the first screen to its budget.
  build: { chunkSizeWarningLimit: 1500 },
});
