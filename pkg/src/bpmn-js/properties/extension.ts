// The settings in the namespace `bw`.
import type { Editor, Field, ListSection, Look, Section } from './editor.js';
import { child, definitionsOf, isAny, text, type Part } from './parts.js';

const DATE = 'A date, or a duration such as P2D.';
const ASSIGNMENT: Record<string, Look> = {
  assignee: { label: 'Assignee' },
  candidateGroups: { label: 'Candidate groups', hint: 'Separate them with commas.' },
  candidateUsers: { label: 'Candidate users' },
  dueDate: { label: 'Due date', hint: DATE },
  followUpDate: { label: 'Follow-up date', hint: DATE },
  priority: { label: 'Priority' },
  formKey: { label: 'Form key' },
};
const FORM: Look = { label: 'Form', control: 'code', hint: 'The JSON of a form for form-js.' };
const HEADER: Record<string, Look> = { key: { label: 'Key' }, value: { label: 'Value' } };
const ACTIVATION: Record<string, Look> = {
  count: { label: 'Count', control: 'count', hint: 'How many incoming flows must hold a token.' },
  requiredFlows: { label: 'Required flows', hint: 'The ids of flows that must be among them, with spaces between.' },
  condition: { label: 'Condition', control: 'code' },
};

/** Those for which a Camunda file has settings of its own. */
export function taskSections(editor: Editor): (Section | ListSection)[] {
  const { part } = editor;
  const has = (type: string): boolean => definitionsOf(part).some((definition) => isAny(definition, type));
  const sections: (Section | ListSection)[] = [];
  const add = (id: string, label: string, ...fields: Field[]): number => sections.push({ id, label, fields });

  if (isAny(part, 'ServiceTask', 'SendTask', 'BusinessRuleTask', 'ScriptTask') || part.get('bw:retries')) {
    const hint = 'How often its job is tried in all.';
    add('bw-job', 'Job', editor.attribute(part, 'bw:retries', { label: 'Attempts', control: 'count', hint }));
  }
  if (isAny(part, 'ReceiveTask') || (isAny(part, 'CatchEvent') && has('MessageEventDefinition'))) {
    const hint = 'An expression such as order.id. Only a message with that key is received.';
    add('message', 'Message', editor.attribute(part, 'bw:correlationKey', { label: 'Correlation key', hint }));
  }
  if (has('ConditionalEventDefinition')) {
    const hint = 'The variables whose change evaluates it again, with spaces between.';
    add('condition', 'Condition', editor.attribute(part, 'bw:dependsOn', { label: 'Depends on', hint }));
  }
  if (isAny(part, 'UserTask')) {
    const assignment = Object.entries(ASSIGNMENT).map(([name, look]) => single(editor, 'bw:Assignment', name, look));
    add('bw-assignment', 'Assignment', ...assignment, single(editor, 'bw:Form', 'body', FORM));
    sections.push(list(editor, 'bw:Header', 'Headers', HEADER, {}, (header) => text(header, 'key') || 'No key'));
  }
  return sections;
}

/** Those that no vendor has. */
export function flowSections(editor: Editor): (Section | ListSection)[] {
  const { part } = editor;
  if (isAny(part, 'ComplexGateway')) {
    const labelOf = (activation: Part): string => `With ${text(activation, 'count') || '?'} of its flows`;
    return [list(editor, 'bw:Activation', 'Activations', ACTIVATION, { count: 1 }, labelOf)];
  }
  const process = isAny(part, 'Process') ? part : child(part, 'processRef');
  if (!process) return [];
  const field = editor.flag(process, 'bw:compensateOnTerminate', { label: 'Compensate when it terminates' });
  return [{ id: 'compensation', label: 'Compensation', fields: [field] }];
}

/** A field of an extension element that is there only while one of its fields has a value. */
function single(editor: Editor, type: string, property: string, look: Look): Field {
  const [present] = editor.extensions(type);
  const set = (value: string): void => {
    if (!present) return editor.addExtension(type, { [property]: value });
    editor.update(present, { [property]: value || undefined });
    if (Object.keys(present).every((key) => key.startsWith('$'))) editor.removeExtension(present);
  };
  return { id: `${type}-${property}`, control: 'text', ...look, value: text(present, property), set };
}

function list(
  editor: Editor,
  type: string,
  label: string,
  looks: Record<string, Look>,
  initial: Record<string, unknown>,
  labelOf: (extension: Part) => string,
): ListSection {
  const items = editor.extensions(type).map((extension, at) => ({
    label: labelOf(extension),
    fields: Object.entries(looks).map(([name, look]) =>
      editor.attribute(extension, name, { ...look, id: `${type}-${at}-${name}` }),
    ),
    remove: () => editor.removeExtension(extension),
  }));
  return { id: type.replace(':', '-'), label, items, add: () => editor.addExtension(type, initial) };
}
