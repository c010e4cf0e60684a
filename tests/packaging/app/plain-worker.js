import * as api from './node_modules/bpmn-wasm/pkg/dist/hosts/browser.js';
import * as simulation from './node_modules/bpmn-wasm/pkg/dist/simulate/browser.js';
import { exercise } from './exercise.js';

exercise(api, simulation).then(postMessage, (error) => postMessage(String(error)));
