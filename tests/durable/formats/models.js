// The models whose instances, between them, need every kind of record and field that the engine stores.
const NAMESPACES = 'xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bw="urn:bpmn-wasm:1"';
const CAMUNDA = 'xmlns:camunda="http://camunda.org/schema/1.0/bpmn"';
const ZEEBE = 'xmlns:zeebe="http://camunda.org/schema/zeebe/1.0"';

const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const idOf = (node) => /id="([^"]+)"/.exec(node)?.[1] ?? node;
const element =
  (tag) =>
  (id, content = '', attributes = '') =>
    `<${tag} id="${id}" ${attributes}>${content}</${tag}>`;

const definitions = (content, namespaces = '') => `<definitions ${NAMESPACES} ${namespaces}>${content}</definitions>`;
const process = (id, ...content) => `<process id="${id}" isExecutable="true">${content.join('')}</process>`;
const model = (id, ...content) => definitions(process(id, ...content));

const start = element('startEvent');
const user = element('userTask');
const service = element('serviceTask');
const task = element('task');
const catchEvent = element('intermediateCatchEvent');
const throwEvent = element('intermediateThrowEvent');
const subProcess = element('subProcess');
const parallel = element('parallelGateway');
const inclusive = element('inclusiveGateway');
const exclusive = element('exclusiveGateway');
const script = (id, source, content = '', attributes = '') =>
  element('scriptTask')(id, `${content}<script>${escape(source)}</script>`, attributes);
const boundary = (id, host, trigger) =>
  element('boundaryEvent')(id, trigger, `attachedToRef="${host}" cancelActivity="false"`);
const complex = (id, activation) =>
  element('complexGateway')(id, `<extensionElements><bw:activation ${activation}/></extensionElements>`);

const MESSAGE = '<messageEventDefinition/>';
const COMPENSATE = '<compensateEventDefinition/>';
const FOR_COMPENSATION = 'isForCompensation="true"';
const signal = (name) => `<signalEventDefinition signalRef="${name}"/>`;
const timer = (form, text) => `<timerEventDefinition><time${form}>${text}</time${form}></timerEventDefinition>`;
const when = (text) => `<conditionalEventDefinition><condition>${text}</condition></conditionalEventDefinition>`;
const assign = (direction, target, source) =>
  `<data${direction}Association><targetRef>${target}</targetRef><transformation>${source}</transformation></data${direction}Association>`;

function flow(from, to, condition) {
  const content = condition ? `<conditionExpression>${escape(condition)}</conditionExpression>` : '';
  return `<sequenceFlow id="${from}-${to}" sourceRef="${from}" targetRef="${to}">${content}</sequenceFlow>`;
}

/** Connects each node to the next. A bare id stands for a node that is declared elsewhere. */
function chain(...nodes) {
  const flows = nodes.slice(1).map((node, index) => flow(idOf(nodes[index]), idOf(node)));
  return [...nodes.filter((node) => node.startsWith('<')), ...flows].join('');
}

const line = (id, ...nodes) => model(id, chain(start('start'), ...nodes));

const undoneBy = (activity, handler) =>
  `<boundaryEvent id="${activity}_undo" attachedToRef="${activity}">${COMPENSATE}</boundaryEvent>${handler}` +
  `<association sourceRef="${activity}_undo" targetRef="${idOf(handler)}"/>`;

const FOR_EACH_ITEM = `<multiInstanceLoopCharacteristics>
  <loopDataInputRef>items</loopDataInputRef><inputDataItem name="item"/>
  <loopDataOutputRef>results</loopDataOutputRef><outputDataItem name="result"/>
</multiInstanceLoopCharacteristics>`;

/** Books three times, the last two within a sub-process, and then undoes all. */
const booking = (id, compensate) =>
  model(
    id,
    chain(
      start('start'),
      script('first', 'seat = 1'),
      subProcess(
        'both',
        chain(start('begin'), script('second', 'seat = 2'), script('third', 'seat = 3')) +
          undoneBy('second', script('undo_second', 'undone = [...undone, seat]', '', FOR_COMPENSATION)) +
          undoneBy('third', script('undo_third', 'undone = [...undone, seat]', '', FOR_COMPENSATION)),
      ),
      script('fourth', 'seat = 4'),
      user('regret'),
      throwEvent('undo', compensate),
      user('close'),
    ),
    undoneBy('first', script('undo_first', 'undone = [...undone, seat]', '', FOR_COMPENSATION)),
    undoneBy(
      'fourth',
      subProcess(
        'undo_fourth',
        chain(start('ask'), user('refund'), script('note', 'undone = [seat]; seat = 0')),
        FOR_COMPENSATION,
      ),
    ),
  );

/** Goes round `rounds` times through the phases of a moving track, after a delay of `lead` iterations. */
const spinning = definitions(
  '<signal id="go" name="go"/><signal id="lap" name="lap"/>' +
    process(
      'spinning',
      chain(
        start('start'),
        catchEvent('set', signal('go')),
        task(
          'delay',
          '<multiInstanceLoopCharacteristics isSequential="true"><loopCardinality>lead</loopCardinality></multiInstanceLoopCharacteristics>',
        ),
        script('count', 'round += 1'),
        parallel('fork'),
        task('beside'),
        inclusive('join'),
        subProcess('outer', subProcess('inner', task('work') + undoneBy('work', task('back', '', FOR_COMPENSATION)))),
        throwEvent('undo', COMPENSATE),
        exclusive('again', '', 'default="again-rest"'),
        user('rest'),
      ),
      chain('fork', task('guarded'), exclusive('turn', '', 'default="turn-away"'), task('away')),
      flow('turn', 'join', 'round < 0'),
      chain('fork', throwEvent('announce', signal('lap'))),
      boundary('never', 'guarded', MESSAGE),
      flow('again', 'count', 'round < rounds'),
    ),
);

const decisions = `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="rules" namespace="urn:rules">
  <decision id="double"><literalExpression><text>n * 2</text></literalExpression></decision>
</definitions>`;

const camunda7 = definitions(
  process(
    'assigned',
    chain(
      start('start'),
      user(
        'approve',
        '',
        'camunda:assignee="clerk" camunda:candidateGroups="sales,legal" camunda:candidateUsers="deputy" camunda:formKey="approval"',
      ),
    ),
  ) +
    process(
      'retried',
      chain(
        start('start2'),
        service(
          'charge',
          '<extensionElements><camunda:failedJobRetryTimeCycle>R3/PT1H</camunda:failedJobRetryTimeCycle></extensionElements>',
          'camunda:type="external" camunda:topic="payment"',
        ),
      ),
    ) +
    // To Quartz the second day of the week is Monday, and to cron it is Tuesday.
    process(
      'weekly',
      chain(start('start3'), user('watch')),
      boundary('monday', 'watch', timer('Cycle', '0 0 9 ? * 2')),
    ),
  CAMUNDA,
);

const collaboration = definitions(
  '<collaboration id="talk"><messageFlow id="post" sourceRef="send" targetRef="receive"/></collaboration>' +
    process('sender', chain(start('start'), throwEvent('send', MESSAGE))) +
    process('addressee', chain(start('start2'), user('prepare'), catchEvent('receive', MESSAGE))),
);

export const versioned = (version) => line('versioned', user('work'), script('stamp', `version = ${version}`));

/** Each is a document, and the options to deploy it with. */
const SELECTED = `<adHocSubProcess id="tools">
  <extensionElements>
    <zeebe:adHoc activeElementsCollection='=["ask", "note"]' outputCollection="answers" outputElement="=done"/>
  </extensionElements>
  ${user('ask')}${task('note')}
</adHocSubProcess>`;
const DATES = 'camunda:dueDate="2030-02-01T00:00:00Z" camunda:followUpDate="P1D" camunda:priority="7"';
const SET_LOCAL = script(
  'keep',
  "execution.setVariableLocal('kept', 1)",
  '',
  'scriptFormat="javascript" camunda:asyncBefore="false"',
);

/** What format 2 added: an instance in several records, with chunks of lists, a task's dates, a selection, and a token's own variables. */
const OF_FORMAT_2 = [
  [
    model(
      'wide',
      chain(parallel('fork'), user('each', FOR_EACH_ITEM), parallel('join'), throwEvent('undo', COMPENSATE)),
      chain('fork', task('quick'), 'join'),
      undoneBy('each', script('count', 'undone = undone + item.length', '', FOR_COMPENSATION)),
    ),
  ],
  [definitions(process('dated', user('work', '', DATES)), CAMUNDA)],
  [definitions(process('selected', SELECTED), ZEEBE)],
  [
    definitions(
      process(
        'carrying',
        chain(
          parallel('fork'),
          SET_LOCAL,
          user('work'),
          script('show', "execution.setVariable('shown', kept)", '', 'scriptFormat="javascript"'),
        ),
        chain('fork', user('other')),
      ),
      CAMUNDA,
    ),
  ],
];

export const DOCUMENTS = [
  ...OF_FORMAT_2,
  [decisions],
  [camunda7],
  [collaboration],
  [spinning],
  [booking('booking', COMPENSATE)],
  [booking('hasty', '<compensateEventDefinition waitForCompletion="false"/>')],
  [line('job', service('ship', assign('Input', 'parcel', 'weight * 2')))],
  [line('review', user('work'))],
  [line('caller', element('callActivity')('call', '', 'calledElement="review"'))],
  [line('listed', user('each', FOR_EACH_ITEM))],
  [line('mapped', user('answer', assign('Output', 'total', 'price * order.amount')))],
  [line('unprepared', user('work', assign('Input', 'amount', 'order.amount')))],
  [model('lost', chain(start('start'), exclusive('which')), script('on', 'found = true'), flow('which', 'on', 'way'))],
  [line('late', user('prepare'), catchEvent('letter', MESSAGE))],
  [line('keyed', catchEvent('paid', MESSAGE, 'bw:correlationKey="order"'))],
  [line('sleeping', catchEvent('nap', timer('Duration', 'PT2H')))],
  [line('patient', catchEvent('until', when('ready')))],
  [model('opened', chain(start('open', MESSAGE), catchEvent('shut', MESSAGE)))],
  [model('daily', chain(start('midnight', timer('Cycle', 'R2/P1D')), script('mark', 'daily = true')))],
  [
    model(
      'adHoc',
      chain(
        start('start'),
        element('adHocSubProcess')('any', user('a') + user('b') + user('c'), 'ordering="Sequential"'),
      ),
    ),
  ],
  [
    definitions(
      '<signal id="bell" name="bell"/>' +
        process(
          'gathering',
          chain(start('start'), catchEvent('both', MESSAGE + signal('bell'), 'parallelMultiple="true"')),
        ),
    ),
  ],
  [
    model(
      'reminded',
      chain(start('start'), user('work')),
      chain(boundary('hourly', 'work', timer('Cycle', 'R3/PT1H')), script('remind', 'reminders += 1')),
      boundary('flagged', 'work', when('flag')),
      chain('flagged', script('tally', 'flags += 1')),
      subProcess('aside', chain(start('note', MESSAGE, 'isInterrupting="false"')), 'triggeredByEvent="true"'),
    ),
  ],
  [
    model(
      'unarmed',
      chain(start('start'), user('work')),
      subProcess(
        'deadline',
        chain(start('due', timer('Duration', '${delay}')), script('miss', 'missed = true')),
        'triggeredByEvent="true"',
      ),
    ),
  ],
  ...[
    ['joining', parallel('join')],
    ['either', inclusive('join'), { inclusiveJoin: 'standard' }],
    ['owing', complex('join', 'count="1"')],
    ['undecided', complex('join', 'count="1" condition="urgent"')],
  ].map(([id, join, options]) => [
    model(
      id,
      chain(start('start'), parallel('fork'), user('a'), join, script('count', 'joined += 1')),
      chain('fork', user('b'), 'join'),
    ),
    options,
  ]),
  [
    model(
      'stuck',
      chain(start('start'), exclusive('split', '', 'default="split-join"'), parallel('join')),
      chain(task('skipped'), 'join'),
      flow('split', 'skipped', 'false'),
    ),
  ],
  [
    model(
      'sketch',
      chain(start('start'), inclusive('which'), script('left', 'left = true')),
      script('sure', 'sure = true'),
      flow('which', 'sure', 'true'),
      chain('which', script('right', 'right = true')),
      chain('start', catchEvent('someday', '<timerEventDefinition/>')),
      chain('start', task('held')),
    ),
    { simulate: true },
  ],
];

/** What the Durable Object deploys. Its clock is the real one, so its timer is far away. */
export const OBJECT_MODELS = [
  line('review', user('work')),
  line('instant', script('work', 'doubled = amount * 2')),
  line('sender', throwEvent('note', MESSAGE)),
  line('late', user('prepare'), catchEvent('letter', MESSAGE)),
  line('sleeping', catchEvent('nap', timer('Duration', 'P1000Y'))),
];
