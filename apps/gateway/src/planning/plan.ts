import {
  type Assembly,
  joinPieces,
  withNativeBeta,
} from "@longthread/dialects";
import {
  countFloor,
  type Decision,
  type Edit,
  INITIAL_STATE,
  measure,
  render,
  type State,
} from "@longthread/engine";
import type { HttpHeaders, ModelWindow } from "@longthread/upstream";
import type { ModelCall } from "./model-call";
import type { Conditions } from "./turn-of";

/** Something that the client should know about how its request was handled. */
export interface Caveat {
  readonly code: string;
  readonly message: string;
}

/** What goes upstream for one attempt at a call, and why. */
export interface Plan
  extends
    Pick<Decision, "state" | "receipt" | "summaryWanted">,
    Partial<Pick<Decision, "health">>,
    Pick<Conditions, "window" | "factor"> {
  readonly call: ModelCall;
  /** In shadow mode `prompt` is what would have been sent. `counted` is always what was. */
  readonly tokens: Omit<Decision["tokens"], "room"> & {
    readonly room?: number;
  };
  readonly caveat?: Caveat;
  readonly body: Buffer;
  /** The body, in pieces. */
  readonly assembly: () => Assembly;
  /** The one edit in `state`, when it is not yet on record but waits to be anchored through the first answer. */
  readonly opening?: Edit;
}

export function planOf(
  call: ModelCall,
  { window, factor }: Conditions,
  { state, receipt, health, tokens, misfit, summaryWanted }: Decision,
): Plan {
  const counted = isShadow(call) ? countSent(call, state) : tokens.counted;
  return {
    call,
    window,
    factor,
    state,
    receipt,
    health,
    summaryWanted,
    tokens: { ...tokens, counted },
    caveat: misfit ?? call.attached?.caveat,
    ...outgoing(call, state),
  };
}

/** Sends the history under the edits that it already has, when new ones cannot be made. */
export function planWithoutChange(
  call: ModelCall,
  window: ModelWindow,
  state: State,
  caveat: Caveat,
): Plan {
  const counted = countSent(call, state);
  const tokens = {
    floor: countFloor(call.reading.floor),
    history: countSent(call, INITIAL_STATE),
    prompt: counted,
    counted,
  };
  return { call, window, state, tokens, caveat, ...outgoing(call, state) };
}

/** The client's, and whatever the prompt's edits call for. */
export function headersOf({ call, state }: Plan): HttpHeaders {
  const hasNative = state.splices.some(({ native }) => native);
  return hasNative
    ? withNativeBeta(call.dialect.name, call.headers)
    : call.headers;
}

export function isShadow({ policy }: ModelCall): boolean {
  return policy.mode === "shadow";
}

export function tokensSaved({ call, tokens }: Plan): number {
  return isShadow(call) ? 0 : Math.max(tokens.history - tokens.prompt, 0);
}

function outgoing(
  call: ModelCall,
  state: State,
): Pick<Plan, "body" | "assembly"> {
  const { dialect, reading, history } = call;
  const inForce = sent(call, state);
  const assemble = () => dialect.assemble(reading, render(inForce, history));
  if (inForce.splices.length + inForce.tools.length === 0)
    return { body: reading.body, assembly: assemble };
  const assembly = assemble();
  return { body: joinPieces(assembly), assembly: () => assembly };
}

function countSent(call: ModelCall, state: State): number {
  const { tokens } = measure(sent(call, state).splices, call.history);
  return countFloor(call.reading.floor) + tokens;
}

function sent(call: ModelCall, state: State): State {
  return isShadow(call) ? INITIAL_STATE : state;
}
