import type { Behaviour, Model } from '../../model/model';
import { withUmlRtRules } from './uml-rt';

/** The same Model in fewer constructs, so that the translators need not know the others. */
export function rewriteModel(model: Model): Model {
  const rewritten = (behaviour: Behaviour): Behaviour => {
    return behaviour.kind === 'stateMachine' && behaviour.profile === 'uml-rt'
      ? withUmlRtRules(behaviour)
      : behaviour;
  };
  return { ...model, behaviours: model.behaviours.map(rewritten) };
}
