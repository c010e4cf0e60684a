import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { BpmnModdle } from 'bpmn-moddle';

const require = createRequire(import.meta.url);
const moddle = new BpmnModdle({ bw: require('bpmn-wasm/moddle.json') });

test('a modeler reads and writes every bw setting through the descriptor', async () => {
  const first = await moddle.fromXML(`
    <definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bw="urn:bpmn-wasm:1">
      <process id="process" bw:compensateOnTerminate="true">
        <receiveTask id="receive" bw:correlationKey="order.id" />
        <intermediateCatchEvent id="catch" bw:dependsOn="stock price" />
        <serviceTask id="service" bw:retries="3" />
        <userTask id="user">
          <extensionElements>
            <bw:assignment assignee="ann" dueDate="P1D" />
            <bw:header key="team" value="sales" />
            <bw:form>{ "components": [] }</bw:form>
          </extensionElements>
        </userTask>
        <complexGateway id="join">
          <extensionElements><bw:activation count="2" requiredFlows="a b" condition="ready" /></extensionElements>
        </complexGateway>
      </process>
    </definitions>`);
  const { elementsById: elements, warnings } = await moddle.fromXML((await moddle.toXML(first.rootElement)).xml);

  assert.deepEqual([...first.warnings, ...warnings], []);
  assert.equal(elements.process.compensateOnTerminate, true);
  assert.equal(elements.receive.correlationKey, 'order.id');
  assert.equal(elements.catch.dependsOn, 'stock price');
  assert.equal(elements.service.retries, 3);
  const [assignment, header, form] = elements.user.extensionElements.values;
  assert.deepEqual([assignment.dueDate, header.value, form.body], ['P1D', 'sales', '{ "components": [] }']);
  const [{ count, requiredFlows, condition }] = elements.join.extensionElements.values;
  assert.deepEqual([count, requiredFlows, condition], [2, 'a b', 'ready']);
});

test('the order example opens in a modeler with every element drawn', async () => {
  const xml = readFileSync(require.resolve('bpmn-wasm/examples/order.bpmn'), 'utf8');
  const { elementsById: elements, warnings } = await moddle.fromXML(xml);
  assert.deepEqual(warnings, []);
  const drawn = elements.plane.planeElement.map(({ bpmnElement }) => bpmnElement.id);
  assert.deepEqual(drawn.sort(), elements.order.flowElements.map(({ id }) => id).sort());
});
