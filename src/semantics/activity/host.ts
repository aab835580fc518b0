import type { ObjectInstance } from '../objects/instance';
import type { Channels } from './channels';
import type { Coverage } from './coverage';
import type { Flows } from './flow';

/** The object that runs an activity, with what its activities share. */
export interface ActivityHost {
  readonly instance: ObjectInstance;
  readonly coverage: Coverage;
  readonly flows: Flows;
  readonly channels: Channels;
}
