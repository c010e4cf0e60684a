// An event log as CSV, with a row for each run of an activity.
import type { Activation } from '../world/run.js';
import { cell } from './csv.js';
import { costOf, NamePhrases, startOf, type Format } from './log-format.js';
import { phrase, type TextBuffer } from './text-buffer.js';

const COMMA = phrase(',');
const COMPLETED = phrase(',completed,');
const INTERRUPTED = phrase(',interrupted,');
const END_OF_ROW = phrase('\r\n');

export class CsvFormat implements Format {
  readonly head = 'case_id,activity,element_id,resource,pool,enable_time,start_time,end_time,outcome,cost\r\n';
  readonly foot = '';
  readonly #names = new NamePhrases(
    ({ activity, elementId, resource, pool }) => `,${[activity, elementId, resource, pool].map(cell).join(',')},`,
  );

  addCase(text: TextBuffer, caseId: number, activations: Activation[]): void {
    for (const activation of activations) {
      const start = startOf(activation);
      text.addNumber(caseId);
      text.add(this.#names.of(activation));
      text.addTime(activation.enteredAt);
      text.add(COMMA);
      if (start !== undefined) text.addTime(start);
      text.add(COMMA);
      text.addTime(activation.leftAt);
      text.add(activation.isCompleted ? COMPLETED : INTERRUPTED);
      text.addNumber(costOf(activation));
      text.add(END_OF_ROW);
    }
  }
}
