import type { Behaviour, Model } from '../../model/model';
import { withPinsAsNodes } from './pins';
import { withUmlRtRules } from './uml-rt';
import { withValueGuards } from './value-guards';

/** The same Model in fewer constructs, so that the translators need not know the others. */
export function rewriteModel(model: Model): Model {
  const rewritten = (behaviour: Behaviour): Behaviour => {
    if (behaviour.kind === 'activity') return withPinsAsNodes(withValueGuards(behaviour, model.enumerations));
    return behaviour.kind === 'stateMachine' && behaviour.profile === 'uml-rt'
      ? withUmlRtRules(behaviour)
      : behaviour;
  };
  return { ...model, behaviours: model.behaviours.map(rewritten) };
}
