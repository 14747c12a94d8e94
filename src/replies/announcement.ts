// Spots a reply that promises the work and stops. Models trained to call tools do this when they have none.

const PROMISE =
  /^(?:(?:ok(?:ay)?|sure|first|now|next|great|alright)[,!.]? )*(?:i(?:'ll|’ll| will|'m going to|’m going to| am going to)|let me|let's) (?:now |first |go ahead and |start by |begin by )*(?:look|read|check|examin|explor|inspect|search|creat|writ|implement|add|updat|mak|fix|start|begin|tak|get|work|analy[sz]|review|build)/i;
const TOOL_CALL = /^<(?:function_calls|tool_call|invoke\b)/m;
const MAX_CHARS = 400;

export function isAnnouncement(answer: string): boolean {
  if (answer.includes('```')) return false;
  if (TOOL_CALL.test(answer)) return true;
  if (answer.length > MAX_CHARS || answer.includes('?') || /\b(?:if|once|when) you\b/i.test(answer))
    return false;
  const sentences = answer.split(/(?<=[.!:])\s+/);
  return PROMISE.test(sentences.at(-1) ?? '');
}
