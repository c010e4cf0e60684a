// What the rule in wrangler.json makes of a model.
declare module '*.bpmn' {
  const text: string;
  export default text;
}
