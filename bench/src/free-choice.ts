// Generates large models of gateways and tasks, with known verdicts, for the verifier.

type Tag = 'task' | 'exclusiveGateway' | 'parallelGateway' | 'startEvent' | 'endEvent';

class Net {
  readonly tags: Tag[] = ['startEvent', 'endEvent'];
  readonly flows: [from: number, to: number][] = [];

  add(tag: Tag): number {
    return this.tags.push(tag) - 1;
  }

  link(...nodes: number[]): void {
    for (let at = 1; at < nodes.length; at++) this.flows.push([nodes[at - 1]!, nodes[at]!]);
  }

  /** The elements are written in the given order, so that nothing can be learnt from it. */
  xml(shuffle: <T>(items: T[]) => T[] = (items) => items): string {
    const nodes = this.tags.map((tag, id) => `<${tag} id="n${id}"/>`);
    const flows = this.flows.map(
      ([from, to], id) => `<sequenceFlow id="f${id}" sourceRef="n${from}" targetRef="n${to}"/>`,
    );
    return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p">
${[...shuffle(nodes), ...shuffle(flows)].join('\n')}</process></definitions>`;
  }
}

/** Parallel branches with a choice between two tasks in each. */
export function branchesWithChoices(count: number): string {
  const net = new Net();
  const [split, join] = [net.add('parallelGateway'), net.add('parallelGateway')];
  net.link(0, split);
  net.link(join, 1);
  for (let branch = 0; branch < count; branch++) {
    const [choice, merge] = [net.add('exclusiveGateway'), net.add('exclusiveGateway')];
    net.link(split, choice, net.add('task'), merge, join);
    net.link(choice, net.add('task'), merge);
  }
  return net.xml();
}

/**
 * A sound model grows by replacing a flow with a sound fragment: a parallel mesh, a mesh of choices with loops, or a
 * choice whose ways each fork into the same merges. None of those nests as blocks do. With `isSpoilt`, one join of a
 * mesh then gets the other kind, which always makes the model unsound.
 */
export function unstructured(seed: number, gateways: number, isSpoilt: boolean): string {
  let state = seed * 7919 + 1;
  const below = (bound: number): number => (state = (state * 48271) % 0x7fffffff) % bound;
  const shuffle = <T>(items: T[]): T[] =>
    items
      .map((item) => ({ item, key: below(1e9) }))
      .sort((a, b) => a.key - b.key)
      .map(({ item }) => item);
  const net = new Net();
  const joins: number[] = [];
  net.link(0, 1);

  function mesh(from: number, to: number, tag: Tag, size: number): void {
    const stations = Array.from({ length: size }, () => ({
      join: net.add(tag),
      split: net.add(tag),
      inputs: 0,
      outputs: 0,
    }));
    const connect = (source: number, target: number): void => {
      net.link(stations[source]!.split, net.add('task'), stations[target]!.join);
      stations[source]!.outputs++;
      stations[target]!.inputs++;
    };
    for (let at = 1; at < size; at++) for (let times = 1 + below(2); times > 0; times--) connect(below(at), at);
    for (let at = 0; at < size - 1; at++) if (stations[at]!.outputs === 0) connect(at, at + 1 + below(size - at - 1));
    joins.push(...stations.filter(({ inputs }) => inputs > 1 && tag === 'parallelGateway').map(({ join }) => join));
    if (tag === 'exclusiveGateway') for (let loops = below(3); loops > 0; loops--) connect(below(size), below(size));
    for (const { join, split } of stations) net.link(join, split);
    net.link(from, stations[0]!.join);
    net.link(stations.at(-1)!.split, to);
  }

  function overlap(from: number, to: number): void {
    const [choice, join] = [net.add('exclusiveGateway'), net.add('parallelGateway')];
    const merges = Array.from({ length: 2 + below(3) }, () => net.add('exclusiveGateway'));
    for (let ways = 2 + below(2); ways > 0; ways--) {
      const fork = net.add('parallelGateway');
      net.link(choice, fork);
      for (const merge of merges) net.link(fork, net.add('task'), merge);
    }
    for (const merge of merges) net.link(merge, join);
    joins.push(join);
    net.link(from, choice);
    net.link(join, to);
  }

  const room = (): number => gateways - net.tags.filter((tag) => tag.endsWith('Gateway')).length;
  while (room() >= 10) {
    const [from, to] = net.flows.splice(below(net.flows.length), 1)[0]!;
    const kind = joins.length === 0 ? 0 : below(5);
    if (kind < 2) mesh(from, to, 'parallelGateway', Math.min(3 + below(40), room() >> 1));
    else if (kind < 4) mesh(from, to, 'exclusiveGateway', Math.min(2 + below(8), room() >> 1));
    else overlap(from, to);
  }
  if (isSpoilt) {
    const choices = net.tags.flatMap((tag, id) => (tag === 'exclusiveGateway' ? [id] : []));
    const merges = choices.filter((id) => net.flows.filter(([, to]) => to === id).length > 1);
    const candidates = below(2) === 0 && merges.length > 0 ? merges : joins;
    const spoilt = candidates[below(candidates.length)]!;
    net.tags[spoilt] = candidates === joins ? 'exclusiveGateway' : 'parallelGateway';
  }
  return net.xml(shuffle);
}
