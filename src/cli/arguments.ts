import { parseArgs } from 'node:util';
import { messageOf } from '../source/error-message';
import { DEFAULT_TIMEOUT_SECONDS, ENGINE_CHOICES, type EngineChoice } from '../index';
import { refuse, type Outcome } from '../source/diagnostic';
import { didYouMean } from '../source/suggestion';

export const DEFAULT_PORT = 4600;

export const USAGE = `Usage:
  counterplay describe FILE... [--json]
  counterplay check FILE... [--property TEXT]... [--engine ${ENGINE_CHOICES.join('|')}]
                            [--settings FILE] [--timeout SECONDS] [--junit FILE] [--verbose] [--json]
  counterplay simulate FILE... --events a,b,c [--settings FILE] [--strict] [--json]
  counterplay conform FILE... --log FILE [--allow-drops] [--tolerance MS] [--settings FILE] [--verbose] [--json]
  counterplay translate FILE... --to smv|promela|scxml [--property TEXT]... [--settings FILE]
  counterplay serve [--port N]

FILE is a UML model (XMI), an SCXML chart, an XState machine in JSON or, for check, an .smv file.
check runs the automatic checks and each property, within ${DEFAULT_TIMEOUT_SECONDS} seconds unless told otherwise.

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
  strict: { type: 'boolean' },
  log: { type: 'string' },
  'allow-drops': { type: 'boolean' },
  tolerance: { type: 'string' },
  events: { type: 'string' },
  to: { type: 'string' },
  port: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

const COMMANDS = {
  describe: ['json'],
  check: ['json', 'verbose', 'property', 'engine', 'settings', 'timeout', 'junit'],
  simulate: ['json', 'events', 'settings', 'strict'],
  conform: ['json', 'verbose', 'log', 'allow-drops', 'tolerance', 'settings'],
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
  engine: EngineChoice;
  settings?: string;
  timeoutSeconds: number;
  junit?: string;
  strict: boolean;
  log: string;
  allowDrops: boolean;
  tolerance: number;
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
    if (command !== 'serve' && files.length === 0) throw new Error(`${command} needs a file.`);
  }
  const timeoutSeconds = Number(values.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  if (!(timeoutSeconds > 0 && Number.isFinite(timeoutSeconds)))
    throw new Error('--timeout must be a number of seconds above 0.');
  if (command === 'conform' && !values.log)
    throw new Error('conform needs --log FILE, or --log - for standard input.');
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
    engine: oneOf('--engine', values.engine ?? 'auto', ENGINE_CHOICES),
    settings: values.settings,
    timeoutSeconds,
    junit: values.junit,
    strict: values.strict ?? false,
    log: values.log ?? '',
    allowDrops: values['allow-drops'] ?? false,
    tolerance,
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
