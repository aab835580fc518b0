/** One kind of entry in a queue. */
export interface Message {
  event: string;
  /** `own` events come from the object itself or its family, and go before timers and the environment. */
  origin: 'own' | 'other' | 'environment';
  /** The sender, where the receiver must know it: an invoked chart, or a caller that waits. */
  sender?: string;
  /** The sender waits until the message has been handled. */
  call?: boolean;
  /** The receiver's port, where its triggers tell ports apart. Absent if it may be any. */
  port?: string;
}

export function messageKey({ event, origin, sender, call, port }: Message): string {
  return JSON.stringify({ event, origin, sender, call, port });
}
