// What a phone needs beside `styles/phone.css`: a handle for the sheet of properties, and a new fit after turning.
import { byId, create } from './dom';
import { fit } from './modeler';
import type { Stage } from './stage';

export function connectPhone(stage: Stage): void {
  const handle = create('button', { id: 'handle', ariaExpanded: 'false' }, 'Properties');
  handle.addEventListener('click', () => {
    handle.ariaExpanded = String(handle.ariaExpanded === 'false');
    const { modeler } = stage;
    const canvas = modeler.get('canvas');
    canvas.resized();
    const [selected] = modeler.get('selection').get() as { id: string }[];
    if (selected) canvas.scrollToElement(selected.id, 60);
    else fit(modeler);
  });
  byId('canvas').after(handle);

  // A phone shows only the first lines of the lesson, until it is tapped.
  byId('lesson-text').addEventListener('click', () => byId('lesson').classList.toggle('unfolded'));

  matchMedia('(orientation: portrait)').addEventListener('change', () => {
    if (matchMedia('(pointer: coarse)').matches) fit(stage.modeler);
  });
}
