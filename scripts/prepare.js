// npm runs this when it packs the package or installs it from a git URL; npm 10 does so despite --ignore-scripts.
if (process.env.npm_config_ignore_scripts !== 'true') await import('./build.js');

export {};
