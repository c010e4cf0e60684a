// Tells whose file a document is, and loads what the modeler needs for it.
import { elementsIn } from '../documents/xml';
import { standard, type Vendor } from './vendor';

const MODELER = 'http://camunda.org/schema/modeler/1.0';

const VENDORS = [
  {
    platform: 'Camunda Cloud',
    namespace: 'http://camunda.org/schema/zeebe/1.0',
    load: async () => (await import('./camunda8')).camunda8,
  },
  {
    platform: 'Camunda Platform',
    namespace: 'http://camunda.org/schema/1.0/bpmn',
    load: async () => (await import('./camunda7')).camunda7,
  },
];

/** The platform that the file names decides, then the namespace that it uses most, then the only one that it declares. */
export async function loadVendor(document: Document): Promise<Vendor> {
  const root = document.documentElement;
  const names = elementsIn(root).flatMap((element) => [element, ...element.attributes]);
  const usesOf = (namespace: string): number => names.filter((name) => name.namespaceURI === namespace).length;

  const named = VENDORS.find(({ platform }) => platform === root.getAttributeNS(MODELER, 'executionPlatform'));
  const [used] = VENDORS.filter(({ namespace }) => usesOf(namespace) > 0).sort(
    (one, other) => usesOf(other.namespace) - usesOf(one.namespace),
  );
  const declared = VENDORS.filter(({ namespace }) => root.lookupPrefix(namespace));
  const vendor = named ?? used ?? (declared.length === 1 ? declared[0] : undefined);
  return vendor ? vendor.load() : standard;
}
