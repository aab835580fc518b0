import { toJsonSchema } from '@valibot/to-json-schema';
import { configSchema } from './config';

/** JSON Schema has no form for the checks that compare two values, so those are left to the validator. */
export function configJsonSchema(): object {
  return {
    title: 'counterplay.json',
    ...toJsonSchema(configSchema, { typeMode: 'input', ignoreActions: ['check'] }),
  };
}
