// Collects what is wrong with the settings, and knows which of them come from the file.
import { EngineError } from '../../errors.js';
import type { Diagnostic } from '../../public.js';
import type { Note } from '../types.js';

export type Place = Pick<Diagnostic, 'elementId' | 'line' | 'column' | 'details'>;

export class Problems {
  readonly errors: Note[] = [];
  readonly notes: Note[] = [];
  /** Where the file has each of its settings, by a name such as `resources.Clerk.count`. An option has no place. */
  readonly places = new Map<string, Place | undefined>();
  #refusedOption?: EngineError;

  /** Gives what the action does, or nothing if that refuses a setting. */
  attempt<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      return this.refuse(error);
    }
  }

  /** Takes an error whose `details.option` names the setting, as if it were an option. */
  readonly refuse = (error: unknown): undefined => {
    if (!(error instanceof EngineError) || error.code !== 'INVALID_ARGUMENT') throw error;
    const { option } = error.details ?? {};
    const setting = typeof option === 'string' ? option.replace(/^options\./, '') : undefined;
    const place = this.placeOf(setting ?? '');
    const message = error.message.replace(/^options\./, '');
    if (place) this.errors.push({ code: 'INVALID_ATTRIBUTE', message, setting, ...place });
    else this.errors.push({ code: error.code, message, setting, details: error.details });
    if (!place) this.#refusedOption ??= error;
    return undefined;
  };

  /** Gives where the file has the setting, or else the setting that it is a part of. */
  placeOf(setting: string): Place | undefined {
    for (let end = setting.length; end > 0;) {
      const name = setting.slice(0, end);
      if (this.places.has(name)) return this.places.get(name);
      end = Math.max(name.lastIndexOf('.'), name.lastIndexOf('['));
    }
    return undefined;
  }

  throwIfAny(): void {
    if (this.#refusedOption) throw this.#refusedOption;
    const [first] = this.errors;
    if (!first) return;
    const message = `the file's settings for the simulation are wrong in line ${first.line}: ${first.message}`;
    throw new EngineError('INVALID_MODEL', message, { diagnostics: this.errors });
  }
}
