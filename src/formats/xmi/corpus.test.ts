import { describe, expect, it } from 'vitest';
import { verticesOf } from '../../model/state-machine';
import { hasCorpus } from '../testing/corpus';
import { arrows, brokenPromises, outline, read, stateNamed, tree } from '../testing/models';
import { withCompanions, xmiModels } from '../testing/xmi-corpus';
import { trimFiles } from '../trim';
import { distanceToBox, encloses } from './drawings/geometry';

const models = new Map();
const open = (file) => models.get(file) ?? models.set(file, read(...withCompanions(file))).get(file);
const machinesOf = (file) => open(file).behaviours.filter(({ kind }) => kind === 'stateMachine');

describe.skipIf(!hasCorpus)('real exports', () => {
  it.each(xmiModels)(
    '$file has what its manifest lists',
    ({ file, stateMachines, activities, interactions, stateNames }) => {
      const model = open(file);
      const own = model.behaviours.filter(({ position }) =>
        position.file.startsWith(file.replace(/.*\//, '')),
      );
      const [machines, ...others] = ['stateMachine', 'activity', 'interaction'].map((kind) =>
        own.filter((one) => one.kind === kind),
      );
      const names = machines
        .flatMap(verticesOf)
        .filter(({ kind, name }) => kind === 'state' && name)
        .map(({ name }) => name);
      expect([machines, ...others].map(({ length }) => length)).toEqual([
        stateMachines,
        activities,
        interactions,
      ]);
      expect(names.sort()).toEqual(stateNames.toSorted());
      expect(brokenPromises(model)).toEqual([]);
      expect(model.codes.filter((code) => /dangling|missing/.test(code))).toEqual([]);
    },
  );

  it.each([
    'enterprise-architect/oven-hierarchical.xml',
    'enterprise-architect/oven-regions.xml',
    'magicdraw/FullCoverage.mdzip',
    'magicdraw/oven.xml',
    'papyrus/ShowcaseMachine.uml',
    'papyrus/ordershipping.uml',
    'poseidon/Compras.zuml',
    'rational/online-auction.emx',
    'umbrello/kde-test-dst.xmi',
    'umbrello/kde-screenshots.xmi',
    'visual-paradigm/oven.xmi',
  ])('%s has states inside their parents, and lines from source to target', (file) => {
    for (const machine of machinesOf(file)) {
      const vertices = verticesOf(machine);
      const gap = (id, point) => distanceToBox(vertices.find((vertex) => vertex.id === id).bounds, point);
      const astray = vertices.flatMap((outer) =>
        outer.regions ? verticesOf(outer).filter((inner) => !encloses(outer.bounds, inner.bounds)) : [],
      );
      const routed = machine.transitions.filter(({ route }) => route);
      expect(astray.map(({ name }) => name)).toEqual([]);
      expect(routed.length).toBeGreaterThan(machine.transitions.length / 2);
      expect(
        routed.filter(
          ({ source, targets, route }) => gap(source, route[0]) + gap(targets[0], route.at(-1)) > 12,
        ),
      ).toEqual([]);
    }
  });

  it.each(['enterprise-architect/oven-hierarchical.xml', 'magicdraw/oven.xml', 'visual-paradigm/oven.xmi'])(
    '%s gives the same oven transition',
    (file) => {
      expect(arrows(machinesOf(file)[0])).toContain(
        'Idle > Cooking evDoorClosed [timer_preset()>0] / timer_start();',
      );
    },
  );

  it('takes a guard that a transition owns but does not name', () => {
    const labels = machinesOf('papyrus/level-crossing/LevelCrossingSystem.uml').flatMap(arrows);
    expect(labels).toContain(
      'Idle > WaitRoadSignOn entranceDetection [GET(this, nbEngagedTrains) == 0] / SEND(GET(this, roadSign), switchOn);',
    );
  });

  it("reads StarUML's doubled wildcard as one named event", () => {
    const [machine] = machinesOf('staruml/dhcp-client.xmi');
    expect(arrows(machine)).toContain('Requesting > Init DHCPACK [dhcp_check] / dhcp_send_decline');
    expect(stateNamed(machine, 'Bound').entry).toHaveLength(2);
  });

  it('takes the regions of a concurrent UML 1 state', () => {
    expect(tree(stateNamed(machinesOf('argouml/ufsm-argouml.xmi')[0], 'D'))).toBe(
      'D1, initial, final | D2, initial, final | D3, initial, final',
    );
  });

  it("nests Enterprise Architect's messages as they are drawn, not as they are listed", () => {
    const sends = outline(open('enterprise-architect/library-sequence.xml').first).replace(
      / \?[^!|)]*?(?= !| \||\)| alt|$)/g,
      '',
    );
    expect(sends).toContain(
      'alt([payment.isSuccesfull()] !loan.finish !messageUser !display | [else] !messageUser !display))',
    );
  });

  it.each([
    'magicdraw/oven.xml',
    'magicdraw/FullCoverage.mdzip',
    'visual-paradigm/oven.xmi',
    'enterprise-architect/oven-regions.xml',
    'astah/junit-sequence.xml',
    'umbrello/kde-screenshots.xmi',
  ])('%s trims to less than a third', async (file) => {
    const size = (files) => files.reduce((sum, { bytes }) => sum + bytes.length, 0);
    const trimmed = await trimFiles(withCompanions(file));
    const unplaced = ({ behaviours }) =>
      JSON.stringify(behaviours, (key, value) => (key === 'position' ? undefined : value));
    expect(size(trimmed)).toBeLessThan((file.endsWith('zip') ? 158_561 : size(withCompanions(file))) / 3);
    expect(unplaced(read(...trimmed))).toBe(unplaced(open(file)));
  });
});
