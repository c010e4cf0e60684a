import behaviours from 'camunda-bpmn-js-behaviors/lib/camunda-cloud';
import zeebe from 'zeebe-bpmn-moddle/resources/zeebe.json';
import type { Vendor } from './vendor';

export const camunda8: Vendor = { name: 'Camunda 8', descriptors: { zeebe }, behaviours: [behaviours] };
