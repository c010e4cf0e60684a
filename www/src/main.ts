import { byId, onClick } from './dom';
import { connectFiles } from './files';
import { connectGallery, showLesson } from './gallery';
import { connectInspector } from './inspector';
import { createModeler } from './modeler';
import { hideNotice } from './notice';
import { connectPhone } from './phone';
import { connectToolbar } from './toolbar';
import { Workspace } from './workspace';

const modeler = createModeler(byId('canvas'));
const workspace = new Workspace(modeler, showLesson);

connectToolbar(modeler);
connectInspector(modeler);
connectFiles(workspace);
connectGallery(workspace);
connectPhone(modeler);
onClick('dismiss', hideNotice);

// For the browser's console, where `modeler.get('simulation').engine` is the running engine.
Object.assign(window, { modeler });
