import * as api from 'bpmn-wasm';
import * as simulation from 'bpmn-wasm/simulate';
import { exercise } from './exercise.js';

export default {
  async test() {
    console.log(JSON.stringify(await exercise(api, simulation)));
  },
};
