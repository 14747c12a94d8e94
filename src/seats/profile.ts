// One seat as it stands: its config, its kind's traits, its key, and what is known of it and of its models.
import type { SeatConfig } from '../protocol/config/seat.ts';
import { fingerprint } from '../protocol/hash.ts';
import type { Price } from '../protocol/seats.ts';
import { type Billing, type Health, isUsable, type SeatInfo } from '../protocol/seats.ts';
import { unique } from '../protocol/text/words.ts';
import { storedListing } from './cost/catalogue.ts';
import { HealthRecord } from './health/health.ts';
import { isSecret } from './keys/secret-keys.ts';
import { familyOfModel } from './model-names.ts';
import type { Access, Checkup, ModelFacts, Traits, Transport } from './transport.ts';

/** Undefined leaves the choice of model to the program. */
type Model = string | undefined;

export interface ProfileParts {
  id: string;
  config: SeatConfig;
  transport: Transport;
  traits: Traits;
  access: Access;
  checkup: Checkup;
  /** What a person does about a refused login or key. */
  login: string;
}

const FREE: Price = { input: 0, output: 0 };

export class Profile {
  readonly identity: string;
  readonly record: HealthRecord;

  constructor(readonly is: ProfileParts) {
    const { kind, baseUrl, command, preset }: { kind: string; [key: string]: unknown } = is.config;
    this.identity = fingerprint([is.id, kind, baseUrl, command, preset, is.access.key]);
    this.record = new HealthRecord(is.access.folder, this.identity);
  }

  get info(): SeatInfo {
    const { id, config, traits, checkup } = this.is;
    const model = config.model ?? checkup.model;
    const { window, vision } = this.facts(model);
    const family = config.family ?? familyOfModel(model) ?? traits.family ?? model ?? id;
    return { id, kind: config.kind, family, model, window, vision, billing: this.billing };
  }

  /** Its `info`, with how it would be called now. */
  async describe(): Promise<SeatInfo> {
    const { config, traits } = this.is;
    const { model } = (await this.firstFit(this.models)) ?? { model: config.model };
    const isWanted =
      traits.takesTools &&
      (config.tools ?? (this.facts(model).tools === false ? 'text' : 'native')) === 'native';
    const toolsRefused = isWanted ? await this.record.toolsRefused(model) : undefined;
    return isWanted && !toolsRefused
      ? { ...this.info, tools: 'native', maxBytes: traits.maxBytes }
      : { ...this.info, tools: 'text', toolsRefused };
  }

  /** Names whoever wrote a reply, for as long as its signatures hold. */
  writer(model: Model): string {
    return fingerprint([this.identity, model]).slice(0, 16);
  }

  /** Its key, unless that is only a stand-in. */
  get secret(): string | undefined {
    const { config, access } = this.is;
    const isDeclaredOpen = 'keyIsSecret' in config && config.keyIsSecret === false;
    return access.key && isSecret(access.key) && !isDeclaredOpen ? access.key : undefined;
  }

  get billing(): Billing | undefined {
    const { config, checkup, traits } = this.is;
    // Whoever gives a seat a price pays it, so the default limit must hold for it too.
    const isPriced = config.price && config.price.input + config.price.output > 0;
    return config.billing ?? checkup.billing ?? traits.billing ?? (isPriced ? 'api' : undefined);
  }

  /** The seat's own model, then its fallbacks. */
  get models(): Model[] {
    return unique([this.is.config.model, ...(this.is.config.fallback ?? [])]);
  }

  get cheapModel(): Model {
    return this.is.config.cheapModel ?? this.is.traits.cheapModel;
  }

  facts(model: Model): ModelFacts {
    const { config, traits, checkup } = this.is;
    const found = checkup.models?.[model ?? checkup.model ?? ''] ?? {};
    return {
      ...found,
      window: config.window ?? found.window,
      vision: traits.textOnly ? false : (config.vision ?? found.vision ?? traits.vision),
    };
  }

  /** It contacts nobody: a list price comes from the copy that discovery or set-up left. */
  async price(model: Model, answered = model): Promise<Price | undefined> {
    const { config, access } = this.is;
    const own = (model === config.model ? config.price : undefined) ?? this.facts(model).price;
    if (own || this.billing === 'local') return own ?? FREE;
    if (this.billing !== 'api' || config.kind === 'openrouter' || !answered) return undefined;
    return (await storedListing(answered, access))?.price;
  }

  /** A seat is as well as the best of its models. */
  async health(): Promise<Health> {
    const all = await Promise.all(this.models.map((model) => this.healthOf(model)));
    const [own = { state: 'unknown' }] = all;
    const best = all.find(isFit) ?? all.find(isUsable) ?? own;
    if (best === own) return own;
    return {
      ...best,
      detail: `It uses its fallback model ${this.models[all.indexOf(best)]}. ${own.detail ?? ''}`.trim(),
    };
  }

  /** Sets aside what earlier calls have shown. */
  forget(): Promise<void> {
    return this.record.forget([...this.models, this.cheapModel]);
  }

  /** The first of these that is not known to be failing. */
  async firstFit(models: Model[]): Promise<{ model: Model } | undefined> {
    for (const model of models) if (isFit(await this.healthOf(model))) return { model };
    return undefined;
  }

  private async healthOf(model: Model): Promise<Health> {
    const { state, detail, low, models } = this.is.checkup;
    if (!isUsable({ state })) return { state, detail };
    if (model && models?.[model] === null) {
      return {
        state: 'missing',
        detail: `Its provider has no model ${model}, or has retired it. Pin another with \`gang8 seats edit ${this.is.id} --model NAME\`.`,
      };
    }
    const seen = await this.record.of(model);
    return seen ? { ...seen, low: seen.low ?? low } : { state, detail, low };
  }
}

function isFit({ state }: Health): boolean {
  return state === 'ready' || state === 'unknown';
}
