import { describe, expect, test } from 'vitest';
import { checked, findingsOf } from '../../checks/testing/pipeline';
import { verticesOf } from '../../model/state-machine';
import { corpusFile, corpusManifest, hasCorpus } from '../testing/corpus';
import { brokenPromises, read } from '../testing/models';

const entries = ['mermaid', 'plantuml', 'drawio', 'staruml'].flatMap((folder) =>
  corpusManifest(`${folder}/manifest.json`).map((entry) => ({ ...entry, path: `${folder}/${entry.file}` })),
);

/** Without the names of the diagrams, which deadlocks have as their subjects. */
async function findingsIn(...files) {
  const report = await checked({ kind: 'model', model: read(...files) });
  return findingsOf(report, ({ kind }) => kind !== 'never-stuck').map((finding) =>
    finding.replace(/^deadlock-free.*/, 'deadlock'),
  );
}

// Model-labelled, each from the arrows of its file.
const FINDINGS = {
  // The substates have no way out.
  'plantuml/stateless-substates.puml': ['deadlock'],
  // The fork's targets and the join's have no way out, and the fork passes two states by.
  'mermaid/kstatemachine-transitions.md': [
    'deadlock',
    'deadlock',
    'reachable state211',
    'reachable state221',
  ],
  // Every state lies on a way from [*] to [*], or on a cycle.
  'mermaid/bare-metal-server.md': [],
  'drawio/telescope-subscribe.drawio': [],
  'drawio/model-tram.drawio': [],
  'plantuml/fprime-com-queue.puml': [],
  'plantuml/tinkerbell-workflow.pu': [],
  'plantuml/firmware-updater.puml': [],
  'plantuml/client-connection.puml': [],
  'plantuml/contract-negotiation.puml': [],
  'plantuml/ethernet-box.plantuml': [],
  'plantuml/vscp-node-core.plantuml': [],
  'plantuml/pump.plantuml': [],
  'plantuml/elevator-sismic.plantuml': [],
  'mermaid/lock-screen-remove.md': [],
  'mermaid/traffic-light-kfsm.md': [],
  'mermaid/kstatemachine-states.md': [],
  'mermaid/lock-screen-upload.md': [],
  'mermaid/shop-goods-ja.md': [],
  'plantuml/cd-player.puml': [],
  'plantuml/temporal-activity.puml': [],
  'drawio/device-client.drawio': [],
  'drawio/image-equalizer-fsm.drawio': [],
  'staruml/dhcp-client.mdj': [],
  // The fork and the initial states both lead to the finals of both regions.
  'staruml/fork-regions.mdj': [],
  // `count` is the host's, so it passes no bound, and may reach 3.
  'mermaid/statesmith-light.mmd': [],
  // TERMINAL is marked <<terminate>>.
  'plantuml/statesmith-kit-fsm.puml': [],
  // The composites have no initial arrows, but each state in them follows from one that can be entered.
  'plantuml/smartfin-firmware.puml': [],
  // Every branch and every break leads on to the end.
  'plantuml/act-next-event.puml': [],
  'plantuml/act-machine-pool-scale-down.plantuml': [],
  'plantuml/seq-workload-dependencies.plantuml': [],
  'mermaid/seq-doe-mailbox.md': [],
  // Cancelled and Delivered have no way out, and no arrow to [*].
  'mermaid/order.md': ['deadlock'],
  // Four diagrams end in the [*] of their frame. ListAppsWithMetadata has none.
  'mermaid/device-actions.md': ['deadlock'],
  // The first is a cycle. `error` is a dead end in the other two.
  'mermaid/fluent-state-visualization.md': ['deadlock', 'deadlock'],
  // "4. Error" and "5. Waiting" have no way out.
  'drawio/telescope-record-process.drawio': ['deadlock'],
  // Only a note tells of the arrows into `unknown`.
  'plantuml/workload-execution.plantuml': ['fires unknown → removed', 'reachable unknown'],
  // No arrow leads to the exit point.
  'plantuml/food-order.puml': [
    'fires CANCELLED → final state',
    'fires exit → CANCELLED',
    'reachable CANCELLED',
  ],
  // _GATE_UNKNOWN is a state of its own with no way out, and so is `any`, with no way in.
  'plantuml/gate-controller.puml': [
    'deadlock',
    'fires any → GATE_ERROR on Sensor reports error',
    'reachable any',
  ],
  // System_Error and System_Stop are dead ends, and no arrow leads to Electricity_Control2.
  'plantuml/statesmith-electromagnet.puml': ['deadlock', 'reachable Electricity_Control2'],
};

describe.skipIf(!hasCorpus)('real sketches', () => {
  test('each shows the states and arrows of its manifest', () => {
    for (const entry of entries) {
      const model = read(corpusFile(entry.path));
      expect(brokenPromises(model), entry.path).toEqual([]);
      expect(model.codes, entry.path).not.toContain('unread-line');
      const diagrams = model.behaviours.filter(({ kind }) => kind === entry.kind);
      expect(diagrams.length, entry.path).toBeGreaterThan(0);
      for (const [index, { stateNames, transitions }] of entry.kind === 'stateMachine'
        ? (entry.diagrams ?? [entry]).entries()
        : []) {
        const vertices = verticesOf(diagrams[index]);
        const states = vertices.filter(({ kind, implicit }) => kind === 'state' && !implicit);
        expect(states.map(({ name }) => name).sort(), entry.path).toEqual([...stateNames].sort());
        // The manifest of draw.io counts the lines to notes too.
        if (entry.path.startsWith('drawio')) continue;
        const supplied = new Set(vertices.filter(({ implicit }) => implicit).map(({ id }) => id));
        const drawn = diagrams[index].transitions.filter(
          ({ source, targets }) => targets.length > 0 && !supplied.has(source),
        );
        expect(drawn.length, entry.path).toBe(transitions);
      }
    }
  });

  test.each(entries.filter(({ path }) => !(path in FINDINGS)))(
    '$path gets decided verdicts',
    async ({ path }) => {
      expect((await findingsIn(corpusFile(path))).filter((finding) => finding.startsWith('?'))).toEqual([]);
    },
  );

  test.each(Object.entries(FINDINGS))('%s has its findings and no others', async (path, findings) => {
    expect(await findingsIn(corpusFile(path))).toEqual(findings);
  });
});
