// Decides which of the user's files becomes the diagram, and which go beside it.
import { createEngine } from 'bpmn-wasm';
import { decode } from './documents/decode';
import type { TextFile } from './documents/work';
import { callsOutOf, isDmn, parse, processesIn } from './documents/xml';
import { ask, byId } from './dom';
import { hideNotice } from './notice';
import type { Workspace } from './workspace';

interface Parsed extends TextFile {
  document: Document;
}

/** With `besideOnly` the diagram stays. False if the user thinks better of it. */
export async function openFiles(workspace: Workspace, chosen: File[], besideOnly: boolean): Promise<boolean> {
  const files = await Promise.all(chosen.map((file) => read(file, chosen.length > 1)));
  let main = besideOnly ? undefined : findMain(files);
  if (main && (await isCalledByOpenWork(workspace, main))) {
    byId('called-name').textContent = main.name;
    const answer = await ask('called');
    if (!answer) return false;
    if (answer === 'beside') main = undefined;
  }

  const others = files.filter((file) => file !== main);
  for (const file of others) await tryDeploying(file, chosen.length > 1);
  const beside = others.map(({ name, xml }) => ({ name, xml }));
  if (main) {
    const { name, xml } = main;
    return workspace.replace({ name, read: () => ({ name, xml, beside }) });
  }
  const isReplaced = (old: TextFile): boolean => beside.some(({ name }) => name === old.name);
  workspace.beside = [...workspace.beside.filter((old) => !isReplaced(old)), ...beside];
  hideNotice();
  return true;
}

async function read(file: File, isOneOfMany: boolean): Promise<Parsed> {
  try {
    const xml = decode(new Uint8Array(await file.arrayBuffer()));
    return { name: file.name, xml, document: parse(xml) };
  } catch (error) {
    throw isOneOfMany ? blame(file.name, error) : error;
  }
}

const blame = (name: string, cause: unknown): Error => new Error(`${name}: ${(cause as Error).message}`, { cause });

const calls = (callers: Document[], { document }: Parsed): boolean =>
  callers.flatMap(callsOutOf).some((called) => processesIn(document).includes(called));

/** The diagram is the BPMN file that none of the others calls. */
function findMain(files: Parsed[]): Parsed | undefined {
  const diagrams = files.filter(({ document }) => !isDmn(document));
  const documents = diagrams.map(({ document }) => document);
  return diagrams.find((file) => !calls(documents, file)) ?? diagrams[0];
}

async function isCalledByOpenWork(workspace: Workspace, file: Parsed): Promise<boolean> {
  workspace.stage.commitTyping();
  const work = await workspace.current();
  const documents = (work ? [work, ...workspace.beside] : []).map(({ xml }) => parse(xml));
  return calls(documents, file);
}

/** Otherwise the simulation would fail later, with positions in a file that it does not name. */
async function tryDeploying({ name, xml }: TextFile, isOneOfMany: boolean): Promise<void> {
  const engine = await createEngine({ clock: 'manual' });
  try {
    await engine.deploy(xml, { simulate: true });
  } catch (error) {
    throw isOneOfMany ? blame(name, error) : error;
  } finally {
    await engine.close();
  }
}
