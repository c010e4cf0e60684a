const { exercise } = require('./exercise.js');

exercise(require('bpmn-wasm'), require('bpmn-wasm/simulate')).then((result) => console.log(JSON.stringify(result)));
