// Turns sections and their fields into the groups and entries of the panel.
import {
  CheckboxEntry,
  Group,
  isCheckboxEntryEdited,
  isTextFieldEntryEdited,
  ListGroup,
  TextAreaEntry,
  TextFieldEntry,
} from '@bpmn-io/properties-panel';
import type { Field, ListSection, Section } from './editor.js';

export interface PanelGroup {
  id: string;
  entries?: object[];
  [setting: string]: unknown;
}

/** What an entry needs of the modeler. */
export interface Tools {
  debounce: unknown;
  translate(this: void, text: string): string;
  /** Makes all that `change` does one step to undo. */
  commit(this: void, change: () => void): void;
}

interface EntryProps {
  element: unknown;
  id: string;
  field: Field;
  tools: Tools;
}

export function addSection(groups: PanelGroup[], section: Section | ListSection, tools: Tools): PanelGroup[] {
  const { id } = section;
  const label = tools.translate(section.label);
  if ('items' in section) return [...groups, { id, label, ...listOf(section, tools) }];
  if (section.fields.length === 0) return groups;
  const entries = entriesOf(section.fields, tools);
  if (!groups.some((group) => group.id === id)) return [...groups, { id, label, entries, component: Group }];
  return groups.map((group) =>
    group.id === id ? { ...group, entries: [...(group.entries ?? []), ...entries] } : group,
  );
}

function listOf(section: ListSection, tools: Tools): object {
  const onClick = (change: () => void) => (event: Event) => {
    // The button lies in a header, which a click would fold.
    event.stopPropagation();
    tools.commit(change);
  };
  const items = section.items.map((item, at) => {
    const entries = entriesOf(item.fields, tools);
    const remove = onClick(() => item.remove());
    return { id: `${section.id}-${at}`, label: item.label, entries, autoFocusEntry: entries[0]?.id, remove };
  });
  return { component: ListGroup, items, add: onClick(() => section.add()) };
}

function entriesOf(fields: Field[], tools: Tools): { id: string }[] {
  return fields.map((field) => ({
    id: `bw-${field.id.replace(/\W/g, '-')}`,
    component: Entry,
    isEdited: field.control === 'switch' ? isCheckboxEntryEdited : isTextFieldEntryEdited,
    field,
    tools,
  }));
}

function Entry({ element, id, field, tools: { debounce, translate, commit } }: EntryProps): unknown {
  const common = { element, id, label: translate(field.label), description: field.hint && translate(field.hint) };
  if (field.control === 'switch') {
    const setValue = (on: boolean): void => commit(() => field.set(on ? 'on' : ''));
    return CheckboxEntry({ ...common, getValue: () => field.value !== '', setValue });
  }
  const setValue = (value = '', error?: string | null): void => {
    // The panel also calls this when the focus only passes through, with the text trimmed.
    if (!error && value !== field.value.trim()) commit(() => field.set(value));
  };
  const props = { ...common, debounce, getValue: () => field.value, setValue };
  if (field.control === 'code') return TextAreaEntry({ ...props, monospace: true });
  return TextFieldEntry({ ...props, validate: field.control === 'count' ? checkCount : undefined });
}

function checkCount(value = ''): string | undefined {
  return /^\d{0,9}$/.test(value) ? undefined : 'This must be a whole number.';
}
