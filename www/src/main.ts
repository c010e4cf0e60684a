import { connectAddress } from './address';
import { connectBeside } from './beside';
import { connectDiagrams } from './diagrams';
import { byId, onClick } from './dom';
import { connectFiles } from './files';
import { connectGallery } from './gallery';
import { connectInspector } from './inspector';
import { hideNotice } from './notice';
import { connectPhone } from './phone';
import { Stage } from './stage';
import { connectToolbar } from './toolbar';
import { Workspace } from './workspace';

const stage = new Stage(byId('canvas'));
const workspace = new Workspace(stage);

connectToolbar(stage);
connectInspector(stage);
connectDiagrams(stage);
connectBeside(workspace);
connectFiles(workspace);
connectGallery(workspace);
connectPhone(stage);
connectAddress(workspace);
onClick('dismiss', hideNotice);

// For the browser's console, where `modeler.get('simulation').engine` is the running engine.
Object.defineProperty(window, 'modeler', { get: () => stage.modeler });
