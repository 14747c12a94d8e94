// Tells a model's maker from its name, because one model behind two routes is still one opinion.

const FAMILIES: [RegExp, string][] = [
  [/claude|anthropic|sonnet|opus|haiku/, 'anthropic'],
  [/deepseek/, 'deepseek'],
  [/gpt|openai|codex|^o\d/, 'openai'],
  [/gemini|gemma/, 'google'],
  [/qwen|qwq/, 'qwen'],
  [/glm|z-ai/, 'zhipu'],
  [/kimi|moonshot/, 'moonshot'],
  [/llama/, 'meta'],
  [/mistral|mixtral|codestral|devstral/, 'mistral'],
  [/grok/, 'xai'],
];

export function familyOfModel(model: string | undefined): string | undefined {
  return FAMILIES.find(([pattern]) => pattern.test(model?.toLowerCase() ?? ''))?.[1];
}
