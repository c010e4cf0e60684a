// Chooses the sections for the selected element, by the providers that the panel has besides this one.
import type { Injector } from '../services.js';
import { collectionSection } from './collections.js';
import { Editor, type DiagramElement, type ListSection, type Section } from './editor.js';
import { flowSections, taskSections } from './extension.js';
import { foreignSection } from './foreign.js';
import { addSection, type PanelGroup, type Tools } from './groups.js';
import {
  callSection,
  conditionSection,
  defaultFlowSection,
  jobSection,
  loopSection,
  scriptSection,
} from './standard.js';

/** After the providers of BPMN and of Camunda, whose groups this one adds to. */
const PRIORITY = 400;
const VENDOR_PROVIDERS = ['zeebePropertiesProvider', 'camundaPlatformPropertiesProvider'];
const COMMAND = 'bw.properties.edit';

interface CommandStack {
  register(command: string, handler: object): void;
  execute(command: string, context: object): void;
}

export class PropertiesProvider {
  static $inject = ['injector'];

  readonly #injector: Injector;
  readonly #tools: Tools;

  constructor(injector: Injector) {
    this.#injector = injector;
    const commands = injector.get<CommandStack>('commandStack');
    // Whatever a command's preExecute does is undone with it, in one step.
    commands.register(COMMAND, { preExecute: ({ change }: { change: () => void }) => change() });
    this.#tools = {
      debounce: injector.get('debounceInput'),
      translate: injector.get('translate'),
      commit: (change) => commands.execute(COMMAND, { change }),
    };
    injector
      .get<{ registerProvider(priority: number, provider: object): void }>('propertiesPanel')
      .registerProvider(PRIORITY, this);
  }

  getGroups(element: DiagramElement): (groups: PanelGroup[]) => PanelGroup[] {
    const sections = this.#sectionsOf(new Editor(this.#injector, element));
    return (groups) => sections.reduce((all, section) => addSection(all, section, this.#tools), groups);
  }

  #sectionsOf(editor: Editor): (Section | ListSection)[] {
    const hasVendor = VENDOR_PROVIDERS.some((name) => this.#injector.get(name, false));
    const hasDescriptor = this.#injector.get<{ getPackage(prefix: string): unknown }>('moddle').getPackage('bw');
    const standard = hasVendor ? [] : [conditionSection, scriptSection, callSection, jobSection, collectionSection];
    const sections: (Section | ListSection)[] = [defaultFlowSection, ...standard, loopSection].map((of) => of(editor));
    if (hasDescriptor) {
      // Beside a vendor's own fields, these appear only where the file already uses them.
      sections.push(...taskSections(editor).filter((section) => !hasVendor || isUsed(section)));
      sections.push(...flowSections(editor));
    }
    return [...sections, foreignSection(editor)];
  }
}

function isUsed(section: Section | ListSection): boolean {
  return 'items' in section ? section.items.length > 0 : section.fields.some(({ value }) => value !== '');
}
