import * as api from 'bpmn-wasm';
import * as simulation from 'bpmn-wasm/simulate';
import { exercise } from './exercise.js';

exercise(api, simulation).then(postMessage, (error) => postMessage(String(error)));
