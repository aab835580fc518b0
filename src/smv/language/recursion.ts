/**
 * A recursive function written as a generator: it yields a call and receives that call's result.
 * Generated models nest thousands deep, which the call stack of a worker does not hold.
 */
export type Recursion<T, Result = T> = Generator<Recursion<T>, Result, T>;

export function run<T>(call: Recursion<T>): T {
  const callers: Recursion<T>[] = [];
  let current: Recursion<T> | undefined = call;
  let result = undefined as T;
  while (current) {
    const step: IteratorResult<Recursion<T>, T> = current.next(result);
    if (step.done) {
      result = step.value;
      current = callers.pop();
    } else {
      callers.push(current);
      current = step.value;
    }
  }
  return result;
}
