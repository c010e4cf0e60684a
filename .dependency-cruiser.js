// Forbids circles of imports in the package and the playground. Imports of types count too.
export default {
  forbidden: [{ name: 'no-circular', severity: 'error', from: {}, to: { circular: true } }],
  options: { includeOnly: '^(pkg|www)/src/', tsPreCompilationDeps: true },
};
