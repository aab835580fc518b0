// `npm run build:schema`: writes the JSON Schema of counterplay.json from the validator. A test fails when it is out of date.
import { writeFileSync } from 'node:fs';
import { configJsonSchema } from '../src/project/config-json-schema';

writeFileSync(
  new URL('../static/counterplay.schema.json', import.meta.url),
  `${JSON.stringify(configJsonSchema(), null, 2)}\n`,
);
