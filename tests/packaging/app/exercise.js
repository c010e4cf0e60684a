// What every host runs. It is handed the package, because a Web Worker has no import map to find it with.
export const MODEL = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:test">
  <process id="order" isExecutable="true">
    <startEvent id="start"/>
    <exclusiveGateway id="size" default="toShip"/>
    <serviceTask id="review"/>
    <serviceTask id="ship"/>
    <intermediateCatchEvent id="pause">
      <timerEventDefinition><timeDuration>PT0.01S</timeDuration></timerEventDefinition>
    </intermediateCatchEvent>
    <sequenceFlow id="toSize" sourceRef="start" targetRef="size"/>
    <sequenceFlow id="toReview" sourceRef="size" targetRef="review">
      <conditionExpression>total > 1000</conditionExpression>
    </sequenceFlow>
    <sequenceFlow id="toShip" sourceRef="size" targetRef="ship"/>
    <sequenceFlow id="toPause" sourceRef="ship" targetRef="pause"/>
  </process>
</definitions>`;

export async function exercise({ deploy, start, handle, createEngine, EngineError }, { simulate }) {
  await deploy(MODEL);
  handle('*', (job) => ({ step: job.elementId }));
  const stepFor = async (total) => (await start('order', { total }).finished).variables.step;
  const engine = await createEngine();
  const refusal = await engine.deploy('<').catch((error) => error);
  await engine.close();
  const { visits } = await simulate(MODEL, { runs: 10, variables: (_, run) => ({ total: run % 2 ? 5000 : 5 }) });
  return {
    steps: [await stepFor(5000), await stepFor(5)],
    refusedWithEngineError: refusal instanceof EngineError,
    simulatedReviews: visits.review,
  };
}
