import type { Arrangement, Diagram, Direction, Plan } from '../diagram';
import { bottom, hull, pointBox, type Size } from '../geometry';
import { headerSize, leafSize } from '../graph/compartments';
import { moveBy, moveTo, subtree, type Graph, type GraphEdge, type GraphNode } from '../graph/graph';
import { arrangeAsAuthored, authoredPlaces, membersOf } from './authored';
import { likelyDirections } from './direction';
import { hostEdges, type HostedEdge } from './hosting';
import { arrangeInPlace, EarlierPicture } from './in-place';
import { sortIntoLanes } from './lanes';
import { layered } from './layered';
import { placePoints } from './points';
import { serpentine } from './serpentine';
import { bulk, tileRegions } from './tiles';

const PADDING = 22;
/** ELK's time grows faster than a region's size, so larger regions are laid out in rows. */
const MOST_FOR_ELK = { vertices: 100, edges: 260 };
/** Up to this many nodes, a region may be tried in both directions. */
const MOST_FOR_BOTH = 150;

export interface ArrangeOptions {
  arrangement: Arrangement;
  /** From 1 up: how much more room than usual to leave for labels. */
  spread: number;
  /** Without one, each region takes the direction that suits it. */
  direction?: Direction;
  /** Regions keep the directions that they have in it and, with `inPlace`, the places of their vertices. */
  earlier?: Diagram;
  inPlace?: boolean;
  cache: Map<string, Plan>;
}

/** Works from the inside out, one container at a time, so that time grows in step with the chart. */
class Arranger {
  private readonly hosted: Map<GraphNode, HostedEdge[]>;
  private readonly neighbours = new Map<GraphNode, GraphNode[]>();
  private readonly edgesAt = new Map<GraphNode, GraphEdge[]>();
  private readonly nodes: GraphNode[];
  /** Regions that a line must leave or enter. */
  private readonly crossed = new Set<GraphNode | undefined>();
  private readonly placedNotes = new Set<GraphNode>();
  private readonly earlier?: EarlierPicture;

  constructor(
    private readonly graph: Graph,
    private readonly options: ArrangeOptions,
  ) {
    this.hosted = hostEdges(graph.edges);
    this.nodes = subtree(graph.root);
    if (options.earlier && options.inPlace) this.earlier = new EarlierPicture(options.earlier, this.nodes);
    for (const node of this.nodes) {
      this.neighbours.set(node, []);
      this.edgesAt.set(node, []);
    }
    for (const { edge, source, target } of [...this.hosted.values()].flat()) {
      if (source && target) this.neighbours.get(source)?.push(target);
      if (source && target) this.neighbours.get(target)?.push(source);
      if (source && source !== edge.source) this.crossed.add(edge.source.parent);
      if (target && target !== edge.target) this.crossed.add(edge.target.parent);
      for (const end of [edge.source, edge.target]) this.edgesAt.get(end)?.push(edge);
    }
  }

  async run(): Promise<void> {
    await this.arrange(this.graph.root);
    for (const node of this.nodes) {
      const asAuthored = node.children.length > 0 ? node.asAuthored : node.parent?.parent?.asAuthored;
      if (node.points.length > 0) placePoints(node, this.edgesAt, asAuthored ?? false);
    }
    this.shelveNotes();
  }

  private async arrange(node: GraphNode): Promise<void> {
    if (node.children.length === 0) {
      Object.assign(node.box, leafSize(node));
      return;
    }
    const { root, notes, lanes } = this.graph;
    const wanted = this.options.arrangement === 'author' && lanes.every((lane) => lane.node.authored);
    const places = wanted ? authoredPlaces(node, this.neighbours, node === root ? notes : []) : undefined;
    if (places) {
      for (const member of membersOf(node)) await this.arrange(member);
      const hosts = [node, ...node.children.filter(({ kind, place }) => kind === 'region' && !place)];
      const edges = hosts.flatMap((host) => this.hosted.get(host) ?? []).map(({ edge }) => edge);
      arrangeAsAuthored(node, places, edges, lanes, this.options.spread);
      for (const note of notes) if (places.has(note)) this.placedNotes.add(note);
    } else if (node.kind === 'region') {
      await this.arrangeRegion(node);
    } else {
      for (const region of node.children)
        await (region.place ? this.arrange(region) : this.arrangeRegion(region));
      tileRegions(node);
      if (lanes.length > 0 && membersOf(node).length > 0)
        sortIntoLanes(membersOf(node), lanes, this.graph.edges, this.options.spread);
    }
  }

  private async arrangeRegion(region: GraphNode): Promise<void> {
    for (const vertex of region.children) await this.arrange(vertex);
    const content = await this.placeVertices(region);
    const header = headerSize(region);
    const padding = PADDING + (region.parent?.points.length ? 16 : this.crossed.has(region) ? 10 : 0);
    const width = Math.max(content.width + 2 * padding, header.width);
    const top = header.height > 0 ? header.height + 8 : padding;
    moveBy(region, (width - content.width) / 2, top);
    region.box = { x: 0, y: 0, width, height: top + content.height + padding };
  }

  private async placeVertices(region: GraphNode): Promise<Size> {
    const vertices = region.children;
    const edges = this.hosted.get(region) ?? [];
    if (vertices.length <= 1 && edges.length === 0) return hull(vertices.map(({ box }) => box));
    const patched = this.earlier && arrangeInPlace(region, edges, this.earlier);
    this.graph.patched ||= patched !== undefined;
    if (patched) return patched;
    if (vertices.length <= MOST_FOR_ELK.vertices && edges.length <= MOST_FOR_ELK.edges) {
      const { direction, earlier, cache } = this.options;
      const likely = likelyDirections(vertices, edges, earlier?.directions?.[region.id]).slice(
        0,
        this.nodes.length <= MOST_FOR_BOTH ? 2 : 1,
      );
      // When ELK throws, or cannot be fetched, the rows below still give a picture.
      const tries = await Promise.allSettled(
        (direction ? [direction] : likely).map((each) =>
          layered(vertices, edges, { direction: each, airy: this.crossed.has(region) }, cache),
        ),
      );
      const [best] = tries
        .flatMap((each) => (each.status === 'fulfilled' ? each.value : []))
        .sort((a, b) => bulk(a) - bulk(b));
      if (best) {
        region.carried = best.apply();
        region.direction = best.direction;
        return best;
      }
    }
    return serpentine(vertices, edges, this.options.spread);
  }

  /** Notes with no place of their own stand in rows below the picture. */
  private shelveNotes(): void {
    const { root, notes, lanes, edges } = this.graph;
    const drawn = [...this.nodes.slice(1), ...this.placedNotes, ...lanes.map(({ node }) => node)];
    const lines = edges.flatMap(({ route }) => route ?? []).map(pointBox);
    const picture = hull([root.box, ...drawn.map(({ box }) => box), ...lines]);
    let [x, y, next] = [0, bottom(picture) + 24, 0];
    for (const note of notes.filter((each) => !this.placedNotes.has(each))) {
      Object.assign(note.box, leafSize(note));
      if (x > 0 && x + note.box.width > Math.max(picture.width, 600)) [x, y] = [0, next];
      moveTo(note, { x: picture.x + PADDING + x, y });
      x += note.box.width + 16;
      next = Math.max(next, bottom(note.box) + 16);
    }
  }
}

/** Gives every node its box, and some edges their lines. */
export function arrange(graph: Graph, options: ArrangeOptions): Promise<void> {
  return new Arranger(graph, options).run();
}
