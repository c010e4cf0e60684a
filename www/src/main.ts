import './style.css';
import { createModeler } from './modeler';

const modeler = createModeler(document.querySelector('main')!);
const input = document.querySelector('input')!;

const open = async (file?: File): Promise<void> => {
  document.body.ariaBusy = 'true';
  await (file ? modeler.importXML(await file.text()) : modeler.createDiagram());
  document.body.ariaBusy = 'false';
};

input.addEventListener('change', () => void open(input.files?.[0]));
Object.assign(window, { modeler });
void open();
