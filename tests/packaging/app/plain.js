import './page.js';

window.startWorker = () => new Worker('./plain-worker.js', { type: 'module' });
