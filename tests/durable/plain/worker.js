// A Worker without Durable Objects, whose engines are made at the top level and shared by all its requests.
import { createEngine, deploy, start } from 'bpmn-wasm';
import { line, service, user } from '../../node/support.js';

const timer = (kind, text) => `<timerEventDefinition><${kind}>${text}</${kind}></timerEventDefinition>`;
const pause = (id) => `<intermediateCatchEvent id="${id}">${timer('timeDuration', 'PT0.1S')}</intermediateCatchEvent>`;
const HOURLY = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="hourly" isExecutable="true">
  <startEvent id="start">${timer('timeCycle', 'R/PT1H')}</startEvent></process></definitions>`;
const described = ({ code, message }) => `${code} ${message}`;

await deploy(line('brief', pause('first'), pause('second')));
await deploy(line('review', user('work')));

const refusing = await createEngine({ onError() {} });
const refusal = await refusing.deploy(HOURLY).catch(described);

const impatient = await createEngine({ handlers: { work: { handler: () => new Promise(() => {}), timeout: 200 } } });
await impatient.deploy(line('stall', service('work')));

const endless = await createEngine();
await endless.deploy(
  line(
    'long',
    '<task id="work"><multiInstanceLoopCharacteristics isSequential="true"><loopCardinality>100000</loopCardinality></multiInstanceLoopCharacteristics></task>',
  ),
);

let left;
const actions = {
  refusal: () => refusal,
  leaveTimer: () => (left = start('brief')).status,
  giveUpWaiting: () => Promise.race([(left = start('brief')).finished, Promise.resolve(left.status)]),
  leaveDeadline: () => (left = impatient.start('stall')).status,
  leaveWork: () => (left = endless.start('long')).status,
  awaitLeft: () => left.finished.then(({ status }) => status, described),
  awaitOwn: async () => (await start('brief').finished).status,
  touch: () => start('review').status,
};

export default { fetch: async ({ url }) => new Response(await actions[new URL(url).pathname.slice(1)]()) };
