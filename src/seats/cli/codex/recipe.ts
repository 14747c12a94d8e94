// How codex is started. Flags alone leave it tools, so it also gets a model catalogue without any.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Environment, homeOf } from '../../../process/environment.ts';
import type { SeatConfigOf } from '../../../protocol/config/seat.ts';
import { objectIn } from '../../../protocol/text/json.ts';
import type { Exchange } from '../../transport.ts';
import { consult, type Launch, type Recipe } from '../program.ts';

export const SOURCE = '@openai/codex';
// biome-ignore format: a list of names
const FEATURES = [
  'shell_tool', 'unified_exec', 'view_image', 'apps', 'plugins', 'hooks', 'multi_agent', 'goals',
  'image_generation', 'browser_use', 'computer_use', 'sleep_tool', 'tool_suggest', 'memories',
  'shell_snapshot', 'code_mode_host', 'incremental_tools', 'unbounded_connection_retries',
];
// biome-ignore format: a list of names
const SWITCHES = [
  'include_environment_context', 'include_permissions_instructions', 'include_apps_instructions',
  'include_collaboration_mode_instructions', 'skills.include_instructions', 'skills.bundled.enabled',
  'agents.enabled', 'tools.experimental_request_user_input.enabled', 'tools.update_plan.enabled',
  'analytics.enabled', 'check_for_update_on_startup', ...FEATURES.map((name) => `features.${name}`),
];
const NO_TOOLS = {
  tool_mode: null,
  apply_patch_tool_type: null,
  multi_agent_version: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
  // Ours replace them, and they are most of a file that is written and compared for every call.
  base_instructions: '',
  model_messages: null,
};
const CATALOGUE_LIFE_MS = 3_600_000;
const catalogues = new Map<string, { at: number; json: string }>();

/** `more` are further settings. */
export async function codexRecipe(
  program: string[],
  subcommand: string[],
  { effort, baseUrl }: SeatConfigOf<'codex'>,
  { request, env, key }: Exchange,
  more: string[],
): Promise<Recipe> {
  const catalogue = await toollessCatalogue(program, env, !baseUrl);
  const quoted = JSON.stringify;
  const address = baseUrl ? `base_url=${quoted(baseUrl)},` : '';
  const keyName = key ? 'env_key="CODEX_API_KEY",' : '';
  return ({ outside }) => {
    const [system, models] = [join(outside, 'system.md'), join(outside, 'models.json')];
    const home = ownHome(join(outside, 'home'), env, key);
    const settings = [
      ...SWITCHES.map((name) => `${name}=false`),
      'web_search="disabled"',
      'approval_policy="never"',
      'project_doc_max_bytes=0',
      `model_catalog_json=${quoted(models)}`,
      `model_instructions_file=${quoted(system)}`,
      // The built-in provider cannot be told to stop retrying, which it does thirty times.
      'model_provider="seat"',
      `model_providers.seat={name="OpenAI",${address}${keyName}wire_api="responses",requires_openai_auth=true,request_max_retries=0,stream_max_retries=0}`,
      ...(effort ? [`model_reasoning_effort=${quoted(effort)}`] : []),
      ...more,
    ];
    return {
      // With --strict-config, a version that does not know a switch stops instead of running with that tool on.
      command: [
        ...program,
        ...subcommand,
        '--strict-config',
        ...settings.flatMap((setting) => ['-c', setting]),
      ],
      // Only its log tells of a tool call that it refused.
      env: { ...env, ...home?.env, RUST_LOG: 'error', ...(key && { CODEX_API_KEY: key }) },
      files: { [system]: request.system, [models]: catalogue, ...home?.files },
      links: home?.links,
    };
  };
}

/**
 * Only a home of its own keeps out the user's AGENTS.md. The login is linked in, and codex renews it through the link.
 * Undefined where that cannot be: a keyring files the login under the home's path, a symbolic link on Windows needs
 * rights, and codex refuses to renew a login that has a hard link.
 */
function ownHome(home: string, env: Environment, key?: string): Omit<Launch, 'command'> | undefined {
  const own = { env: { CODEX_HOME: home }, files: { [join(home, 'config.toml')]: '' } };
  if (key) return own;
  const login = resolve(env.CODEX_HOME ?? join(homeOf(env), '.codex'), 'auth.json');
  if (process.platform === 'win32' || !existsSync(login)) return undefined;
  return { ...own, links: { [join(home, 'auth.json')]: login } };
}

async function toollessCatalogue(command: string[], env: Environment, refresh: boolean): Promise<string> {
  const listing = [...command, 'debug', 'models', ...(refresh ? [] : ['--bundled'])];
  const key = JSON.stringify([listing, env.PATH]);
  const known = catalogues.get(key);
  if (known && Date.now() - known.at < CATALOGUE_LIFE_MS) return known.json;
  const { models } = objectIn<{ models?: object[] }>((await consult(listing, env)).stdout) ?? {};
  if (!Array.isArray(models)) {
    if (refresh) return toollessCatalogue(command, env, false);
    throw new Error(
      'This version of codex cannot list its models, so its tools cannot be turned off and it was not run. ' +
        `Update it with \`npm install -g ${SOURCE}\`.`,
    );
  }
  const json = JSON.stringify({ models: models.map((model) => ({ ...model, ...NO_TOOLS })) });
  catalogues.set(key, { at: Date.now(), json });
  return json;
}
