// Adds bpmn-js-properties-panel to a modeler that is already at work. It is larger than the modeler, so it comes late.
import '@bpmn-io/properties-panel/dist/assets/properties-panel.css';
import {
  BpmnPropertiesPanelModule,
  BpmnPropertiesProviderModule,
  CamundaPlatformPropertiesProviderModule,
  ZeebePropertiesProviderModule,
} from 'bpmn-js-properties-panel';
import providerModule from 'bpmn-wasm/properties-panel';
import type EventBus from 'diagram-js/lib/core/EventBus';
import type { ModuleDeclaration } from 'didi';
import type { Modeler } from '../modeler';
import type { Vendor } from '../vendors/vendor';

const PROVIDERS: Record<Vendor['name'], ModuleDeclaration[]> = {
  'Standard BPMN': [],
  'Camunda 7': [CamundaPlatformPropertiesProviderModule],
  'Camunda 8': [ZeebePropertiesProviderModule],
};

/** The groups that say what an element does. The panel would begin with all folded. */
const OPEN_GROUPS = [
  ...['general', 'condition', 'script', 'loop', 'multiInstance', 'calledElement', 'calledDecision', 'taskDefinition'],
  ...['timer', 'message', 'signal', 'error', 'escalation', 'link', 'bw-job'],
  ...['Implementation', 'Condition', 'Script', 'CallActivity'].map((name) => `CamundaPlatform__${name}`),
];

/** In milliseconds. Text that has rested for so long becomes a change of the diagram. */
const TYPING_PAUSE = 300;

interface Panel {
  attachTo(container: HTMLElement): void;
  _render(element: unknown): void;
  _destroy(): void;
}

/** The panel registers its commands on `diagram.init`, which is long past. On this bus such a listener runs at once. */
function forLatecomers(eventBus: EventBus): EventBus {
  const listen = eventBus.on.bind(eventBus) as (...args: unknown[]) => void;
  const on = (...args: unknown[]): void =>
    args[0] === 'diagram.init' ? (args.at(-1) as () => void)() : listen(...args);
  return Object.assign(Object.create(eventBus) as EventBus, { on });
}

export function addPanel(modeler: Modeler, vendor: Vendor, container: HTMLElement): void {
  const groups = Object.fromEntries(OPEN_GROUPS.map((id) => [id, { open: true }]));
  const settings: ModuleDeclaration = {
    eventBus: ['value', forLatecomers(modeler.get('eventBus'))],
    'config.propertiesPanel': ['value', { layout: { groups } }],
    'config.debounceInput': ['value', TYPING_PAUSE],
  };
  const modules = [BpmnPropertiesPanelModule, BpmnPropertiesProviderModule, ...PROVIDERS[vendor.name], providerModule];
  const injector = modeler.get('injector').createChild([...modules, settings]);
  injector.init();
  const panel = injector.get<Panel>('propertiesPanel');
  panel.attachTo(container);

  // The panel has missed the import, and has no public way to be drawn. It hears of selections only from its first
  // frame on, so it is drawn anew for each until then.
  const draw = (): void => {
    const [first, ...others] = modeler.get('selection').get() as { labelTarget?: unknown }[];
    panel._destroy();
    panel._render(others.length > 0 ? [first, ...others] : (first?.labelTarget ?? first));
  };
  draw();
  modeler.on('selection.changed', draw);
  requestAnimationFrame(() => setTimeout(() => setTimeout(() => modeler.off('selection.changed', draw))));
  modeler.on('diagram.destroy', 2000, () => panel._destroy());
}
