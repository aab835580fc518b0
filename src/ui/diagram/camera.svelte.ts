import { select, type Selection } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent, type ZoomTransform } from 'd3-zoom';
import { cubicOut } from 'svelte/easing';
import { prefersReducedMotion } from 'svelte/motion';
import { bottom, centre, clamp, contains, right, type Size } from '../../diagram/geometry';
import type { Box, Point } from '../../model/element';

const SCALES: [number, number] = [0.02, 4];
const LARGEST_FIT = 1.35;
const LEGIBLE = 0.6;
const GLIDE_MS = 260;
const MARGIN = 8;

/** What part of a picture is in view. d3-zoom reads the mouse and touch; the methods serve keys and buttons. */
export class Camera {
  transform = $state.raw<ZoomTransform>(zoomIdentity);
  width = $state(0);
  height = $state(0);
  /** The view has not left the fit, so it is fitted again when the window or the picture changes. */
  fitted = true;

  private surface?: Selection<HTMLElement, unknown, null, undefined>;
  private frame = 0;
  /** Where the view is, or will be when its glide ends. */
  private destination = zoomIdentity;
  private readonly behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent(SCALES)
    .clickDistance(4)
    .extent(() => [
      [0, 0],
      [this.width, this.height],
    ])
    .on('zoom', ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      this.transform = transform;
      if (!sourceEvent) return;
      this.destination = transform;
      this.fitted = false;
      cancelAnimationFrame(this.frame);
    });

  /** `covered` is the height of what floats over the view's top. */
  constructor(private readonly covered: () => number) {}

  readonly attach = (element: HTMLElement): (() => void) => {
    this.surface = select(element).call(this.behaviour).on('dblclick.zoom', null);
    return () => {
      cancelAnimationFrame(this.frame);
      this.surface?.on('.zoom', null);
    };
  };

  /** The part of the picture that is in view. */
  get view(): Box {
    const { x, y, k } = this.transform;
    return { x: -x / k, y: -y / k, width: this.width / k, height: this.height / k };
  }

  /** With `fromTop`, a picture too tall to read whole is fitted by its width. */
  fit(picture: Size, { glide = false, fromTop = false } = {}): void {
    const room = this.room();
    const across = Math.min(room.width / picture.width, LARGEST_FIT);
    const whole = Math.min(across, room.height / picture.height);
    const scale = clamp(fromTop && whole < LEGIBLE ? Math.min(across, 1) : whole, ...SCALES);
    const x = room.x + (room.width - picture.width * scale) / 2;
    const y = room.y + Math.max(0, (room.height - picture.height * scale) / 2);
    this.goTo(zoomIdentity.translate(x, y).scale(scale), glide);
    this.fitted = true;
  }

  /** Keeps still on screen a picture that has drifted within its frame. It is fitted again only if it no longer shows whole. */
  track(picture: Size, drift: Point): void {
    const { fitted } = this;
    this.goTo(this.destination.translate(-drift.x, -drift.y), false);
    this.fitted = fitted;
    const { x, y, k } = this.destination;
    const shown = { x, y, width: picture.width * k, height: picture.height * k };
    const view = {
      x: 0,
      y: this.covered() - MARGIN,
      width: this.width,
      height: this.height - this.covered() + MARGIN,
    };
    const dwindled = k < LEGIBLE && Math.max(shown.width / view.width, shown.height / view.height) < 0.6;
    if (fitted && (dwindled || !contains(view, shown))) this.fit(picture, { glide: true });
  }

  zoomBy(factor: number): void {
    this.centreOn(this.view, clamp(this.transform.k * factor, ...SCALES), false);
  }

  panBy(dx: number, dy: number): void {
    const { k } = this.transform;
    this.goTo(this.transform.translate(dx / k, dy / k), false);
  }

  /** Brings a box into view at a size that can be read, and moves nothing if it is there already. */
  reveal(box: Box, { magnify = true } = {}): void {
    const room = this.room();
    const { k } = this.destination;
    const fitting = Math.min(room.width / (box.width + 60), room.height / (box.height + 60));
    const scale = clamp(Math.min(magnify && k < LEGIBLE * 0.75 ? LEGIBLE * 1.15 : k, fitting), ...SCALES);
    const [[x, y], [far, low]] = [
      this.destination.apply([box.x, box.y]),
      this.destination.apply([right(box), bottom(box)]),
    ];
    if (scale <= k && contains(room, { x, y, width: far - x, height: low - y })) return;
    this.centreOn(box, scale, true);
  }

  private room(): Box {
    const top = this.covered();
    return {
      x: MARGIN,
      y: top,
      width: Math.max(1, this.width - 2 * MARGIN),
      height: Math.max(1, this.height - top - MARGIN),
    };
  }

  private centreOn(box: Box, scale: number, glide: boolean): void {
    const { x, y } = centre(box);
    this.goTo(
      zoomIdentity.translate(this.width / 2 - x * scale, this.height / 2 - y * scale).scale(scale),
      glide,
    );
  }

  private goTo(target: ZoomTransform, glide: boolean): void {
    const { surface } = this;
    if (!surface) return;
    this.destination = target;
    this.fitted = false;
    cancelAnimationFrame(this.frame);
    const [start, began] = [zoomTransform(surface.node()!), performance.now()];
    const advance = (): void => {
      const time =
        glide && !prefersReducedMotion.current ? Math.min(1, (performance.now() - began) / GLIDE_MS) : 1;
      const mix = (key: 'x' | 'y' | 'k'): number => start[key] + (target[key] - start[key]) * cubicOut(time);
      this.behaviour.transform(surface, zoomIdentity.translate(mix('x'), mix('y')).scale(mix('k')));
      if (time < 1) this.frame = requestAnimationFrame(advance);
    };
    advance();
  }
}
