// The parts of the panel's components that the provider uses. Their package has no types.
declare module '@bpmn-io/properties-panel' {
  interface EntryProps<Value> {
    element: unknown;
    id: string;
    label: string;
    description?: string;
    getValue(): Value;
    setValue(value: Value, error?: string | null): void;
  }

  interface TextProps extends EntryProps<string | undefined> {
    debounce: unknown;
    monospace?: boolean;
    validate?(value: string | undefined): string | undefined;
  }

  export const Group: unknown;
  export const ListGroup: unknown;
  export function CheckboxEntry(props: EntryProps<boolean>): unknown;
  export function TextAreaEntry(props: TextProps): unknown;
  export function TextFieldEntry(props: TextProps): unknown;
  export function isCheckboxEntryEdited(input: unknown): boolean;
  export function isTextFieldEntryEdited(input: unknown): boolean;
}
