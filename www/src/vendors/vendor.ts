import type { ModuleDeclaration } from 'didi';

/** What the modeler needs for one vendor's files. The descriptors of Camunda 7 and 8 cannot share a modeler. */
export interface Vendor {
  name: 'Standard BPMN' | 'Camunda 7' | 'Camunda 8';
  descriptors: Record<string, object>;
  behaviours: ModuleDeclaration[];
}

export const standard: Vendor = { name: 'Standard BPMN', descriptors: {}, behaviours: [] };
