import * as api from 'bpmn-wasm';
import * as simulation from 'bpmn-wasm/simulate';
import { exercise } from './exercise.js';

window.outcome = exercise(api, simulation);
