/** A model to run from start to end. Every contender gets the same XML. */
export interface Workload {
  name: string;
  xml: string;
  processId: string;
  /** The ids of the flow nodes that one instance completes, in any order. */
  completes: string[];
}

function line(length: number): Workload {
  const tasks = Array.from({ length }, (_, index) => `task${index}`);
  const nodes = ['start', ...tasks, 'end'];
  const flows = nodes
    .slice(1)
    .map((to, index) => `<sequenceFlow id="to_${to}" sourceRef="${nodes[index]}" targetRef="${to}"/>`);
  const xml = `
    <definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" id="bench" targetNamespace="urn:bench">
      <process id="line" isExecutable="true">
        <startEvent id="start"/>${tasks.map((id) => `<task id="${id}"/>`).join('')}<endEvent id="end"/>${flows.join('')}
      </process>
    </definitions>`;
  return { name: `Line of ${length} tasks`, xml, processId: 'line', completes: nodes };
}

export const workloads: Workload[] = [line(10)];
