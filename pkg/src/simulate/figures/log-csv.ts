// An event log as CSV, with a row for each run of an activity.
import { cell } from './csv.js';
import { NamePhrases, type Entry, type Format } from './log-entries.js';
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

  addCase(text: TextBuffer, caseId: number, entries: Entry[]): void {
    for (const entry of entries) {
      text.addNumber(caseId);
      text.add(this.#names.of(entry));
      text.addTime(entry.enabledAt);
      text.add(COMMA);
      if (entry.hasStarted) text.addTime(entry.startedAt);
      text.add(COMMA);
      text.addTime(entry.endedAt);
      text.add(entry.isCompleted ? COMPLETED : INTERRUPTED);
      text.addNumber(entry.cost);
      text.add(END_OF_ROW);
    }
  }
}
