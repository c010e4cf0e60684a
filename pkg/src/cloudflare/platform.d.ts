// The little of the platform that the package uses. Cloudflare's own types cannot be compiled together with the DOM's;
// in a user's project they take the place of these.
declare module 'cloudflare:workers' {
  export abstract class DurableObject<Env = unknown> {
    protected env: Env;
    protected ctx: import('./resident.js').Context;
  }
}
