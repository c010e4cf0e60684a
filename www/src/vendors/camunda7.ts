import behaviours from 'camunda-bpmn-js-behaviors/lib/camunda-platform';
import camunda from 'camunda-bpmn-moddle/resources/camunda.json';
import type { Vendor } from './vendor';

export const camunda7: Vendor = { name: 'Camunda 7', descriptors: { camunda }, behaviours: [behaviours] };
