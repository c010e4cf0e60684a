// Shows a form of form-js in a dialog.
import { Form } from '@bpmn-io/form-js-viewer';
import { byId, messageOf } from './dom.js';

const required = { required: true };
const supplier = { type: 'textfield', key: 'supplier', label: 'Supplier', validate: required };

export const RETRY_FORM = { type: 'default', components: [supplier] };
const reason = { type: 'textfield', key: 'reason', label: 'Reason', validate: required };
const orderNumber = { type: 'textfield', key: 'orderNumber', label: 'Order number', validate: required };
export const SKIP_FORM = { type: 'default', components: [orderNumber, reason] };
export const MIGRATE_FORM = { type: 'default', components: [reason] };
/** Its data must have the lists `occupied` and `activities`. */
export const MOVE_FORM = {
  type: 'default',
  components: [
    { type: 'radio', key: 'from', label: 'From', valuesKey: 'occupied', validate: required },
    { type: 'radio', key: 'to', label: 'To', valuesKey: 'activities', validate: required },
    reason,
  ],
};
export const REQUEST_FORM = {
  type: 'default',
  components: [
    { type: 'textfield', key: 'item', label: 'Item', validate: required },
    { ...supplier, defaultValue: 'Hardware', description: 'An unknown supplier leads to an incident.' },
    {
      type: 'number',
      key: 'total',
      label: 'Total',
      description: 'Managers approve over 500, and finance over 5,000.',
      validate: required,
    },
  ],
};

const dialog = /** @type {HTMLDialogElement} */ (document.querySelector('dialog'));
const [heading, alert] = /** @type {[Element, Element]} */ ([...dialog.querySelectorAll(':scope > :is(h2, p)')]);
const form = new Form({ container: byId('form') });
byId('cancel').onclick = () => dialog.close();

/**
 * The dialog stays open if `send` throws.
 * @type {(title: string, schema: unknown, data: object, send: (result: object) => Promise<unknown>) => Promise<void>}
 */
export const ask = async (title, schema, data, send) => {
  heading.textContent = title;
  alert.textContent = '';
  await form.importSchema(schema, data);
  const submit = byId('submit');
  submit.onclick = async () => {
    const { data: result, errors } = form.submit();
    if (Object.keys(errors).length > 0) return;
    submit.disabled = true;
    try {
      await send(result);
      dialog.close();
    } catch (error) {
      alert.textContent = messageOf(error);
    }
    submit.disabled = false;
  };
  dialog.showModal();
};
