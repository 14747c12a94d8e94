// The seats of a machine whose config lists none: the usual seven, and whatever else can be found on it.
import type { Environment } from '../process/environment.ts';
import { findProgram } from '../process/find-program.ts';
import type { SeatConfig } from '../protocol/config/seat.ts';
import { addressesOf } from './api/addresses.ts';
import { isLlamaCpp } from './api/local/llamacpp.ts';
import { listAt } from './api/model-list.ts';
import { OPENROUTER_KEY } from './api/openrouter.ts';
import { current, type Listed, liveCatalogue } from './cost/catalogue.ts';
import type { EditorModels } from './editor/vscode.ts';
import type { KeyStore } from './keys/key-store.ts';
import { findKey, withoutKeys } from './keys/key-store.ts';
import { familyOfModel, isForCode } from './model-names.ts';

/** The machine and the host that seats are reached from. */
export interface Site {
  env: Environment;
  /** Where what is learnt about seats is kept. */
  folder: string;
  /** In the order in which they are asked. */
  keys: KeyStore[];
  editorModels?: EditorModels;
}

type Seats = Record<string, SeatConfig>;

/** Once a model is retired or has grown dear, its maker's newest that is not takes the seat. */
const ON_OPENROUTER = {
  deepseek: 'deepseek/deepseek-v4.1-flash',
  glm: 'z-ai/glm-5.3',
  qwen: 'qwen/qwen3.8-flash',
  kimi: 'moonshotai/kimi-k2.7-code',
};
/** The most that a model which nobody chose may cost, in dollars for a million tokens. */
const DEAREST = { input: 2, output: 4 };
const MOST_FROM_ONE_SOURCE = 3;

/** The ids that `discover` can give, on any machine: these, and those that name a family. */
export const USUAL_IDS = ['claude', 'codex', 'gemini', ...Object.keys(ON_OPENROUTER), 'pi', 'llamacpp'];
export const FAMILY_ID = /^(ollama|editor)-./;

/** OpenRouter is contacted only with a key for it, or when its prices are wanted. */
export async function discover(site: Site, wantsPrices: boolean): Promise<Seats> {
  const env = withoutKeys(site.env);
  const hasKey = Boolean(await findKey(OPENROUTER_KEY, site.env, site.keys));
  const [catalogue, pi, ...others] = await Promise.all([
    hasKey || wantsPrices ? catalogueOf(site) : [],
    findProgram(['pi'], env),
    inEditor(site),
    onOllama(env),
    onLlamaCpp(env),
  ]);
  const routed = Object.entries(ON_OPENROUTER).map(([id, usual]) => [id, routedSeat(usual, catalogue)]);
  return Object.assign(
    { claude: { kind: 'claude' }, codex: { kind: 'codex' }, gemini: { kind: 'gemini' } },
    Object.fromEntries(routed),
    pi && { pi: { kind: 'pi' } },
    ...others,
  );
}

/** OpenRouter's newest models that cost nothing, one from each of a few makers. */
export async function freeOnOpenRouter(site: Site): Promise<Seats> {
  const free = current(await catalogueOf(site))
    .map(({ id }) => id)
    .filter((id) => id.endsWith(':free'));
  return Object.fromEntries(
    oneOfEachFamily(free).map(([family, model]) => [`free-${family}`, { kind: 'openrouter', model }]),
  );
}

async function catalogueOf({ env, folder }: Site): Promise<Listed[]> {
  const [address] = addressesOf('openrouter', env);
  return (address && (await liveCatalogue(address, { env, folder }))) || [];
}

function routedSeat(usual: string, catalogue: Listed[]): SeatConfig {
  const maker = usual.slice(0, usual.indexOf('/') + 1);
  const models = current(catalogue).filter(({ id }) => id.startsWith(maker) && !id.includes(':'));
  const cheap = models.filter(
    ({ price }) => price && price.input <= DEAREST.input && price.output <= DEAREST.output,
  );
  const model = (cheap.find(({ id }) => id === usual) ?? cheap[0] ?? models[0])?.id ?? usual;
  // A dear model is there to be ticked, and is not used before that.
  return { kind: 'openrouter', model, ...(models.length > 0 && cheap.length === 0 && { enabled: false }) };
}

function oneOfEachFamily(models: string[]): [family: string, model: string][] {
  const first = new Map<string, string>();
  for (const model of models) {
    const family = familyOfModel(model) ?? /[a-z\d]+/i.exec(model)?.[0] ?? 'other';
    if (!first.has(family)) first.set(family, model);
  }
  return [...first].slice(0, MOST_FROM_ONE_SOURCE);
}

async function modelsAt(address: string, env: Environment): Promise<string[]> {
  const { list = [] } = await listAt({ url: `${address}/models` }, env);
  return list.map(({ id }) => id).filter(isForCode);
}

async function onOllama(env: Environment): Promise<Seats> {
  const [baseUrl] = addressesOf('ollama', env);
  const models = oneOfEachFamily(baseUrl ? await modelsAt(baseUrl, env) : []);
  return Object.fromEntries(
    models.map(([family, model]) => [
      `ollama-${family}`,
      { kind: 'openai', preset: 'ollama', baseUrl, model },
    ]),
  );
}

async function onLlamaCpp(env: Environment): Promise<Seats> {
  for (const baseUrl of addressesOf('llamacpp', env)) {
    // Any web server may sit on its port, so it must first answer as llama.cpp does.
    const [model] = (await isLlamaCpp(baseUrl, { env })) ? await modelsAt(baseUrl, env) : [];
    if (model) return { llamacpp: { kind: 'openai', preset: 'llamacpp', baseUrl, model } };
  }
  return {};
}

async function inEditor({ editorModels }: Site): Promise<Seats> {
  const offered = (await editorModels?.().catch(() => [])) ?? [];
  const known = offered.map(({ id }) => id).filter(familyOfModel);
  return Object.fromEntries(
    oneOfEachFamily(known).map(([family, model]) => {
      const vendor = offered.find(({ id }) => id === model)?.vendor;
      return [`editor-${family}`, { kind: 'vscode', vendor, model }];
    }),
  );
}
