import { parseArgs } from 'node:util';
import { messageOf } from '../source/error-message';
import { DEFAULT_TIMEOUT_SECONDS, ENGINE_CHOICES, type EngineChoice } from '../index';
import { refuse, type Outcome } from '../source/diagnostic';
import { didYouMean } from '../source/suggestion';

export const DEFAULT_PORT = 4600;

export const USAGE = `Usage:
  counterplay describe FILE... [--json]
  counterplay check [FILE... | --config FILE] [--property TEXT]... [--engine ${ENGINE_CHOICES.join('|')}]
                    [--settings FILE] [--timeout SECONDS] [--strict] [--verbose] [--json]
                    [--junit FILE] [--html FILE] [--sarif FILE] [--link BASE_URL]
  counterplay simulate FILE... --events a,b,c [--settings FILE] [--strict] [--json]
  counterplay conform FILE... --log FILE [--allow-drops] [--tolerance MS] [--settings FILE] [--verbose] [--json]
  counterplay tests FILE... [--vitest FILE [--machine FILE | --adapter FILE]] [--property TEXT]...
                            [--settings FILE] [--timeout SECONDS] [--json]
  counterplay translate FILE... --to smv|promela|scxml [--property TEXT]... [--settings FILE]
  counterplay serve [--port N]

FILE is a UML model (XMI), an SCXML chart, an XState machine in JSON or, for check, an .smv file.
check runs the automatic checks and each property, within ${DEFAULT_TIMEOUT_SECONDS} seconds unless told otherwise.
With no FILE, it checks the models that counterplay.json lists. A project file from the page is a FILE too.
conform asks whether a log is a run of the model. tests makes runs that cover every transition.

Exit codes: 0 all holds, 1 something fails, 2 input refused, 3 nothing fails but something is unknown.
`;

const OPTIONS = {
  json: { type: 'boolean' },
  verbose: { type: 'boolean' },
  property: { type: 'string', multiple: true },
  engine: { type: 'string' },
  settings: { type: 'string' },
  timeout: { type: 'string' },
  junit: { type: 'string' },
  config: { type: 'string' },
  html: { type: 'string' },
  sarif: { type: 'string' },
  link: { type: 'string' },
  strict: { type: 'boolean' },
  log: { type: 'string' },
  'allow-drops': { type: 'boolean' },
  tolerance: { type: 'string' },
  vitest: { type: 'string' },
  machine: { type: 'string' },
  adapter: { type: 'string' },
  events: { type: 'string' },
  to: { type: 'string' },
  port: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

const COMMANDS = {
  describe: ['json'],
  check: [
    'json',
    'verbose',
    'property',
    'engine',
    'settings',
    'timeout',
    'junit',
    'config',
    'strict',
    'html',
    'sarif',
    'link',
  ],
  simulate: ['json', 'events', 'settings', 'strict'],
  conform: ['json', 'verbose', 'log', 'allow-drops', 'tolerance', 'settings'],
  tests: ['json', 'vitest', 'machine', 'adapter', 'property', 'settings', 'timeout'],
  translate: ['to', 'property', 'settings'],
  serve: ['port'],
};
const TARGETS = ['smv', 'promela', 'scxml'] as const;

export interface Invocation {
  command: keyof typeof COMMANDS | 'help' | 'version';
  files: string[];
  json: boolean;
  verbose: boolean;
  properties: string[];
  engine?: EngineChoice;
  settings?: string;
  timeoutSeconds?: number;
  config?: string;
  junit?: string;
  html?: string;
  sarif?: string;
  link?: string;
  strict: boolean;
  log: string;
  allowDrops: boolean;
  tolerance: number;
  vitest?: string;
  machine?: string;
  adapter?: string;
  events: string[];
  to: (typeof TARGETS)[number];
  port: number;
}

function oneOf<T extends string>(what: string, given: string | undefined, choices: readonly T[]): T {
  const found = choices.find((choice) => choice === given);
  if (found) return found;
  const hint = given === undefined ? '' : `, not "${given}"`;
  throw new Error(`${what} must be one of ${choices.join(', ')}${hint}.${didYouMean(given ?? '', choices)}`);
}

function interpret(args: string[]): Invocation {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [name, ...files] = positionals;
  const asked = values.help || name === 'help' ? 'help' : values.version && 'version';
  const command = asked || oneOf('The command', name, Object.keys(COMMANDS) as (keyof typeof COMMANDS)[]);
  if (command !== 'help' && command !== 'version') {
    const stray = Object.keys(values).find((option) => !COMMANDS[command].includes(option));
    if (stray) throw new Error(`${command} has no option --${stray}.`);
    if (command === 'serve' && files.length > 0) throw new Error('serve takes no file. Drop it on the page.');
    if (command !== 'serve' && command !== 'check' && files.length === 0)
      throw new Error(`${command} needs a file.`);
    if (values.config !== undefined && files.length > 0) throw new Error('Give either files or --config.');
  }
  const timeoutSeconds = values.timeout === undefined ? undefined : Number(values.timeout);
  if (timeoutSeconds !== undefined && !(timeoutSeconds > 0 && Number.isFinite(timeoutSeconds)))
    throw new Error('--timeout must be a number of seconds above 0.');
  if (command === 'conform' && !values.log)
    throw new Error('conform needs --log FILE, or --log - for standard input.');
  if (values.link !== undefined && !(/^https?:/.test(values.link) && URL.canParse(values.link)))
    throw new Error('--link must be the address of a Counterplay page, such as http://localhost:4600/.');
  const driven = [values.machine, values.adapter].filter((path) => path !== undefined);
  if (driven.length > (values.vitest ? 1 : 0))
    throw new Error('Give one of --machine and --adapter, with --vitest FILE.');
  const tolerance = Number(values.tolerance ?? 0);
  if (!(tolerance >= 0 && Number.isFinite(tolerance)))
    throw new Error('--tolerance must be a number of milliseconds.');
  const port = values.port ?? String(DEFAULT_PORT);
  if (!/^\d+$/.test(port) || Number(port) > 65535)
    throw new Error('--port must be a number from 0 to 65535.');
  return {
    command,
    files,
    json: values.json ?? false,
    verbose: values.verbose ?? false,
    properties: values.property ?? [],
    engine: values.engine === undefined ? undefined : oneOf('--engine', values.engine, ENGINE_CHOICES),
    settings: values.settings,
    timeoutSeconds,
    config: values.config,
    junit: values.junit,
    html: values.html,
    sarif: values.sarif,
    link: values.link,
    strict: values.strict ?? false,
    log: values.log ?? '',
    allowDrops: values['allow-drops'] ?? false,
    tolerance,
    vitest: values.vitest,
    machine: values.machine,
    adapter: values.adapter,
    events: (values.events ?? '').split(',').flatMap((event) => event.trim() || []),
    to: command === 'translate' ? oneOf('--to', values.to, TARGETS) : 'smv',
    port: Number(port),
  };
}

export function parseArguments(args: string[]): Outcome<Invocation> {
  try {
    return { ok: true, value: interpret(args), diagnostics: [] };
  } catch (error) {
    return refuse('usage', `${messageOf(error)} See "counterplay --help".`);
  }
}
