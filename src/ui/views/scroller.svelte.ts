/** Drawn beyond each edge of the window, so that quick scrolling shows no gap. */
const OVERSCAN = 120;

/** The indices of the stretches that meet a window. Stretch `i` runs from `stops[i]` to `stops[i + 1]`. */
export function stretchesIn(stops: number[], from: number, to: number): number[] {
  let [low, high] = [0, stops.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (stops[middle + 1] <= from) low = middle + 1;
    else high = middle;
  }
  const indices = [];
  for (let index = low; index < stops.length - 1 && stops[index] < to; index++) indices.push(index);
  return indices;
}

/** Follows a scrolling element, so that a view can draw only what is in its window. */
export class Scroller {
  top = $state(0);
  left = $state(0);
  width = $state(0);
  height = $state(0);
  private element?: HTMLElement;

  readonly attach = (element: HTMLElement): (() => void) => {
    this.element = element;
    const observer = new ResizeObserver(this.read);
    observer.observe(element);
    element.addEventListener('scroll', this.read, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', this.read);
    };
  };

  private readonly read = (): void => {
    const { scrollTop, scrollLeft, clientWidth, clientHeight } = this.element!;
    [this.top, this.left, this.width, this.height] = [scrollTop, scrollLeft, clientWidth, clientHeight];
  };

  /** The heights that should be drawn. */
  get down(): [number, number] {
    return [this.top - OVERSCAN, this.top + this.height + OVERSCAN];
  }

  get across(): [number, number] {
    return [this.left - 4 * OVERSCAN, this.left + this.width + 4 * OVERSCAN];
  }

  /** Scrolls as little as will show a stretch, which must clear a sticky edge of the size `covered`. */
  reveal(axis: 'top' | 'left', from: number, to: number, covered: number): void {
    const size = (axis === 'top' ? this.height : this.width) - covered;
    if (!this.element || size <= 0) return;
    const margin = Math.max(0, Math.min(40, (size - (to - from)) / 2));
    const offset = Math.min(from - margin, Math.max(this[axis], to + margin - size));
    this.element.scrollTo({ [axis]: offset });
    this.read();
  }
}

/** Up, down, Page Up, Page Down, Home and End choose a step. */
export function stepKeys(
  step: number,
  count: number,
  onstep: (step: number) => void,
): (event: KeyboardEvent) => void {
  const targets: Record<string, number> = {
    ArrowUp: step - 1,
    ArrowDown: step + 1,
    PageUp: step - 10,
    PageDown: step + 10,
    Home: 0,
    End: count - 1,
  };
  return (event) => {
    if (!(event.key in targets)) return;
    event.preventDefault();
    onstep(Math.max(0, Math.min(count - 1, targets[event.key])));
  };
}
