import { machine, model, operation, type } from '../testing/machines';
import { verdicts } from '../testing/plain-verdicts';

const owned = (name, ...rest) => ({ ...machine(name, ...rest), id: `${name} machine`, owner: name });
const withHelper = (code) =>
  model(
    [
      owned('Holder', 'on', ['on: poll / driver.poll()', 'on: never [false] / send ping to peer']),
      owned('Peer', 'idle woken', ['idle -> woken: ping']),
    ],
    {
      classes: [
        type('Holder', { driver: 'Driver', peer: 'Peer' }),
        type('Peer'),
        type('Driver', {}, { operations: [operation('poll', [], code)] }),
      ],
    },
  );

verdicts('what the code of a class with no object sends may arrive', withHelper('port->ping().send();'), {
  qualified: ['!in(woken)'],
});

verdicts(
  'the timeout of UML-RT is an over-approximation',
  model([machine('Capsule', 'idle late', ['idle -> late: timeout'], { profile: 'uml-rt' })]),
  { qualified: ['!in(late)'] },
);
